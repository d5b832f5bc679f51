#include "control/run.hpp"

#include <algorithm>
#include <csignal>

#include "base/text.hpp"
#include "control/allocation.hpp"

namespace udop::control {
namespace {

std::optional<Shipping> shipping_for(const Deployment& deployment, const Options& options,
                                     const RunFiles& files) {
    if (!deployment.copies_files()) return std::nullopt;
    return std::make_optional<Shipping>(deployment, options.probes.size(), files.probe_folder);
}

}  // namespace

Run::Run(Deployment& deployment, const Options& options, const RunFiles& files, Poller& poller,
         Janitor& janitor, Console& console)
    : deployment_(deployment),
      options_(options),
      files_(files),
      poller_(poller),
      janitor_(janitor),
      console_(console),
      order_book_(deployment, options, files.probe_folder),
      shipping_(shipping_for(deployment, options, files)),
      fleet_(deployment, secret_, poller, janitor),
      monitor_(deployment.program, options, fleet_, console,
               Console::can_show_status() && order_book_.relays_output()),
      timeline_(deployment.host_count()),
      hosts_(deployment.host_count()) {
    if (!deployment.is_direct()) poller.catch_signal(SIGTSTP);
}

Outcome Run::see_through() {
    try {
        if (gather()) brief();
        if (wait_until([&] { return all_have_reached(Step::exited); }) && shipping_) bring_results_back();
    } catch (const std::runtime_error& error) {
        fail(error.what());
    }
    wind_up();
    if (stray_signal_ && requests_.count() == 0) {
        console_.say("error: " + stray_signal_->message);
        outcome_.status = EXIT_FAILURE;
    }
    if (requests_.count() > 0) outcome_.status = signal_status + requests_.first_signal();
    if (requests_.count() > 1) console_.drop_output();
    if (outcome_.status != 0) outcome_.timings.clear();
    if (!files_.trace.empty()) write_trace();
    return outcome_;
}

bool Run::gather() {
    const bool may_queue = deployment_.launch.access.launcher == Launcher::slurm && !enclosing_job();
    const double late = poller_.time() + options_.stall_seconds;
    const auto all_are_present = [&] { return all_have_reached(Step::present); };
    if (wait_until([&] { return all_are_present() || (poller_.time() > late && !may_queue); }) &&
        !all_are_present()) {
        const auto absent = std::ranges::find(hosts_, Step::awaited, &Host::step);
        const long others = std::ranges::count(hosts_, Step::awaited, &Host::step) - 1;
        console_.say("warning: after " + text::shortest_digits(options_.stall_seconds) +
                     " s, the launcher has yet to start " +
                     name_host(deployment_.program, static_cast<int>(absent - hosts_.begin())) +
                     (others > 0 ? " and " + counted(others, "other") : ""));
    }
    return wait_until([&] { return all_have_reached(shipping_ ? Step::stocked : Step::present); });
}

// An agent on our own machine reaches us by any address, even one that no other host can use.
std::string Run::data_ip(int host) const {
    const auto is_beside_us = [&](int which) { return hosts_[which].hello.ip == fleet_.our_ip(which); };
    if (is_beside_us(host))
        for (int other = 0; other < std::ssize(hosts_); other++)
            if (!is_beside_us(other)) return fleet_.our_ip(other);
    return hosts_[host].hello.ip;
}

void Run::brief() {
    for (int host = 0; host < std::ssize(hosts_); host++) {
        const std::string& folder = hosts_[host].hello.folder;
        Orders orders = order_book_.orders_for(host, folder);
        orders.ip = data_ip(host);
        Briefing briefing{.host = host, .secret = secret_, .traces = !files_.trace.empty()};
        // However many hosts there are, the head reads about a thousand pulses in a second at most.
        briefing.pulse_seconds = std::max(briefing.pulse_seconds, static_cast<double>(hosts_.size()) / 1000);
        if (shipping_) briefing.files = shipping_->stand_ins(host, folder);
        if (options_.gdb)
            append(orders.command, {"--timings", files_.gdb_timings});
        else
            orders.briefing = to_json(briefing).dump();
        fleet_.post(host, to_agent::start, encode(orders));
        hosts_[host].step = Step::running;
    }
    has_briefed_ = true;
    monitor_.begin(poller_.time());
    // A run that is over in a moment need not trouble Slurm.
    if (deployment_.launch.access.launcher == Launcher::slurm) time_limit_check_ = poller_.time() + 2;
}

void Run::bring_results_back() {
    monitor_.finish();
    shipping_->fetch(fleet_, drain_time_.has_value());
    if (!wait_until([&] { return shipping_->has_all(); })) return;
    for (const std::string& warning : shipping_->commit()) console_.say("warning: " + warning);
}

void Run::wind_up() {
    // An agent kills a program that is slow to end, so only one that is cut off takes this long.
    const auto wait_for = [&](Step step, double seconds) {
        const double start = poller_.time();
        const auto is_awaited = [&](int host) {
            const Line* line = fleet_.line(host);
            if (line == nullptr || hosts_[host].step >= step) return false;
            const bool sends_trace =
                !files_.trace.empty() && poller_.time() < std::min(line->last_heard() + 1, start + 30);
            return poller_.time() < start + seconds || sends_trace;
        };
        for (int host = 0; host < std::ssize(hosts_); host++)
            while (is_awaited(host)) take_turn();
    };
    if (has_briefed_) wait_for(Step::exited, 2);
    // An mpirun that is stopped while it starts leaves files on its hosts, so it may first finish starting.
    const double deadline = poller_.time() + (requests_.is_gentle() ? 10 : 2);
    while (deployment_.launch.access.launcher == Launcher::mpirun && fleet_.has_launcher() &&
           !all_have_reached(Step::present) && requests_.count() < 2 && poller_.time() < deadline)
        take_turn();
    if (!doom_time_ || (!has_briefed_ && requests_.is_gentle())) fleet_.be_patient();
    monitor_.finish();
    const bool all_answer = !has_briefed_ || all_have_reached(Step::exited);
    doom_time_ = doom_time_.value_or(poller_.time());
    fleet_.post_to_all(to_agent::leave);
    wait_for(Step::gone, outcome_.status == 0 && !is_stopping() ? 10 : all_answer ? 1 : 0.2);
}

void Run::write_trace() try {
    if (const long dropped = timeline_.write(deployment_.program, files_.trace); dropped > 0)
        console_.say("warning: the trace lacks the last " + counted(dropped, "event") +
                     ", which did not fit");
} catch (const Error& error) {
    console_.say(std::string("warning: ") + error.what());
}

bool Run::all_have_reached(Step step) const {
    return std::ranges::all_of(hosts_, [&](const Host& host) { return host.step >= step; });
}

bool Run::wait_until(const std::function<bool()>& condition) {
    while (!doom_time_ && !condition()) take_turn();
    return !doom_time_;
}

void Run::take_turn() try {
    if (shipping_ && !doom_time_) shipping_->feed(fleet_);
    fleet_.watch();
    console_.watch(poller_);
    poller_.wait();
    // Signals come first: one to our whole process group explains what the programs then do.
    while (const std::optional<int> signal = poller_.take_signal()) on_signal(*signal);
    fleet_.attend({.on_note = [this](int host, Note note) { on_note(host, std::move(note)); },
                   .on_loss = [this](int host, const std::string& fault) { on_loss(host, fault); },
                   .on_launcher_text =
                       [this](const std::string& text) {
                           if (!doom_time_ && !is_stopping()) console_.print(Console::errors, text);
                       },
                   .on_launcher_end =
                       [this](const std::string& how) {
                           if (!is_stopping())
                               fail(how + (has_briefed_ ? " during the run" : " before the run began"));
                       }});
    console_.write_some(poller_.time(), [this](int host, std::size_t bytes) {
        fleet_.post(host, to_agent::written, std::to_string(bytes));
    });
    if (!doom_time_) on_time(poller_.time());
} catch (const std::runtime_error& error) {
    fail(error.what());
}

}  // namespace udop::control
