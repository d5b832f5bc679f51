#pragma once

#include <map>

#include "control/console.hpp"
#include "control/fleet.hpp"
#include "control/options.hpp"

namespace udop::control {

/// Follows the hosts' pulses: it shows progress, and says who waits for whom when there is none.
class Monitor {
public:
    Monitor(const Program& program, const Options& options, Fleet& fleet, Console& console,
            bool shows_progress);

    void begin(double time);
    /// Tells whether the note was for it.
    bool hear(int host, const Note& note, double time);
    /// The host's program has ended.
    void forget(int host);
    void tick(double time);

    /// Asks the hosts what they wait for. Their answers are printed under the heading.
    void ask_for_waits(std::string heading, double time);
    /// Prints the answers so far, and takes the progress line away.
    void finish();

    [[nodiscard]] double seconds_without_a_step(double time) const { return time - last_step_time_; }
    /// Whether a host has said, after that time, that one of its nodes has yet to end.
    [[nodiscard]] bool was_at_work_after(double time) const { return last_work_time_ > time; }

private:
    void tell_waits();
    void show_progress(double time);

    const Program& program_;
    const Options& options_;
    Fleet& fleet_;
    Console& console_;
    bool shows_progress_;
    std::vector<Pulse> pulses_;
    std::set<int> ended_;
    double begin_time_ = 0;
    double last_step_time_ = 0;
    double last_work_time_ = 0;
    double next_progress_time_ = 0;
    bool has_told_of_stall_ = false;
    std::string heading_;  ///< Empty unless answers are awaited.
    double answer_deadline_ = 0;
    std::map<int, std::string> waits_;
};

}  // namespace udop::control
