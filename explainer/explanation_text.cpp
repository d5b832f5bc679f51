#include <fmt/format.h>

#include <cmath>

#include "explainer/printing.hpp"
#include "explainer/wording.hpp"

namespace udop {
namespace {

constexpr std::size_t most_rows = 12, most_nodes_in_full = 30, busiest_in_full = 10;

std::string_view advice_for(const Limit& limit) {
    constexpr double most = 0.5;
    double transfers = 0;
    for (const Load& load : limit.loads) transfers += load.transfer_seconds;
    if (transfers > limit.seconds * most)
        return "Most of that is moving data: larger tokens or shares, or a faster network, would help.";
    switch (limit.kind) {
        case Limit::Kind::core:
        case Limit::Kind::gpu:
            return "A faster kernel or more workers for the heaviest node would help; see what was ruled out "
                   "for it.";
        case Limit::Kind::link:
        case Limit::Kind::uplink:
            return "Smaller tokens or a faster network would help; more cores would not.";
        case Limit::Kind::loop:
            return "A loop's nodes run one after another: faster kernels, SPLIT or fewer iterations would "
                   "help.";
        case Limit::Kind::cycle:
            return "Each token waits for an earlier one: faster kernels, SPLIT or a longer delay would help, "
                   "and copies would not.";
    }
    return {};
}

class Writer {
public:
    Writer(const PlanOrigins& origins, const Explanation& explanation)
        : origins_(origins), explanation_(explanation) {}

    std::string write(bool in_full) {
        write_summary();
        explanation_.is_one_token ? write_path() : write_limits();
        std::vector<const NodeExplanation*> nodes;
        for (const NodeExplanation& node : explanation_.nodes) nodes.push_back(&node);
        const bool is_brief = !in_full && nodes.size() > most_nodes_in_full;
        const auto rest = is_brief ? nodes.begin() + busiest_in_full : nodes.end();
        std::ranges::sort(is_brief ? rest : nodes.begin(), nodes.end(), {}, &NodeExplanation::node);
        if (is_brief) line("\nThe {} busiest nodes:", busiest_in_full);
        for (auto node = nodes.begin(); node != rest; ++node) write_node(**node);
        if (is_brief) line("\nThe other nodes, of which --node NAME tells more:");
        for (auto node = rest; node != nodes.end(); ++node) write_briefly(**node);
        return std::move(text_);
    }

private:
    template <class... Values>
    void line(fmt::format_string<Values...> format, Values&&... values) {
        text_ += fmt::format(format, std::forward<Values>(values)...) + '\n';
    }

    void write_summary() {
        const Plan& plan = origins_.plan;
        line("The {} scheduler put {} on {} of {}.", origins_.greedy ? "greedy" : "auto",
             count_text(std::ssize(plan.choices), "node"), plan.cluster_hosts.size(),
             count_text(std::ssize(hardware_.hosts), "host"));
        if (explanation_.is_one_token) return;
        const std::string period = seconds_text(forecast_.period);
        const std::string pace = seconds_text(forecast_.pace);
        line("The first token takes {}, and the period is {}{}.", seconds_text(forecast_.latency), period,
             pace == period ? "" : fmt::format(", or {} with transfers", pace));
        if (plan.seconds) line("The run takes about {}.", seconds_text(*plan.seconds));
    }

    void write_row(const std::string& name, double seconds, double whole, const std::string& note = {}) {
        line("  {:>9} {:4.0f}%  {}{}", seconds_text(seconds), whole > 0 ? 100 * seconds / whole : 0, name,
             note);
    }

    static std::string transfer_note(const Load& load) {
        constexpr double noticeable = 0.01;
        if (load.transfer_seconds <= load.seconds * noticeable) return {};
        return fmt::format(", with {} of transfers and halos", seconds_text(load.transfer_seconds));
    }

    void write_limits() {
        if (explanation_.limits.empty()) return;
        const Limit& limit = explanation_.limits.front();
        line("\nThe period is limited by {}, which needs {} for each token:", limit.name,
             seconds_text(limit.seconds));
        double rest = 0;
        for (std::size_t index = 0; index < limit.loads.size(); index++) {
            const Load& load = limit.loads[index];
            if (index < most_rows)
                write_row(load.name, load.seconds, limit.seconds, transfer_note(load));
            else
                rest += load.seconds;
        }
        if (rest > 0) write_row(fmt::format("{} more", limit.loads.size() - most_rows), rest, limit.seconds);
        if (limit.as_busy > 0 && limit.kind <= Limit::Kind::gpu)
            line("{} as busy.",
                 count_text(limit.as_busy, limit.kind == Limit::Kind::gpu ? "other GPU" : "other core") +
                     (limit.as_busy == 1 ? " is" : " are"));
        line("{}", advice_for(limit));
        for (const Limit& next : std::span(explanation_.limits).subspan(1))
            line("Next comes {}, with {}.", next.name, seconds_text(next.seconds));
    }

