#include "runtime/rig_testing.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <span>

namespace udop {

Port port_of(const std::string& name, const std::vector<std::string>& axes,
             const std::vector<std::string>& split) {
    Port port{.name = name, .type = ElementType::int64};
    for (const std::string& axis : axes) {
        const auto cut = std::ranges::find(split, axis);
        port.axes.push_back(
            {Expression::parse(axis), cut == split.end() ? none : static_cast<int>(cut - split.begin())});
    }
    return port;
}

long& element(const udop_array& array, const Point& at) {
    long offset = 0;
    for (int axis = 0; axis < at.rank(); axis++) {
        if (at[axis] < array.begin[axis] || at[axis] >= array.end[axis])
            throw std::logic_error("point " + to_string(at) + " is not in the block");
        offset += at[axis] * array.stride[axis];
    }
    return static_cast<long*>(array.origin)[offset];
}

int Rig::add(Node node, Fire fire) {
    for (const std::vector<Port>* ports : {&node.inputs, &node.outputs}) {
        for (const Port& port : *ports) {
            for (const Axis& axis : port.axes) {
                const std::string name(axis.extent.as_name().value_or(""));
                if (!name.empty() && std::ranges::count(node.dimensions, name, &Dimension::name) == 0)
                    node.dimensions.push_back({name});
            }
        }
    }
    program.stages.push_back({.kernel = node.builtin ? "" : node.name + "_kernel",
                              .parts = Point::filled(static_cast<int>(node.split.size()), 1),
                              .workers = {{}},
                              .returns_status = true});
    program.flow.nodes.push_back(std::move(node));
    kernels.push_back({std::move(fire)});
    return static_cast<int>(kernels.size()) - 1;
}

int Rig::counter(long limit) {
    return add({.name = "counter", .outputs = {port_of("out")}, .stream = true}, [limit](udop_call* call) {
        element(call->outputs[0]) = call->firing;
        return call->firing < limit ? 0 : UDOP_END;
    });
}

int Rig::map(const std::string& name, const std::function<long(long)>& function) {
    return add({.name = name, .inputs = {port_of("in")}, .outputs = {port_of("out")}, .pure = true},
               [function](udop_call* call) {
                   element(call->outputs[0]) = function(element(call->inputs[0]));
                   return element(call->outputs[0]) < 0 ? UDOP_SKIP : 0;
               });
}

int Rig::plus(const std::string& name) {
    return add(
        {.name = name, .inputs = {port_of("a"), port_of("b")}, .outputs = {port_of("out")}, .pure = true},
        [](udop_call* call) {
            element(call->outputs[0]) = element(call->inputs[0]) + element(call->inputs[1]);
            return 0;
        });
}

int Rig::builtin(Builtin kind, const std::vector<std::pair<std::string, Value>>& parameters, int inputs,
                 int outputs) {
    const bool joins_rows = kind == Builtin::window || kind == Builtin::collect;
    Node node{.name = "builtin",
              .builtin = kind,
              .inputs = std::vector(inputs, port_of("in")),
              .outputs = std::vector(outputs, joins_rows ? port_of("out", {"N"}) : port_of("out"))};
    for (const auto& [name, value] : parameters) node.parameters.push_back({name, setting(value)});
    return add(std::move(node));
}

const std::vector<Numbers>& Rig::record(PortRef output) {
    std::vector<std::string> axes;
    while (axes.size() < node(output.node).outputs[output.port].axes.size())
        axes.push_back("D" + std::to_string(axes.size()));
    std::vector<Numbers>& tokens = records_.emplace_back();
    const int sink = add(
        {.name = "sink", .inputs = {port_of("in", axes)}}, [&tokens, rank = axes.size()](udop_call* call) {
            const long* data = static_cast<const long*>(call->inputs[0].origin);
            tokens.emplace_back(
                data, data + Box::of_shape(Point(std::span(call->inputs[0].extent, rank))).volume());
            return 0;
        });
    connect(output, {sink, 0});
    return tokens;
}

int Rig::setting(const Value& value) {
    program.flow.settings.push_back({.value = value});
    return static_cast<int>(program.flow.settings.size()) - 1;
}

Link& Rig::connect(PortRef from, PortRef to, int loop) {
    return program.flow.links.emplace_back(Link{.from = from, .to = to, .loop = loop});
}

int Rig::loop(int first_node, int end_node, long count) {
    const auto index = static_cast<int>(program.flow.loops.size());
    program.flow.loops.push_back({.name = "loop" + std::to_string(index),
                                  .parent = node(first_node).loop,
                                  .first_node = first_node,
                                  .end_node = end_node,
                                  .count = setting(count)});
    for (int member = first_node; member < end_node; member++) node(member).loop = index;
    return index;
}

void Rig::scatter(unsigned seed, int hosts) {
    std::mt19937 random(seed);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    program.hosts.assign(hosts, "localhost");
    for (int index = 0; index < std::ssize(kernels); index++) {
        Stage& stage = program.stages[index];
        for (int axis = 0; axis < stage.parts.rank(); axis++) stage.parts[axis] = 1 + below(4);
        const bool may_copy = node(index).pure && node(index).split.empty() && node(index).loop == none;
        stage.workers.resize(may_copy ? 1 + below(3) : Box::of_shape(stage.parts).volume());
        const bool on_gpus = !node(index).builtin && below(3) == 0;
        for (Worker& worker : stage.workers) worker = {below(hosts), below(3), on_gpus ? below(2) : none};
    }
}

Outcome Rig::run(const Oversight& oversight) {
    if (program.hosts.empty()) program.hosts = {"localhost"};
    for (std::vector<Numbers>& tokens : records_) tokens.clear();
    return run_hosts(program, kernels, oversight);
}

void expect_under_any_plan(Rig& rig, const std::vector<Numbers>& recorded,
                           const std::vector<Numbers>& expected) {
    for (unsigned seed = 0; seed < 12; seed++) {
        rig.scatter(seed, 1 + seed % 4);
        ASSERT_EQ(rig.run().failure, "") << "seed " << seed;
        ASSERT_EQ(recorded, expected) << "seed " << seed;
    }
}

std::vector<Numbers> scalars(const Numbers& numbers) {
    std::vector<Numbers> tokens;
    for (const long number : numbers) tokens.push_back({number});
    return tokens;
}

}  // namespace udop
