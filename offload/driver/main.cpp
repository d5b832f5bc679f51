#include <fmt/format.h>
#include <llvm/Support/CommandLine.h>

#include <algorithm>

#include "base/error.hpp"
#include "offload/driver/link.hpp"

namespace udop::cc {
namespace {
using Kind = Argument::Kind;

int compile_objects(const Job& job) {
    const CommandLine& line = job.line;
    if (!line.output.empty() &&
        line.words_of(Kind::source).size() + line.words_of(Kind::other_input).size() > 1)
        throw Error("-o with -c takes only one source file");
    int status = 0;
    for (const Argument& argument : line.arguments) {
        const std::filesystem::path object =
            line.output.empty()
                ? std::filesystem::path(argument.words.front()).filename().replace_extension(".o")
                : line.output;
        if (argument.kind == Kind::source) status = std::max(status, compile(job, argument, object));
        if (argument.kind == Kind::other_input)
            status =
                std::max(status, run_attached(job.compiler() + line.words_of(Kind::option) +
                                              Words{"-c", "-o", object, "-x",
                                                    argument.language.empty() ? "none" : argument.language} +
                                              argument.words));
    }
    return status;
}

int drive(const std::filesystem::path& name, const Words& words) {
    const CommandLine line = read_command_line(words);
    if (line.wants_help) {
        fmt::print("{}", usage);
        return 0;
    }
    if (line.wants_version) fmt::print("udop-cc {}, with\n", UDOP_VERSION);
    std::fflush(stdout);
    const Tools tools = find_tools(name);
    Scratch scratch;
    const Job job{line, tools, scratch};
    if (!line.twin.function.empty()) return write_twin(job);
    if (line.has_option({"-fno-openmp"})) return run_attached(Words{tools.host} + line.all);
    if (line.goal == CommandLine::Goal::something_else) return run_attached(job.compiler() + line.all);
    return line.goal == CommandLine::Goal::objects ? compile_objects(job) : compile_and_link(job);
}

}  // namespace
}  // namespace udop::cc

int main(int argc, char** argv) try {
    llvm::BumpPtrAllocator room;
    llvm::StringSaver saver(room);
    llvm::SmallVector<const char*> words(argv + 1, argv + argc);
    llvm::cl::ExpandResponseFiles(saver, llvm::cl::TokenizeGNUCommandLine, words);
    return udop::cc::drive(argv[0], {words.begin(), words.end()});
} catch (const std::exception& error) {
    fmt::print(stderr, "udop-cc: error: {}\n", error.what());
    return 1;
}
