#include "control/monitor.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "control/progress.hpp"

namespace udop::control {

Monitor::Monitor(const Program& program, const Options& options, Fleet& fleet, Console& console,
                 bool shows_progress)
    : program_(program),
      options_(options),
      fleet_(fleet),
      console_(console),
      shows_progress_(shows_progress),
      pulses_(program.hosts.size()) {}

void Monitor::begin(double time) {
    begin_time_ = time;
    last_step_time_ = time;
    next_progress_time_ = time + 0.5;
}

bool Monitor::hear(int host, const Note& note, double time) {
    if (note.subject == from_program::waits) {
        waits_[host] = note.body;
        return true;
    }
    if (note.subject != from_program::pulse) return false;
    Pulse pulse = pulse_from_json(Json::parse(note.body));
    if (pulse.steps > pulses_[host].steps) {
        last_step_time_ = time;
        has_told_of_stall_ = false;
    }
    if (!std::ranges::all_of(pulse.meters, &Meter::has_ended)) last_work_time_ = time;
    pulses_[host] = std::move(pulse);
    return true;
}

void Monitor::forget(int host) {
    ended_.insert(host);
    pulses_[host].meters.clear();
}

void Monitor::tick(double time) {
    if (!console_.is_idle()) last_step_time_ = time;  // The run waits for whoever reads its output.
    if (seconds_without_a_step(time) > options_.stall_seconds && !std::exchange(has_told_of_stall_, true))
        ask_for_waits(
            "warning: no node has advanced for " + text::shortest_digits(options_.stall_seconds) + " s",
            time);
    if (waits_.size() + ended_.size() >= pulses_.size() || time > answer_deadline_) tell_waits();
    if (time >= next_progress_time_) show_progress(time);
}

void Monitor::ask_for_waits(std::string heading, double time) {
    heading_ = std::move(heading);
    answer_deadline_ = time + 2;
    waits_.clear();
    fleet_.post_to_all(to_program::tell_waits);
}

void Monitor::tell_waits() {
    constexpr std::size_t most_lines = 40;
    if (heading_.empty()) return;
    Words lines;
    for (int host = 0; host < std::ssize(pulses_); host++) {
        if (!waits_.contains(host) && !ended_.contains(host))
            lines.push_back(describe_host(program_, host) + " does not answer");
        for (const std::string& line : split(waits_[host], "\n"))
            lines.push_back(pulses_.size() == 1 ? line : name_host(program_, host) + ": " + line);
    }
    // Those who do not merely wait are the likely cause.
    std::ranges::stable_partition(
        lines, [](const std::string& line) { return line.find("' waits") == std::string::npos; });
    if (const std::size_t all = lines.size(); all > most_lines) {
        lines.resize(most_lines);
        lines.push_back("and " + std::to_string(all - most_lines) + " more");
    }
    console_.say(std::exchange(heading_, {}) + (lines.empty() ? "" : ":\n  " + join(lines, "\n  ")));
}

void Monitor::show_progress(double time) {
    if (!shows_progress_ && options_.progress_file.empty()) return;
    next_progress_time_ = time + (shows_progress_ ? 0.25 : 1);
    const std::string line = progress_line(pulses_, time - begin_time_);
    if (shows_progress_) return console_.set_status(line);
    try {
        write_file(options_.progress_file, line);
    } catch (const Error&) {  // The run matters more.
    }
}

void Monitor::finish() {
    tell_waits();
    console_.set_status({});
}

}  // namespace udop::control
