#include "runtime/host_main.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <span>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/probe.hpp"
#include "runtime/affinity.hpp"
#include "runtime/host.hpp"
#include "runtime/last_words.hpp"

namespace udop {
namespace {

struct Arguments {
    std::string program;
    std::string timings;
    std::string messages;
    std::string working_folder = ".";
    std::vector<Assignment> assignments;
    std::vector<std::string> probes;
    std::string probe_folder = ".";
};

std::optional<Arguments> parse_arguments(std::span<char*> words) {
    if (words.size() % 2 != 1) return std::nullopt;
    Arguments arguments{.program = words[0]};
    for (std::size_t index = 1; index < words.size(); index += 2) {
        const std::string_view option = words[index];
        const std::string value = words[index + 1];
        if (option == "--timings") {
            arguments.timings = value;
        } else if (option == "--messages") {
            arguments.messages = value;
        } else if (option == "--working-folder") {
            arguments.working_folder = value;
        } else if (option == "--tap") {
            arguments.probes.push_back(value);
        } else if (option == "--tap-folder") {
            arguments.probe_folder = value;
        } else if (const std::size_t equals = value.find('=');
                   option == "--set" && equals != std::string::npos) {
            arguments.assignments.push_back({value.substr(0, equals), value.substr(equals + 1)});
        } else {
            return std::nullopt;
        }
    }
    return arguments;
}

std::vector<KernelCode> choose_kernels(const Program& program, std::initializer_list<LinkedKernel> linked) {
    std::vector<KernelCode> kernels(program.stages.size());
    for (std::size_t node = 0; node < kernels.size(); node++) {
        for (const LinkedKernel& candidate : linked) {
            if (candidate.node != program.flow.nodes[node].name ||
                candidate.kernel != program.stages[node].kernel)
                continue;
            kernels[node] = code_of(*candidate.entry_points);
        }
    }
    return kernels;
}

void say(int descriptor, const char* severity, const std::string& message) {
    dprintf(descriptor, "%s: %s\n", severity, message.c_str());
}

void report_failure(int descriptor, const std::exception_ptr& failure) {
    std::fflush(stdout);
    try {
        std::rethrow_exception(failure);
    } catch (const Error& error) {
        say(descriptor, "error", error.what());
    } catch (const std::bad_alloc&) {
        say(descriptor, "error", "the host is out of memory");
    } catch (const std::exception& error) {
        say(descriptor, "internal error", std::string(error.what()) + "; this is a bug in UDOP");
    }
}

void run(const Arguments& arguments, std::initializer_list<LinkedKernel> kernels, const Backends& backends,
         int messages) {
    Program program = program_from_json(Json::parse(read_file(arguments.program)));
    if (!arguments.assignments.empty())
        apply_assignments(program.flow.settings, arguments.assignments,
                          std::filesystem::absolute(arguments.working_folder));

    // Whole lines keep the hosts' output apart.
    if (program.hosts.size() > 1 || std::getenv("UDOP_LINE_BUFFERED") != nullptr)
        std::setvbuf(stdout, nullptr, _IOLBF, 0);
    std::unique_ptr<Transport> transport;
    if (program.hosts.size() > 1 && backends.open_transport != nullptr)
        transport.reset(backends.open_transport());
    enlarge_thread_stacks();

    HostServices services{
        .transport = transport.get(),
        .warn = [messages](const std::string& message) { say(messages, "warning", message); },
        .on_thread_start = add_signal_stack,
        .on_failure = [messages](const std::exception_ptr& failure) { report_failure(messages, failure); },
        .after_abort = [] { _exit(EXIT_FAILURE); },
        .probe_folder = arguments.probe_folder};
    for (const std::string& name : arguments.probes)
        services.probes.push_back(find_output(program.flow, name));
    if (backends.open_gpu != nullptr)
        services.open_gpu = [&](int gpu) { return std::unique_ptr<Device>(backends.open_gpu(gpu)); };

    const bool is_first_host = !transport || transport->host() == 0;
    const Timings timings = run_host(program, choose_kernels(program, kernels), services);
    if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
    if (is_first_host && !arguments.timings.empty()) write_file(arguments.timings, to_json(timings).dump());
}

}  // namespace

int host_main(int argc, char** argv, std::initializer_list<LinkedKernel> kernels, Backends backends) {
    const std::optional<Arguments> arguments = parse_arguments(std::span(argv, argc).subspan(1));
    if (!arguments) {
        say(STDERR_FILENO, "error", "this is one host's part of an application; start it with launch.sh");
        return 2;
    }
    int messages = STDERR_FILENO;
    if (!arguments->messages.empty())
        messages = open(arguments->messages.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    arrange_last_words(messages);
    try {
        run(*arguments, kernels, backends, messages);
        return EXIT_SUCCESS;
    } catch (const std::exception&) {
        report_failure(messages, std::current_exception());
        return EXIT_FAILURE;
    }
}

}  // namespace udop
