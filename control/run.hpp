#pragma once

#include "control/monitor.hpp"
#include "control/orders.hpp"
#include "control/shipping.hpp"
#include "control/timeline.hpp"

namespace udop::control {

struct Outcome {
    int status = 0;       ///< launch.sh's.
    std::string timings;  ///< As JSON. Empty unless the run completed.
};

/// Where a run's files go. Each path may be empty.
struct RunFiles {
    std::filesystem::path probe_folder;
    std::filesystem::path trace;
    /// gdb may start the program again, so it leaves its timings in a file.
    std::filesystem::path gdb_timings;
};

/// One run, as its head sees it. run.cpp has its course, and run_events.cpp what may happen on the way.
class Run {
public:
    /// Starts the agents. Throws Error.
    Run(Deployment& deployment, const Options& options, const RunFiles& files, Poller& poller,
        Janitor& janitor, Console& console);

    /// It says on the console what goes wrong.
    Outcome see_through();

private:
    /// How far a host has come. Each step implies those before.
    enum class Step { awaited, present, stocked, running, exited, gone };

    struct Host {
        Step step = Step::awaited;
        Hello hello;
        std::string address;
        bool is_heard = true;        ///< What it writes to standard error is news.
        std::string unheard_errors;  ///< The rest, in case it turns out to be the cause after all.
    };

    /// An event of one host's, which ends the run unless something explains it in time.
    struct Suspicion {
        double time = 0;
        std::string message;
    };

    bool gather();
    void brief();
    [[nodiscard]] std::string data_ip(int host) const;
    void bring_results_back();
    void wind_up();
    void write_trace();

    [[nodiscard]] bool all_have_reached(Step step) const;
    /// Takes turns until the condition holds, which it tells, or the run is doomed.
    bool wait_until(const std::function<bool()>& condition);
    void take_turn();

    void on_signal(int signal);
    void on_note(int host, Note note);
    void on_agents_signal(int host, const std::string& number);
    void on_program_note(int host, const Note& note);
    void on_errors(int host, std::string text);
    void on_clock(int host, const std::string& body);
    void on_exit(int host, const Ending& ending);
    void on_loss(int host, const std::string& fault);
    void on_time(double time);
    void suspend();

    void drain();
    /// Ends the run at once, and says what it was doing.
    void cut_short(const std::string& reason);
    /// Ends the run for this cause, unless it is doomed already. Only the culprit is heard from then on.
    void fail(const std::string& message, int culprit = none);
    /// A culprit that has failed is already on its way out.
    void doom(int culprit = none);
    [[nodiscard]] bool is_stopping() const { return requests_.count() > 0 || stray_signal_; }

    Deployment& deployment_;
    const Options& options_;
    const RunFiles& files_;
    Poller& poller_;
    Janitor& janitor_;
    Console& console_;
    std::string secret_ = make_secret();
    OrderBook order_book_;
    std::optional<Shipping> shipping_;
    Fleet fleet_;
    Monitor monitor_;
    Timeline timeline_;
    std::vector<Host> hosts_;
    Outcome outcome_;

    bool has_briefed_ = false;
    int addresses_ = 0;
    StopRequests requests_;
    bool expects_slurms_signal_ = false;
    std::optional<double> drain_time_;
    std::optional<double> doom_time_;
    bool awaits_truer_cause_ = false;  ///< A host has failed, perhaps only because another had died.
    std::optional<Suspicion> stray_signal_;
    std::optional<Suspicion> early_exit_;
    std::optional<double> time_limit_check_;
    double next_clock_check_ = 0;
};

}  // namespace udop::control
