#include "udopc/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "udopc/driver.hpp"
#include "udopc/list.hpp"
#include "udopc/new.hpp"
#include "udopc/probe.hpp"
#include "udopc/verify.hpp"

namespace udop {
namespace {

constexpr int wrong_command_line = 2;

constexpr const char* examples = R"(Examples:
  udopc graph.json --run                      compile for this machine into out/, and run
  udopc graph.json --hw cluster.json -o big   compile for a cluster; big/launch.sh runs it
  udopc graph.json --set n=256 --set smooth.parallel=4
  udopc check graph.json                      report mistakes, and build nothing)";

constexpr const char* new_examples = R"(Examples:
  udopc new project heat --language fortran
  udopc new kernel Smooth -o smooth.cu
  udopc new udop Blur --in 'float[H][W] in halo(1, clamp)' --out 'float[H][W] out' --split H,W)";

std::string check_assignment(const std::string& word) {
    const std::size_t equals = word.find('=');
    return equals == 0 || equals == std::string::npos ? fmt::format("expected NAME=VALUE, not '{}'", word)
                                                      : "";
}

CLI::Option* add_path(CLI::App& command, const char* name, std::filesystem::path& path,
                      const char* description) {
    return command
        .add_option_function<std::string>(
            name, [&path](const std::string& word) { path = word; }, description)
        ->type_name("FILE")
        ->check([](const std::string& word) { return word.empty() ? "the path is empty" : ""; });
}

void add_input_options(CLI::App& command, InputOptions& options) {
    add_path(command, "graph", options.graph, "The application's graph.json")->required();
    add_path(command, "--hw", options.cluster, "The cluster.json to plan for; by default, this machine");
    add_path(command, "--unsaved", options.unsaved,
             "A JSON object of graphs' texts, by path, that hide the files");
    const auto assign = [&options](const std::vector<std::string>& words) {
        for (const std::string& word : words)
            options.assignments.push_back({word.substr(0, word.find('=')), word.substr(word.find('=') + 1)});
    };
    command
        .add_option_function<std::vector<std::string>>(
            "--set", assign, "Set a graph's parameter, or a node's key or parameter")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false)
        ->check(check_assignment);
}

/// So that a user may put a command's name in front of the line that compiles.
void ignore_compile_options(CLI::App& command) {
    for (const char* name : {"-o,--output", "--scheduler", "--costs", "--db"})
        command.add_option(name)->group("");
    for (const char* name : {"--run", "--plan-only", "--debug"}) command.add_flag(name)->group("");
}

/// A command declares its options, and returns what runs it once they are parsed.
using Action = std::function<int()>;

Action declare_compile(CLI::App& command) {
    const auto options = std::make_shared<CompileOptions>();
    add_input_options(command, options->input);
    add_path(command, "-o,--output", options->output, "The output folder; by default, out")->type_name("DIR");
    CLI::Option* const run = command.add_flag("--run", options->run, "Run the application once it is built");
    command
        .add_option_function<std::string>(
            "--scheduler", [options](const std::string& name) { options->greedy = name == "greedy"; },
            "auto may share cores between nodes; greedy gives each worker its own")
        ->type_name("")
        ->check(CLI::IsMember({"auto", "greedy"}));
    add_path(command, "--costs", options->costs, "Take the times from this file, and profile nothing");
    add_path(command, "--db", options->database, "The database of measured times; by default, in the cache");
    command.add_flag("--plan-only", options->plan_only, "Write plan.json, and build no application")
        ->excludes(run);
    command.add_flag("--debug", options->debug,
                     "Build the kernels with symbols, sanitizers and run-time checks");
    return [options] { return compile(*options); };
}

Action declare_check(CLI::App& command) {
    const auto options = std::make_shared<InputOptions>();
    add_input_options(command, *options);
    ignore_compile_options(command);
    return [options] { return check(*options); };
}

Action declare_verify(CLI::App& command) {
    const auto input = std::make_shared<InputOptions>();
    const auto options = std::make_shared<VerifyOptions>();
    add_input_options(command, *input);
    ignore_compile_options(command);
    const auto add_count = [&](const char* name, long& count, const char* description) {
        command.add_option(name, count, description)
            ->check(CLI::Range(1, 1'000'000).description(""))
            ->type_name("N")
            ->capture_default_str();
    };
    add_count("--tokens", options->tokens, "How many of each node's tokens to check");
    add_count("--iterations", options->iterations, "How many of each loop's iterations to check");
    add_count("--timeout", options->time_limit, "The seconds after which a kernel counts as hung");
    return [input, options] { return verify(*input, *options); };
}

Action declare_list(CLI::App& command) {
    const auto options = std::make_shared<ListOptions>();
    command.add_option("sources", options->sources, "Graphs, files or folders whose UDOPs to list too")
        ->type_name("PATH");
    command.add_flag("--json", options->json, "Print JSON, for programs");
    return [options] { return list(*options); };
}

