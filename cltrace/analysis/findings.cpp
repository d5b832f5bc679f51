#include "cltrace/analysis/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

namespace udop::cltrace {
namespace {

class Inspector {
public:
    Inspector(const Analysis& analysis, const Order& order)
        : analysis_(analysis),
          history_(analysis.history),
          commands_(history_.commands),
          order_(order),
          next_wait_(commands_.size()) {
        for (int index = history_.size(), next = none; index-- > 0;) {
            next_wait_[index] = next;
            if (commands_[index].is_blocking && commands_[index].operation != Operation::write) next = index;
        }
    }

    std::vector<Finding> inspect() && {
        for (const Dependence& edge : analysis_.dependences) check_order(edge);
        for (int index = 0; index < history_.size(); index++) check_modes(index);
        for (const Dependence& edge : analysis_.dependences) check_host(edge);
        for (int index = 0; index < history_.size(); index++) check_host_change(index);
        check_reuse();
        for (int index = 0; index < history_.size(); index++) check_blocking(index);
        for (int index = 0; index < history_.size(); index++) check_wait(index);
        return std::move(findings_);
    }

private:
    /// `variety` tells apart the findings of one kind at one place.
    void add(const char* kind, const std::vector<int>& commands, int buffer, long variety,
             const auto& message) {
        std::vector<long> key{variety};
        for (const int command : commands)
            key.insert(key.end(), {commands_[command].site, commands_[command].title});
        const auto [entry, is_new] = known_.try_emplace({kind, key}, findings_.size());
        if (is_new) findings_.push_back({kind, message(), commands, {}, 0});
        Finding& finding = findings_[entry->second];
        finding.count++;
        constexpr std::size_t most_named = 16;
        if (buffer != none && finding.buffers.size() < most_named &&
            std::ranges::count(finding.buffers, buffer) == 0)
            finding.buffers.push_back(buffer);
    }

    [[nodiscard]] const std::string& buffer_name(int buffer) const { return history_.buffers[buffer].name; }
    [[nodiscard]] int first_buffer(int command) const {
        return commands_[command].accesses.empty() ? none : commands_[command].accesses.front().buffer;
    }
    [[nodiscard]] std::string with_line(int command) const {
        const std::string& line = history_.lines[commands_[command].site];
        return history_.name_of(command) + (line.empty() ? "" : " (" + line + ")");
    }

    void check_order(const Dependence& edge) {
        const Command &from = commands_[edge.from], &to = commands_[edge.to];
        // One kernel at different offsets is the usual way to share a buffer.
        const bool is_shared_out = from.operation == Operation::launch && from.title == to.title &&
                                   from.values == to.values && from.work_offset != to.work_offset;
        if (!edge.is_certain || edge.is_implied || is_shared_out || order_.precedes(edge.from, edge.to) ||
            last_race_ == std::pair(edge.from, edge.to))
            return;
        last_race_ = {edge.from, edge.to};
        add("race", {edge.to, edge.from}, edge.buffer, 0, [&] {
            return fmt::format(
                "{} {} {}, which {} {}, and no event, queue or wait puts them in order. Pass the first one's "
                "event to the second.",
                history_.name_of(edge.to), edge.is_true() ? "reads" : "writes",
                edge.buffer == none ? "host memory" : buffer_name(edge.buffer), with_line(edge.from),
                edge.hazard == Hazard::write_after_read ? "reads" : "writes");
        });
    }

    void check_modes(int index) {
        for (const Access& access : commands_[index].accesses) {
            if (!access.is_forbidden_read && !access.is_forbidden_write) continue;
            add("access-mode", {index}, access.buffer, &access - commands_[index].accesses.data(), [&] {
                return fmt::format(
                    "Kernel '{}' {} {}, which was created {}. That is undefined, even where it seems to "
                    "work. Create it CL_MEM_READ_WRITE.",
                    history_.titles[commands_[index].title], access.is_forbidden_read ? "reads" : "writes",
                    buffer_name(access.buffer),
                    access.is_forbidden_read ? "CL_MEM_WRITE_ONLY" : "CL_MEM_READ_ONLY");
            });
        }
    }

    void check_host(const Dependence& edge) {
        if (edge.hazard != Hazard::through_host || commands_[edge.to].mapping != none) return;
        add("host-dependency", {edge.to, edge.from}, first_buffer(edge.to), 0, [&] {
            return fmt::format(
                "{} takes its data from what {} brought to the host. Unless that memory has been filled "
                "anew, it depends on the commands before that, though no buffer shows it. Doing the host's "
                "part in a kernel would spare the trip.",
                history_.name_of(edge.to), with_line(edge.from));
        });
    }

    void check_host_change(int index) {
        if (commands_[index].operation != Operation::sample || commands_[index].accesses.empty()) return;
        int next = index;
        while (next + 1 < history_.size() && commands_[next].operation == Operation::sample) next++;
        add("host-dependency", {commands_[next].operation == Operation::launch ? next : index},
            first_buffer(index), first_buffer(index), [&] {
                return fmt::format(
                    "The host has changed the memory behind {}, which is CL_MEM_USE_HOST_PTR, between "
                    "launches. A device that works on a copy would not see that. Map the buffer first.",
                    buffer_name(first_buffer(index)));
            });
    }

