#include "embedder/stage.hpp"

#include <set>

#include "model/planning/file_shares.hpp"
#include "model/planning/memory.hpp"
#include "model/planning/steps.hpp"

namespace udop {
namespace {

bool writes_label(const Function& function) {
    return std::ranges::any_of(function.arguments, [](const Argument& argument) {
        return argument.role == Argument::Role::label && argument.is_writable;
    });
}

bool takes_iteration(const Function& function) {
    return std::ranges::count(function.arguments, Argument::Role::iteration, &Argument::role) > 0;
}

std::vector<int> inputs_read(const Function& function) {
    std::set<int> inputs;
    for (const Argument& argument : function.arguments)
        if (argument.role == Argument::Role::input || argument.role == Argument::Role::input_stride ||
            argument.role == Argument::Role::input_value)
            inputs.insert(argument.index);
    return {inputs.begin(), inputs.end()};
}

}  // namespace

Stage make_stage(const Dataflow& flow, int node, const Pattern& pattern, std::vector<Worker> workers) {
    Stage stage{.parts = pattern.parts, .workers = std::move(workers)};
    if (pattern.kernel == nullptr) return stage;
    const Kernel& kernel = *pattern.kernel;
    stage.kernel = kernel.name;
    stage.api = kernel.target == Target::opencl ? Api::opencl : Api::cuda;
    stage.requirements = kernel.requirements;
    stage.returns_status = kernel.fire.returns_status;
    stage.writes_label = writes_label(kernel.fire);
    stage.takes_iteration = takes_iteration(kernel.fire);
    stage.steps = steps_of(flow, node, kernel);
    if (pattern.hybrid) {
        const Kernel& cpu_kernel = *pattern.hybrid->cpu_kernel;
        stage.cpu_kernel = cpu_kernel.name;
        stage.cuts = pattern.hybrid->cuts;
        stage.requirements.clear();  // A hybrid's extents are fixed, so the planner has checked each share.
        stage.returns_status |= cpu_kernel.fire.returns_status;
        stage.writes_label |= writes_label(cpu_kernel.fire);
        stage.takes_iteration |= takes_iteration(cpu_kernel.fire);
        stage.steps = std::min(stage.steps, steps_of(flow, node, cpu_kernel));
    }
    if (kernel.shape) {
        stage.writes_label |= writes_label(*kernel.shape);
        stage.has_shape = true;
        stage.shape_inputs = inputs_read(*kernel.shape);
    }
    return stage;
}

Dataflow planned_flow(const Problem& problem, const Schedule& schedule) {
    Dataflow flow = problem.flow;
    const std::vector<long> capacities = queue_capacities(problem, lay_out(schedule));
    for (std::size_t link = 0; link < capacities.size(); link++) flow.links[link].capacity = capacities[link];
    for (int node = 0; node < problem.node_count(); node++)
        if (is_split_file(flow.nodes[node]) && !schedule.choices[node].pattern.is_split())
            make_whole(flow.nodes[node]);
    return flow;
}

}  // namespace udop
