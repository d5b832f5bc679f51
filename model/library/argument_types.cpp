#include "model/library/argument_types.hpp"

#include <fmt/format.h>

#include "model/library/binding.hpp"
#include "model/library/c_type.hpp"
#include "model/library/fortran_type.hpp"
#include "model/library/port_attributes.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;
using Role = Argument::Role;
using TypeTest = bool (*)(ElementType declared, ElementType actual);

/// C has three kinds of char, and a complex array may be taken as its parts.
bool c_can_hold(ElementType declared, ElementType actual) {
    if (is_complex(actual))
        return declared == (actual == ElementType::complex64 ? ElementType::float32 : ElementType::float64);
    return size_of(declared) == 1 && size_of(actual) == 1 &&
           (declared == ElementType::character || actual == ElementType::character);
}

/// Fortran has no unsigned integers.
bool fortran_can_hold(ElementType declared, ElementType actual) {
    return is_integer(declared) && is_integer(actual) && size_of(declared) == size_of(actual);
}

/// The types that a port may have under this kernel.
std::vector<ElementType> choices_for(const PortDeclaration& port, const Kernel& kernel, const Udop& udop) {
    const auto fixed = kernel.only_types.find(port.type_variable);
    return fixed == kernel.only_types.end() ? possible_types(port, udop) : std::vector{fixed->second};
}

/// Whether the port can have elements that are declared thus. For a TYPE, the kernel is restricted to them.
bool match_element(ElementType declared, TypeTest can_hold, const Argument& argument, Kernel& kernel,
                   const Udop& udop) {
    const PortDeclaration& port = port_of(argument, udop);
    const std::vector<ElementType> choices = choices_for(port, kernel, udop);
    auto found = std::ranges::find(choices, declared);
    if (found == choices.end())
        found = std::ranges::find_if(choices, [&](ElementType actual) { return can_hold(declared, actual); });
    if (found != choices.end() && !port.type)
        restrict_type(kernel, port.type_variable, *found, argument.place);
    return found != choices.end();
}

/// "the input is T[N], with T = float|double".
std::string describe_port(const Argument& argument, const Kernel& kernel, const Udop& udop) {
    const PortDeclaration& port = port_of(argument, udop);
    std::string description =
        fmt::format("the {} is {}", argument.role == Role::input ? "input" : "output", describe(port));
    if (port.type) return description;
    std::vector<std::string_view> choices;
    for (const ElementType type : choices_for(port, kernel, udop)) choices.push_back(to_string(type));
    return fmt::format("{}, with {} = {}", description, port.type_variable, fmt::join(choices, "|"));
}

[[noreturn]] void mismatch(const Argument& argument, std::string_view fact, std::string_view wanted) {
    fail(argument.place, fmt::format("'{}' is declared as '{}', but {}", argument.name, argument.type, fact),
         fmt::format("declare it as '{}'", wanted));
}

/// How a kernel would rightly declare the port.
std::string c_declaration(const Argument& argument, const Kernel& kernel, const Udop& udop) {
    const PortDeclaration& port = port_of(argument, udop);
    const std::vector<ElementType> choices = choices_for(port, kernel, udop);
    std::string element = argument.role == Role::input ? "const " : "";
    if (kernel.language == Language::opencl)
        return fmt::format("__global {}{} *{}", element,
                           choices.size() > 1 ? port.type_variable : opencl_spelling(choices[0]), port.name);
    element +=
        choices.size() > 1 ? port.type_variable : c_spelling(choices[0], kernel.language != Language::c);
    if (!argument.is_view) return fmt::format("{} *{}", element, port.name);
    if (port.any_shape) return fmt::format("udop::Array<{}> {}", element, port.name);
    return fmt::format("udop::View<{}, {}> {}", element, port.axes.size(), port.name);
}

void check_c_port(const Argument& argument, const CType& type, Kernel& kernel, const Udop& udop) {
    const PortDeclaration& port = port_of(argument, udop);
    const std::string wanted = c_declaration(argument, kernel, udop);
    const bool is_variable = index_of(udop.types, type.base) != none;
    const int pointers = type.is_view ? type.pointers + 1 : type.pointers;
    if (pointers > 1 || (pointers == 0 && (type.element || is_variable)))
        mismatch(argument,
                 port.axes.empty() ? "a port is passed as a pointer, even a scalar"
                                   : "a port is passed as one pointer",
                 wanted);
    if (pointers == 0) return;
    if (type.has_rows && is_cut(port))
        mismatch(argument, "under SPLIT its rows are apart by its strides", wanted);
    if (argument.role == Role::output && type.is_const) mismatch(argument, "it is an output", wanted);
    const bool element_fits = type.element ? match_element(*type.element, c_can_hold, argument, kernel, udop)
                                           : !is_variable || type.base == port.type_variable;
    const bool rank_fits = !type.view_rank || (!port.any_shape && *type.view_rank == std::ssize(port.axes));
    if (!element_fits || !rank_fits) mismatch(argument, describe_port(argument, kernel, udop), wanted);
}

