#include <algorithm>
#include <numeric>
#include <utility>

#include "editor/document/auto_layout_phases.hpp"

namespace udop::editor::layered {
namespace {

constexpr double simplex_budget = 3e6;  // Boxes and links visited.

using Successors = std::vector<std::vector<int>>;

Successors successors_of(int boxes, const std::vector<Link>& links) {
    Successors successors(boxes);
    for (const Link& link : links) successors[link.left].push_back(link.right);
    return successors;
}

/// Each box comes before those that it leads to, except round a cycle. The search starts from the sources,
/// so a cycle begins where data enters it.
std::vector<int> flow_order(const Successors& successors) {
    std::vector<bool> is_fed(successors.size());
    for (const std::vector<int>& targets : successors)
        for (const int target : targets) is_fed[target] = true;
    std::vector<int> roots(successors.size());
    std::iota(roots.begin(), roots.end(), 0);
    std::ranges::stable_partition(roots, [&](int box) { return !is_fed[box]; });

    std::vector<int> order;
    std::vector<bool> seen(successors.size());
    std::vector<std::pair<int, std::size_t>> path;
    const auto enter = [&](int box) {
        if (!seen[box]) path.emplace_back(box, 0);
        seen[box] = true;
    };
    for (const int root : roots) {
        enter(root);
        while (!path.empty()) {
            auto& [box, next] = path.back();
            if (next < successors[box].size()) {
                enter(successors[box][next++]);
            } else {
                order.push_back(box);
                path.pop_back();
            }
        }
    }
    std::ranges::reverse(order);
    return order;
}

bool leads_to(const Successors& successors, int start, int goal) {
    std::vector<char> seen(successors.size());
    std::vector<int> reached = {start};
    for (std::size_t i = 0; i < reached.size(); i++) {
        for (const int next : successors[reached[i]]) {
            if (next == goal) return true;
            if (std::exchange(seen[next], 1) == 0) reached.push_back(next);
        }
    }
    return false;
}

/// Gansner, Koutsofios, North and Vo's network simplex. It keeps a spanning tree of links that are one column
/// long, and moves a subtree whenever that shortens more links than it stretches.
class Simplex {
public:
    Simplex(int boxes, const std::vector<Link>& links)
        : links_(links), column_(boxes), pull_(boxes), tree_(boxes), visits_(boxes) {
        const Successors successors = successors_of(boxes, links);
        for (const int box : flow_order(successors))
            for (const int next : successors[box]) column_[next] = std::max(column_[next], column_[box] + 1);
        for (const Link& link : links) {
            const int weight = link.backward ? 1 : 2;
            pull_[link.left] += weight;
            pull_[link.right] -= weight;
        }
    }

    std::vector<int> columns(double budget) && {
        grow_tree();
        const auto cost = static_cast<double>(column_.size() + links_.size());
        while (budget > 0 && move_a_subtree()) budget -= cost;
        const int first = std::ranges::min(column_);
        for (int& column : column_) column -= first;
        return std::move(column_);
    }

private:
    /// What a walk through the tree found out about a box and the subtree below it.
    struct Visit {
        int parent_link = -1;
        int index = 0;
        int size = 0;
        int pull = 0;
    };

    [[nodiscard]] int slack(int link) const {
        return column_[links_[link].right] - column_[links_[link].left] - 1;
    }

    [[nodiscard]] int other_end(int link, int box) const {
        return links_[link].left + links_[link].right - box;
    }

    void add_to_tree(int link) {
        tree_[links_[link].left].push_back(link);
        tree_[links_[link].right].push_back(link);
    }

    /// Slides the tree up to the nearest box outside it, until it holds them all.
    void grow_tree() {
        std::vector<std::vector<int>> touching(column_.size());
        for (int link = 0; link < std::ssize(links_); link++)
            for (const int box : {links_[link].left, links_[link].right}) touching[box].push_back(link);
        std::vector<int> members = {0};
        std::vector<int> border = touching[0];
        const auto is_member = [&](int box) { return box == 0 || !tree_[box].empty(); };
        while (!border.empty()) {
            const int link = std::ranges::min(border, {}, [&](int other) { return slack(other); });
            const bool leaves = is_member(links_[link].left);
            if (const int distance = slack(link); distance > 0)
                for (const int box : members) column_[box] += leaves ? distance : -distance;
            const int box = leaves ? links_[link].right : links_[link].left;
            add_to_tree(link);
            members.push_back(box);
            std::erase_if(border,
                          [&](int other) { return links_[other].left == box || links_[other].right == box; });
            for (const int other : touching[box])
                if (!is_member(other_end(other, box))) border.push_back(other);
        }
    }

