#include "udopc/catalogue.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "model/library/declaration_text.hpp"
#include "model/library/port_attributes.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

/// Deal and Merge get their numbered ports from each node's `ways`. They are shown with the default.
Component with_numbered_ports(Component component) {
    Udop& udop = component.udop;
    if (udop.builtin != Builtin::deal && udop.builtin != Builtin::merge) return component;
    const bool deals = udop.builtin == Builtin::deal;
    PortDeclaration port = (deals ? udop.inputs : udop.outputs).front();
    for (long way = 0; way < as_integer(udop.parameters.front().default_value.value()); way++) {
        port.name = fmt::format("{}{}", deals ? "out" : "in", way);
        (deals ? udop.outputs : udop.inputs).push_back(port);
    }
    return component;
}

std::vector<Component> in_order(const Library& library) {
    std::vector<Component> components;
    for (const auto& [name, component] : library) components.push_back(with_numbered_ports(*component));
    std::ranges::stable_sort(components, {},
                             [](const Component& component) { return component.udop.category; });
    return components;
}

std::string_view name_of(Language language) {
    return std::array{"c", "c++", "cuda", "fortran", "opencl"}.at(static_cast<int>(language));
}

std::string kernel_line(const Kernel& kernel) {
    std::string line =
        fmt::format("KERNEL {}: {}, @{}", kernel.name, name_of(kernel.language),
                    kernel.architecture.empty() ? to_string(kernel.target) : kernel.architecture);
    for (const std::string& feature : kernel.features) line += ' ' + feature;
    for (const auto& [variable, type] : kernel.only_types)
        line += fmt::format(", {} = {}", variable, to_string(type));
    for (const Expression& requirement : kernel.requirements) line += ", REQUIRE " + requirement.text();
    if (kernel.steps > 1) line += fmt::format(", STEPS {}", kernel.steps);
    return fmt::format("{} ({}:{})", line, kernel.place.file->path.string(), kernel.place.line());
}

template <class Range, class Convert>
Json::Array each(const Range& range, Convert convert) {
    Json::Array array;
    for (const auto& element : range) array.emplace_back(convert(element));
    return array;
}

Json::Array strings(const std::vector<std::string>& texts) { return {texts.begin(), texts.end()}; }

Json place_json(const Place& place) {
    if (!place.file) return {};
    return Json::Object{{"file", std::filesystem::absolute(place.file->path).lexically_normal().string()},
                        {"line", place.line()}};
}

Json port_json(const PortDeclaration& port, const Udop& udop) {
    Json json = Json::Object{{"name", port.name},
                             {"type", port.type ? to_string(*port.type) : port.type_variable},
                             {"shape", udop.builtin ? Json() : strings(axis_texts(port))}};
    Json halos, scales;
    for (const AxisDeclaration& axis : port.axes) {
        if (axis.split_axis == none) continue;
        const std::string dimension = split_names(udop)[axis.split_axis];
        if (axis.scale) scales.set(dimension, scale_text(axis, udop));
        if (!axis.halo) continue;
        const std::string mode = to_string(axis.halo->boundary);
        halos.set(dimension,
                  Json::Object{{"width", axis.halo->width.text()}, {"mode", mode.empty() ? Json() : mode}});
    }
    if (halos != Json()) json.set("halo", halos);
    if (scales != Json()) json.set("from", scales);
    if (port.border != none) json.set("border", udop.inputs[port.border].name);
    if (port.reduction) json.set("reduce", to_string(*port.reduction));
    return json;
}

Json parameter_json(const ParameterDeclaration& parameter) {
    Json json = Json::Object{{"name", parameter.name}, {"type", type_text(parameter)}};
    if (parameter.takes_edge()) json.set("input", true);
    if (!parameter.default_value) return json;
    // JSON has no infinity, so that is given as a graph would write it.
    const auto* real = std::get_if<double>(&*parameter.default_value);
    json.set("default",
             real != nullptr && !std::isfinite(*real)
                 ? to_string(*parameter.default_value)
                 : std::visit([](const auto& value) { return Json(value); }, *parameter.default_value));
    return json;
}

Json kernel_json(const Kernel& kernel) {
    Json types = Json::Object{};
    for (const auto& [variable, type] : kernel.only_types) types.set(variable, to_string(type));
    return Json::Object{{"name", kernel.name},
                        {"description", kernel.description},
                        {"language", name_of(kernel.language)},
                        {"target", to_string(kernel.target)},
                        {"architecture", kernel.architecture.empty() ? Json() : kernel.architecture},
                        {"features", strings(kernel.features)},
                        {"require", each(kernel.requirements, std::mem_fn(&Expression::text))},
                        {"steps", kernel.steps},
                        {"types", types},
                        {"source", place_json(kernel.place)}};
}

Json component_json(const Component& component) {
    const Udop& udop = component.udop;
    const auto port = [&](const PortDeclaration& declaration) { return port_json(declaration, udop); };
    Json types = Json::Object{};
    for (const TypeVariable& type : udop.types)
        types.set(type.name, each(type.choices, [](ElementType choice) { return to_string(choice); }));
    Json default_types = Json::Object{};
    for (const TypeVariable& type : udop.types) {
        if (type.fallback) default_types.set(type.name, to_string(*type.fallback));
        if (const auto& from = type.derivation)
            default_types.set(type.name, from->rule + '(' + from->source + ')');
    }
    return Json::Object{{"name", udop.name},
                        {"category", udop.category},
                        {"description", udop.description},
                        {"source", place_json(udop.place)},
                        {"builtin", udop.builtin.has_value()},
                        {"inputs", each(udop.inputs, port)},
                        {"outputs", each(udop.outputs, port)},
                        {"params", each(udop.parameters, parameter_json)},
                        {"types", types},
                        {"default_types", default_types},
                        {"dimensions", strings(udop.dimensions)},
                        {"split", strings(split_names(udop))},
                        {"pure", udop.pure},
                        {"stream", udop.stream},
                        {"effects", udop.effects},
                        {"flops", udop.flops ? udop.flops->text() : Json()},
                        {"kernels", each(component.kernels, kernel_json)},
                        {"unsupported_kernels", Json::Array()}};
}

}  // namespace

std::string catalogue_text(const Library& library) {
    std::vector<std::string> entries;
    for (const Component& component : in_order(library)) {
        const Udop& udop = component.udop;
        std::vector<std::string> lines{fmt::format(
            "{} ({}{}{})", udop.name, udop.category, udop.category.empty() ? "" : ", ",
            udop.builtin ? "built in"
                         : fmt::format("{}:{}", udop.place.file->path.string(), udop.place.line()))};
        for (const std::string_view line : text::lines(udop.description))
            if (!line.empty()) lines.emplace_back(line);
        std::ranges::copy(declaration_lines(udop), back_inserter(lines));
        std::ranges::transform(component.kernels, back_inserter(lines), kernel_line);
        entries.push_back(fmt::format("{}\n", fmt::join(lines, "\n    ")));
    }
    return fmt::to_string(fmt::join(entries, "\n"));
}

Json catalogue_json(const Library& library) {
    return Json::Object{{"version", 1}, {"udops", each(in_order(library), component_json)}};
}

}  // namespace udop