/// A spelling that is not known passes any test but that of its stars.
void expect_c_value(const Argument& argument, const CType& type, std::string_view wanted,
                    bool holds_it = true) {
    if (type.pointers > 0 || type.is_view || (type.is_reference && !type.is_const))
        mismatch(argument, "it is passed by value", fmt::format("{} {}", wanted, argument.name));
    if (!holds_it)
        mismatch(argument, fmt::format("it is a {}", wanted), fmt::format("{} {}", wanted, argument.name));
}

void expect_c_pointer(const Argument& argument, const CType& type, std::string_view wanted,
                      bool element_fits) {
    const bool is_plain = type.pointers == 1 && !type.is_view && !type.has_rows;
    if (type.element ? !is_plain || !element_fits : type.pointers > 1 || type.is_view)
        mismatch(argument, fmt::format("it receives '{}'", wanted),
                 fmt::format("{}{}", wanted, argument.name));
}

void check_c_parameter(const Argument& argument, const CType& type, const ParameterType& parameter) {
    if (parameter.kind == ParameterType::Kind::boolean) return expect_c_value(argument, type, "int");
    if (parameter.kind != ParameterType::Kind::number)
        return expect_c_pointer(argument, type, "const char *", type.element == ElementType::character);
    const bool truncates = type.element && is_integer(*type.element) && !is_integer(parameter.number);
    expect_c_value(argument, type, c_spelling(parameter.number, false), !truncates);
}

std::string fortran_declaration(const Argument& argument, const Kernel& kernel, const Udop& udop) {
    const PortDeclaration& port = port_of(argument, udop);
    const char* intent = argument.role == Role::input ? "intent(in)" : "intent(inout)";
    const std::vector<char> bounds(port.axes.size(), ':');
    return fmt::format("{}, {} :: {}{}", fortran_spelling(choices_for(port, kernel, udop).front()),
                       is_cut(port) ? "pointer" : intent, port.name,
                       bounds.empty() ? "" : fmt::format("({})", fmt::join(bounds, ",")));
}

bool has_known_kind(const FortranType& type, const Kernel& kernel) {
    if (type.base == "character") return true;
    if (!type.kind.empty()) return is_digit(type.kind.front());
    const auto changes_kinds = [](const std::string& flag) { return flag.starts_with("-fdefault-"); };
    return std::ranges::none_of(kernel.flags, changes_kinds);
}

void check_fortran_port(const Argument& argument, const FortranType& type, Kernel& kernel, const Udop& udop) {
    const PortDeclaration& port = port_of(argument, udop);
    const int rank = static_cast<int>(port.axes.size());
    const std::string wanted = fortran_declaration(argument, kernel, udop);
    const auto refuse = [&](const std::string& message) {
        fail(argument.place, message, fmt::format("declare it as '{}'", wanted));
    };

    const bool element_fits =
        has_known_kind(type, kernel)
            ? type.element && match_element(*type.element, fortran_can_hold, argument, kernel, udop)
            : !port.type || wanted.starts_with(type.base);
    if (!element_fits) mismatch(argument, describe_port(argument, kernel, udop), wanted);
    if (is_cut(port) && !argument.is_fortran_pointer)
        refuse(fmt::format("'{}' must be a pointer array, since under SPLIT it has global bounds",
                           argument.name));
    const bool is_string = type.base == "character" && argument.fortran_rank == 0 && rank == 1;
    const bool rank_fits = argument.is_assumed_shape ? argument.fortran_rank == rank
                                                     : (argument.fortran_rank == 0) == (rank == 0);
    if (!rank_fits && !is_string)
        refuse(fmt::format("'{}' has rank {}, but {}", argument.name, argument.fortran_rank,
                           describe_port(argument, kernel, udop)));
    // The intent of a pointer is about where it points.
    if (argument.role == Role::output && !argument.is_writable && !argument.is_fortran_pointer)
        refuse(fmt::format("'{}' is an output, but the kernel cannot change it", argument.name));
}

void expect_fortran_scalar(const Argument& argument, bool type_fits, std::string_view wanted) {
    const std::string declaration = fmt::format("{} :: {}", wanted, argument.name);
    if (!type_fits) mismatch(argument, fmt::format("it receives '{}'", wanted), declaration);
    if (argument.fortran_rank > 0 || argument.is_fortran_pointer)
        fail(argument.place, fmt::format("'{}' must be a plain scalar", argument.name),
             fmt::format("declare it as '{}'", declaration));
}

