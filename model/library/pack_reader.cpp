#include "model/library/pack_reader.hpp"

#include <fmt/format.h>

#include "model/library/block.hpp"
#include "model/library/port_attributes.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;

std::vector<const PortDeclaration*> ports_of(const Udop& udop) {
    std::vector<const PortDeclaration*> ports;
    for (const auto* side : {&udop.inputs, &udop.outputs})
        for (const PortDeclaration& port : *side) ports.push_back(&port);
    return ports;
}

void check_axes(const PortDeclaration& port, const Pack& pack) {
    for (int axis = 0; axis < std::ssize(port.axes); axis++) {
        const Expression& extent = port.axes[axis].extent;
        if (axis == port.pack_axis && extent.text() != pack.name)
            fail(port.place, fmt::format("[{}...] is a second name for any number of axes", extent.text()),
                 fmt::format("a UDOP may have one, and has [{}...]", pack.name));
        if (axis != port.pack_axis && contains(extent.names(), pack.name))
            fail(port.place,
                 fmt::format("{0} stands for any number of axes, so write it as [{0}...]", pack.name));
    }
}

void check_names(const Udop& udop, const Pack& pack) {
    if (const int parameter = index_of(udop.parameters, pack.name); parameter != none)
        fail(udop.parameters[parameter].place,
             fmt::format("{} stands for any number of axes, so it cannot be a parameter", pack.name));
    for (int axis = 0; axis < max_rank; axis++)
        if (const std::string name = pack.dimension(axis);
            contains(udop.dimensions, name) || index_of(udop.parameters, name) != none)
            fail(udop.place, fmt::format("'{}' is already an axis of [{}...]", name, pack.name));
}

void take_default_rank(Udop& udop, Pack& pack) {
    const int index = index_of(udop.parameters, pack.rank_name());
    if (index == none) return;
    const ParameterDeclaration& parameter = udop.parameters[index];
    const auto* rank =
        parameter.default_value ? std::get_if<std::int64_t>(&*parameter.default_value) : nullptr;
    if (rank == nullptr || *rank < 0 || *rank > max_rank || contains(udop.dimensions, parameter.name) ||
        parameter.use != ParameterDeclaration::Use::value)
        fail(parameter.place,
             fmt::format("'{}' can only give the default rank of [{}...]", parameter.name, pack.name),
             fmt::format("write it as in 'PARAM int {} = 2'", parameter.name));
    pack.default_rank = static_cast<int>(*rank);
    udop.parameters.erase(udop.parameters.begin() + index);
}

void bound_rank(const PortDeclaration& port, Pack& pack) {
    for (const AxisDeclaration& axis : port.axes)
        if (axis.scale && pack.first_split != none && axis.split_axis == pack.first_split)
            fail(port.place, fmt::format("'from' cannot scale [{}...]", pack.name));
    if (port.pack_axis == none) return;
    const AxisDeclaration& packed = port.axes[port.pack_axis];
    if (packed.scale) fail(port.place, fmt::format("'from' cannot scale [{}...]", pack.name));
    pack.most_rank = std::min(pack.most_rank, max_rank + 1 - static_cast<int>(port.axes.size()));
    if (!packed.halo) return;
    pack.least_rank = 1;
    pack.most_rank = std::min(pack.most_rank, max_split_rank - pack.first_split);
}

void check_formula(const Udop& udop) {
    using Use = ParameterDeclaration::Use;
    const ParameterDeclaration* formula = udop.formula_parameter();
    if (formula == nullptr) return;
    if (std::ranges::count(udop.parameters, Use::formula, &ParameterDeclaration::use) > 1)
        fail(formula->place, "a UDOP may have one formula");
    const bool has_result = udop.pack && udop.inputs.empty() && !udop.stream && !udop.outputs.empty();
    const auto is_real = [](ElementType type) { return !is_integer(type) && !is_complex(type); };
    if (!has_result || !std::ranges::all_of(possible_types(udop.outputs.front(), udop), is_real))
        fail(formula->place,
             "a formula needs a first output of real numbers, an axis such as [shape...], and no inputs",
             "its names become the inputs, and it is computed in the output's type");
}

}  // namespace

void find_pack(Udop& udop) {
    const std::vector<const PortDeclaration*> ports = ports_of(udop);
    const auto first = std::ranges::find_if(ports, [](const auto* port) { return port->pack_axis != none; });
    if (first == ports.end()) return;
    Pack pack{.name = (*first)->axes[(*first)->pack_axis].extent.text(),
              .first_dimension = static_cast<int>(udop.dimensions.size()) - 1};
    for (const PortDeclaration* port : ports) check_axes(*port, pack);
    check_names(udop, pack);
    take_default_rank(udop, pack);
    std::erase(udop.dimensions, pack.name);
    udop.dimensions.push_back(pack.name);
    udop.pack = std::move(pack);
}

void check_pack(Udop& udop) {
    check_formula(udop);
    if (!udop.pack) return;
    Pack& pack = *udop.pack;
    if (contains(udop.split, pack.first_dimension)) {
        if (udop.split.back() != pack.first_dimension)
            fail(udop.place,
                 fmt::format("{} stands for any number of axes, so it comes last in SPLIT", pack.name));
        pack.first_split = static_cast<int>(udop.split.size()) - 1;
    }
    for (const PortDeclaration* port : ports_of(udop)) bound_rank(*port, pack);
    if (pack.default_rank)
        pack.default_rank = std::clamp(*pack.default_rank, pack.least_rank, pack.most_rank);
}

}  // namespace udop
