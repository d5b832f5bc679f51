#include "cltrace/command/recording.hpp"

#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "base/error.hpp"
#include "base/files.hpp"
#include "cltrace/command/loader.hpp"
#include "cltrace/trace/reader.hpp"
#include "model/library/text.hpp"
#include "toolchain/scratch_folder.hpp"
#include "toolchain/toolchain.hpp"

namespace udop::cltrace {
namespace {
namespace fs = std::filesystem;

/// Not one that the user has kept under a name such as trace-before.bin.
bool is_recording(const fs::path& file) {
    const std::string stem = file.stem();
    std::string_view rest = stem;
    return file.extension() == ".bin" &&
           (stem == "trace" || (text::take(rest, "trace-") && text::parse_number<unsigned>(rest)));
}

std::vector<fs::path> traces_in(const fs::path& folder) {
    std::vector<fs::path> traces;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder))
        if (is_recording(entry.path())) traces.push_back(entry.path());
    return traces;
}

pid_t child;

Outcome run_attached(std::vector<std::string> words) {
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    if (const int error =
            posix_spawnp(&child, arguments.front(), nullptr, nullptr, arguments.data(), environ))
        throw Error("cannot run " + words.front() + ": " + std::strerror(error));
    // Ctrl-C reaches the program by itself. Either way its trace is still analysed.
    std::signal(SIGINT, SIG_IGN);
    std::signal(SIGTERM, [](int number) { kill(child, number); });
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
    return WIFSIGNALED(status) ? Outcome{.signal = WTERMSIG(status)} : Outcome{.status = WEXITSTATUS(status)};
}

}  // namespace

Outcome record(const Options& options) {
    const fs::path layer = find_prefix() / "lib/udop/libudop_cltrace_layer.so";
    if (!fs::exists(layer)) throw Error("the installation lacks " + layer.string());
    for (const fs::path& old : traces_in(options.folder)) fs::remove(old);
    const ScratchFolder scratch(folder_for_loaders());
    load_layer_in_children(layer, scratch.path());
    setenv("UDOP_CLTRACE_FOLDER", fs::absolute(options.folder).c_str(), 1);
    if (options.any_device) setenv("UDOP_CLTRACE_ANY_DEVICE", "1", 1);
    if (options.without_lines) setenv("UDOP_CLTRACE_NO_LINES", "1", 1);
    return run_attached(options.program);
}

std::vector<fs::path> collect_traces(const fs::path& folder) {
    std::vector<std::pair<std::size_t, fs::path>> sized;
    const std::vector<fs::path> files = traces_in(folder);
    for (const fs::path& trace : files) {
        const std::string bytes = read_file(trace);
        if (!bytes.starts_with(signature)) continue;
        bool has_ended = false;
        sized.emplace_back(
            read_records(
                bytes, [&](const Record& record) { has_ended |= std::holds_alternative<EndRecord>(record); }),
            trace);
        // A process that the program left running may still write to its own.
        if (has_ended) fs::resize_file(trace, sized.back().first);
    }
    if (sized.empty() && !files.empty())
        throw Error("nothing was recorded, since " + files.front().string() + " could not be written");
    std::ranges::sort(sized, std::greater());
    std::vector<fs::path> traces;
    for (const auto& entry : sized) traces.push_back(entry.second);
    return traces;
}

}  // namespace udop::cltrace
