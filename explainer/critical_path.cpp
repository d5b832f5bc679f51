#include "explainer/critical_path.hpp"

namespace udop {
namespace {

/// When a gang of nodes works on the token, and what it waited for last.
struct Turn {
    double start = 0;
    double end = 0;
    int after = none;  ///< The first node of another gang.
    double travel_seconds = 0;
    bool waits_for_core = false;
};

class Timetable {
public:
    explicit Timetable(const PlacedPlan& plan)
        : plan_(plan),
          problem_(plan.problem),
          turns_(problem_.nodes.size()),
          last_user_(problem_.hardware.cores + problem_.hardware.gpus, none) {
        for (int first = 0; first < problem_.node_count(); first = problem_.nodes[first].end_of_gang)
            enter(first);
    }

    [[nodiscard]] const std::vector<Turn>& turns() const { return turns_; }

private:
    template <class Visitor>
    void for_each_device(int first, const Visitor& visit) {
        const Hardware& hardware = problem_.hardware;
        for (int node = first; node < problem_.nodes[first].end_of_gang; node++) {
            for (const Worker& worker : plan_.schedule.workers[node]) {
                visit(last_user_[hardware.core_index(worker)]);
                if (worker.gpu != none) visit(last_user_[hardware.cores + hardware.gpu_index(worker)]);
            }
        }
    }

    void enter(int first) {
        Turn& turn = turns_[first];
        const auto wait_for = [&](int gang, double travel, bool for_core) {
            const double ready = turns_[gang].end + travel;
            if (ready > turn.start) turn = {ready, 0, gang, travel, for_core};
        };
        for (int node = first; node < problem_.nodes[first].end_of_gang; node++)
            for (const int link : problem_.nodes[node].links_in)
                if (const Link& ends = problem_.flow.links[link]; ends.loop == none && ends.delay == 0)
                    wait_for(problem_.nodes[ends.from.node].first_in_gang, plan_.traffic.travel[link], false);
        for_each_device(first, [&](int user) {
            if (user != none) wait_for(user, 0, true);
        });
        turn.end = turn.start + plan_.gang_seconds(first);
        for_each_device(first, [&](int& user) { user = first; });
    }

    const PlacedPlan& plan_;
    const Problem& problem_;
    std::vector<Turn> turns_;  ///< By each gang's first node.
    std::vector<int> last_user_;
};

}  // namespace

std::vector<PathStep> find_critical_path(const PlacedPlan& plan) {
    const Timetable timetable(plan);
    const std::vector<Turn>& turns = timetable.turns();
    if (turns.empty()) return {};
    std::vector<PathStep> path;
    auto first = static_cast<int>(std::ranges::max_element(turns, {}, &Turn::end) - turns.begin());
    for (; first != none; first = turns[first].after) {
        for (int node = plan.problem.nodes[first].end_of_gang - 1; node >= first; node--)
            path.push_back({plan.passage(node)});
        path.back().travel_seconds = turns[first].travel_seconds;
        path.back().waits_for_core = turns[first].waits_for_core;
    }
    std::ranges::reverse(path);
    return path;
}

}  // namespace udop
