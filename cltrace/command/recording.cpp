#include "cltrace/command/recording.hpp"

#include <llvm/Support/Process.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "base/error.hpp"
#include "base/files.hpp"
#include "cltrace/trace/reader.hpp"
#include "model/library/text.hpp"
#include "toolchain/scratch_folder.hpp"
#include "toolchain/toolchain.hpp"

namespace udop::cltrace {
namespace {
namespace fs = std::filesystem;

using llvm::sys::Process;

void lead_with(const char* name, const std::string& entry) {
    const std::string others = Process::GetEnv(name).value_or("");
    setenv(name, (others.empty() ? entry : entry + ":" + others).c_str(), 1);
}

/// The loaders' lists have no quotes: they split at ':' and ';', and expand names after '$'.
fs::path folder_for_loaders() {
    const fs::path folder = temporary_folder();
    return folder.native().find_first_of(":;$") == std::string::npos ? folder : "/tmp";
}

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

/// ocl-icd knows nothing of the list with which Khronos's and NVIDIA's loaders take further drivers.
void pass_on_drivers(const fs::path& vendors) {
    const std::string names = Process::GetEnv("OCL_ICD_FILENAMES").value_or("");
    const std::string chosen = Process::GetEnv("OCL_ICD_VENDORS").value_or("");
    if (names.empty()) return;
    std::vector<std::string> drivers;
    for (const std::string_view name : text::words(names, ":")) drivers.emplace_back(name);
    std::error_code ignored;
    for (const fs::directory_entry& entry :
         fs::directory_iterator(chosen.empty() ? "/etc/OpenCL/vendors" : chosen, ignored))
        if (entry.path().extension() == ".icd") drivers.emplace_back(text::trim(read_file(entry.path())));
    fs::create_directory(vendors);
    for (std::size_t index = 0; index < drivers.size(); index++)
        write_file(vendors / (std::to_string(index) + ".icd"), drivers[index] + "\n");
    setenv("OCL_ICD_VENDORS", vendors.c_str(), 1);
}

/// NVIDIA's loader ignores layers without a word, so the program gets one that does not, however it looks for it.
void choose_loader(const fs::path& scratch) {
    for (const char* folder :
         {"/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib"}) {
        const fs::path loader = fs::path(folder) / "libOpenCL.so.1";
        if (!fs::exists(loader) || read_file(loader).find("OPENCL_LAYERS") == std::string::npos) continue;
        for (const char* name : {"libOpenCL.so", "libOpenCL.so.1"})
            fs::create_symlink(loader, scratch / name);
        lead_with("LD_LIBRARY_PATH", scratch);
        setenv("LD_PRELOAD", (Process::GetEnv("LD_PRELOAD").value_or("") + " " + loader.string()).c_str(), 1);
        lead_with("ASAN_OPTIONS", "verify_asan_link_order=0");
        return pass_on_drivers(scratch / "vendors");
    }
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
    choose_loader(scratch.path());
    fs::create_symlink(layer, scratch.path() / layer.filename());  // The prefix may have a colon.
    lead_with("OPENCL_LAYERS", scratch.path() / layer.filename());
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
