#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "pipeline/blueprint.hpp"

namespace udop::pipeline {
namespace {

std::string place_text(int device) { return device == none ? "host" : fmt::format("device {}", device); }

std::string step_line(const Blueprint& blueprint, const Step& step) {
    const Program& program = blueprint.program;
    std::vector<std::string> names;
    std::set<std::string> places;
    for (int node = step.first_node; node < step.end_node; node++) {
        names.push_back(program.flow.nodes[node].name);
        if (const int part = blueprint.part_of_node[node]; part != none)
            places.insert(place_text(blueprint.device_of_part[part]));
    }
    const bool is_transfer = blueprint.part_of_node[step.first_node] == none;
    return fmt::format("{:>4}  {:<16} {:>9}  {}{}\n", step.lag,
                       is_transfer ? fmt::format("from {}", place_text(step.from_device))
                                   : fmt::to_string(fmt::join(places, " + ")),
                       step.seconds > 0 ? fmt::format("{:.3f}", step.seconds * 1e3) : "",
                       fmt::join(names, ", "),
                       step.copies > 1 ? fmt::format(", on {} blocks at once", step.copies) : "");
}

}  // namespace

std::string describe(const Blueprint& blueprint, const Workshop& workshop) {
    std::string text;
    for (const opencl::DeviceInfo& device : workshop.devices())
        text += fmt::format("device {}: {} ({})\n", &device - workshop.devices().data(), device.model,
                            device.type);
    for (const std::string& failure : workshop.failures()) text += failure + '\n';

    text += fmt::format("{}step  where                   ms  what\n", text.empty() ? "" : "\n");
    std::vector<Step> steps = blueprint.steps;
    std::ranges::stable_sort(steps, {}, &Step::lag);
    for (const Step& step : steps) text += step_line(blueprint, step);

    text += "\nring       bytes  between\n";
    const Dataflow& flow = blueprint.program.flow;
    for (const Link& link : flow.links) {
        const Node& producer = flow.nodes[link.from.node];
        const long depth = link.loop != none || link.constant ? 1 : link.capacity + 1;
        text += fmt::format("{:>4}  {:>10}  {} -> {}\n", depth,
                            producer.outputs[link.from.port].axes.front().extent.text(), producer.name,
                            flow.nodes[link.to.node].name);
    }
    return text + fmt::format("\nforecast: {:.3f} ms a block\n", blueprint.period * 1e3);
}

}  // namespace udop::pipeline
