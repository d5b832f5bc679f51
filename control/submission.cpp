#include "control/submission.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <iostream>

#include "base/files.hpp"
#include "base/text.hpp"
#include "control/children.hpp"
#include "control/console.hpp"

namespace udop::control {
namespace {
namespace fs = std::filesystem;

/// Gives the job's number.
std::string run_sbatch(const fs::path& folder, const Words& arguments) {
    std::string pattern;
    for (const char c : folder.native()) pattern.append(c == '%' ? 2 : 1, c);
    if (pattern.find('\\') != std::string::npos)
        throw Error("Slurm cannot write a job's output to a folder with a backslash in its path");
    if (access(folder.c_str(), W_OK) != 0)
        throw Error("the job could not write its output to " + folder.string());
    Words command{"sbatch",
                  "--parsable",
                  "--output=" + pattern + "/slurm-%j.out",
                  "--error=" + pattern + "/slurm-%j.err",
                  "--open-mode=truncate",
                  folder / "job.sbatch",
                  "--submitted-from",
                  folder};
    append(command, arguments);
    const Answer answer = ask(command);
    const Words lines = split(answer.output, "\n");
    std::string job(lines.empty() ? "" : text::leading(lines.back(), text::is_digit));
    if (!answer.succeeded || job.empty())
        throw Error("cannot submit job.sbatch: " + join(split(answer.errors + answer.output, "\n"), "\n  "));
    std::cerr << answer.errors;
    return job;
}

/// Follows a submitted job through the files that it writes, and seldom asks Slurm.
class JobFollower {
public:
    JobFollower(const fs::path& folder, std::string job, Poller& poller)
        : job_(std::move(job)), stem_(folder / ("slurm-" + job_)), poller_(poller) {}

    int follow() {
        console_.say("submitted job " + job_);
        std::optional<int> status;
        while (!status && requests_.count() < 3 && !has_vanished()) {
            while (const std::optional<int> signal = poller_.take_signal()) on_signal(*signal);
            if (console_.output_error() != 0 && requests_.count() == 0) on_signal(SIGPIPE);
            if (poller_.time() >= next_inquiry_) inquire();
            status = text::parse_number<int>(join(split(contents(".status", 0), "\n"), ""));
            if (Console::can_show_status()) console_.set_status(contents(".progress", 0));
            if (!pass_on_output() && !status) wait();
        }
        console_.set_status({});
        while (requests_.count() < 2 && (pass_on_output() || !console_.is_idle())) {
            if (const std::optional<int> signal = poller_.take_signal())
                requests_.add(*signal, poller_.time());
            if (!console_.is_idle()) wait();
        }
        if (!status && requests_.count() == 0) console_.say("error: job " + job_ + " " + how_it_ended());
        pass_on_output();
        for (const char* suffix : {".out", ".err", ".status", ".progress"}) unlink((stem_ + suffix).c_str());
        return requests_.count() > 0 ? signal_status + requests_.first_signal()
                                     : status.value_or(EXIT_FAILURE);
    }

private:
    void wait() {
        console_.watch(poller_);
        poller_.wait();
    }

    /// The file is opened anew each time, which makes NFS look at it again.
    [[nodiscard]] std::string contents(const char* suffix, std::size_t offset) const {
        std::ifstream file(stem_ + suffix, std::ios::binary);
        std::string text(1 << 16, '\0');
        file.seekg(static_cast<long>(offset)).read(text.data(), std::ssize(text));
        text.resize(file.gcount());
        return text;
    }

    /// Tells whether there was any.
    bool pass_on_output() {
        const std::array before = passed_;
        if (console_.is_idle()) {
            for (const Console::Stream stream : {Console::output, Console::errors}) {
                const std::string text =
                    contents(stream == Console::output ? ".out" : ".err", passed_[stream]);
                passed_[stream] += text.size();
                console_.print(stream, text);
            }
        }
        console_.write_some(poller_.time());
        return passed_ != before;
    }

    void inquire() {
        next_inquiry_ = poller_.time() + std::clamp(poller_.time() / 5, 1.0, 30.0);
        const Answer answer = ask({"squeue", "--noheader", "--jobs=" + job_, "--format=%T %r"});
        // A busy controller may fail to answer, which says nothing about the job.
        if (!answer.succeeded && answer.errors.find("Invalid job id") == std::string::npos) return;
        const Words words = split(answer.output.substr(0, answer.output.find('\n')), " ");
        if (words.empty()) {
            left_queue_ = left_queue_.value_or(poller_.time());
            return;
        }
        has_run_ |= words.front() != "PENDING";
        std::string state = words.front();
        std::ranges::transform(state, state.begin(), [](unsigned char c) { return std::tolower(c); });
        if (words.size() > 1 && words[1] != "None")
            state += " (" + join({words.begin() + 1, words.end()}, " ") + ")";
        if (state != std::exchange(state_, state) && words.front() != "COMPLETING")
            console_.say("job " + job_ + " is " + state);
    }

    /// It has left the queue without a status, which a shared file system may be slow to show.
    [[nodiscard]] bool has_vanished() const {
        const double patience = !has_run_ && requests_.count() > 0       ? 0
                                : fs::exists(stem_ + ".err") || has_run_ ? 10
                                                                         : 2;
        return left_queue_ && poller_.time() >= *left_queue_ + patience;
    }

    [[nodiscard]] std::string how_it_ended() const {
        for (const std::string& field : split(ask({"scontrol", "show", "job", job_}).output, " \n"))
            if (field.starts_with("JobState=")) return "ended as " + field.substr(field.find('=') + 1);
        return "ended and left no status";
    }

    void on_signal(int signal) {
        if (!requests_.add(signal, poller_.time())) return;
        if (requests_.count() == 1) ask({"scancel", "--state=PENDING", job_});
        inquire();
        next_inquiry_ = poller_.time() + 1;
        if (left_queue_) return;
        if (requests_.count() > 2 || !state_.starts_with("running"))
            ask({"scancel", job_});
        else
            ask({"scancel", "--batch", requests_.is_gentle() ? "--signal=TERM" : "--signal=QUIT", job_});
    }

    std::string job_;
    std::string stem_;
    Poller& poller_;
    Console console_;
    StopRequests requests_;
    std::array<std::size_t, 2> passed_{};
    std::string state_;
    bool has_run_ = false;
    double next_inquiry_ = 0.5;
    std::optional<double> left_queue_;
};

}  // namespace

int submit(const Deployment& deployment, const Options& options, const Words& arguments) {
    Poller poller;  // From here on, no signal leaves a job that nobody knows of.
    Words words = arguments;
    std::erase(words, "--no-wait");
    if (options.waits_for_job && Console::can_show_status()) words.insert(words.begin(), "--with-progress");
    const std::string job = run_sbatch(deployment.folder, words);
    if (options.waits_for_job) return JobFollower(deployment.folder, job, poller).follow();
    std::cout << job << '\n';
    return EXIT_SUCCESS;
}

std::optional<std::string> take_status_file() {
    std::optional<std::string> path = variable("UDOP_STATUS_FILE");
    unsetenv("UDOP_STATUS_FILE");
    return path;
}

void leave_job_status(const std::string& path, int status) try {
    write_file(path, std::to_string(status) + "\n");
} catch (const Error& error) {
    std::cerr << "launch.sh: warning: " << error.what() << '\n';
}

}  // namespace udop::control
