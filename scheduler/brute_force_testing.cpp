#include "scheduler/brute_force_testing.hpp"

#include "model/planning/forecast.hpp"

namespace udop {
namespace {

/// Stands in for a node until it is placed: on no core, with links that cost nothing, and with no more time
/// between tokens or for one token than any of its patterns. So placing it can only lengthen the forecast.
Cost least_of(const std::vector<Cost>& costs) {
    Cost least{.seconds = never};
    double latency = never;
    for (const Cost& cost : costs) {
        least.seconds = std::min(least.seconds, cost.seconds);
        latency = std::min(latency, cost.seconds * static_cast<double>(cost.pattern.copies()));
    }
    if (least.seconds > 0) least.pattern.workers = static_cast<long>(latency / least.seconds);
    return least;
}

double work_of(const Cost& cost) { return cost.seconds * static_cast<double>(cost.pattern.workers); }

/// The node with most work, then each time the one with most work beside those, which prunes soonest.
std::vector<int> placing_order(const Problem& problem, const std::vector<double>& work) {
    std::vector<int> order;
    while (order.size() < work.size()) {
        const auto is_placed = [&](int node) { return std::ranges::count(order, node) > 0; };
        std::vector<std::tuple<bool, double, int>> claims;
        for (int node = 0; node < problem.node_count(); node++) {
            const bool is_beside = std::ranges::any_of(problem.flow.links, [&](const Link& link) {
                return (link.from.node == node && is_placed(link.to.node)) ||
                       (link.to.node == node && is_placed(link.from.node));
            });
            if (!is_placed(node)) claims.emplace_back(is_beside, work[node], node);
        }
        order.push_back(std::get<int>(std::ranges::max(claims)));
    }
    return order;
}

class BruteForce {
public:
    BruteForce(const Problem& problem, const Costs& costs, const BruteForceOptions& options)
        : problem_(problem),
          costs_(costs),
          options_(options),
          bound_(options.bound * (1 - options.tolerance)),
          used_(problem.hardware.hosts.size()) {
        for (const std::vector<Cost>& of_node : costs) {
            unplaced_.push_back(least_of(of_node));
            least_work_.push_back(work_of(std::ranges::min(of_node, {}, work_of)));
        }
        work_ = least_work_;
        order_ = placing_order(problem, work_);
        schedule_ = {unplaced_, std::vector<std::vector<Worker>>(costs.size())};
        layouts_ = lay_out(schedule_);
        crossings_.resize(problem.links.size());
    }

    BruteForceResult run() {
        choose_pattern();
        return {best_, forecasts_ <= options_.most_forecasts};
    }

private:
    /// How many of a host's first cores and GPUs have workers.
    struct Used {
        int cores = 0;
        int gpus = 0;
    };

    void choose_pattern() {
        const int node = order_[depth_++];
        for (const Cost& cost : costs_[node]) {
            schedule_.choices[node] = cost;
            work_[node] = work_of(cost);
            if (forecast(node) < bound_) place_worker(node);
        }
        schedule_.choices[node] = unplaced_[node];
        work_[node] = least_work_[node];
        update(node);
        depth_--;
    }

    void place_worker(int node) {
        const Cost& cost = schedule_.choices[node];
        if (std::ssize(schedule_.workers[node]) == cost.pattern.workers) return go_on(node);
        const std::vector<Host>& hosts = problem_.hardware.hosts;
        for (int index = 0; index < std::ssize(hosts); index++) {
            const Host& host = hosts[index];
            const Used used = used_[index];
            if (cost.seconds_on(host.group_index) == never ||
                (host.index_in_group > 0 && used_[index - 1].cores == 0))
                continue;
            const Used first = options_.shares_cores ? Used() : used;
            for (int core = first.cores; core <= used.cores && core < host.cores(); core++) {
                if (!cost.pattern.on_gpu()) try_seat(node, {index, core});
                for (int gpu = first.gpus; cost.pattern.on_gpu() && gpu <= used.gpus && gpu < host.gpus();
                     gpu++)
                    try_seat(node, {index, core, gpu});
            }
        }
    }

    void try_seat(int node, const Worker& seat) {
        std::vector<Worker>& workers = schedule_.workers[node];
        for (const Worker& other : workers)
            if (other.host == seat.host &&
                (other.core == seat.core || (seat.gpu != none && other.gpu == seat.gpu)))
                return;
        // Among neighbouring CPU workers of one host, any order of cores mirrors the rising one.
        if (seat.gpu == none && !workers.empty() && workers.back().host == seat.host &&
            workers.back().core > seat.core)
            return;
        const Used before = used_[seat.host];
        used_[seat.host] = {std::max(before.cores, seat.core + 1), std::max(before.gpus, seat.gpu + 1)};
        workers.push_back(seat);
        place_worker(node);
        workers.pop_back();
        used_[seat.host] = before;
    }

    void go_on(int node) {
        const double seconds = forecast(node);
        if (seconds >= bound_) return;
        if (depth_ < order_.size()) return choose_pattern();
        best_ = forecast_of(problem_, schedule_);
        bound_ = *best_ * (1 - options_.tolerance);
    }

    void update(int node) {
        layouts_[node] = lay_out(schedule_.choices[node], schedule_.workers[node]);
        for (int link = 0; link < std::ssize(crossings_); link++)
            if (const Link& ends = problem_.flow.links[link]; ends.from.node == node || ends.to.node == node)
                crossings_[link] = cross(problem_, link, layouts_[ends.from.node], layouts_[ends.to.node]);
    }

    double forecast(int changed_node) {
        if (++forecasts_ > options_.most_forecasts) return never;
        update(changed_node);
        Traffic traffic = add_up_traffic(problem_, layouts_, crossings_);
        // Nor is the period shorter than all the work, spread evenly.
        double work = 0;
        for (int node = 0; node < problem_.node_count(); node++)
            work += work_[node] * problem_.nodes[node].rate;
        traffic.busiest_link =
            std::max(traffic.busiest_link, work / static_cast<double>(problem_.hardware.cores));
        return duration_of(problem_, schedule_, traffic);
    }

    const Problem& problem_;
    const Costs& costs_;
    BruteForceOptions options_;
    double bound_;
    std::optional<double> best_;
    std::vector<Used> used_;
    std::vector<Cost> unplaced_;
    std::vector<double> least_work_;
    std::vector<double> work_;
    std::vector<int> order_;
    std::size_t depth_ = 0;
    long forecasts_ = 0;
    Schedule schedule_;
    std::vector<NodeLayout> layouts_;
    std::vector<Crossing> crossings_;
};

}  // namespace

double forecast_of(const Problem& problem, const Schedule& schedule) {
    return duration_of(problem, schedule, estimate_traffic(problem, lay_out(schedule)));
}

BruteForceResult brute_force(const Problem& problem, const Costs& costs, const BruteForceOptions& options) {
    return BruteForce(problem, costs, options).run();
}

}  // namespace udop
