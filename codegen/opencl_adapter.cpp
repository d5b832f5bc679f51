#include "codegen/opencl_adapter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "codegen/c_adapter.hpp"
#include "codegen/opencl_source.hpp"
#include "codegen/text.hpp"
#include "model/library/c_type.hpp"
#include "model/library/specialise.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {
using Role = Argument::Role;
using Strings = std::vector<std::string>;

std::string identity_of(Reduction reduction, ElementType type) {
    if (reduction == Reduction::sum) return "0";
    if (!is_integer(type)) return reduction == Reduction::min ? "INFINITY" : "-INFINITY";
    const std::string name = opencl_spelling(type);
    if (name.starts_with('u')) return reduction == Reduction::min ? "-1" : "0";
    constexpr std::array limits{"CHAR", "SHRT", "INT", "LONG"};
    return fmt::format("{}_{}", limits.at(std::countr_zero(size_of(type))),
                       reduction == Reduction::min ? "MAX" : "MIN");
}

/// As on the host, a NaN wins.
std::string combination_of(Reduction reduction) {
    if (reduction == Reduction::sum) return "udop_a + udop_b";
    return fmt::format("udop_b {} udop_a || udop_b != udop_b ? udop_b : udop_a",
                       reduction == Reduction::min ? '<' : '>');
}

/// Writes both sides of each argument: what the adapter sets, and what `udop_main` takes and passes on.
class OpenClPassage {
public:
    OpenClPassage(const Variant& variant, const std::filesystem::path& prefix)
        : variant_(variant), prefix_(prefix) {
        for (const Argument& argument : variant.kernel->fire.arguments) pass(argument);
    }

    [[nodiscard]] std::string kernels() const {
        return fill_template(prefix_, "opencl_main.cl.in",
                             {{"FOLDS", folds_},
                              {"PARAMETERS", fmt::format("{}", fmt::join(parameters_, ""))},
                              {"BEFORE", before_},
                              {"CALL", fmt::format("{}({})", variant_.kernel->fire.name,
                                                   fmt::join(values_, ",\n            "))},
                              {"AFTER", after_}});
    }

    std::string host_arguments;
    bool has_global_slots = false;

private:
    void pass(const Argument& argument) {
        name_ = "udop_" + argument.name + "_";
        host_arguments += fmt::format("        /* {} */ ", argument.name);
        const ParameterType whole{ParameterType::Kind::number, ElementType::int64};
        switch (argument.role) {
            case Role::input:
            case Role::output:
                return pass_port(argument);
            case Role::input_value:
                add_array(argument, variant_.udop->inputs.at(argument.index));
                return values_.push_back(
                    fmt::format("*(__global const {} *)({}buffer + {}origin)",
                                opencl_spelling(variant_.type_of(variant_.udop->inputs.at(argument.index))),
                                name_, name_));
            case Role::input_stride:
            case Role::output_stride:
                return pass_list(argument, variant_.port_of(argument).axes.size());
            case Role::pack_extents:
            case Role::pack_begin:
            case Role::pack_end:
                return pass_list(argument, variant_.udop->pack->rank.value());
            case Role::parameter:
                return pass_value(argument, variant_.udop->parameters.at(argument.index).type);
            default:
                return pass_value(argument, whole);
        }
    }

    void take(const std::string& type, std::string_view suffix) {
        parameters_.push_back(fmt::format("{}{}{},\n        ", type, name_, suffix));
    }

    void pass_value(const Argument& argument, const ParameterType& declared) {
        // An int passes for a bool, since no kernel can take one.
        const ElementType type =
            declared.kind == ParameterType::Kind::number ? declared.number : ElementType::int32;
        host_arguments += fmt::format("{{UDOP_OPENCL_VALUE, &({0}){{{1}}}, sizeof({0})}},\n", alias_of(type),
                                      c_value(argument, variant_));
        take(opencl_spelling(type) + ' ', "value");
        values_.push_back(name_ + "value");
    }

    void pass_list(const Argument& argument, std::size_t length) {
        host_arguments += fmt::format("{{UDOP_OPENCL_LIST, {}, {} * sizeof(long)}},\n",
                                      c_value(argument, variant_), length);
        take(fmt::format("__{} long *", parse_c_type(argument.type).address_space), "list");
        values_.push_back(name_ + "list");
    }

    void describe_port(const Argument& argument, const PortDeclaration& port, std::string_view kind) {
        host_arguments += fmt::format("{{UDOP_OPENCL_{}, udop_{}(udop_c, {}), {}, {}}},\n", kind,
                                      argument.role == Role::output ? "output" : "input", argument.index,
                                      size_of(variant_.type_of(port)), port.axes.size());
    }

