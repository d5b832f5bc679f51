#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/plan.hpp"

namespace udop {

/// A part of a limit's time.
struct Load {
    std::string name;  ///< A node, or an edge as "a.out -> b.in".
    double seconds = 0;
    double transfer_seconds = 0;  ///< Of those, on copies, messages and halos.
};

/// Something that needs a time for each token of the application, which the period cannot be below.
struct Limit {
    enum class Kind { core, gpu, link, uplink, loop, cycle };

    Kind kind = Kind::core;
    std::string name;  ///< "core 1 of host 0".
    double seconds = 0;
    std::vector<Load> loads;  ///< The heaviest first.
    long as_busy = 0;         ///< How many others of its kind come within 1%.
};

/// A node on the critical path of one token.
struct PathStep {
    Load load;
    double travel_seconds = 0;  ///< Of its input from another host or core, before that.
    bool waits_for_core =
        false;  ///< It follows the step before since they share a core, and not for its data.
};

struct Forecast {
    double period = 0;  ///< As in plan.json.
    double latency = 0;
    double pace = 0;      ///< The period with the time that workers spend on transfers.
    double duration = 0;  ///< What `auto` minimises. A stream of unknown length counts as long.
};

struct RunnerUp {
    Cost cost;
    std::optional<Forecast> forecast;  ///< Of the plan that has it, if that was made.
};

struct Exclusion {
    std::string what;  ///< "blur_cuda", "blur_c with 16 or 32 workers".
    std::string reason;
};

struct NodeExplanation {
    int node = none;
    std::string sharers;       ///< The other nodes on its cores: "a, b and c".
    std::vector<Cost> others;  ///< The candidates that lost, the fastest first.
    std::optional<RunnerUp> runner_up;
    std::vector<Exclusion> exclusions;
    std::string tiling;  ///< Which it has, or why none. Empty without SPLIT.
};

struct Explanation {
    Forecast forecast;
    bool is_one_token = false;
    std::vector<Limit> limits;  ///< The tightest of each kind, the tightest of all first.
    std::vector<PathStep> critical_path;
    std::vector<NodeExplanation> nodes;  ///< Those asked for, the busiest first.
};

}  // namespace udop
