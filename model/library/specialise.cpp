#include "model/library/specialise.hpp"

#include <fmt/format.h>

#include <numbers>

#include "base/error.hpp"
#include "model/library/port_syntax.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;
using Use = ParameterDeclaration::Use;

constexpr std::string_view implied_prefix = "type of ";

void check_operand(const std::string& name, const Udop& udop) {
    if (!is_name(name)) throw Error(fmt::format("'{}' cannot name an input", name));
    std::vector<std::string> of_pack = {udop.pack->rank_name()};
    for (int axis = 0; axis < max_rank; axis++) of_pack.push_back(udop.pack->dimension(axis));
    for (const auto& names : {of_pack, names_of(udop.inputs), names_of(udop.outputs),
                              names_of(udop.parameters), names_of(udop.types), udop.dimensions})
        if (contains(names, name))
            throw Error(fmt::format("'{}' already means something to {}; use another name", name, udop.name));
}

void take_from_input(Function& function, int parameter, int input) {
    for (Argument& argument : function.arguments)
        if (argument.role == Argument::Role::parameter && argument.index == parameter) {
            argument.role = Argument::Role::input_value;
            argument.index = input;
        }
}

void unpack(PortDeclaration& port, const Pack& pack, int rank) {
    const AxisDeclaration all = port.axes[port.pack_axis];
    std::vector<AxisDeclaration> axes;
    for (int axis = 0; axis < rank; axis++) {
        axes.push_back({.extent = Expression::parse(pack.dimension(axis)), .halo = all.halo});
        if (all.split_axis != none && axis < pack.split_rank())
            axes.back().split_axis = all.split_axis + axis;
    }
    port.axes.insert(port.axes.erase(port.axes.begin() + port.pack_axis), axes.begin(), axes.end());
    port.any_shape = false;
}

}  // namespace

void give_formula(Udop& udop, const Expression& formula) {
    if (formula.text().find_first_of("'\"") != std::string::npos) throw Error("a formula holds no text");
    for (const std::string& name : formula.names()) {
        check_operand(name, udop);
        udop.parameters.push_back({.name = name,
                                   .place = udop.place,
                                   .type = {ParameterType::Kind::number, ElementType::float64},
                                   .use = Use::operand});
        if (name == "pi") udop.parameters.back().default_value = std::numbers::pi;
    }
    udop.formula = formula;
}

PortDeclaration input_for(const ParameterDeclaration& parameter, const Udop& udop) {
    PortDeclaration port{
        .name = parameter.name, .place = parameter.place, .type_variable = type_for(parameter).name};
    if (parameter.use != Use::operand) return port;
    port.axes = {{.extent = Expression::parse(udop.pack->name), .split_axis = udop.pack->first_split}};
    port.pack_axis = 0;
    port.any_shape = true;
    return port;
}

TypeVariable type_for(const ParameterDeclaration& parameter) {
    TypeVariable variable{std::string(implied_prefix) + parameter.name};
    for (const ElementType type : all_element_types()) {
        if (type != ElementType::character && !is_complex(type) &&
            (is_integer(type) || !is_integer(parameter.type.number)))
            variable.choices.push_back(type);
    }
    return variable;
}

bool is_implied(std::string_view type_variable) { return type_variable.starts_with(implied_prefix); }

void give_edges(Component& component, const std::vector<std::string>& parameters) {
    Udop& udop = component.udop;
    for (const std::string& name : parameters) {
        const int parameter = index_of(udop.parameters, name);
        const int input = static_cast<int>(udop.inputs.size());
        udop.inputs.push_back(input_for(udop.parameters[parameter], udop));
        udop.types.push_back(type_for(udop.parameters[parameter]));
        for (Kernel& kernel : component.kernels) {
            take_from_input(kernel.fire, parameter, input);
            if (kernel.shape) take_from_input(*kernel.shape, parameter, input);
        }
    }
}

void give_rank(Udop& udop, int rank, const std::vector<std::string>& scalars) {
    Pack& pack = udop.pack.value();
    pack.rank = rank;
    udop.dimensions.pop_back();
    if (pack.first_split != none) udop.split.pop_back();
    for (int axis = 0; axis < rank; axis++) {
        udop.dimensions.push_back(pack.dimension(axis));
        if (axis < pack.split_rank()) udop.split.push_back(pack.first_dimension + axis);
    }
    for (auto* ports : {&udop.inputs, &udop.outputs})
        for (PortDeclaration& port : *ports)
            if (port.pack_axis != none) unpack(port, pack, contains(scalars, port.name) ? 0 : rank);
}

}  // namespace udop
