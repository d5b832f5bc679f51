#pragma once

#include <string>
#include <vector>

#include "base/dataflow.hpp"
#include "base/json.hpp"

// What `udopc verify` and the program that it builds tell each other, through files in one folder.
namespace udop::examiner {

inline constexpr const char* program_file = "program.json";
inline constexpr const char* brief_file = "brief.json";
inline constexpr const char* report_file = "report.json";
/// Up to its first zero: the Finding to make if the kernel that is running never returns, or nothing.
inline constexpr const char* pending_file = "pending.json";

/// One kernel of one node.
struct Subject {
    int node = none;
    std::string kernel;
    bool on_gpu = false;
    bool uses_opencl = false;
    bool exact = true;                    ///< False if its flags let its bits depend on the box.
    std::vector<long> parts;              ///< The fewest shares that meet its REQUIRE.
    std::vector<std::string> strideless;  ///< The cut ports that it takes without their strides.
    long steps = 1;                       ///< The most iterations that one call makes in this graph.

    // What an earlier run did not survive.
    bool dropped = false;
    bool takes_made_up_data = true;
    bool runs_in_copies = true;
};

/// A kernel with state is examined in this many copies, and its STEPS in two more.
inline constexpr int stateful_copies = 8;

/// How many copies of a kernel the program must link. Each has static variables of its own.
inline int copies_needed(const Node& node, const Subject& subject) {
    return node.pure ? 2 : stateful_copies + (subject.steps > 1 ? 2 : 0);
}

struct Brief {
    std::vector<Subject> subjects;  ///< A node's first sound one feeds the nodes after it.
    long tokens = 1;                ///< How many of each node's tokens to examine.
    long time_limit = 1;            ///< Seconds, for one call.
};

enum class Fault {
    reads_past_halo,
    reads_outside_array,
    senses_surroundings,  ///< Its results change with what lies around an input.
    reads_outside_box,
    reads_undefined,
    writes_input,
    writes_outside_box,
    leaves_unwritten,
    ignores_strides,
    overwrites_reduction,
    miscounts_reduction,
    // The rest are about a kernel as a whole, and a port is only their example.
    depends_on_box,
    differs_from_single_steps,
    keeps_state,
    depends_on_order,
    races,
    disagrees,
    fails,
};

struct Finding {
    int subject = none;  ///< `none` where the run failed outside any kernel.
    Fault fault = Fault::fails;
    std::vector<std::string> ports;
    std::string point;  ///< Of the first port: "[3][7]".
    std::string box;    ///< Of the split dimensions: "[0:3][2:4]".
    std::string found;  ///< A value, or the reason of a failure.
    std::string expected;
    long distance = 0;  ///< From the box to a point past the halo.
    long halo = 0;
    int other_subject = none;

    std::string function;  ///< "SETUP" or "FINISH", outside any firing.
    long firing = 0;
    long iteration = 0;
    long steps = 1;
    bool made_up = false;        ///< The inputs were not the graph's.
    bool in_spare_copy = false;  ///< A kernel with state was running beside itself.
    bool concurrent = false;
};

/// Whether `finding` adds nothing to `known`: it is the same fault on the same port, and no more certain.
bool is_repeat(const Finding& finding, const Finding& known);

struct Tally {
    long firings = 0;
    long calls = 0;
    bool irreproducible = false;  ///< Two copies of a kernel with state differed on the same tokens.
};

struct Report {
    std::vector<Finding> findings;
    std::vector<Tally> tallies;  ///< For each subject.
    bool complete = false;
    bool cut_short = false;  ///< A source had more tokens than the trial took.
};

Json to_json(const Brief& brief);
Json to_json(const Finding& finding);
Json to_json(const Report& report);
/// Each throws TextError.
Brief brief_from_json(const Json& json);
Finding finding_from_json(const Json& json);
Report report_from_json(const Json& json);

}  // namespace udop::examiner
