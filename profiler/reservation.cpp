#include "profiler/reservation.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "base/error.hpp"
#include "base/slurm_request.hpp"
#include "base/text.hpp"

namespace udop {
namespace {
using namespace std::chrono_literals;

struct Reply {
    bool succeeded = false;
    std::string text;  ///< The output, or else the errors.
};

Reply ask(std::vector<std::string> words) {
    const auto [outcome, output, errors] = run_and_listen({std::move(words)});
    Reply reply{outcome.succeeded(), outcome.succeeded() ? output : errors};
    reply.text.erase(reply.text.find_last_not_of(" \n") + 1);
    return reply;
}

std::string submit(const SlurmSettings& slurm, const HostClaim& claim) {
    // Short jobs start sooner, and this also ends one whose udopc was killed.
    constexpr long most_minutes = 20;
    const long minutes = std::min(minutes_to_ask(slurm, std::nullopt).value_or(most_minutes), most_minutes);
    std::vector<std::string> words{"sbatch", "--parsable"};
    std::ranges::move(allocation_options(slurm, {1, claim}, minutes), back_inserter(words));
    words.insert(words.end(), {"--job-name=udop-profile", "--output=/dev/null", "--error=/dev/null",
                               "--chdir=/", "--wrap=sleep 1000000"});
    const Reply reply = ask(words);
    const std::string last_line = reply.text.substr(reply.text.rfind('\n') + 1);
    std::string job(text::leading(last_line, text::is_digit));
    if (!reply.succeeded || job.empty())
        throw Error(fmt::format("Slurm refused the job for the trials:\n{}", reply.text));
    return job;
}

void pause(std::chrono::milliseconds time) {
    for (; time > 0ms && !interrupted(); time -= 50ms) std::this_thread::sleep_for(50ms);
    if (interrupted()) throw Error("interrupted");
}

}  // namespace

Reservation::Reservation(const SlurmSettings& slurm, const HostClaim& claim, const Progress& progress)
    : Reservation(submit(slurm, claim)) {
    constexpr int most_failures = 5;
    progress(fmt::format("submitted Slurm job {}", job_));
    std::string last_state;
    int failures = 0;
    for (auto interval = 100ms;; interval = std::min<std::chrono::milliseconds>(interval * 3 / 2, 10s)) {
        pause(interval);
        const Reply reply = ask({"squeue", "--noheader", "--jobs=" + job_, "--format=%T %r"});
        // A busy controller drops a question now and then.
        failures = reply.succeeded ? 0 : failures + 1;
        if (failures > 0 && failures < most_failures) continue;
        if (reply.text.starts_with("RUNNING")) return;
        if (!reply.text.starts_with("PENDING") && !reply.text.starts_with("CONFIGURING"))
            throw Error(fmt::format("Slurm job {} ended before the trials began{}{}", job_,
                                    reply.text.empty() ? "" : ": ", reply.text));
        const std::string reason = reply.text.substr(reply.text.find(' ') + 1);
        if (reason != "None" && std::exchange(last_state, reason) != reason)
            progress(fmt::format("job {} waits in the queue ({})", job_, reason));
    }
}

Reservation::~Reservation() {
    // Not through `run`, which gives up at once after Ctrl-C.
    std::string scancel = "scancel";
    const std::array<char*, 3> words{scancel.data(), job_.data(), nullptr};
    if (pid_t child = 0; posix_spawnp(&child, words[0], nullptr, nullptr, words.data(), environ) == 0)
        waitpid(child, nullptr, 0);
}

}  // namespace udop
