#include "codegen/c_adapter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "codegen/formula_code.hpp"
#include "codegen/plain_copies.hpp"
#include "codegen/text.hpp"
#include "codegen/twin.hpp"
#include "model/library/c_type.hpp"
#include "model/library/specialise.hpp"

namespace udop {
namespace {
using Role = Argument::Role;

/// The type that a TYPE stands for in a kernel's file.
std::string spelling_of(ElementType type, Language language) {
    if (!is_complex(type) || language == Language::c) return alias_of(type);
    return fmt::format("{}std::complex<{}>", language == Language::cuda ? "cuda::" : "",
                       type == ElementType::complex64 ? "float" : "double");
}

/// The type of what the argument points to, if it is numbers.
std::optional<ElementType> elements_of(const Argument& argument, const Variant& variant) {
    if (argument.role == Role::input || argument.role == Role::output)
        return variant.type_of(variant.port_of(argument));
    if (argument.role == Role::input_stride || argument.role == Role::output_stride ||
        argument.role == Role::shape_dimension || argument.role == Role::pack_extents ||
        argument.role == Role::pack_begin || argument.role == Role::pack_end)
        return ElementType::int64;
    return std::nullopt;
}

std::string parameter_value(const ParameterType& type, int index) {
    if (type.kind == ParameterType::Kind::boolean) return fmt::format("udop_integer(udop_c, {}) != 0", index);
    if (type.kind != ParameterType::Kind::number) return fmt::format("udop_text(udop_c, {})", index);
    return fmt::format("({})udop_{}(udop_c, {})", alias_of(type.number),
                       is_integer(type.number) ? "integer" : "real", index);
}

std::string input_value(const Argument& argument, const Variant& variant) {
    const Udop& udop = *variant.udop;
    const PortDeclaration& port = udop.inputs.at(argument.index);
    const auto parameter = std::ranges::find(udop.parameters, port.name, &ParameterDeclaration::name);
    return fmt::format("({})UDOP_SCALAR({}, udop_c, {})", alias_of(parameter->type.number),
                       alias_of(variant.type_of(port)), argument.index);
}

std::string pack_range(const Udop& udop) {
    const Pack& pack = udop.pack.value();
    return fmt::format("udop_pack_range(udop_c, {}, {}, {}, {})", pack.first_dimension, pack.rank.value(),
                       pack.first_split, pack.split_rank());
}

/// C converts a void pointer by itself. In C++ an object does, and checks the type on the way.
std::string cpp_argument(const Argument& argument, const Variant& variant) {
    std::string value = c_value(argument, variant);
    if (argument.role == Role::state || argument.role == Role::state_slot || argument.role == Role::stream)
        return fmt::format("udop_any_pointer{{{}}}", value);
    const std::optional<ElementType> elements = elements_of(argument, variant);
    if (!elements) return value;
    const CType declared = parse_c_type(argument.type);
    const bool is_port = argument.role == Role::input || argument.role == Role::output;
    // A spelling that the model knows it has judged already, and more leniently.
    if (!is_port || (!declared.is_view && !declared.is_alias()))
        return fmt::format("udop_pointer_to<{}>{{{}}}", alias_of(declared.element.value_or(*elements)),
                           value);
    return fmt::format("udop_port_of<{}, {}>{{{}}}", alias_of(*elements),
                       variant.port_of(argument).axes.size(), c_array(argument));
}

std::string callee(const Function& function, Language language) {
    if (language == Language::c) return function.name;
    std::string name = function.scope.empty() ? "::" + function.name
                                              : fmt::format("::{}::{}", function.scope, function.name);
    if (!function.template_parameters.empty())
        name += fmt::format("<{}>", fmt::join(function.template_parameters, ", "));
    return name;
}

/// The compiler checks the spellings that only it understands, and blames the argument's own line.
std::string c_type_checks(const Function& function, const Variant& variant) {
    std::string checks;
    for (const Argument& argument : function.arguments) {
        const std::optional<ElementType> elements = elements_of(argument, variant);
        const CType declared = parse_c_type(argument.type);
        if (!elements || declared.element || declared.base == "void") continue;
        const std::string type =
            declared.pointers > 0 ? declared.base : fmt::format("__typeof__(*({})0)", declared.base);
        const std::string message = fmt::format("argument {} of {} must point to {}", argument.name,
                                                function.name, to_string(*elements));
        checks += fmt::format("\n#line {} {}\n__extension__ _Static_assert(UDOP_FITS({}, {}), {});",
                              argument.place.line(),
                              c_string(std::filesystem::absolute(argument.place.file->path).native()), type,
                              alias_of(*elements), c_string(message));
    }
    return checks;
}

}  // namespace

std::string alias_of(ElementType type) { return fmt::format("udop_{}", to_string(type)); }

std::string c_array(const Argument& argument) {
    return fmt::format("udop_{}(udop_c, {})", is_input(argument) ? "input" : "output", argument.index);
}

std::string c_value(const Argument& argument, const Variant& variant) {
    const int index = argument.index;
    // clang-format off
    switch (argument.role) {
        case Role::input:
        case Role::output: return fmt::format("udop_origin({})", c_array(argument));
        case Role::input_stride:
        case Role::output_stride: return fmt::format("udop_stride({})", c_array(argument));
        case Role::dimension: return fmt::format("*udop_dimension(udop_c, {})", index);
        case Role::pack_extents:
        case Role::shape_dimension: return fmt::format("(void*)udop_dimension(udop_c, {})", index);
        case Role::box_begin: return fmt::format("udop_begin(udop_c, {})", index);
        case Role::box_end: return fmt::format("udop_end(udop_c, {})", index);
        case Role::pack_rank: return std::to_string(variant.udop->pack->rank.value());
        case Role::pack_begin: return fmt::format("(void*){}.begin", pack_range(*variant.udop));
        case Role::pack_end: return fmt::format("(void*){}.end", pack_range(*variant.udop));
        case Role::pack_box: return fmt::format("udop_box_of({})", pack_range(*variant.udop));
        case Role::input_value: return input_value(argument, variant);
        case Role::formula: return "udop_formula(udop_c)";
        case Role::parameter: return parameter_value(variant.udop->parameters.at(index).type, index);
        case Role::firing: return "udop_firing(udop_c)";
        case Role::iteration: return "udop_iteration(udop_c)";
        case Role::steps: return "udop_steps(udop_c)";
        case Role::stopped: return "udop_stopped(udop_c) != 0";
        case Role::label: return "udop_label(udop_c)";
        case Role::state: return "*udop_state(udop_c)";
        case Role::state_slot: return "(void*)udop_state(udop_c)";
        case Role::stream: return "udop_stream(udop_c)";
    }
    // clang-format on
    throw std::logic_error("unknown role of an argument");
}

std::string c_entry_function(const EntryPoint& entry, const std::string& callee, bool returns_status,
                             const std::vector<std::string>& values) {
    std::vector<std::string> lines;
    const std::vector<Argument>& arguments = entry.function->arguments;
    for (std::size_t i = 0; i < values.size(); i++)
        lines.push_back("\n        " + (i < arguments.size() ? "/* " + arguments[i].name + " */ " : "") +
                        values[i]);
    const std::string call = fmt::format("{}({});", callee, fmt::join(lines, ","));
    return fmt::format("static int udop_{}(udop_context udop_c) {{\n{}    {}\n}}\n\n", entry.name,
                       values.empty() ? "    (void)udop_c;\n" : "",
                       returns_status ? "return " + call : call + "\n    return 0;");
}

std::string c_entry_points(const Kernel& kernel) {
    const bool is_cpp = kernel.language == Language::cpp || kernel.language == Language::cuda;
    std::vector<std::string> functions;
    for (const EntryPoint& entry : entry_points(kernel)) {
        const std::string name = "udop_" + entry.name;
        functions.push_back(entry.function == nullptr ? "0" : is_cpp ? "udop_guarded<" + name + ">" : name);
    }
    return fmt::format("{}const struct udop_kernel udop_entry_points = {{{}}};",
                       is_cpp ? "extern \"C\" " : "", fmt::join(functions, ", "));
}

std::string c_inclusion(const Variant& variant, const std::filesystem::path& file, Language language) {
    std::string text =
        variant.kernel->target == Target::cuda ? "#include <cuda_runtime.h>\n#define UDOP_ON_GPU\n" : "";
    text += "#include \"udop/adapter.h\"\n";
    std::map<std::string, ElementType> types = variant.types;
    if (file == variant.kernel->file)
        types.insert(variant.kernel->file_types.begin(), variant.kernel->file_types.end());
    for (const auto& [name, type] : types) {
        if (is_implied(name)) continue;
        if (is_complex(type) && language != Language::c)
            text += language == Language::cuda ? "#include <cuda/std/complex>\n" : "#include <complex>\n";
        text += fmt::format("typedef {} {};\n", spelling_of(type, language), name);
    }
    if (const std::optional<std::string> copy = plain_copy_name(variant, file))
        return text + fmt::format("\n#include {}\n", include_name(*copy));
    return text + fmt::format("\n#if __has_include({0})\n#include {0}\n#else\n#include {1}\n#endif\n",
                              include_name(file), include_name("../sources" + file.string()));
}

std::string c_adapter(const Variant& variant, const std::filesystem::path& prefix) {
    const Kernel& kernel = *variant.kernel;
    const bool is_c = kernel.language == Language::c;
    std::string functions = variant.udop->formula && !is_c ? formula_code(variant, prefix) : "";
    std::string checks;
    for (const EntryPoint& entry : entry_points(kernel)) {
        if (entry.function == nullptr) continue;
        const Function& function = *entry.function;
        std::vector<std::string> values;
        for (const Argument& argument : function.arguments)
            values.push_back(is_c ? c_value(argument, variant) : cpp_argument(argument, variant));
        const std::string name = callee(function, kernel.language);
        functions += kernel.is_twin && &function == &kernel.fire
                         ? twin_entry_function(variant, name, values)
                         : c_entry_function(entry, name, function.returns_status, values);
        if (is_c) checks += c_type_checks(function, variant);
    }
    return fill_template(prefix, "adapter.c.in",
                         {{"KERNEL", comment_text(kernel.name)},
                          {"UDOP", comment_text(variant.udop->name)},
                          {"INCLUSION", c_inclusion(variant, kernel.file, kernel.language)},
                          {"FUNCTIONS", functions},
                          {"ENTRY_POINTS", c_entry_points(kernel)},
                          {"CHECKS", checks}});
}

}  // namespace udop
