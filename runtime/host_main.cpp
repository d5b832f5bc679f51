#include "runtime/host_main.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <span>
#include <system_error>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/probe.hpp"
#include "base/text.hpp"
#include "runtime/affinity.hpp"
#include "runtime/host.hpp"
#include "runtime/last_words.hpp"
#include "runtime/liaison.hpp"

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
    std::optional<int> control;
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
        } else if (option == "--control") {
            arguments.control = text::parse_number<int>(value);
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
    std::vector<KernelCode> kernels;
    for (const Stage& stage : program.stages) {
        const auto find = [&](const std::string& kernel) {
            for (const LinkedKernel& candidate : linked)
                if (candidate.node == program.flow.nodes[kernels.size()].name && candidate.kernel == kernel)
                    return code_of(*candidate.entry_points);
            return KernelCode();
        };
        const KernelCode code = find(stage.kernel);
        kernels.push_back(stage.cpu_kernel.empty() || !code.fire ? code
                                                                 : hybrid_of(code, find(stage.cpu_kernel)));
    }
    return kernels;
}

// The node gets a setting of its own, since others may share the one that it had.
void use_stand_in(Dataflow& flow, const FileStandIn& file) {
    for (Node& node : flow.nodes) {
        if (node.name != file.node) continue;
        std::ranges::find(node.parameters, "path", &Parameter::name)->setting =
            static_cast<int>(flow.settings.size());
        flow.settings.push_back({.value = file.path});
    }
}

Program load_program(const Arguments& arguments, const Liaison* liaison) {
    Program program = program_from_json(Json::parse(read_file(arguments.program)));
    if (!arguments.assignments.empty())
        apply_assignments(program.flow.settings, arguments.assignments,
                          std::filesystem::absolute(arguments.working_folder));
    if (liaison != nullptr)
        for (const FileStandIn& file : liaison->briefing().files) use_stand_in(program.flow, file);
    return program;
}

std::unique_ptr<Transport> open_transport(const Program& program, const Backends& backends,
                                          Liaison* liaison) {
    if (program.hosts.size() == 1) return nullptr;
    if (liaison != nullptr && !liaison->briefing().listen_ip.empty()) return liaison->open_tcp_transport();
    return std::unique_ptr<Transport>(backends.open_transport != nullptr ? backends.open_transport()
                                                                         : nullptr);
}

void say(int descriptor, const char* severity, const std::string& message) {
    dprintf(descriptor, "%s: %s\n", severity, message.c_str());
}

bool is_lack_of_threads(const std::exception& error) {
    const auto* system = dynamic_cast<const std::system_error*>(&error);
    return system != nullptr && system->code() == std::errc::resource_unavailable_try_again;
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
        if (is_lack_of_threads(error))
            return say(
                descriptor, "error",
                "the host cannot start another thread: raise `ulimit -u`, or `ulimit -v`, of which each "
                "thread's stack takes 256 MiB");
        say(descriptor, "internal error", std::string(error.what()) + "; this is a bug in UDOP");
    }
}

// Nothing waits for the kernels that still run. The control program ends the other hosts.
[[noreturn]] void fail(int messages, Liaison* liaison, const std::exception_ptr& failure) {
    report_failure(messages, failure);
    if (liaison != nullptr) {
        liaison->send_trace();
        liaison->tell(from_program::failed);
    }
    _exit(EXIT_FAILURE);
}

void flush_kernels_output() {
    if (std::fflush(stdout) != 0)
        throw Error("cannot write to standard output: " + std::generic_category().message(errno));
    if (std::ferror(stdout) != 0)
        throw Error("cannot write to standard output, so some of what the kernels printed is lost");
}

void run(const Arguments& arguments, std::initializer_list<LinkedKernel> kernels, const Backends& backends,
         std::span<const LinkedRun> runs, int messages, Liaison* liaison) {
    const Program program = load_program(arguments, liaison);
    // Whole lines keep the hosts' output apart.
    if (program.hosts.size() > 1 || std::getenv("UDOP_LINE_BUFFERED") != nullptr)
        std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const std::unique_ptr<Transport> transport = open_transport(program, backends, liaison);
    enlarge_thread_stacks();

    HostServices services{
        .transport = transport.get(),
        .warn = [messages](const std::string& message) { say(messages, "warning", message); },
        .on_thread_start = add_signal_stack,
        .on_failure = [=](const std::exception_ptr& failure) { fail(messages, liaison, failure); },
        .probe_folder = arguments.probe_folder,
        .runs = runs};
    for (const std::string& name : arguments.probes)
        services.probes.push_back(find_output(program.flow, name));
    services.open_gpu = [&](Api api, int gpu) { return open_device(backends, api, gpu); };
    if (liaison != nullptr) liaison->oversee(services);

    const bool is_first_host = !transport || transport->host() == 0;
    const Timings timings = run_host(program, choose_kernels(program, kernels), services);
    flush_kernels_output();
    if (liaison != nullptr) liaison->send_trace();
    if (!is_first_host) return;
    if (!arguments.timings.empty()) write_file(arguments.timings, to_json(timings).dump());
    if (liaison != nullptr) liaison->tell(from_program::timings, to_json(timings).dump());
}

}  // namespace

int host_main(int argc, char** argv, std::initializer_list<LinkedKernel> kernels, Backends backends,
              std::initializer_list<LinkedRun> runs) {
    const std::optional<Arguments> arguments = parse_arguments(std::span(argv, argc).subspan(1));
    if (!arguments) {
        say(STDERR_FILENO, "error", "this is one host's part of an application; start it with launch.sh");
        return 2;
    }
    int messages = STDERR_FILENO;
    if (!arguments->messages.empty())
        messages = open(arguments->messages.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    arrange_last_words(messages);
    std::optional<Liaison> liaison;
    try {
        if (arguments->control) liaison.emplace(*arguments->control);
        run(*arguments, kernels, backends, runs, messages, liaison ? &*liaison : nullptr);
        return EXIT_SUCCESS;
    } catch (const std::exception&) {
        fail(messages, liaison ? &*liaison : nullptr, std::current_exception());
    }
}

}  // namespace udop
