#include "codegen/fortran_adapter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "codegen/c_adapter.hpp"
#include "codegen/text.hpp"
#include "model/library/fortran_type.hpp"

namespace udop {
namespace {
using Role = Argument::Role;
using Lines = std::vector<std::string>;

/// How one argument gets from C to the kernel. In the Fortran, `@in` is what C passed and `@own` a local.
struct Passage {
    std::string c_type;
    std::string c_value;
    std::string dummy;  ///< The declaration of `@in`.
    std::string local;  ///< The declaration of `@own`. If there is one, the kernel gets it and not `@in`.
    Lines before;
    Lines after;
    std::string expected;  ///< The type that an external procedure is taken to declare.
};

std::string open_bounds(std::size_t rank) {
    return rank == 0 ? "" : fmt::format("({})", fmt::join(std::vector<char>(rank, ':'), ","));
}

bool has_known_kind(const Argument& argument) {
    const FortranType type = parse_fortran_type(argument.type);
    return type.kind.empty() || text::is_digit(type.kind.front()) || type.base == "character" ||
           type.base == "type";
}

/// A kind that we cannot tell is guessed, and the compiler checks the guess.
std::string declared_type(const Argument& argument, const std::string& guess) {
    return has_known_kind(argument) ? argument.type : guess;
}

/// A bit for each.
unsigned cut_axes(const PortDeclaration& port) {
    unsigned bits = 0;
    for (std::size_t axis = 0; axis < port.axes.size(); axis++)
        if (port.axes[axis].split_axis != none) bits |= 1U << axis;
    return bits;
}

Passage pass_array(const Argument& argument, const Variant& variant) {
    const PortDeclaration& port = variant.port_of(argument);
    const ElementType element = variant.type_of(port);
    const bool is_text = argument.type.starts_with("character");
    const std::string type =
        is_text ? "character(len=:)" : fortran_spelling(size_of(element) == 1 ? ElementType::int8 : element);
    const std::string bounds = open_bounds(port.axes.size());
    Passage passage{.c_type = "CFI_cdesc_t*",
                    .c_value = fmt::format("UDOP_POINTER({}, {}, {:#x}, {}, {})", c_array(argument),
                                           port.axes.size(), cut_axes(port),
                                           is_text               ? "Character"
                                           : is_complex(element) ? "Complex"
                                           : is_integer(element) ? "Integer"
                                                                 : "Real",
                                           size_of(element)),
                    .dummy = type + ", pointer :: @in" + bounds,
                    .expected = declared_type(argument, type)};
    if (!is_text) return passage;
    passage.expected = argument.is_fortran_pointer ? "character(len=1)" : "character(len=*)";
    const bool is_string = argument.fortran_rank == 0 && port.axes.size() == 1;
    passage.local = is_string ? "character(len=size(@in)), pointer :: @own"
                              : "character(len=1), pointer :: @own" + bounds;
    passage.before = {is_string ? "call c_f_pointer(c_loc(@in), @own)" : "@own => @in"};
    return passage;
}

Passage pass_integer(const Argument& argument, const std::string& value) {
    const std::string type = declared_type(argument, "integer(8)");
    return {.c_type = "long",
            .c_value = value,
            .dummy = "integer(c_long), value :: @in",
            .local = type + " :: @own",
            .before = {"@own = int(@in, kind(@own))",
                       fmt::format("if (udop_overflows(udop_context, '{}', @in, int(@own, c_long))) return",
                                   argument.name)},
            .expected = type};
}

Passage pass_shape(const Argument& argument, const std::string& value) {
    Passage passage = pass_integer(argument, value);
    passage.c_type = "long*";
    passage.dummy = "integer(c_long) :: @in";
    passage.after = {"@in = @own"};
    return passage;
}

/// A string of fixed length, or one that the kernel may set, needs blanks to spare.
Passage pass_string(const Argument& argument, const std::string& value) {
    const bool is_set = argument.role == Role::label && argument.is_writable;
    const bool has_open_length =
        argument.type.find("*)") != std::string::npos || argument.type.find("*,") != std::string::npos;
    return {.c_type = "char*",
            .c_value = value,
            .dummy = "character(kind=c_char) :: @in(*)",
            .local = "character(len=:), allocatable :: @own",
            .before = {fmt::format("call udop_read_text(@in, @own, {})",
                                   is_set || !has_open_length ? "udop_longest_text" : "0")},
            .after = is_set ? Lines{"call udop_write_text(@own, @in)"} : Lines{},
            .expected = "character(len=*)"};
}

Passage pass_parameter(const Argument& argument, const ParameterType& parameter, const std::string& value) {
    const bool is_flag = parameter.kind == ParameterType::Kind::boolean;
    if (!is_flag && parameter.kind != ParameterType::Kind::number) return pass_string(argument, value);
    if (!is_flag && is_integer(parameter.number)) return pass_integer(argument, value);
    const std::string type =
        declared_type(argument, is_flag ? "logical" : fortran_spelling(parameter.number));
    return {.c_type = "double",
            .c_value = value,
            .dummy = "real(c_double), value :: @in",
            .local = type + " :: @own",
            .before = {is_flag ? "@own = @in /= 0" : "@own = real(@in, kind(@own))"},
            .expected = type};
}

Passage passage_of(const Argument& argument, const Variant& variant) {
    const std::string value = c_value(argument, variant);
    switch (argument.role) {
        case Role::input:
        case Role::output:
            return pass_array(argument, variant);
        case Role::parameter:
            return pass_parameter(argument, variant.udop->parameters.at(argument.index).type, value);
        case Role::stopped:
            return pass_parameter(argument, {ParameterType::Kind::boolean}, value);
        case Role::label:
            return pass_string(argument, value);
        case Role::shape_dimension:
            return pass_shape(argument, value);
        case Role::box_begin:
            return pass_integer(argument, value + " + 1");
        case Role::state:
            return {"void*", value, "type(c_ptr), value :: @in", {}, {}, {}, "type(c_ptr)"};
        case Role::state_slot:
            return {"void**", value, "type(c_ptr) :: @in", {}, {}, {}, "type(c_ptr)"};
        default:
            return pass_integer(argument, value);
    }
}

/// The number keeps apart names that are cut to the length that Fortran allows.
std::string name_of(std::string_view role, const Function& function, std::size_t argument) {
    return fmt::format("{}{}_{:.50}", role, argument + 1, function.arguments[argument].name);
}

void add_line(std::string& block, std::string line, const Function& function, std::size_t argument) {
    for (std::size_t at = line.find('@'); at != std::string::npos; at = line.find('@')) {
        const std::string role = line[at + 1] == 'i' ? "in" : "own";
        line.replace(at, role.size() + 1, name_of(role, function, argument));
    }
    if (!line.empty()) block += "        " + line + "\n";
}

std::string wrapper(const EntryPoint& entry, const Variant& variant, const std::filesystem::path& prefix) {
    const Function& function = *entry.function;
    std::map<std::string, std::string> parts{
        {"DUMMIES", ""}, {"DECLARATIONS", ""}, {"BEFORE", ""}, {"AFTER", ""}};
    Lines actuals;
    for (std::size_t i = 0; i < function.arguments.size(); i++) {
        const Passage passage = passage_of(function.arguments[i], variant);
        parts["DUMMIES"] += name_of("in", function, i) + ", ";
        for (const std::string& line : {passage.dummy, passage.local})
            add_line(parts["DECLARATIONS"], line, function, i);
        for (const std::string& line : passage.before) add_line(parts["BEFORE"], line, function, i);
        for (const std::string& line : passage.after) add_line(parts["AFTER"], line, function, i);
        actuals.push_back(name_of(passage.local.empty() ? "in" : "own", function, i));
    }
    const std::string call = fmt::format("udop_kernel({})", fmt::join(actuals, ", "));
    parts["CALL"] =
        function.returns_status ? "udop_status = " + call : "call " + call + "\n        udop_status = 0";
    parts["ENTRY"] = entry.name;
    parts["MODULE"] = function.scope.empty() ? "udop_externals" : function.scope;
    parts["NAME"] = function.name;
    return fill_template(prefix, "wrapper.f90.in", parts);
}

/// The compiler cannot check this against the procedure, so it must repeat what that declares.
std::string external_interface(const Function& function, const Variant& variant) {
    Lines names;
    std::string declarations;
    for (std::size_t i = 0; i < function.arguments.size(); i++) {
        const Argument& argument = function.arguments[i];
        if (!has_known_kind(argument))
            throw DiagnosticError(
                {argument.place, fmt::format("cannot tell the kind of '{}'", argument.name),
                 "name the file that defines the kind with SOURCES, or put the kernel in a module"});
        names.push_back(name_of("in", function, i));
        declarations += fmt::format("            {}{}{} :: {}{}\n", passage_of(argument, variant).expected,
                                    argument.is_fortran_pointer ? ", pointer" : "",
                                    argument.is_fortran_value ? ", value" : "", names.back(),
                                    argument.is_assumed_shape   ? open_bounds(argument.fortran_rank)
                                    : argument.fortran_rank > 0 ? "(*)"
                                                                : "");
    }
    const std::string_view kind = function.returns_status ? "function" : "subroutine";
    return fmt::format("        {}{} {}({}) {}\n            import :: c_ptr\n{}        end {}\n",
                       function.returns_status ? "integer " : "", kind, function.name, fmt::join(names, ", "),
                       function.fortran_binding, declarations, kind);
}

}  // namespace

std::string fortran_caller(const Variant& variant, const std::filesystem::path& prefix) {
    std::string functions;
    for (const EntryPoint& entry : entry_points(*variant.kernel)) {
        if (entry.function == nullptr) continue;
        Lines types;
        Lines values;
        for (const Argument& argument : entry.function->arguments) {
            const Passage passage = passage_of(argument, variant);
            types.push_back(passage.c_type + ", ");
            values.push_back(passage.c_value);
        }
        values.emplace_back("udop_c");
        const std::string callee = "udop_fortran_" + entry.name;
        functions += fmt::format("int {}({}udop_context);\n\n", callee, fmt::join(types, ""));
        functions += c_entry_function(entry, callee, true, values);
    }
    return fill_template(prefix, "fortran_caller.c.in",
                         {{"KERNEL", comment_text(variant.kernel->name)},
                          {"FUNCTIONS", functions},
                          {"ENTRY_POINTS", c_entry_points(*variant.kernel)}});
}

std::string fortran_adapter(const Variant& variant, const std::filesystem::path& prefix) {
    std::map<std::string, std::string> interfaces;  // One procedure may serve as SETUP and as FINISH.
    std::string wrappers;
    for (const EntryPoint& entry : entry_points(*variant.kernel)) {
        if (entry.function == nullptr) continue;
        if (entry.function->scope.empty())
            interfaces[entry.function->name] = external_interface(*entry.function, variant);
        wrappers += wrapper(entry, variant, prefix);
    }
    std::string externals;
    for (const auto& [name, text] : interfaces) externals += text;
    return fill_template(prefix, "adapter.f90.in",
                         {{"KERNEL", comment_text(variant.kernel->name)},
                          {"UDOP", comment_text(variant.udop->name)},
                          {"INTERFACES", externals},
                          {"WRAPPERS", wrappers}});
}

}  // namespace udop
