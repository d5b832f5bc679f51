#include "cltrace/analysis/width.hpp"

#include <algorithm>
#include <limits>

// By Dilworth's theorem that is the fewest chains that cover them. Each unit of a flow from one counted vertex to a later one joins two.
namespace udop::cltrace {
namespace {

/// Dinic's method, without recursion, since a path may be as long as the trace.
class Network {
public:
    explicit Network(int size) : first_(size, -1) {}

    void add(int from, int to, int room) {
        arcs_.push_back({to, room, std::exchange(first_[from], static_cast<int>(arcs_.size()))});
        arcs_.push_back({from, 0, std::exchange(first_[to], static_cast<int>(arcs_.size()))});
    }

    int most_flow(int source, int sink) {
        int flow = 0;
        while (find_levels(source, sink))
            for (current_ = first_; push_one(source, sink);) flow++;
        return flow;
    }

private:
    struct Arc {
        int to;
        int room;
        int next;
    };

    bool find_levels(int source, int sink) {
        levels_.assign(first_.size(), -1);
        levels_[source] = 0;
        std::vector<int> open{source};
        for (std::size_t index = 0; index < open.size(); index++)
            for (int arc = first_[open[index]]; arc >= 0 && open[index] != sink; arc = arcs_[arc].next)
                if (arcs_[arc].room > 0 && levels_[arcs_[arc].to] < 0) {
                    levels_[arcs_[arc].to] = levels_[open[index]] + 1;
                    open.push_back(arcs_[arc].to);
                }
        return levels_[sink] >= 0;
    }

    /// The sink is taken from any level, so that one round serves paths of all lengths.
    bool push_one(int source, int sink) {
        path_.clear();
        for (int vertex = source; vertex != sink;) {
            int& arc = current_[vertex];
            while (arc >= 0 && !(arcs_[arc].room > 0 &&
                                 (arcs_[arc].to == sink || levels_[arcs_[arc].to] == levels_[vertex] + 1)))
                arc = arcs_[arc].next;
            if (arc >= 0) {
                vertex = arcs_[path_.emplace_back(arc)].to;
                continue;
            }
            if (path_.empty()) return false;
            levels_[vertex] = -1;
            vertex = arcs_[path_.back() ^ 1].to;
            path_.pop_back();
        }
        for (const int arc : path_) {
            arcs_[arc].room--;
            arcs_[arc ^ 1].room++;
        }
        return true;
    }

    std::vector<Arc> arcs_;
    std::vector<int> first_, current_, levels_, path_;
};

}  // namespace

int width_of(const std::vector<bool>& is_counted, const std::vector<std::pair<int, int>>& arcs) {
    constexpr int unbounded = std::numeric_limits<int>::max() / 2;
    const int size = static_cast<int>(is_counted.size()), source = 2 * size, sink = source + 1;
    Network network(sink + 1);
    for (const auto& [from, to] : arcs) network.add(size + from, to, unbounded);
    for (int vertex = size; vertex-- > 0;) {
        network.add(vertex, size + vertex, unbounded);
        if (!is_counted[vertex]) continue;
        network.add(source, size + vertex, 1);
        network.add(vertex, sink, 1);
    }
    return static_cast<int>(std::ranges::count(is_counted, true)) - network.most_flow(source, sink);
}

}  // namespace udop::cltrace
