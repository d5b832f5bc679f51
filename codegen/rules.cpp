#include "codegen/rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/flags.hpp"

namespace udop {
namespace {

Words words_of(const std::vector<std::string>& texts) { return {texts.begin(), texts.end()}; }

/// Adds a command that compiles `source` to `<stem>.o`, and returns that object.
std::string add_compilation(Rule& rule, const Words& compiler, const std::string& source,
                            const std::string& stem) {
    rule.inputs.push_back(source);
    rule.depfiles.push_back(stem + ".d");
    rule.commands.push_back(compiler + Words{"-MD", "-MF", stem + ".d", "-c", source, "-o", stem + ".o"});
    return stem + ".o";
}

Words unit_words(const Variant& variant, const Unit& unit, const std::string& folder) {
    Words words = compile_words(*variant.kernel, unit.language);
    if (unit.is_all_ours) words.emplace_back("-w");
    if (unit.language == Language::cuda) words.emplace_back("-Xcompiler=@" + variant.options_file());
    if (unit.language != Language::fortran) return words;

    // Our modules and the unit's own file must win over namesakes in the folders of FLAGS.
    Words folders{"-J" + folder, "-I" + folder};
    if (!unit.user_folder.empty())
        folders = folders + Words{"-I", {CommandWord::Kind::user_path, unit.user_folder.string()}};
    words.insert(words.begin() + 1, folders.begin(), folders.end());
    return unit.is_all_ours ? words + Words{"-std=gnu", "-ffree-form", "-ffree-line-length-none"} : words;
}

Rule runtime_rule(const std::string& name, std::string subject, const Words& compiler,
                  const std::string& source) {
    Rule rule{.subject = std::move(subject), .folder = "build"};
    rule.target = add_compilation(
        rule,
        compiler + Words{CommandWord::variable("RUNTIME_FLAGS"), CommandWord::variable("RUNTIME_OPTIMIZE")},
        source, "build/" + name);
    return rule;
}

}  // namespace

Rule kernel_rule(const Variant& variant, const std::vector<Unit>& units) {
    const Kernel& kernel = *variant.kernel;
    Rule rule{.target = variant.object(),
              .subject = fmt::format("kernel '{}'", kernel.name),
              .inputs = {exactness_script},
              .folder = "build/" + variant.name};
    Words objects;
    for (const Unit& unit : units) {
        if (unit.language == Language::cuda) rule.inputs.push_back(variant.options_file());
        const Words compiler = unit_words(variant, unit, rule.folder);
        objects.emplace_back(
            add_compilation(rule, compiler, unit.path, fmt::format("{}/{}", rule.folder, objects.size())));
        if (std::ranges::count(compiler, CommandWord::variable("EXACT_FLAGS")) > 0 && !unit.is_all_ours)
            rule.commands.push_back(Words{"sh", exactness_script} + rule.commands.back());
    }
    if (kernel.language == Language::cuda && needs_device_link(kernel)) {
        const std::string linked = rule.folder + "/device.o";
        rule.commands.push_back(compile_words(kernel, Language::cuda) + objects +
                                Words{"-dlink", "-o", linked});
        objects.emplace_back(linked);
    }
    // -d places Fortran's COMMON blocks, and dissolving groups does the same for C++'s inline statics.
    rule.commands.push_back(Words{"ld", "-r", "-d", "--force-group-allocation", "-o", rule.target} + objects);
    rule.commands.push_back({"objcopy", "--keep-global-symbol=udop_entry_points", rule.target});
    return rule;
}

Rule copy_rule(const Variant& variant, const std::string& node, const std::string& symbol) {
    const std::string target = "build/nodes/" + symbol + ".o";
    return {
        .target = target,
        .subject = fmt::format("the copy of kernel '{}' for node '{}'", variant.kernel->name, node),
        .inputs = {variant.object()},
        .folder = "build/nodes",
        .commands = {{"objcopy", "--redefine-sym", "udop_entry_points=" + symbol, variant.object(), target}}};
}

Rule main_rule(const std::string& program, const std::string& source) {
    return runtime_rule(program, "the main function of " + program, {CommandWord::variable("CXX")}, source);
}

Rule mpi_backend_rule() {
    return runtime_rule("mpi_transport", "the MPI transport", {CommandWord::variable("MPICXX")},
                        "udop/runtime/backends/mpi_transport.cpp");
}

Rule mpi_record_rule() {
    return {.target = "build/mpi",
            .subject = "the note of which MPI the programs use",
            .inputs = {"make-helper.sh", mpi_backend_rule().target},
            .folder = "build",
            .commands = {{"sh", "make-helper.sh", "note-mpi", CommandWord::variable("MPICXX")}},
            .reads_unlisted_files = true};
}

Rule cuda_backend_rule() {
    return runtime_rule("cuda_device", "the CUDA backend",
                        {CommandWord::variable("CXX"), CommandWord::variable("CUDA_INCLUDES")},
                        "udop/runtime/backends/cuda_device.cpp");
}

Rule link_rule(const std::string& program, std::vector<std::string> objects, const Needs& needs) {
    if (needs.mpi) objects.push_back(mpi_backend_rule().target);
    if (needs.gpu) objects.push_back(cuda_backend_rule().target);
    if (needs.opencl) objects.emplace_back(opencl_archive);
    objects.insert(objects.end(), {"build/libudop_runtime.a", "build/libudop_base.a"});

    const std::string target = "bin/" + program;
    // Dropping unused functions spares a kernel the libraries of the others in its file.
    Words command = Words{CommandWord::variable(needs.mpi ? "MPICXX" : "CXX"),
                          CommandWord::variable("SANITIZE"),
                          "-pthread",
                          "-Wl,--gc-sections",
                          "-o",
                          target} +
                    words_of(objects) + needs.libraries;
    // By its full name, so that linking needs no development package.
    if (needs.opencl) command.emplace_back("-l:libOpenCL.so.1");
    if (needs.fortran) command.emplace_back("-lgfortran");
    if (needs.cuda || needs.gpu) command.push_back(CommandWord::variable("CUDA_LIBS"));
    return {.target = target,
            .subject = "the program " + program,
            .hint = "a kernel names its libraries with LINK, and its other files with SOURCES",
            .inputs = std::move(objects),
            .folder = "bin",
            .commands = {command},
            .reads_unlisted_files = !needs.libraries.empty()};
}

}  // namespace udop
