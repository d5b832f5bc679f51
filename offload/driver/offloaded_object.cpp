#include "offload/driver/offloaded_object.hpp"

#include <fmt/format.h>

#include <cstring>

#include "base/error.hpp"
#include "base/files.hpp"
#include "model/library/text.hpp"
#include "toolchain/process.hpp"

namespace udop::cc {
namespace {
namespace fs = std::filesystem;

Words device_compiler(const Job& job, const fs::path& headers) {
    const Words common{"-std=c++17", "-O2", "-w", "-I", headers, "-c"};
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

/// nvcc hands its paths to a shell, and splits some at commas, so it gets none but names in the scratch folder.
Command device_command(const Job& job, const fs::path& source, const fs::path& object) {
    const fs::path headers = job.scratch.file(".include");
    fs::create_directory_symlink(job.tools.headers, headers);
    return {
        .words = device_compiler(job, headers.filename()) + Words{source.filename(), "-o", object.filename()},
        .folder = job.scratch.folder(),
        .environment = {"TMPDIR=."}};
}

std::string first_error_in(const Transcript& transcript) {
    for (const std::string_view line : text::lines(transcript.errors))
        if (const std::size_t start = std::min(line.find("error"), line.find("fatal"));
            start != std::string_view::npos)
            return std::string(line.substr(start));
    return "it " + describe(transcript.outcome);
}

/// Some of nvcc's tools blame their input, which an earlier one has cut short without a word.
void check_room(const fs::path& folder, const std::string& errors) {
    constexpr std::uintmax_t least_bytes = 16 << 20;
    std::error_code ignored;
    const bool is_short = fs::space(folder, ignored).available < least_bytes;
    for (const int reason : {EDQUOT, ENOSPC})
        if (errors.find(std::strerror(reason)) != std::string::npos || (reason == ENOSPC && is_short))
            throw Error(fmt::format("cannot write in {}: {}; TMPDIR names another folder for temporary files",
                                    folder.parent_path().string(), std::strerror(reason)));
}

}  // namespace

std::string build_offloaded_object(const Job& job, const translator::Translation& translation, bool is_cpp,
                                   const fs::path& object) {
    const fs::path host = job.scratch.file(is_cpp ? ".ii" : ".i"), device = job.scratch.file(".cu");
    const fs::path host_object = job.scratch.file(".o"), device_object = job.scratch.file(".o"),
                   both = job.scratch.file(".o");
    write_file(host, translation.host);
    write_file(device, translation.device);
    const Words host_options = job.line.words_of(Argument::Kind::option) + Words{"-w", "-fno-lto"};
    for (Command command : {Command{job.compiler() + host_options + Words{"-c", host, "-o", host_object}},
                            device_command(job, device, device_object),
                            Command{{"ld", "-r", "-o", both, host_object, device_object}}}) {
        command.environment.emplace_back("LC_ALL=C");  // We read its messages.
        const Transcript transcript = run_and_listen(command);
        if (transcript.outcome.succeeded()) continue;
        check_room(job.scratch.folder(), transcript.errors);
        return fmt::format("{} does not take the translation: {}",
                           fs::path(command.words.front()).filename().string(), first_error_in(transcript));
    }
    write_file(object, read_file(both));
    return "";
}

}  // namespace udop::cc
