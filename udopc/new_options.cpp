#include "udopc/new.hpp"
#include "udopc/options.hpp"

namespace udop {
namespace {

constexpr const char* new_examples = R"(Examples:
  udopc new project heat --language fortran
  udopc new kernel Smooth -o smooth.cu
  udopc new udop Blur --in 'float[H][W] in halo(1, clamp)' --out 'float[H][W] out' --split H,W)";

void add_language(CLI::App& command, std::string& language, const char* description) {
    limit_to(command.add_option("-l,--language", language, description),
             {"c", "c++", "cpp", "cuda", "fortran", "opencl"});
}

CLI::Option* add_list(CLI::App& command, const char* name, std::vector<std::string>& entries,
                      const char* description) {
    return command.add_option(name, entries, description)->allow_extra_args(false);
}

void add_file_options(CLI::App& command, NewFileOptions& options) {
    add_language(command, options.language, "By default that of -o, or else c");
    add_path(command, "-o,--output", options.output, "The file to write; by default, named after the kernel");
    add_list(command, "--include", options.sources,
             "A graph, file or folder of UDOPs; by default, graph.json")
        ->type_name("PATH");
    command.callback([&options] {
        if (const std::optional<std::string> misuse = find_misuse(options))
            throw CLI::ValidationError(*misuse);
    });
}

void add_form_options(CLI::App& command, UdopForm& form) {
    command.add_option("name", form.name, "The UDOP's name")->required();
    add_list(command, "--in", form.inputs, "An input: 'float[H][W] u halo(1)'");
    add_list(command, "--out", form.outputs, "An output: 'double change reduce(sum)'");
    add_list(command, "--param", form.parameters, "A parameter: 'float rate = 0.2'");
    add_list(command, "--type", form.types, "An element type to choose: 'T = float|double'");
    add_list(command, "--split", form.split, "The dimensions that may be cut: H,W")->delimiter(',');
    command.add_flag("--pure", form.pure, "It has no state and no side effects");
    command.add_flag("--stream", form.stream, "It is a source that fires until it returns UDOP_END");
    command.add_flag("--effects", form.effects, "It must never run while compiling");
    command.add_option("--description", form.description, "What it does");
    command.add_option("--category", form.category, "The group that it is listed under");
}

}  // namespace

Action declare_new(CLI::App& command) {
    const auto folder = std::make_shared<std::filesystem::path>();
    const auto form = std::make_shared<UdopForm>();
    const auto options = std::make_shared<NewFileOptions>();

    command.require_subcommand(0, 1)->footer(new_examples);  // First, so that the subcommands inherit it.

    CLI::App* const project = command.add_subcommand("project", "An application that runs as it is");
    add_path(*project, "folder", *folder, "Where to write it")->type_name("DIR")->required();
    add_language(*project, options->language, "By default c");

    CLI::App* const kernel = command.add_subcommand("kernel", "A skeleton of another kernel for a UDOP");
    kernel->add_option("udop", form->name, "The UDOP's name")->required();
    add_file_options(*kernel, *options);

    CLI::App* const udop = command.add_subcommand("udop", "A new UDOP, with a skeleton of its kernel");
    add_form_options(*udop, *form);
    add_file_options(*udop, *options);

    command.callback([&command] {
        if (command.get_subcommands().empty()) throw CLI::ValidationError("expected project, kernel or udop");
    });
    return [=] {
        if (project->parsed()) return create_project(*folder, options->language);
        return kernel->parsed() ? create_kernel(form->name, *options) : create_udop(*form, *options);
    };
}

}  // namespace udop
