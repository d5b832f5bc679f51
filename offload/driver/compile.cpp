#include "offload/driver/compile.hpp"

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "model/library/text.hpp"
#include "model/unicode.hpp"
#include "offload/driver/offloaded_object.hpp"
#include "toolchain/process.hpp"

namespace udop::cc {
namespace {
namespace fs = std::filesystem;
using Kind = Argument::Kind;

Words input_words(const Argument& source) {
    return source.language.empty() ? source.words : Words{"-x", source.language} + source.words;
}

/// A compiler would only complain of each of its bytes.
void refuse_utf16(const Job& job, const fs::path& file) {
    if (std::error_code ignored;
        job.line.has_option({"-finput-charset="}) || !fs::is_regular_file(file, ignored))
        return;
    std::array<char, 2> start{};
    if (std::ifstream(file).read(start.data(), start.size()) && is_utf16({start.data(), start.size()}))
        throw Error(fmt::format("{} is saved as UTF-16, which {} does not read; save it as UTF-8",
                                file.string(), job.tools.host));
}

void refuse_utf16_headers(const Job& job, const Argument& source) {
    const Transcript listing =
        run_and_listen({job.compiler() + job.line.words_of(Kind::option) +
                        Words{"-E", "-w", "-H", "-o", "/dev/null"} + input_words(source)});
    for (const std::string_view line : text::lines(listing.errors))  // ".. inner.h"
        if (line.starts_with('.')) refuse_utf16(job, line.substr(line.find(' ') + 1));
}

/// Nothing if the compiler fails, which has then said why.
std::optional<translator::Source> preprocess(const Job& job, const Argument& file, const Words& more) {
    const fs::path text = job.scratch.file(".i");
    Words options = job.line.words_of(Kind::option);
    std::erase_if(options, [](const std::string& option) {
        return option == "-P" || option == "-C" || option == "-CC";
    });
    if (run_attached(job.compiler() + options + more +
                     Words{"-E", "-w", "-g0", "-U_FORTIFY_SOURCE", "-o", text} + input_words(file)) != 0)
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

/// Replaces the host compiler's object, if any region can be offloaded. Gives an exit status.
int offload(const Job& job, const Argument& source, const fs::path& object) {
    const CommandLine& line = job.line;
    const std::optional<translator::Source> text = preprocess(job, source, {});
    if (!text) return 1;
    if (text->text.find("#pragma omp") == std::string::npos) return 0;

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
        const std::string failure = build_offloaded_object(job, translation, text->is_cpp, object);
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

/// Or make would take an object without its offloaded loops for up to date.
void withdraw(const fs::path& object) {
    if (std::error_code ignored; fs::is_regular_file(object, ignored)) fs::remove(object, ignored);
}

}  // namespace

int compile(const Job& job, const Argument& source, const fs::path& object, const Words& more) {
    refuse_utf16(job, source.words.front());
    const Words options = job.line.words_of(Kind::option) + job.line.words_of(Kind::dependencies) + more;
    if (const int status =
            run_attached(job.compiler() + options + Words{"-c", "-o", object} + input_words(source))) {
        refuse_utf16_headers(job, source);
        return status;
    }
    try {
        const int status = offload(job, source, object);
        if (status != 0) withdraw(object);
        return status;
    } catch (...) {
        withdraw(object);
        throw;
    }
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
