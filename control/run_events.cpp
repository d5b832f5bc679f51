#include <csignal>
#include <cstring>
#include <utility>

#include "base/text.hpp"
#include "control/allocation.hpp"
#include "control/launchers.hpp"
#include "control/run.hpp"

namespace udop::control {
namespace {

constexpr double stray_drain_seconds = 3;
constexpr int first_round_trips = 10;

bool is_stop_signal(int signal) {
    return signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGQUIT;
}

}  // namespace

void Run::on_signal(int signal) {
    if (signal == SIGTSTP) return suspend();
    if (signal == SIGTERM && std::exchange(expects_slurms_signal_, false)) return;
    if ((signal == SIGINT && options_.gdb) || !requests_.add(signal, poller_.time()) || doom_time_) return;
    if (!has_briefed_ || options_.gdb) return doom();
    if (!requests_.is_gentle()) return cut_short("on " + describe_signal(signal));
    console_.say("finishing the tokens in flight; a second signal ends the run at once");
    drain();
}

// Ctrl-Z reaches only our own process group.
void Run::suspend() {
    fleet_.post_to_all(to_agent::pause);
    for (int host = 0; host < std::ssize(hosts_); host++)
        if (Line* line = fleet_.line(host)) line->exchange(poller_);
    raise(SIGSTOP);
    fleet_.post_to_all(to_agent::resume);
}

void Run::on_note(int host, Note note) {
    Host& state = hosts_[host];
    const std::string& subject = note.subject;
    if (subject == from_agent::output) {
        console_.print(Console::output, std::move(note.body), host);
    } else if (subject == from_agent::errors) {
        on_errors(host, std::move(note.body));
    } else if (subject == from_agent::hello) {
        state.hello = decode_hello(note.body);
        state.step = Step::present;
        if (deployment_.launch.access.launcher == Launcher::slurm)
            deployment_.program.hosts[host] = state.hello.machine;
        if (doom_time_) fleet_.post(host, to_agent::leave);
    } else if (subject == from_agent::stocked) {
        state.step = Step::stocked;
    } else if (subject == from_agent::clock) {
        on_clock(host, note.body);
    } else if (subject == from_agent::exited) {
        const int number = std::stoi(note.body);
        on_exit(host, {.status = std::max(number, 0), .signal = std::max(-number, 0)});
    } else if (subject == from_agent::warning) {
        console_.say("warning: " + name_host(deployment_.program, host) + ": " + note.body);
    } else if (subject == from_agent::trouble) {
        state.step = std::max(state.step, Step::exited);
        fail(name_host(deployment_.program, host) + ": " + note.body);
    } else if (subject == from_agent::signalled) {
        on_agents_signal(host, note.body);
    } else if (subject == from_agent::left) {
        state.step = Step::gone;
    } else if (!monitor_.hear(host, note, poller_.time()) && !(shipping_ && shipping_->receive(host, note))) {
        on_program_note(host, note);
    }
}

// Slurm ends a job by signalling its tasks, and only then its script.
void Run::on_agents_signal(int host, const std::string& number) {
    if (deployment_.launch.access.launcher != Launcher::slurm || std::stoi(number) != SIGTERM)
        return on_program_note(host, {from_program::signal, number});
    if (requests_.count() > 0) return;
    on_signal(SIGTERM);
    expects_slurms_signal_ = true;
}

void Run::on_program_note(int host, const Note& note) {
    const auto& [subject, body] = note;
    if (subject == from_program::address) {
        hosts_[host].address = body;
        if (++addresses_ < std::ssize(hosts_)) return;
        std::string all;
        for (const Host& each : hosts_) all += each.address + "\n";
        fleet_.post_to_all(to_program::addresses, all);
    } else if (subject == from_program::signal) {
        const int signal = std::stoi(body);
        if (is_stopping() || doom_time_ || (signal == SIGINT && options_.gdb)) return;
        stray_signal_ = {poller_.time(),
                         describe_host(deployment_.program, host) + " got " + describe_signal(signal)};
        has_briefed_ ? drain() : doom();
    } else if (subject == from_program::long_loop) {
        cut_short("since loop " + text::in_quotes(body) + " has long to go");
    } else if (subject == from_program::draft) {
        if (!shipping_) janitor_.remove_file_later(body);  // In case its host cannot.
    } else if (subject == from_program::failed) {
        awaits_truer_cause_ |= !doom_time_;
        fail({}, host);
    } else if (subject == from_program::trace) {
        timeline_.add(host, body);
    } else if (subject == from_program::timings) {
        outcome_.timings = body;
    }
}

void Run::on_errors(int host, std::string text) {
    Host& state = hosts_[host];
    if (state.is_heard) return console_.print(Console::errors, std::move(text), host);
    if (state.unheard_errors.size() < 1 << 16) state.unheard_errors += text;
    fleet_.post(host, to_agent::written, std::to_string(text.size()));
}

void Run::on_clock(int host, const std::string& body) {
    const Words times = split(body, " ");
    ClockOffset& clock = timeline_.clocks[host];
    clock.add_round_trip(std::stol(times.at(0)), std::stol(times.at(1)), wall_clock_nanoseconds());
    if (clock.round_trips() < first_round_trips)
        fleet_.post(host, to_agent::tell_clock, std::to_string(wall_clock_nanoseconds()));
}

void Run::on_exit(int host, const Ending& ending) {
    Host& state = hosts_[host];
    state.step = Step::exited;
    monitor_.forget(host);
    const std::string who = describe_host(deployment_.program, host);
    if (doom_time_) {
        // Later than this, it is its agent that has killed it.
        if (!awaits_truer_cause_ || ending.signal == 0 || poller_.time() > *doom_time_ + 1) return;
        awaits_truer_cause_ = false;
        console_.print(Console::errors, std::move(state.unheard_errors));
        console_.say("error: " + who + " " + describe(ending));
    } else if (ending.is_success()) {
        if (options_.gdb) return;
        const std::string message = who + " ended before the run was complete";
        if (host == 0 && outcome_.timings.empty()) fail(message, host);
        if (!early_exit_) early_exit_ = {poller_.time(), message};
    } else if (is_stop_signal(ending.signal) && is_stopping()) {
        doom();  // It had not yet begun to listen.
    } else if (ending.signal == SIGPIPE && !order_book_.relays_output()) {
        outcome_.status = signal_status + SIGPIPE;  // As after `launch.sh | head`.
        doom();
    } else {
        fail(options_.gdb && ending.status == EXIT_FAILURE ? "" : who + " " + describe(ending), host);
    }
}

void Run::on_loss(int host, const std::string& fault) {
    hosts_[host].step = Step::gone;
    monitor_.forget(host);
    if (is_stopping() && fault.empty() && !doom_time_)
        return cut_short("since " + describe_host(deployment_.program, host) + " was lost");
    fail(describe_host(deployment_.program, host) +
             (fault.empty() ? " was lost: its control program was killed"
                            : " is cut off from " + machine_name() + ": " + fault),
         host);
}

void Run::on_time(double time) {
    const int error = console_.output_error();
    if (error == EPIPE) {
        outcome_.status = signal_status + SIGPIPE;
        for (Host& host : hosts_) host.is_heard = false;
        return doom();
    }
    if (error != 0) return fail(std::string("cannot write to standard output: ") + std::strerror(error));
    if (!has_briefed_ || options_.gdb || all_have_reached(Step::exited)) return;

    monitor_.tick(time);
    if (!files_.trace.empty() && time >= next_clock_check_) {
        next_clock_check_ = time + 1;
        fleet_.post_to_all(to_agent::tell_clock, std::to_string(wall_clock_nanoseconds()));
    }
    // Hosts finish together, but for writing their files.
    if (early_exit_ && monitor_.was_at_work_after(early_exit_->time + 1)) fail(early_exit_->message);
    if (stray_signal_ && requests_.count() == 0 && time > stray_signal_->time + stray_drain_seconds)
        cut_short("since the tokens in flight take too long");
    if (const double patience = options_.stall_seconds / 2;
        drain_time_ && std::min(time - *drain_time_, monitor_.seconds_without_a_step(time)) > patience)
        cut_short("since no node has advanced for " + text::shortest_digits(patience) + " s");

    if (!time_limit_check_ || time < *time_limit_check_ || is_stopping()) return;
    // We ask again when the time has come, since the limit may have been raised.
    const std::optional<double> left = seconds_until_drain(hosts_.front().hello.job);
    time_limit_check_ = time + left.value_or(120);
    if (!left || *left > 1) return;
    console_.say("the job's time limit is near");
    on_signal(SIGTERM);
}

void Run::drain() {
    if (drain_time_) return;
    drain_time_ = poller_.time();
    fleet_.post_to_all(to_program::drain);
}

void Run::cut_short(const std::string& reason) {
    if (doom_time_) return;
    monitor_.ask_for_waits("the run was ended " + reason, poller_.time());
    doom();
}

void Run::fail(const std::string& message, int culprit) {
    if (doom_time_) return;
    if (!message.empty()) console_.say("error: " + message);
    outcome_.status = EXIT_FAILURE;
    for (int host = 0; host < std::ssize(hosts_); host++) hosts_[host].is_heard = host == culprit;
    doom(culprit);
}

void Run::doom(int culprit) {
    doom_time_ = poller_.time();
    console_.set_status({});
    for (int host = 0; host < std::ssize(hosts_); host++)
        if (host != culprit) fleet_.post(host, to_program::end);
}

}  // namespace udop::control
