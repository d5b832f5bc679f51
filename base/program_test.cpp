#include "base/program.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "base/error_testing.hpp"
#include "base/timings.hpp"

namespace udop {
namespace {

/// No field has its default value everywhere.
constexpr std::string_view full_program = R"({
  "version": 1,
  "flow": {
    "settings": [
      {"name": "rate", "type": {"kind": "number", "number": "float"}, "value": 2.0},
      {"name": "smooth.file", "type": {"kind": "path"}, "value": "/a b/2", "formula": "${rate}",
       "uses": {"rate": 0}, "folder": "/a b", "fixed_because": "it fixes a shape"},
      {"name": "on", "value": true},
      {"name": "smooth.u.initial", "value": {"real": "-inf"}}
    ],
    "nodes": [
      {"name": "read", "builtin": "read_npy", "stream": true, "effects": true, "count": 0},
      {"name": "smooth",
       "inputs": [{"name": "u", "type": "double", "axes": [
         {"extent": "H/2+1", "split_axis": 0, "halo": 2, "boundary": "mirror",
          "scale": {"numerator": 3, "denominator": 2, "offset": -1}},
         {"extent": "W"}]}],
       "outputs": [{"name": "next", "border": 0}, {"name": "change", "reduction": "sum"}],
       "dimensions": [{"name": "H", "extent": 10}, {"name": "W"}, {"name": "E", "extent": 0}],
       "parameters": [{"name": "file", "setting": 1}],
       "split": [2, 0], "pure": true, "flops": "5*H*W", "loop": 1}
    ],
    "links": [{"from": [0, 0], "to": [1, 0], "loop": 0, "carry": true, "constant": true, "delay": 2,
               "initial": 3, "capacity": 4097}],
    "loops": [
      {"name": "outer", "first_node": 1, "end_node": 2, "count": 0, "every": 1, "firings": 2},
      {"name": "inner", "parent": 0, "until": "change < rate",
       "variables": [{"name": "rate", "setting": 0}, {"name": "change", "port": [1, 1], "is_input": true}]}
    ]
  },
  "stages": [{"workers": [[0, 0]]},
             {"kernel": "smooth_c", "parts": [2, 1], "workers": [[0, 1], [1, 2, 3]], "returns_status": true,
              "writes_label": true, "has_shape": true, "shape_inputs": [0]}],
  "hosts": ["a", "b"],
  "trial": {"tokens": 1, "iterations": 2, "repeats": 5}
})";

Program read_program(std::string_view text) { return program_from_json(Json::parse(text)); }

TEST(Program, EveryFieldSurvivesARoundTrip) {
    const Program program = read_program(full_program);
    EXPECT_EQ(Json::parse(to_json(program).dump()), Json::parse(full_program));
    EXPECT_EQ(program.flow.nodes[0].builtin, Builtin::read_npy);
    EXPECT_EQ(program.flow.nodes[1].inputs[0].axes[0].boundary, Boundary::mirror);
    EXPECT_EQ(initial_value(program.flow, program.flow.links[0]), Value(-HUGE_VAL));
    EXPECT_EQ(program.stages[1].workers[1], (Worker{.host = 1, .core = 2, .gpu = 3}));
}

TEST(Program, LeavesOutDefaults) {
    EXPECT_EQ(to_json(Program{}).dump(), "{\"version\": 1}\n");
    EXPECT_TRUE(program_from_json(to_json(Program{.trial = Trial{}})).trial);
}

TEST(Program, IsSmallForManyWorkers) {
    Program program{.flow = {.nodes = {Node{}}}, .stages = {Stage{}}};
    for (int i = 0; i < 10000; i++) program.stages[0].workers.push_back({.host = i / 8, .core = i % 8});
    const std::string text = to_json(program).dump();
    EXPECT_LT(text.size(), 120000U);
    EXPECT_EQ(read_program(text).stages[0].workers, program.stages[0].workers);
}

TEST(Program, RefusesWhatItDoesNotUnderstand) {
    const std::pair<std::string, std::string> cases[] = {
        {R"({"version": 2})", "12: this file has version 2, but this program reads version 1"},
        {R"({"version": 1, "host": []})", R"(15: unknown key "host")"},
        {R"({"version": 1, "stages": [{}]})", "0: a program needs one stage for each node"},
        {R"({"version": 1, "stages": [{"workers": [[0]]}]})", "39: this list has the wrong length"},
    };
    for (const auto& row : cases) EXPECT_EQ(fault_of([&] { return read_program(row.first); }), row.second);
}

TEST(Timings, EveryFieldSurvivesARoundTrip) {
    const Json json = Json::parse(R"({"version": 1, "bytes_between_hosts": 5000000000, "stages": [
        {"node": "a", "firings": 1, "iterations": 2, "seconds": 0.3, "calc_seconds": 0.1, "flops": 1e12,
         "samples": [0.1, 0.2]}, {}]})");
    const Timings timings = timings_from_json(json);
    EXPECT_EQ(timings.stages[0].calc_seconds, 0.1);
    EXPECT_EQ(to_json(timings), json);
}

TEST(Dataflow, FindsLoopsAndParameters) {
    const Dataflow flow = read_program(full_program).flow;
    EXPECT_EQ(outermost_loop(flow, 0), none);
    EXPECT_EQ(outermost_loop(flow, 1), 0);
    EXPECT_EQ(parameter_value(flow, flow.nodes[1], "file"), Value("/a b/2"));
    EXPECT_THROW(parameter_value(flow, flow.nodes[1], "rate"), std::logic_error);
}

TEST(Dataflow, ShapesWaitForRunTimeExtents) {
    const Node node = read_program(full_program).flow.nodes[1];
    EXPECT_EQ(fixed_extents(node), (std::vector<long>{10, -1, 0}));
    EXPECT_EQ(shape_of(node.inputs[0], node, fixed_extents(node)), std::nullopt);
    EXPECT_EQ(shape_of(node.inputs[0], node, {10, 4, 0}), (Point{6, 4}));
    EXPECT_EQ(evaluate_over(*node.flops, node, {10, 4, 0}), Value(200L));
    EXPECT_EQ(split_extents(node, {10, 4, 0}), (Point{0, 10}));
}

}  // namespace
}  // namespace udop