    void write_path() {
        line("\nThere is one token. It takes {}, on this critical path:", seconds_text(forecast_.latency));
        const std::vector<PathStep>& path = explanation_.critical_path;
        const double least = path.size() > most_rows ? forecast_.latency / 50 : 0;
        long hidden = 0;
        double hidden_seconds = 0;
        for (const PathStep& step : path) {
            if (const double seconds = step.load.seconds + step.travel_seconds; seconds < least) {
                hidden++;
                hidden_seconds += seconds;
                continue;
            }
            if (step.travel_seconds > forecast_.latency / 1e4)
                write_row("on the way to " + step.load.name, step.travel_seconds, forecast_.latency);
            write_row(
                step.load.name, step.load.seconds, forecast_.latency,
                transfer_note(step.load) + (step.waits_for_core ? ", after waiting for its cores" : ""));
        }
        if (hidden > 0) write_row(count_text(hidden, "short step"), hidden_seconds, forecast_.latency);
        for (const Limit& limit : explanation_.limits)
            if (limit.kind == Limit::Kind::uplink && limit.seconds > forecast_.latency)
                line("But {} needs {}, so the run takes at least that.", limit.name,
                     seconds_text(limit.seconds));
    }

    [[nodiscard]] std::string cost_text(int node, const Cost& cost) const {
        return fmt::format("{}: {} a token, {}", pattern_text(origins_.app, node, cost.pattern),
                           seconds_text(cost.seconds),
                           source_text(cost) == "given" ? "as --costs gives" : source_text(cost));
    }

    [[nodiscard]] std::string outcome_text(int node, const Cost& cost, const Forecast& forecast) const {
        constexpr double slight = 0.005;
        const double change = forecast_.duration > 0 ? forecast.duration / forecast_.duration - 1 : 0;
        const std::string time = explanation_.is_one_token
                                     ? "the token would take " + seconds_text(forecast.latency)
                                     : "the period would be " + seconds_text(forecast.pace);
        if (std::abs(change) < slight) return time + ", and the run as long as now";
        if (change > 0) return fmt::format("{}, and the run {:.0f}% longer", time, 100 * change);
        return fmt::format(
            "{0}, and the run {1:.0f}% shorter: try --set {2}.kernel={3} --set {2}.parallel={4}", time,
            -100 * change, name_of(node), kernel_text(origins_.app, node, cost.pattern),
            cost.pattern.workers);
    }

    void write_node(const NodeExplanation& about) {
        const int node = about.node;
        line("\n{} ({})", name_of(node), origins_.app.origins[node].component->udop.name);
        line("  chosen     {}", cost_text(node, origins_.plan.choices[node]));
        line("  where      {}{}", place_text(hardware_, origins_.plan, node),
             about.sharers.empty() ? "" : ", shared with " + about.sharers);
        if (!about.tiling.empty()) line("  tiling     {}", about.tiling);
        if (const std::optional<RunnerUp>& runner_up = about.runner_up) {
            line("  runner-up  {}", cost_text(node, runner_up->cost));
            if (runner_up->forecast)
                line("             with it {}", outcome_text(node, runner_up->cost, *runner_up->forecast));
        } else {
            line("  runner-up  none");
        }
        for (const Exclusion& exclusion : about.exclusions)
            line("  {:<11}{}: {}", &exclusion == &about.exclusions.front() ? "ruled out" : "", exclusion.what,
                 exclusion.reason);
    }

    void write_briefly(const NodeExplanation& about) {
        line("  {}: {}, on {}", name_of(about.node), cost_text(about.node, origins_.plan.choices[about.node]),
             place_text(hardware_, origins_.plan, about.node));
    }

    [[nodiscard]] const std::string& name_of(int node) const { return origins_.app.flow.nodes[node].name; }

    const PlanOrigins& origins_;
    const Explanation& explanation_;
    const Forecast& forecast_ = explanation_.forecast;
    Hardware hardware_{origins_.cluster};
    std::string text_;
};

}  // namespace

std::string explanation_text(const PlanOrigins& origins, const Explanation& explanation, bool in_full) {
    return Writer(origins, explanation).write(in_full);
}

}  // namespace udop
