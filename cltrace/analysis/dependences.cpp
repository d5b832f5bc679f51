#include "cltrace/analysis/dependences.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>

namespace udop::cltrace {
namespace {

/// A value for each run of addresses.
template <class Value>
class Runs {
public:
    template <class Visit>
    void for_each(std::uint64_t begin, std::uint64_t end, Visit visit) {
        if (begin >= end) return;
        for (auto run = split(begin), last = split(end); run != last; ++run) visit(run->second);
    }

    void assign(std::uint64_t begin, std::uint64_t end, Value value) {
        if (begin >= end) return;
        const auto first = split(begin), last = split(end);
        first->second = std::move(value);
        runs_.erase(std::next(first), last);
    }

private:
    auto split(std::uint64_t at) {
        const auto before = std::prev(runs_.upper_bound(at));
        return before->first == at ? before : runs_.emplace(at, before->second).first;
    }

    std::map<std::uint64_t, Value> runs_{{0, Value()}};
};

struct Toucher {
    int command;
    const Access* access;
    bool was_read = false;
};

struct State {
    std::vector<Toucher> writers;  ///< Those whose bytes may still be there.
    std::vector<Toucher> readers;
};

class Finder {
public:
    explicit Finder(const History& history) : history_(history), buffers_(history.buffers.size()) {}

    std::set<int> thinned;  ///< The buffers of whose dependences some are left out.

    std::vector<Dependence> find() {
        for (index_ = 0; index_ < history_.size(); index_++) {
            const Command& command = history_.commands[index_];
            first_ = found_.size();
            for (const Access& access : command.accesses)
                if (access.is_read) read(access);
            follow_host(command);
            for (const Access& access : command.accesses)
                if (access.is_write) write(access);
            const auto key = [](const Dependence& edge) {
                return std::tuple(edge.from, edge.hazard, edge.buffer);
            };
            std::ranges::sort(found_.begin() + first_, found_.end(), {}, key);
            found_.erase(std::ranges::unique(found_.begin() + first_, found_.end(), {}, key).begin(),
                         found_.end());
            starts_.push_back(first_);
            mark_implied();
        }
        return std::move(found_);
    }

private:
    static bool surely_meet(const Access& a, const Access& b) {
        const auto is_argument = [](const Access& access) { return !access.is_whole && access.shape == 0; };
        return !a.is_guess && !b.is_guess && a.begin < b.end && b.begin < a.end &&
               (a.shape == b.shape || is_argument(a) || is_argument(b));
    }

    void add(const Toucher& earlier, Hazard hazard, const Access& access) {
        const std::pair<const Access*, Hazard> mark(&access, hazard);
        if (earlier.command == index_ || std::exchange(last_added_[earlier.command], mark) == mark) return;
        found_.push_back(
            {earlier.command, index_, hazard, access.buffer, surely_meet(*earlier.access, access)});
    }

    void read(const Access& access) {
        constexpr std::size_t most_fragments = 500'000, most_runs = 32;
        std::size_t runs = 0;
        buffers_[access.buffer].for_each(access.begin, access.end, [&](State& state) {
            for (Toucher& writer : state.writers) {
                add(writer, Hazard::read_after_write, access);
                writer.was_read = true;
            }
            state.readers.push_back({index_, &access});
            runs++;
        });
        if (runs > most_runs && (fragments_ += runs) > most_fragments) merge_runs(access);
    }

    /// A buffer that is written in thousands of pieces, and read whole again and again, has too many edges to keep.
    void merge_runs(const Access& access) {
        constexpr std::size_t most_kept = 8;
        State merged;
        buffers_[access.buffer].for_each(access.begin, access.end, [&](const State& state) {
            if (!state.writers.empty()) merged.writers.push_back(state.writers.back());
        });
        std::ranges::sort(merged.writers, {}, &Toucher::command);
        merged.writers.erase(merged.writers.begin(),
                             merged.writers.end() - std::min(most_kept, merged.writers.size()));
        merged.readers.push_back({index_, &access});
        buffers_[access.buffer].assign(access.begin, access.end, std::move(merged));
        thinned.insert(access.buffer);
    }

    /// A kernel may write only a part. It replaces what it has read itself, or has written in the same way before.
    void write(const Access& access) {
        constexpr std::size_t most_writers = 1024;
        const Command& command = history_.commands[index_];
        const auto is_replaced = [&](const Toucher& writer) {
            const Command& earlier = history_.commands[writer.command];
            const bool is_again = earlier.title == command.title &&
                                  earlier.work_offset == command.work_offset &&
                                  (writer.was_read || earlier.values == command.values);
            return access.is_read || (command.operation == Operation::launch
                                          ? is_again
                                          : access.shape != 0 && access.shape == writer.access->shape);
        };
        buffers_[access.buffer].for_each(access.begin, access.end, [&](State& state) {
            for (const Toucher& reader : state.readers) add(reader, Hazard::write_after_read, access);
            if (!state.writers.empty()) add(state.writers.back(), Hazard::write_after_write, access);
            std::erase_if(state.writers, is_replaced);
            if (state.writers.size() == most_writers) {
                state.writers.erase(state.writers.begin(), state.writers.begin() + most_writers / 2);
                thinned.insert(access.buffer);
            }
            state.writers.push_back({index_, &access});
            state.readers.clear();
        });
        if (access.is_whole)
            buffers_[access.buffer].assign(access.begin, access.end, {{{index_, &access}}, {}});
    }