Action declare_probe(CLI::App& command) {
    const auto options = std::make_shared<ProbeOptions>();
    CLI::Option* const output =
        add_path(command, "-o,--output", options->output, "The file to write; by default, standard output");
    command.add_flag("--force", options->force, "Replace that file if it exists")->needs(output);
    return [options] { return probe(*options); };
}

void add_language(CLI::App& command, std::string& language, const char* description) {
    command.add_option("-l,--language", language, description)
        ->transform(CLI::IsMember({"c", "c++", "cpp", "cuda", "fortran"}, CLI::ignore_case))
        ->type_name("");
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

Action declare_new(CLI::App& command) {
    const auto folder = std::make_shared<std::filesystem::path>();
    const auto form = std::make_shared<UdopForm>();
    const auto options = std::make_shared<NewFileOptions>();

    CLI::App* const project = command.add_subcommand("project", "An application that runs as it is");
    add_path(*project, "folder", *folder, "Where to write it")->type_name("DIR")->required();
    add_language(*project, options->language, "By default c");

    CLI::App* const kernel = command.add_subcommand("kernel", "A skeleton of another kernel for a UDOP");
    kernel->add_option("udop", form->name, "The UDOP's name")->required();
    add_file_options(*kernel, *options);

    CLI::App* const udop = command.add_subcommand("udop", "A new UDOP, with a skeleton of its kernel");
    add_form_options(*udop, *form);
    add_file_options(*udop, *options);

    command.require_subcommand(0, 1)->footer(new_examples);
    command.callback([&command] {
        if (command.get_subcommands().empty()) throw CLI::ValidationError("expected project, kernel or udop");
    });
    return [=] {
        if (project->parsed()) return create_project(*folder, options->language);
        return kernel->parsed() ? create_kernel(form->name, *options) : create_udop(*form, *options);
    };
}

struct Subcommand {
    std::string_view name;
    const char* summary;
    Action (*declare)(CLI::App&);
};

constexpr std::array subcommands{
    Subcommand{"check", "Check a graph, its kernels' annotations and its cluster, and build nothing",
               declare_check},
    Subcommand{"verify", "Run every kernel on the graph's first tokens, and hold it to its annotations",
               declare_verify},
    Subcommand{"list", "List the UDOPs, with their ports, parameters and kernels", declare_list},
    Subcommand{"probe", "Describe this machine as a cluster file", declare_probe},
    Subcommand{"new", "Start a project, a kernel or a UDOP", declare_new},
};

constexpr std::array<std::string_view, 2> unsupported_subcommands{"explain", "profile"};

std::string footer() {
    std::string text = "Other commands, each with its own --help:\n";
    for (const Subcommand& subcommand : subcommands)
        text += fmt::format("  udopc {:<10}{}\n", subcommand.name, subcommand.summary);
    return text + "\n" + examples;
}

int fail(int status, std::string_view message) {
    fmt::print(stderr, "udopc: error: {}\n", message);
    return status;
}

int dispatch(int argc, const char* const* argv) {
    const std::string_view first = argc > 1 ? argv[1] : "";
    if (std::ranges::count(unsupported_subcommands, first) > 0)
        return fail(wrong_command_line, fmt::format("'udopc {}' is not supported in this version", first));

    CLI::App command("Compiles a stream graph for a machine or a cluster.", "udopc");
    Action action;
    if (const auto* found = std::ranges::find(subcommands, first, &Subcommand::name);
        found != subcommands.end()) {
        command.name(fmt::format("udopc {}", first))->description(found->summary);
        action = found->declare(command);
        argc--;
        argv++;
    } else {
        command.footer(footer())->set_version_flag("--version", "udopc " UDOP_VERSION);
        action = declare_compile(command);
    }
    try {
        command.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return command.exit(request);
    } catch (const CLI::ParseError& error) {
        return fail(wrong_command_line, fmt::format("{}\nSee {} --help.", error.what(), command.get_name()));
    }
    return action();
}

}  // namespace

int run_command_line(int argc, const char* const* argv) try {
    std::signal(SIGCHLD, SIG_DFL);  // If it came ignored, the compilers' statuses would be lost.
    return dispatch(argc, argv);
} catch (const DiagnosticError& error) {
    fmt::print(stderr, "{}", error.what());
    return EXIT_FAILURE;
} catch (const std::runtime_error& error) {
    return fail(EXIT_FAILURE, error.what());
} catch (const std::bad_alloc&) {
    return fail(EXIT_FAILURE, "out of memory");
} catch (const std::exception& error) {
    fmt::print(stderr, "udopc: internal error: {}\nThis is a bug in udopc, not a fault in your input.\n",
               error.what());
    return EXIT_FAILURE;
}

}  // namespace udop