    void add_array(const Argument& argument, const PortDeclaration& port,
                   const std::string& space = "global") {
        describe_port(argument, port, "ARRAY");
        take(fmt::format("__{} char *", space), "buffer");
        take("long ", "origin");
    }

    void pass_port(const Argument& argument) {
        const PortDeclaration& port = variant_.port_of(argument);
        const std::string space = parse_c_type(argument.type).address_space;
        if (port.reduction && port.axes.empty()) return pass_reduction(argument, port, space == "global");
        add_array(argument, port, space);
        values_.push_back(fmt::format("({})({}buffer + {}origin)", argument.type, name_, name_));
    }

    // Each work-item has a slot of its own. Those are combined in a fixed order, so a plan repeats its bits.
    void pass_reduction(const Argument& argument, const PortDeclaration& port, bool is_global) {
        const std::string type = opencl_spelling(variant_.type_of(port));
        const std::string identity =
            fmt::format("({})({})", type, identity_of(*port.reduction, variant_.type_of(port)));
        const std::string number = std::to_string(sums_++);
        has_global_slots |= is_global;
        describe_port(argument, port, is_global ? "GLOBAL_SUM" : "LOCAL_SUM");
        take(fmt::format("__local {} *", type), "group");
        take(fmt::format("__global {} *", type), "groups");
        if (is_global) take(fmt::format("__global {} *", type), "items");

        const std::string slot = name_ + (is_global ? "items[udop_group() * udop_group_size() + udop_item()]"
                                                    : "group[udop_item()]");
        before_ += fmt::format("    {} = {};\n", slot, identity);
        values_.push_back(fmt::format("({})&{}", argument.type, slot));
        after_ += fmt::format(
            "    udop_gather{0}({1}, {2}group);\n    if (udop_item() == 0) {2}groups[udop_group()] = "
            "{2}group[0];\n",
            number, slot, name_);
        folds_ += fill_template(prefix_, "opencl_fold.cl.in",
                                {{"NUMBER", number},
                                 {"TYPE", type},
                                 {"IDENTITY", identity},
                                 {"COMBINATION", combination_of(*port.reduction)}});
    }

    const Variant& variant_;
    const std::filesystem::path& prefix_;
    std::string name_;  ///< What the names of the present argument's parts start with.
    Strings parameters_;
    Strings values_;
    std::string before_;
    std::string after_;
    std::string folds_;
    int sums_ = 0;
};

std::string preamble(const Variant& variant, const OpenClSource& source) {
    std::string text = "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n";
    if (source.options.find("-math") == std::string::npos &&
        source.options.find("-cl-mad-enable") == std::string::npos)
        text += "#pragma OPENCL FP_CONTRACT OFF\n";
    std::map<std::string, ElementType> types = variant.types;
    types.insert(variant.kernel->file_types.begin(), variant.kernel->file_types.end());
    for (const auto& [name, type] : types)
        if (!is_implied(name)) text += fmt::format("typedef {} {};\n", opencl_spelling(type), name);
    return text;
}

/// Without SPLIT, the port that has a work-item for each element, and its rank.
std::string range_of(const Udop& udop) {
    if (!udop.split.empty() || udop.outputs.empty()) return "0, 0";
    if (!udop.outputs.front().reduction)
        return fmt::format("udop_output(udop_c, 0), {}", udop.outputs.front().axes.size());
    return udop.inputs.empty() ? "0, 0"
                               : fmt::format("udop_input(udop_c, 0), {}", udop.inputs.front().axes.size());
}

}  // namespace

std::string opencl_adapter(const Variant& variant, const std::filesystem::path& prefix) {
    const Kernel& kernel = *variant.kernel;
    const OpenClSource source = opencl_source(kernel);
    const OpenClPassage passage(variant, prefix);
    const std::string program = preamble(variant, source) + source.text + passage.kernels();
    std::string lines;
    for (const std::string_view line : text::lines(program))
        lines += fmt::format("    {},\n", c_string(std::string(line) + '\n'));
    const auto flag = [](bool holds) { return holds ? "1" : "0"; };
    return fill_template(prefix, "opencl_adapter.c.in",
                         {{"KERNEL", comment_text(kernel.name)},
                          {"UDOP", comment_text(variant.udop->name)},
                          {"LINES", lines},
                          {"OPTIONS", c_string(source.options)},
                          {"FUNCTION", c_string(kernel.fire.name)},
                          {"SPLIT_RANK", std::to_string(variant.udop->split.size())},
                          {"USES_WORK_GROUPS", flag(source.text.find("barrier") != std::string::npos)},
                          {"HAS_GLOBAL_SLOTS", flag(passage.has_global_slots)},
                          {"ARGUMENTS", passage.host_arguments},
                          {"COUNT", std::to_string(kernel.fire.arguments.size())},
                          {"RANGE", range_of(*variant.udop)}});
}

}  // namespace udop
