#include "offload/driver/link.hpp"

#include <algorithm>
#include <array>

#include "toolchain/process.hpp"

namespace udop::cc {
namespace {
namespace fs = std::filesystem;
using Kind = Argument::Kind;

/// Dependency and coverage files are named after the program, and not after an object that is about to go.
Words side_file_options(const CommandLine& line, const Argument& source) {
    const fs::path program = line.output.empty() ? "a.out" : line.output,
                   name = fs::path(source.words.front()).filename();
    Words options;
    if (line.has_option({"-MD", "-MMD"}) && !line.has_option({"-MF"}))
        options = {"-MF", fs::path(program).replace_extension(".d")};
    if (line.has_option({"-MD", "-MMD"}) && !line.has_option({"-MT", "-MQ"}))
        options = options + Words{"-MQ", program};
    if (line.has_option({"--coverage", "-fprofile-", "-ftest-coverage", "-gsplit-dwarf"}))
        options = options + Words{"-dumpdir", program.string() + "-", "-dumpbase", name.stem()};
    return options;
}

/// The archives that -l names in the folders of -L.
Words own_libraries(const CommandLine& line) {
    Words folders, names, archives;
    for (const Argument& argument : line.arguments) {
        const std::string& option = argument.words.front();
        if (option.starts_with("-L") || option.starts_with("-l"))
            (option[1] == 'L' ? folders : names)
                .push_back(option.size() > 2 ? option.substr(2) : argument.words.back());
    }
    for (const std::string& folder : folders)
        for (const std::string& name : names)
            if (const fs::path path = fs::path(folder) / ("lib" + name + ".a"); fs::exists(path))
                archives.push_back(path);
    return archives;
}

/// Whether something but the thread that runs a loop may write the program's arrays meanwhile.
bool shares_memory(const CommandLine& line, const Words& objects) {
    if (line.has_option({"-shared"})) return true;
    const std::string symbols =
        "\n" + run_and_listen({Words{"nm", "--undefined-only", "--just-symbols"} + objects}).output;
    constexpr std::array signs{"\npthread_create", "\nthrd_create",   "\n_ZNSt6thread15_M_start_thread",
                               "\nMPI_Irecv",      "\nMPI_Recv_init", "\nMPI_Iall",
                               "\nMPI_Ibcast",     "\nMPI_Win_",      "\naio_read",
                               "\nshm_open",       "\nshmat"};
    return std::ranges::any_of(signs,
                               [&](const char* sign) { return symbols.find(sign) != std::string::npos; });
}

}  // namespace

int compile_and_link(const Job& job) {
    Words command = job.compiler(), objects;
    int status = 0;
    for (const Argument& argument : job.line.arguments) {
        if (argument.kind == Kind::source) {
            command.push_back(objects.emplace_back(job.scratch.file(".o")));
            status = std::max(status,
                              compile(job, argument, objects.back(), side_file_options(job.line, argument)));
        } else if (argument.kind == Kind::other_input && !argument.language.empty()) {
            command = command + Words{"-x", argument.language, argument.words.front(), "-x", "none"};
        } else {
            command = command + argument.words;
            if (argument.kind == Kind::other_input) objects.push_back(argument.words.front());
        }
    }
    if (status != 0) return status;
    if (!job.line.output.empty()) command = command + Words{"-o", job.line.output};
    if (shares_memory(job.line, objects + own_libraries(job.line)))
        command.emplace_back("-Wl,--defsym=udop_offload_shares_memory=1");
    // With the C library first, our malloc comes only into a program that has an offloaded loop.
    command = command + Words{"-Wl,--push-state,--as-needed", "-lc", job.tools.runtime};
    if (!job.tools.nvcc.empty())
        command = command +
                  Words{"-L" + (fs::canonical(job.tools.nvcc).parent_path().parent_path() / "lib64").string(),
                        "-lcudart_static"};
    return run_attached(command + Words{"-lstdc++", "-lm", "-Wl,--pop-state"});
}

}  // namespace udop::cc