    void check_reuse() {
        if (analysis_.as_written >= analysis_.independent_tasks) return;
        std::map<int, std::set<int>> rewriters;
        for (const Dependence& edge : analysis_.dependences)
            if (edge.hazard == Hazard::write_after_read && !edge.is_implied)
                rewriters[edge.buffer].insert(edge.to);
        // Launches that write one buffer with no read in between are filling it in parts.
        if (rewriters.empty()) return;
        Finding finding{"false-dependency"};
        std::vector<std::string> advice;
        for (const auto& [buffer, writers] : rewriters) {
            const long more = std::min<long>(std::ssize(writers), analysis_.independent_tasks - 1);
            finding.buffers.push_back(buffer);
            finding.extra_bytes += more * history_.buffers[buffer].bytes;
            if (finding.commands.empty() || *writers.begin() < finding.commands.front())
                finding.commands = {*writers.begin()};
            constexpr std::size_t most_named = 8;
            if (advice.size() <= most_named)
                advice.push_back(advice.size() < most_named
                                     ? fmt::format("{} more of {}", more, buffer_name(buffer))
                                     : "others");
        }
        finding.message = fmt::format(
            "{} launches could run at once, but reused buffers allow only {}. Give each its own: that takes "
            "{}, or {} in all.",
            analysis_.independent_tasks, analysis_.as_written, fmt::join(advice, " and "),
            bytes_text(finding.extra_bytes));
        findings_.push_back(std::move(finding));
    }

    /// Whether the queues and events alone would keep all commands up to the host's next wait after these.
    [[nodiscard]] bool is_kept_in_order(std::span<const int> earlier, int from) const {
        constexpr int most_pairs = 1024;
        const int next = next_wait_[from];
        if (next == none || commands_[next].thread != commands_[from].thread) return false;
        int pairs = 0;
        for (int later = next; later > from && pairs < most_pairs; later--) {
            if (commands_[later].operation == Operation::profiled &&
                std::ranges::any_of(commands_[later].waits, [&](int event) { return event < from; }))
                return false;
            if (commands_[later].operation == Operation::signal ||
                commands_[later].operation == Operation::sample)
                return false;
            if (later != next && (!commands_[later].is_shown() || commands_[later].queue == none)) continue;
            pairs += static_cast<int>(earlier.size());
            if (!std::ranges::all_of(earlier,
                                     [&](int command) { return order_.precedes_on_device(command, later); }))
                return false;
        }
        return true;
    }

    /// Whether the host has a use for knowing that it is over.
    [[nodiscard]] bool concerns_host(int index) const {
        const Command& command = commands_[index];
        return command.operation == Operation::read || command.operation == Operation::map ||
               command.is_source_reused;
    }

    void check_blocking(int index) {
        const Command& command = commands_[index];
        if (command.operation != Operation::write || !command.is_blocking || command.is_source_reused) return;
        if (std::ranges::any_of(order_.completed_by(index),
                                [&](int other) { return concerns_host(other); }) ||
            !is_kept_in_order(std::array{index}, index))
            return;
        add("needless-blocking", {index}, first_buffer(index), first_buffer(index), [&] {
            return fmt::format(
                "{} blocks while it fills {}, but its queue keeps the later commands in order, and the host "
                "leaves the data alone until {}. Pass CL_FALSE.",
                history_.name_of(index),
                first_buffer(index) == none ? "a buffer" : buffer_name(first_buffer(index)),
                with_line(next_wait_[index]));
        });
    }

    void check_wait(int index) {
        if (!commands_[index].is_wait()) return;
        std::vector<int> completed = order_.completed_by(index);
        const bool was_over = std::ranges::all_of(
            commands_[index].waits, [&](int event) { return order_.known_over_at(event) <= index; });
        if (completed.empty()) {
            // Another thread may have learnt of it, and this one not.
            const bool is_alone =
                std::ranges::all_of(std::span(commands_).subspan(std::max(index - 8, 0), std::min(index, 8)),
                                    [&](const Command& other) {
                                        return other.thread == commands_[index].thread || !other.is_blocking;
                                    });
            if (was_over && is_alone)
                add("redundant-wait", {index}, none, 0, [&] {
                    return history_.name_of(index) +
                           " waits for nothing: the host already knows that all of it is over. Remove it.";
                });
            return;
        }
        if (std::ranges::any_of(completed, [&](int other) {
                return concerns_host(other) || commands_[other].operation == Operation::user_event;
            }))
            return;
        // On an in-order queue the last stands for all.
        std::ranges::sort(completed, std::greater());
        std::set<int> queues;
        std::erase_if(completed, [&](int other) {
            return commands_[other].queue != none && history_.queues[commands_[other].queue].is_in_order &&
                   !queues.insert(commands_[other].queue).second;
        });
        if (is_kept_in_order(completed, index))
            add("redundant-wait", {index}, none, 1, [&] {
                return fmt::format(
                    "{} holds the host up, but the commands after it are kept in order anyway, and {} waits "
                    "again. Remove it, unless it is there for a timer.",
                    history_.name_of(index), with_line(next_wait_[index]));
            });
    }

    const Analysis& analysis_;
    const History& history_;
    const std::vector<Command>& commands_;
    const Order& order_;
    std::vector<int> next_wait_;  ///< The next call that blocks for more than a write.
    std::vector<Finding> findings_;
    std::map<std::pair<std::string, std::vector<long>>, std::size_t> known_;
    std::pair<int, int> last_race_{none, none};
};

}  // namespace

std::vector<Finding> find_findings(const Analysis& analysis, const Order& order) {
    return Inspector(analysis, order).inspect();
}

}  // namespace udop::cltrace