    void walk_tree() {
        order_.clear();
        for (std::vector<int> stack = {0}; !stack.empty();) {
            const int box = stack.back();
            stack.pop_back();
            visits_[box] = {visits_[box].parent_link, static_cast<int>(order_.size()), 1, pull_[box]};
            order_.push_back(box);
            for (const int link : tree_[box]) {
                if (link == visits_[box].parent_link) continue;
                stack.push_back(other_end(link, box));
                visits_[stack.back()].parent_link = link;
            }
        }
        for (std::size_t i = order_.size() - 1; i > 0; i--) {
            const Visit& child = visits_[order_[i]];
            Visit& parent = visits_[other_end(child.parent_link, order_[i])];
            parent.size += child.size;
            parent.pull += child.pull;
        }
    }

    /// 1 or -1: the way that a subtree can move, which is away from its parent.
    [[nodiscard]] int free_direction(int root) const {
        return links_[visits_[root].parent_link].right == root ? 1 : -1;
    }

    bool move_a_subtree() {
        walk_tree();
        const auto gain = [&](int box) { return box == 0 ? 0 : visits_[box].pull * free_direction(box); };
        const int root = std::ranges::max(order_, {}, gain);
        if (gain(root) <= 0) return false;

        const Visit& subtree = visits_[root];
        const int direction = free_direction(root);
        const auto inside = [&](int box) {
            return static_cast<int>(visits_[box].index >= subtree.index &&
                                    visits_[box].index < subtree.index + subtree.size);
        };
        int stop = -1;
        for (int link = 0; link < std::ssize(links_); link++) {
            const bool shortens = inside(links_[link].left) - inside(links_[link].right) == direction;
            if (shortens && (stop < 0 || slack(link) < slack(stop))) stop = link;
        }
        const int distance = slack(stop) * direction;
        for (int i = subtree.index; i < subtree.index + subtree.size; i++) column_[order_[i]] += distance;
        std::erase(tree_[root], subtree.parent_link);
        std::erase(tree_[other_end(subtree.parent_link, root)], subtree.parent_link);
        add_to_tree(stop);
        return true;
    }

    const std::vector<Link>& links_;
    std::vector<int> column_;
    std::vector<int> pull_;  ///< To the right.
    std::vector<std::vector<int>> tree_;
    std::vector<Visit> visits_;
    std::vector<int> order_;
};

/// Moves the ends of a short branch next to its fork and its join. The link that is then long lies between
/// boxes of its own, which can be level, and so does not cut across the other branches.
void stretch_branches(const std::vector<Link>& links, std::vector<int>& column) {
    const Successors after = successors_of(static_cast<int>(column.size()), links);
    Successors before(column.size());
    for (const Link& link : links) before[link.right].push_back(link.left);
    const auto is_plain = [&](int box) { return before[box].size() == 1 && after[box].size() == 1; };
    for (int first = 0; first < std::ssize(column); first++) {
        if (!is_plain(first) || is_plain(before[first][0]) || !is_plain(after[first][0])) continue;
        int box = first;
        for (; is_plain(after[box][0]); box = after[box][0]) column[box] = column[before[box][0]] + 1;
        column[box] = column[after[box][0]] - 1;
    }
}

}  // namespace

void break_cycles(int boxes, std::vector<Link>& links) {
    std::vector<int> place(boxes);
    for (int next = 0; const int box : flow_order(successors_of(boxes, links))) place[box] = next++;
    // The link that comes last in its cycle is the one to turn.
    const auto lateness = [&](const Link& link) {
        return (link.delayed ? 2 : 0) + (place[link.left] > place[link.right] ? 1 : 0);
    };
    std::ranges::stable_sort(links, {}, lateness);

    Successors accepted(boxes);
    for (Link& link : links) {
        link.backward = lateness(link) > 0 && leads_to(accepted, link.right, link.left);
        if (link.backward) {
            std::swap(link.left, link.right);
            std::swap(link.left_y, link.right_y);
        } else {
            accepted[link.left].push_back(link.right);
        }
    }
}

std::vector<int> choose_columns(int boxes, const std::vector<Link>& links, double share) {
    std::vector<int> column = Simplex(boxes, links).columns(simplex_budget * share);
    stretch_branches(links, column);
    return column;
}

}  // namespace udop::editor::layered