    /// After its reads, since what no command has written brings nothing to the host.
    void follow_host(const Command& command) {
        constexpr std::uint64_t least_recognised = 16;
        const auto depend_on = [&](std::optional<int> read, bool is_certain) {
            if (read) found_.push_back({*read, index_, Hazard::through_host, none, is_certain});
        };
        if (command.mapping != none && history_.commands[command.mapping].is_for_reading &&
            !command.accesses.empty())
            depend_on(command.mapping, true);
        for (const HostRange& range : command.host) {
            const std::uint64_t end = range.address + range.bytes;
            if (command.operation == Operation::read || command.operation == Operation::map) {
                const bool brings = found_.size() > first_ &&
                                    (command.operation == Operation::read || command.is_for_reading);
                filled_by_.assign(range.address, end, brings ? std::optional(index_) : std::nullopt);
                if (brings && range.bytes >= least_recognised && range.fingerprint != 0)
                    by_contents_[range.fingerprint] = index_;
            } else if (command.operation == Operation::launch) {
                // A variable's place on the stack is soon another's, so its value must be the one that was read.
                filled_by_.for_each(range.address, end, [&](std::optional<int> read) {
                    const HostRange& filled = read ? history_.commands[*read].host.front() : range;
                    if (filled.bytes > range.bytes ? filled.bytes >= least_recognised
                                                   : filled.fingerprint == range.fingerprint)
                        depend_on(read, false);
                });
            } else if (!command.accesses.empty()) {
                const std::size_t before = found_.size();
                filled_by_.for_each(range.address, end, [&](std::optional<int> read) {
                    depend_on(read, command.accesses.front().shape == 0);
                });
                if (const auto same = by_contents_.find(range.fingerprint);
                    same != by_contents_.end() && found_.size() == before)
                    depend_on(same->second, false);
            }
        }
    }

    /// It searches back from the newest command, and only so far: a false edge that is kept does no harm.
    void mark_implied() {
        const auto own = std::span(found_).subspan(first_);
        const auto earliest =
            std::ranges::find_if(own, [](const Dependence& edge) { return !edge.is_true(); });
        if (earliest == own.end()) return;
        reached_.resize(history_.size(), none);
        std::vector<int> open{index_};
        long steps = 256 + 16 * std::ssize(own);
        for (std::size_t next = 0; next < open.size() && steps > 0; next++)
            for (std::size_t edge = starts_[open[next]];
                 edge < found_.size() && found_[edge].to == open[next]; edge++, steps--)
                if (const int from = found_[edge].from; found_[edge].is_true() && from >= earliest->from &&
                                                        std::exchange(reached_[from], index_) != index_)
                    open.push_back(from);
        for (Dependence& edge : own) edge.is_implied = !edge.is_true() && reached_[edge.from] == index_;
    }

    const History& history_;
    std::vector<Runs<State>> buffers_;
    Runs<std::optional<int>> filled_by_;
    std::unordered_map<std::uint64_t, int> by_contents_;
    std::vector<Dependence> found_;
    std::vector<std::size_t> starts_;
    std::vector<int> reached_;
    /// By the earlier command.
    std::vector<std::pair<const Access*, Hazard>> last_added_{history_.commands.size()};
    std::size_t fragments_ = 0;
    int index_ = 0;
    std::size_t first_ = 0;
};

}  // namespace

void find_host_changes(History& history, const Order& order) {
    // Of the commands that may change a buffer's memory on the host, when the last was known to be over.
    std::vector<int> settled_at(history.buffers.size());
    std::map<std::tuple<int, std::uint64_t, std::uint64_t>, int> last_sample;
    std::vector<int> counts(history.titles.size());
    auto sample = history.samples.begin();
    for (int index = 0; index < history.size(); index++) {
        Command& command = history.commands[index];
        for (const Access& access : command.accesses)
            if (access.is_write || command.operation == Operation::read ||
                command.operation == Operation::map)
                settled_at[access.buffer] = std::max(settled_at[access.buffer], order.known_over_at(index));
        if (sample != history.samples.end() && sample->command == index) {
            Access access = sample++->access;
            const int previous = std::exchange(
                last_sample.try_emplace({access.buffer, access.begin, access.end}, index).first->second,
                index);
            // The host may have worked on what was there.
            access.is_read = true;
            if (previous >= settled_at[access.buffer] && !command.host.empty() &&
                !history.commands[previous].host.empty() &&
                history.commands[previous].host.front().fingerprint != command.host.front().fingerprint)
                command.accesses.push_back(access);
        }
        if (command.is_shown()) command.ordinal = ++counts[command.title];
    }
}

std::vector<Dependence> find_dependences(History& history) {
    Finder finder(history);
    std::vector<Dependence> dependences = finder.find();
    for (const int buffer : finder.thinned)
        history.warnings.push_back(history.buffers[buffer].name +
                                   " is written in so many parts that only its newest dependencies are kept");
    return dependences;
}

}  // namespace udop::cltrace
