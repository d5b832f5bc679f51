#include "udopc/command_line.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstring>

#include "model/spelling.hpp"
#include "udopc/driver.hpp"
#include "udopc/explain.hpp"
#include "udopc/list.hpp"
#include "udopc/options.hpp"
#include "udopc/profile.hpp"
#include "udopc/verify.hpp"

namespace udop {
namespace {

constexpr int wrong_command_line = 2;

constexpr const char* examples = R"(Examples:
  udopc graph.json --run                      compile for this machine into out/, and run
  udopc graph.json --hw cluster.json -o big   compile for a cluster; big/launch.sh runs it
  udopc graph.json --set n=256 --set smooth.parallel=4
  udopc check graph.json                      report mistakes, and build nothing)";

constexpr const char* profile_examples = R"(Examples:
  udopc profile graph.json --hw cluster.json   measure on one host of each kind
  udopc profile --list
  udopc profile --export times.json            for udopc profile --import on another machine)";

constexpr const char* check_examples = R"(Examples:
  udopc check graph.json
  udopc check graph.json --hw cluster.json --set n=256)";

constexpr const char* verify_examples = R"(Examples:
  udopc verify graph.json
  udopc verify graph.json --set n=32 --tokens 2   a small case is checked sooner)";

constexpr const char* explain_examples = R"(Examples:
  udopc explain graph.json --hw cluster.json
  udopc explain graph.json --node smooth --json)";

constexpr const char* list_examples = R"(Examples:
  udopc list                    the standard UDOPs
  udopc list kernels/ --json    and those in a folder)";

