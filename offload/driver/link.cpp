#include "offload/driver/link.hpp"

#include <algorithm>

#include "base/files.hpp"

namespace udop::cc {
namespace {
namespace fs = std::filesystem;
using Kind = Argument::Kind;

/// Whether something but the thread that runs a loop may write the program's arrays meanwhile.
bool shares_memory(const Job& job, const Words& objects) {
    if (job.line.has_option({"-shared"})) return true;
    const fs::path list = job.scratch.file(".txt");
    run(Words{"nm", "--undefined-only", "--just-symbols"} + objects, list);
    const std::string symbols = "\n" + read_file(list);
    constexpr std::array signs{"\npthread_create", "\nthrd_create", "\n_ZNSt6thread15_M_start_thread", "\nMPI_Irecv", "\nMPI_Recv_init", "\nMPI_Iall",
                               "\nMPI_Ibcast", "\nMPI_Win_", "\naio_read", "\nshm_open", "\nshmat"};
    return std::ranges::any_of(signs, [&](const char* sign) { return symbols.find(sign) != std::string::npos; });
}

}  // namespace

int compile_and_link(const Job& job) {
    Words command = job.compiler(), objects;
    int status = 0;
    for (const Argument& argument : job.line.arguments) {
        if (argument.kind == Kind::source) {
            command.push_back(objects.emplace_back(job.scratch.file(".o")));
            status = std::max(status, compile(job, argument, objects.back()));
        } else if (argument.kind == Kind::other_input && !argument.language.empty()) {
            command = command + Words{"-x", argument.language, argument.words.front(), "-x", "none"};
        } else {
            command = command + argument.words;
            if (argument.kind == Kind::other_input) objects.push_back(argument.words.front());
        }
    }
    if (status != 0) return status;
    if (!job.line.output.empty()) command = command + Words{"-o", job.line.output};
    if (shares_memory(job, objects)) command.emplace_back("-Wl,--defsym=udop_offload_shares_memory=1");
    // With the C library first, our malloc comes only into a program that has an offloaded loop.
    command = command + Words{"-Wl,--push-state,--as-needed", "-lc", job.tools.runtime};
    if (!job.tools.nvcc.empty()) command = command + Words{"-L" + (fs::canonical(job.tools.nvcc).parent_path().parent_path() / "lib64").string(), "-lcudart_static"};
    return run(command + Words{"-lstdc++", "-lm", "-Wl,--pop-state"});
}

}  // namespace udop::cc
