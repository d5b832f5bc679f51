#include "toolchain/builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <future>
#include <set>
#include <sstream>

#include "base/files.hpp"
#include "toolchain/depfile.hpp"
#include "toolchain/expander.hpp"
#include "toolchain/hash.hpp"
#include "toolchain/process.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

struct Job {
    const Rule* rule = nullptr;
    std::vector<std::vector<std::string>> commands;
    std::optional<Product> product;  ///< Nothing if it failed.
    std::string messages;
    bool ran = false;
    std::string cache_fault;  ///< Why its product could not be kept.
};

/// Groups the rules so that each needs only the targets of earlier groups.
std::vector<std::vector<Job>> waves_of(const Project& project) {
    Expander expander(project);
    std::vector<std::vector<Job>> waves;
    std::map<std::string, std::size_t> waves_needed;
    for (const Rule& rule : project.rules) {
        std::size_t wave = 0;
        for (const std::string& input : rule.inputs) wave = std::max(wave, waves_needed[input]);
        waves_needed[rule.target] = wave + 1;
        waves.resize(std::max(waves.size(), wave + 1));
        Job& job = waves[wave].emplace_back(Job{&rule});
        for (const Words& command : rule.commands) job.commands.push_back(expander.expand(command));
    }
    return waves;
}

/// A compiler starts by saying that the user's file was included from an adapter, which is no news to them.
std::string without_adapter_lines(const std::string& messages) {
    std::string kept;
    std::istringstream lines(messages);
    for (std::string line; std::getline(lines, line);)
        if (line.find(" from adapters/") == std::string::npos || line.find("required") != std::string::npos)
            kept += line + '\n';
    return kept;
}

void make_folders(const fs::path& path) {
    std::error_code error;
    if (fs::create_directories(path, error); error)
        throw Error(fmt::format("cannot make the folder {}: {}", path.string(), error.message()));
}

bool tells_of_full_disk(const std::string& messages) {
    return std::ranges::any_of(std::array{ENOSPC, EDQUOT}, [&](int error) {
        return messages.find(std::generic_category().message(error)) != std::string::npos;
    });
}

class Builder {
public:
    Builder(const Toolchain& toolchain, const fs::path& folder)
        : toolchain_(toolchain),
          folder_(folder),
          compilers_(compilers_hash(toolchain)),
          cache_(toolchain.cache_folder / "objects", folder) {}

    void run_wave(std::vector<Job>& jobs) {
        std::atomic<std::size_t> next = 0;
        const auto work = [&] {
            for (std::size_t job = next++; job < jobs.size(); job = next++) make(jobs[job]);
        };
        std::vector<std::future<void>> workers(std::min<std::size_t>(toolchain_.machine.cores, jobs.size()));
        for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
        for (std::future<void>& worker : workers) worker.get();
        if (std::ranges::any_of(jobs, &Job::ran)) cache_.trim();
        warn_of_cache(jobs);
        report(jobs);
    }

private:
    [[nodiscard]] std::string key_of(const Job& job) const {
        Hasher hasher;
        hasher.add(compilers_);
        for (const std::vector<std::string>& command : job.commands)
            for (const std::string& word : command) hasher.add(word);
        for (const std::string& input : job.rule->inputs) hasher.add(read_file(folder_ / input));
        return hasher.hex();
    }

    void make(Job& job) const {
        const Rule& rule = *job.rule;
        const std::string key = key_of(job);
        if (!rule.reads_unlisted_files) job.product = cache_.find(key);
        if (job.product) {
            write_project_file(folder_, {rule.target, job.product->contents, rule.makes_program()});
            return;
        }
        const auto started = std::chrono::system_clock::now();
        job.ran = true;
        if (!run_commands(job)) return;
        job.product = {read_file(folder_ / rule.target), files_read(rule)};
        try {
            if (!rule.reads_unlisted_files) cache_.store(key, *job.product, started);
        } catch (const Error& error) {
            job.cache_fault = error.what();
        }
    }

    bool run_commands(Job& job) const {
        make_folders(folder_ / job.rule->folder);
        // A compiler that is killed leaves its temporary files, which then go with the folder.
        const std::vector<std::string> environment{
            "TMPDIR=" + folder_.string(), "UDOP_TWIN_WRITER=" + (toolchain_.prefix / "bin/udop-cc").string()};
        for (const std::vector<std::string>& words : job.commands) {
            const auto [outcome, output, errors] =
                run_and_listen({.words = words, .folder = folder_, .environment = environment});
            job.messages += without_adapter_lines(output + errors);
            if (outcome.signal != 0) job.messages += fmt::format("{} {}\n", words.front(), describe(outcome));
            if (!outcome.succeeded()) return false;
        }
        return true;
    }

    /// What the rule itself made on the way, such as Fortran modules, is left out.
    [[nodiscard]] std::vector<std::string> files_read(const Rule& rule) const {
        std::set<std::string> paths;
        for (const std::string& depfile : rule.depfiles)
            for (std::string& path : parse_depfile(read_file(folder_ / depfile)))
                if (!path.starts_with("build/")) paths.insert(std::move(path));
        return {paths.begin(), paths.end()};
    }

    void warn_of_cache(const std::vector<Job>& jobs) const {
        static std::atomic<bool> has_warned = false;  // A compilation builds several projects.
        for (const Job& job : jobs)
            if (!job.cache_fault.empty() && toolchain_.on_warnings && !has_warned.exchange(true))
                toolchain_.on_warnings(
                    fmt::format("udopc: warning: {}; what the cache cannot keep will be compiled again\n",
                                job.cache_fault));
    }

    /// Kernels in one file get the same messages, which are shown once.
    void report(const std::vector<Job>& jobs) const {
        std::set<std::string> shown;
        std::string failures;
        for (const Job& job : jobs) {
            if (job.product && job.messages.empty()) continue;
            if (!job.product && tells_of_full_disk(job.messages))
                throw Error(
                    fmt::format("cannot build {}, since the disk of {} is full: make room, or set TMPDIR",
                                job.rule->subject, folder_.parent_path().string()));
            if (!shown.insert(job.messages).second) continue;
            if (!job.product)
                failures +=
                    fmt::format("cannot build {}:\n{}{}", job.rule->subject, job.messages,
                                job.rule->hint.empty() ? "" : "      = hint: " + job.rule->hint + "\n");
            else if (toolchain_.on_warnings)
                toolchain_.on_warnings(job.messages);
        }
        if (!failures.empty()) throw Error(failures.substr(0, failures.size() - 1));
    }

    const Toolchain& toolchain_;
    fs::path folder_;
    std::string compilers_;
    BuildCache cache_;
};

}  // namespace

std::map<std::string, Product> build_project(const Project& project, const Toolchain& toolchain,
                                             const fs::path& folder) {
    for (const ProjectFile& file : project.files) write_project_file(folder, file);
    Builder builder(toolchain, folder);
    std::map<std::string, Product> products;
    for (std::vector<Job>& wave : waves_of(project)) {
        builder.run_wave(wave);
        for (Job& job : wave) products[job.rule->target] = std::move(job.product.value());
    }
    return products;
}

void write_project_file(const fs::path& folder, const ProjectFile& file) {
    const fs::path path = folder / file.path;
    make_folders(path.parent_path());
    write_file(path, file.contents);
    if (!file.executable) return;
    // Whoever may read it may run it.
    constexpr auto readable = fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read;
    const auto readers = static_cast<unsigned>(fs::status(path).permissions() & readable);
    fs::permissions(path, static_cast<fs::perms>(readers >> 2), fs::perm_options::add);
}

}  // namespace udop
