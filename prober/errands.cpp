#include "prober/errands.hpp"

#include <fmt/format.h>

#include <atomic>
#include <future>

#include "base/files.hpp"
#include "model/library/text.hpp"
#include "toolchain/scratch_folder.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

/// As srun and launch.sh say it.
bool is_queued(std::string_view errors) {
    const auto last_of = [&](std::string_view a, std::string_view b) {
        return std::max(errors.rfind(a) + 1, errors.rfind(b) + 1);
    };
    return last_of("queued and waiting", "is pending") > last_of("has been allocated", "is running");
}

bool any_is_queued(const fs::path& folder) {
    return std::ranges::any_of(fs::directory_iterator(folder), [](const fs::directory_entry& file) {
        return file.path().extension() == ".errors" && is_queued(read_file(file.path()));
    });
}

void run_one(Errand& errand, const fs::path& stem, double seconds) {
    const Command command{.words = errand.words,
                          .output = stem.native() + ".output",
                          .errors = stem.native() + ".errors",
                          .time_limit = std::chrono::duration<double>(seconds)};
    errand.outcome = run(command);
    errand.output = read_file(command.output);
    errand.errors = read_file(command.errors);
}

}  // namespace

void run_errands(std::vector<Errand>& errands, const ProbeSetting& setting) {
    constexpr std::size_t most_at_once = 16;
    constexpr std::chrono::seconds patience{3};
    const ScratchFolder scratch;
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t index = next++; index < errands.size(); index = next++)
            run_one(errands[index], scratch.path() / std::to_string(index), setting.seconds);
    };
    std::vector<std::future<void>> runners;
    while (runners.size() < std::min(errands.size(), most_at_once))
        runners.push_back(std::async(std::launch::async, work));
    bool has_told = false;
    for (std::future<void>& runner : runners) {
        while (!has_told && runner.wait_for(patience) == std::future_status::timeout) {
            has_told = any_is_queued(scratch.path());
            if (has_told)
                setting.tell(fmt::format(
                    "Slurm's queue is busy: waiting up to {} s (--timeout); Ctrl-C withdraws the job",
                    setting.seconds));
        }
        runner.get();
    }
}

std::string failure_text(const Errand& errand, const ProbeSetting& setting) {
    constexpr int most_lines = 6;
    if (errand.outcome.timed_out && is_queued(errand.errors))
        return fmt::format("Slurm did not start the job within {} s; try a longer --timeout",
                           setting.seconds);
    std::string text = errand.outcome.timed_out ? fmt::format("no answer came within {} s", setting.seconds)
                                                : fs::path(errand.words.front()).filename().string() + ' ' +
                                                      describe(errand.outcome);
    int count = 0;
    for (const std::string_view line : text::lines(errand.errors))
        if (line.find_first_not_of("- \t") != std::string_view::npos && count++ < most_lines)
            text += fmt::format("\n    {}", line);
    return text;
}

}  // namespace udop
