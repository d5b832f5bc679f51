#include "offload/driver/compile.hpp"

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"

namespace udop::cc {
namespace {
namespace fs = std::filesystem;
using Kind = Argument::Kind;

Words input_words(const Argument& source) {
    return source.language.empty() ? source.words : Words{"-x", source.language} + source.words;
}

/// Nothing if the compiler fails, which has then said why.
std::optional<translator::Source> preprocess(const Job& job, const Argument& file, const Words& more) {
    const fs::path text = job.scratch.file(".i");
    Words options = job.line.words_of(Kind::option);
    std::erase_if(options, [](const std::string& option) {
        return option == "-P" || option == "-C" || option == "-CC";
    });
    if (run(job.compiler() + options + more + Words{"-E", "-w", "-g0", "-U_FORTIFY_SOURCE", "-o", text} +
            input_words(file)) != 0)
        return std::nullopt;
    const bool is_cpp = file.language.empty() ? job.tools.is_cpp_driver || !file.words.front().ends_with(".c")
                                              : file.language == "c++";
    translator::Source source{read_file(text), is_cpp};
    for (const std::string& flag : job.line.words_of(Kind::option))
        if ((flag.starts_with("-std=") && (flag.find("++") != std::string::npos) == is_cpp) ||
            flag == "-ansi" || flag.ends_with("signed-char") || flag == "-fshort-enums")
            source.flags.push_back(flag);
    return source;
}

std::string reason_to_leave(const CommandLine& line) {
    for (const std::string_view option :
         {"-fsanitize=", "--coverage", "-fprofile-arcs", "-fprofile-generate", "-m32", "-mx32",
          "-fpack-struct", "-fsingle-precision-constant", "-fwrapv", "-mfpmath=387", "-ffreestanding"})
        if (line.has_option({option}))
            return fmt::format("it is compiled with {}", option.substr(0, option.find('=')));
    return "";
}

Words device_compiler(const Job& job) {
    const Words common{"-std=c++17", "-O2", "-w", "-I", job.tools.headers, "-c"};
    if (job.tools.nvcc.empty())
        return Words{job.tools.cpp, "-x", "c++", "-fPIC", "-fno-strict-aliasing", "-ffp-contract=off"} +
               common;
    Words words = Words{job.tools.nvcc, "-Wno-deprecated-gpu-targets",
                        "-Xcompiler=-fPIC,-fno-strict-aliasing,-ffp-contract=off"} +
                  common;
    if (!job.line.has_option({"-ffast-math", "-Ofast", "-ffp-contract=fast"}))
        words.emplace_back("--fmad=false");
    for (const std::string& number : job.line.gpu_architectures)
        words.push_back(fmt::format("-gencode=arch=compute_{0},code=[sm_{0},compute_{0}]", number));
    if (job.line.gpu_architectures.empty() && fs::exists("/dev/nvidiactl"))
        words.emplace_back("-arch=native");
    return words;
}

std::string first_error_in(const fs::path& log) {
    std::istringstream lines(read_file(log));
    std::string line;
    while (std::getline(lines, line) && line.find("error") == std::string::npos &&
           line.find("fatal") == std::string::npos) {
    }
    return line.substr(std::min(line.find("error"),
                                line.find("fatal") == std::string::npos ? line.size() : line.find("fatal")));
}

/// Gives why it could not.
std::string build(const Job& job, const translator::Translation& translation, bool is_cpp,
                  const fs::path& object) {
    const fs::path host = job.scratch.file(is_cpp ? ".ii" : ".i"), device = job.scratch.file(".cu"),
                   log = job.scratch.file(".log");
    const fs::path host_object = job.scratch.file(".o"), device_object = job.scratch.file(".o"),
                   both = job.scratch.file(".o");
    write_file(host, translation.host);
    write_file(device, translation.device);
    for (const Words& command : {job.compiler() + job.line.words_of(Kind::option) +
                                     Words{"-w", "-fno-lto", "-c", host, "-o", host_object},
                                 device_compiler(job) + Words{device, "-o", device_object},
                                 Words{"ld", "-r", "-o", both, host_object, device_object}})
        if (run(command, log) != 0)
            return fmt::format("{} does not take the translation: {}",
                               fs::path(command.front()).filename().string(), first_error_in(log));
    write_file(object, read_file(both));
    return "";
}

}  // namespace

Words Job::compiler() const { return {tools.host, "-fopenmp", "-D__UDOP_CC__", "-idirafter", tools.headers}; }

int compile(const Job& job, const Argument& source, const fs::path& object, const Words& more) {
    const CommandLine& line = job.line;
    if (const int status =
            run(job.compiler() + line.words_of(Kind::option) + line.words_of(Kind::dependencies) + more +
                Words{"-c", "-o", object} + input_words(source)))
        return status;
    const std::optional<translator::Source> text = preprocess(job, source, {});
    if (!text || text->text.find("#pragma omp") == std::string::npos) return 0;

    const std::string tag = fmt::format("{:x}", llvm::xxHash64(source.words.front() + text->text));
    const std::string reason = reason_to_leave(line);
    translator::Translation translation =
        reason.empty() ? translate(*text, tag)
                       : translator::Translation{translator::find_regions(text->text, reason)};
    if (!translation.device.empty()) {
        if (line.keeps_files) {
            const std::string stem =
                (line.output.parent_path() / fs::path(source.words.front()).stem()).string() + ".udop";
            write_file(stem + ".cu", translation.device);
            write_file(stem + ".i", translation.host);
        }
        const std::string failure = build(job, translation, text->is_cpp, object);
        if (!failure.empty() && !line.reports)
            fmt::print(stderr, "udop-cc: warning: {} is kept on the CPU: {}\n", source.words.front(),
                       failure);
        if (failure.empty() && job.tools.nvcc.empty() && line.reports)
            fmt::print(stderr, "udop-cc: note: there is no nvcc, so offloaded loops can only be emulated\n");
        for (translator::Region& region : translation.regions)
            if (region.reason.empty()) region.reason = failure;
    }
    if (line.reports)
        for (const translator::Region& region : translation.regions)
            fmt::print(stderr, "{}:{}: {}{}\n", region.file, region.line,
                       region.reason.empty() ? "offloaded" : "kept on the CPU: ", region.reason);
    return 0;
}

int write_twin(const Job& job) {
    const auto source = std::ranges::find(job.line.arguments, Kind::source, &Argument::kind);
    if (source == job.line.arguments.end() || job.line.output.empty())
        throw Error("--twin needs a source file and -o");
    const std::optional<translator::Source> text =
        preprocess(job, *source, job.line.words_of(Kind::dependencies));
    if (!text) return 1;
    write_file(job.line.output, translator::write_twin(*text, job.line.twin));
    return 0;
}

}  // namespace udop::cc