std::string check_assignment(const std::string& word) {
    const std::size_t equals = word.find('=');
    return equals == 0 || equals == std::string::npos ? fmt::format("expected NAME=VALUE, not '{}'", word)
                                                      : "";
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

void add_compile_options(CLI::App& command, const std::shared_ptr<CompileOptions>& options) {
    add_input_options(command, options->input);
    add_path(command, "-o,--output", options->output, "The output folder; by default, out")->type_name("DIR");
    CLI::Option* const run = command.add_flag("--run", options->run, "Run the application once it is built");
    limit_to(command.add_option_function<std::string>(
                 "--scheduler", [options](const std::string& name) { options->greedy = name == "greedy"; },
                 "auto may share cores between nodes; greedy gives each worker its own"),
             {"auto", "greedy"});
    add_path(command, "--costs", options->costs, "Take the times from this file, and profile nothing");
    add_path(command, "--db", options->database, "The database of measured times; by default, in the cache");
    command.add_flag("--plan-only", options->plan_only, "Write plan.json, and build no application")
        ->excludes(run);
    command.add_flag("--debug", options->debug,
                     "Build the kernels with symbols, sanitizers and run-time checks");
}

Action declare_compile(CLI::App& command) {
    const auto options = std::make_shared<CompileOptions>();
    add_compile_options(command, options);
    return [options] { return compile(*options); };
}

Action declare_explain(CLI::App& command) {
    const auto compiling = std::make_shared<CompileOptions>();
    const auto options = std::make_shared<ExplainOptions>();
    add_compile_options(command, compiling);
    for (const char* name : {"--output", "--run", "--plan-only", "--debug"})
        command.get_option(name)->group("");
    command.add_option("--node", options->nodes, "Explain only this node, or those of this subgraph")
        ->type_name("NAME")
        ->allow_extra_args(false);
    command.add_flag("--json", options->json, "Print JSON, for programs");
    command.footer(explain_examples);
    return [compiling, options] { return explain(*compiling, *options); };
}

Action declare_profile(CLI::App& command) {
    const auto options = std::make_shared<ProfileCommand>();
    const std::shared_ptr<CompileOptions> compiling(options, &options->compiling);
    add_compile_options(command, compiling);
    for (const char* name : {"--scheduler", "--costs", "--run", "--plan-only", "--debug"})
        command.get_option(name)->group("");
    command.get_option("--output")
        ->description("The trials run in a folder beside this one; by default, out");
    CLI::Option* const graph = command.get_option("graph")->required(false);
    command.add_option("--kind", options->kinds, "Measure only on hosts of this kind")
        ->type_name("KIND")
        ->allow_extra_args(false);
    command.add_flag("--again", options->again, "Replace the times that are stored");
    for (const char* name : {"--hw", "--set", "--kind", "--again"}) command.get_option(name)->needs(graph);

    CLI::Option* const list = command.add_flag("--list", options->list, "Print the database's rows");
    command.add_flag("--json", options->json, "Print them as JSON, for programs")->needs(list);
    const std::vector<CLI::Option*> tasks{
        graph,
        list,
        add_path(command, "--export", options->export_to, "Write the rows to this file"),
        add_path(command, "--import", options->import_from, "Add that file's rows; of two, the newer stays"),
        add_path(command, "--learn", options->learn_from, "Take the times of this output folder's last run")
            ->type_name("DIR"),
        command
            .add_option("--forget", options->forget,
                        "Remove the rows with this ID, UDOP, kernel, hardware or source")
            ->type_name("WORD")};
    for (CLI::Option* const task : tasks)
        if (task != graph) task->excludes(graph);
    command.footer(profile_examples)->callback([tasks] {
        if (std::ranges::all_of(tasks, &CLI::Option::empty))
            throw CLI::ValidationError("expected a graph, --list, --export, --import, --learn or --forget");
    });
    return [options] { return profile(*options); };
}

Action declare_check(CLI::App& command) {
    const auto options = std::make_shared<InputOptions>();
    add_input_options(command, *options);
    ignore_compile_options(command);
    command.footer(check_examples);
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
    command.footer(verify_examples);
    return [input, options] { return verify(*input, *options); };
}

Action declare_list(CLI::App& command) {
    const auto options = std::make_shared<ListOptions>();
    command.add_option("sources", options->sources, "Graphs, files or folders whose UDOPs to list too")
        ->type_name("PATH");
    command.add_flag("--json", options->json, "Print JSON, for programs");
    command.footer(list_examples);
    return [options] { return list(*options); };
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
    Subcommand{"explain", "Say what the plan chose for each node, why, and what limits its speed",
               declare_explain},
    Subcommand{"profile", "Measure a graph on each kind of host, or look after the database of times",
               declare_profile},
    Subcommand{"list", "List the UDOPs, with their ports, parameters and kernels", declare_list},
    Subcommand{"probe", "Describe this machine, some hosts or a Slurm partition as a cluster file",
               declare_probe},
    Subcommand{"new", "Start a project, a kernel or a UDOP", declare_new},
};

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

int fail_to_print() {
    return fail(EXIT_FAILURE, fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

/// A first word that is no file, but nearly a command.
std::optional<std::string> command_meant_by(std::string_view word) {
    if (std::error_code ignored; word.starts_with('-') || word.find_first_of("./") != std::string::npos ||
                                 std::filesystem::exists(word, ignored))
        return std::nullopt;
    if (word == "help" || word == "version") return "--" + std::string(word);
    std::vector<std::string> names;
    names.reserve(subcommands.size());
    for (const Subcommand& subcommand : subcommands) names.emplace_back(subcommand.name);
    return closest_spelling(word, names);
}

int dispatch(int argc, const char* const* argv) {
    const std::string_view first = argc > 1 ? argv[1] : "";
    CLI::App command("Compiles a stream graph for a machine or a cluster.", "udopc");
    command.set_version_flag("--version", "udopc " UDOP_VERSION);
    Action action;
    if (const auto* found = std::ranges::find(subcommands, first, &Subcommand::name);
        found != subcommands.end()) {
        command.name(fmt::format("udopc {}", first))->description(found->summary);
        action = found->declare(command);
        argc--;
        argv++;
    } else if (const std::optional<std::string> meant = command_meant_by(first)) {
        return fail(wrong_command_line,
                    fmt::format("there is no command or file '{}'; did you mean udopc {}?", first, *meant));
    } else {
        command.footer(footer());
        action = declare_compile(command);
    }
    try {
        command.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return command.exit(request);
    } catch (const CLI::ParseError& error) {
        // CLI11 would miss a required argument first, though a stray option is the likelier cause.
        const std::vector<std::string> strays = command.remaining(true);
        const bool has_stray = !strays.empty() && strays.front().starts_with('-');
        return fail(
            wrong_command_line,
            fmt::format("{}\nSee {} --help.", has_stray ? "unknown option " + strays.front() : error.what(),
                        command.get_name()));
    }
    return action();
}

}  // namespace

int run_command_line(int argc, const char* const* argv) try {
    std::signal(SIGCHLD, SIG_DFL);  // If it came ignored, the compilers' statuses would be lost.
    const int status = dispatch(argc, argv);
    return std::fflush(stdout) == 0 && std::ferror(stdout) == 0 ? status : fail_to_print();
} catch (const DiagnosticError& error) {
    fmt::print(stderr, "{}", error.what());
    return EXIT_FAILURE;
} catch (const std::runtime_error& error) {
    return std::ferror(stdout) != 0 ? fail_to_print() : fail(EXIT_FAILURE, error.what());
} catch (const std::bad_alloc&) {
    return fail(EXIT_FAILURE, "out of memory");
} catch (const std::exception& error) {
    fmt::print(stderr, "udopc: internal error: {}\nThis is a bug in udopc, not a fault in your input.\n",
               error.what());
    return EXIT_FAILURE;
}

}  // namespace udop