void check_fortran_parameter(const Argument& argument, std::string_view base,
                             const ParameterType& parameter) {
    if (parameter.kind == ParameterType::Kind::boolean)
        return expect_fortran_scalar(argument, base == "logical", "logical");
    if (parameter.kind != ParameterType::Kind::number)
        return expect_fortran_scalar(argument, base == "character", "character(len=*)");
    const bool whole = is_integer(parameter.number);
    expect_fortran_scalar(argument, base == (whole ? "integer" : "real"),
                          whole ? "integer" : fortran_spelling(parameter.number));
}

}  // namespace

const PortDeclaration& port_of(const Argument& argument, const Udop& udop) {
    return (argument.role == Role::input ? udop.inputs : udop.outputs)[argument.index];
}

void check_c_argument(const Argument& argument, Kernel& kernel, const Udop& udop) {
    const CType type = parse_c_type(argument.type);
    const bool is_known = type.element || type.base == "void";
    switch (argument.role) {
        case Role::input:
        case Role::output:
            return check_c_port(argument, type, kernel, udop);
        case Role::input_stride:
        case Role::output_stride:
        case Role::shape_dimension:
        case Role::pack_extents:
        case Role::pack_begin:
        case Role::pack_end:
            return expect_c_pointer(
                argument, type, argument.role == Role::shape_dimension ? "long *" : "const long *",
                type.element == ElementType::int64 || type.element == ElementType::uint64);
        case Role::parameter:
            return check_c_parameter(argument, type, udop.parameters[argument.index].type);
        case Role::pack_box:
            return expect_c_value(argument, type, "udop::Region", !is_known);
        case Role::formula:
            if (!type.is_alias() || kernel.language == Language::c)
                mismatch(argument, "each formula has a type of its own", "auto " + argument.name);
            return;
        case Role::label:
            return expect_c_pointer(argument, type, "const char *", type.element == ElementType::character);
        case Role::state:
            if (is_known && (type.pointers == 0 || (type.base == "void" && type.pointers > 1)))
                mismatch(argument, "it receives the pointer that SETUP set", "void *state");
            return;
        case Role::state_slot:
            if (is_known && type.pointers < 2)
                mismatch(argument, "SETUP must be able to set it", "void **state");
            return;
        case Role::stream:
            if (type.element) mismatch(argument, "it receives a CUDA stream", "cudaStream_t stream");
            return;
        default:
            return expect_c_value(argument, type, "long");
    }
}

void check_opencl_argument(const Argument& argument, Kernel& kernel, const Udop& udop) {
    const CType type = parse_c_type(argument.type);
    const std::string& space = type.address_space;
    const Role role = argument.role;
    if (role == Role::formula || (role == Role::parameter && udop.parameters[argument.index].type.is_text()))
        fail(argument.place, fmt::format("an @opencl kernel cannot take the text of '{}'", argument.name),
             "it takes numbers, and a bool as an int");
    if (role == Role::input || role == Role::output) {
        const PortDeclaration& port = port_of(argument, udop);
        const bool may_be_local = port.reduction && port.axes.empty() && !port.any_shape;
        if (space != "global" && !(space == "constant" && role == Role::input) &&
            !(space == "local" && may_be_local))
            mismatch(argument, "a port lies in global memory", c_declaration(argument, kernel, udop));
    } else if (role == Role::input_stride || role == Role::output_stride || role == Role::pack_extents ||
               role == Role::pack_begin || role == Role::pack_end) {
        if ((space != "global" && space != "constant") || type.pointers != 1 ||
            type.element.value_or(ElementType::int64) != ElementType::int64)
            mismatch(argument, "it receives a list of longs", "__global const long *" + argument.name);
    }
    check_c_argument(argument, kernel, udop);
}

void check_fortran_argument(const Argument& argument, Kernel& kernel, const Udop& udop) {
    const FortranType type = parse_fortran_type(argument.type);
    switch (argument.role) {
        case Role::input:
        case Role::output:
            return check_fortran_port(argument, type, kernel, udop);
        case Role::parameter:
            return check_fortran_parameter(argument, type.base, udop.parameters[argument.index].type);
        case Role::stopped:
            return check_fortran_parameter(argument, type.base, {ParameterType::Kind::boolean});
        case Role::label:
            return expect_fortran_scalar(argument, type.base == "character", "character(len=*)");
        case Role::state:
        case Role::state_slot:
            return expect_fortran_scalar(argument, type.kind == "c_ptr", "type(c_ptr)");
        default:
            return expect_fortran_scalar(argument, type.base == "integer", "integer");
    }
}

}  // namespace udop
