#include "codegen/twin.hpp"

#include <fmt/format.h>

#include "codegen/c_adapter.hpp"
#include "codegen/flags.hpp"

namespace udop {
namespace {
using Role = Argument::Role;

Words argument_words(const Variant& variant) {
    Words words;
    for (const Argument& argument : variant.kernel->fire.arguments) {
        if (argument.role == Role::input || argument.role == Role::output)
            words.emplace_back("--twin-port=" + argument.name);
        std::size_t length = 0;
        if (argument.role == Role::input_stride || argument.role == Role::output_stride)
            length = variant.port_of(argument).axes.size();
        if (argument.role == Role::pack_extents || argument.role == Role::pack_begin ||
            argument.role == Role::pack_end)
            length = variant.udop->pack->rank.value();
        if (length > 0) words.emplace_back(fmt::format("--twin-list={}:{}", argument.name, length));
    }
    return words;
}

}  // namespace

std::string twin_source(const Variant& variant) { return "adapters/" + variant.name + ".twin.cu"; }

ProjectFile twin_input(const Variant& variant) {
    Kernel original = *variant.kernel;
    original.target = Target::cpu;
    Variant on_cpu = variant;
    on_cpu.kernel = &original;
    return {
        fmt::format("adapters/{}.original.{}", variant.name, original.language == Language::c ? "c" : "cpp"),
        c_inclusion(on_cpu, original.file, original.language)};
}

Rule twin_rule(const Variant& variant) {
    const Kernel& kernel = *variant.kernel;
    const std::string target = twin_source(variant), input = twin_input(variant).path,
                      depfile = "build/" + variant.name + "/twin.d";
    const std::string function =
        (kernel.fire.scope.empty() ? "" : kernel.fire.scope + "::") + kernel.fire.name;
    return {.target = target,
            .subject = fmt::format("the CUDA code of kernel '{}'", kernel.name),
            .hint = "mend that, or take OFFLOAD out of the kernel's block",
            .inputs = {twin_script, input},
            .folder = "build/" + variant.name,
            .commands = {Words{"sh", twin_script, target, "--twin=" + function} + argument_words(variant) +
                         preprocessor_words(kernel) + Words{"-MD", "-MF", depfile, "-MT", target, input}},
            .depfiles = {depfile},
            .reads_unlisted_files = true};
}

std::string twin_entry_function(const Variant& variant, const std::string& original,
                                const std::vector<std::string>& values) {
    const Kernel& kernel = *variant.kernel;
    return fmt::format(
               "{0} __typeof__({1}) udop_twin;\n{0} void udop_twin_begin(void*);\n{0} int "
               "udop_twin_end(void);\n\n",
               kernel.language == Language::c ? "extern" : "extern \"C\"", original) +
           c_entry_function({"call_twin", &kernel.fire}, "udop_twin", kernel.fire.returns_status, values) +
           "static int udop_fire(udop_context udop_c) {\n"
           "    const int udop_status = (udop_twin_begin(udop_stream(udop_c)), udop_call_twin(udop_c));\n"
           "    return udop_status != 0 ? udop_status : udop_twin_end();\n"
           "}\n\n";
}

}  // namespace udop
