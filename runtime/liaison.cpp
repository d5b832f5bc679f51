#include "runtime/liaison.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <sstream>

#include "base/error.hpp"
#include "runtime/last_words.hpp"
#include "runtime/tcp_transport.hpp"
#include "runtime/waits.hpp"

namespace udop {
namespace {

constexpr double long_loop_seconds = 2;
constexpr int milliseconds_between_looks = 50;

// A pipe that stays open for good, since a signal may come at any time.
int wake_reader = -1;
int wake_writer = -1;

/// Wakes the liaison's thread with a signal's number, or 0.
void wake(int signal) {
    const int reason = errno;
    const auto number = static_cast<char>(signal);
    [[maybe_unused]] const ssize_t written = write(wake_writer, &number, 1);
    errno = reason;
}

void listen_for_signals() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) throw Error("cannot open a pipe");
    wake_reader = ends[0];
    wake_writer = ends[1];
    for (const int signal : {SIGINT, SIGTERM}) {
        struct sigaction action {};
        sigaction(signal, nullptr, &action);
        if (action.sa_handler == SIG_IGN) continue;
        action.sa_handler = wake;
        action.sa_flags = SA_RESTART;
        sigaction(signal, &action, nullptr);
    }
}

}  // namespace

Liaison::Liaison(int descriptor) : channel_(Descriptor(descriptor)) {
    listen_for_signals();
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    const std::optional<Note> first = channel_.await();
    if (!first || first->subject == to_program::end) _exit(EXIT_FAILURE);
    if (first->subject != to_program::briefing)
        throw std::logic_error("the control program gave no briefing");
    briefing_ = briefing_from_json(Json::parse(first->body));
    if (briefing_.traces) tracer_.emplace();
    thread_ = std::thread(&Liaison::serve, this);
}

Liaison::~Liaison() {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    lock.unlock();
    wake(0);
    thread_.join();
}

std::unique_ptr<Transport> Liaison::open_tcp_transport() {
    raise_descriptor_limit();
    Doorway doorway(briefing_.listen_ip, briefing_.secret);
    tell(from_program::address, doorway.address().text());

    std::unique_lock lock(mutex_);
    addresses_came_.wait(lock, [&] { return addresses_.has_value(); });
    std::vector<SocketAddress> addresses;
    std::istringstream lines(*addresses_);
    for (std::string line; std::getline(lines, line);) addresses.push_back(SocketAddress::parse(line));
    return make_tcp_transport(briefing_.host, std::move(doorway), std::move(addresses), briefing_.secret);
}

void Liaison::oversee(HostServices& services) {
    constexpr std::size_t name_length = 16;  // Well within the half that any caller is told.
    services.drain = &drain_;
    services.tracer = tracer_ ? &*tracer_ : nullptr;
    services.results_are_fetched = !briefing_.files.empty();
    services.run_name = briefing_.secret.substr(0, name_length);
    services.on_draft = [this](const std::filesystem::path& path) { tell(from_program::draft, path); };
    services.on_site = [this](const Site* site) {
        const std::scoped_lock lock(mutex_);
        site_ = site;
    };
}

void Liaison::tell(const char* subject, std::string body) {
    const std::scoped_lock lock(mutex_);
    channel_.post({subject, std::move(body)});
    channel_.flush();
}

void Liaison::send_trace() {
    if (tracer_) tell(from_program::trace, pack(tracer_->snapshot()));
}

void Liaison::serve() {
    for (Stopwatch since_pulse;;) {
        std::unique_lock lock(mutex_);
        if (stopping_) return;
        channel_.exchange();
        while (const std::optional<Note> note = channel_.take()) answer(*note);
        if (!channel_.is_open()) _exit(EXIT_FAILURE);
        for (char signal = 0; read(wake_reader, &signal, 1) == 1;)
            if (signal != 0) tell(from_program::signal, std::to_string(signal));
        if (site_ != nullptr && drain_.is_requested()) look_for_long_loop();
        if (site_ != nullptr && since_pulse.seconds() >= briefing_.pulse_seconds) {
            since_pulse = {};
            Pulse pulse = site_->gauges.pulse();
            pulse.steps += site_->post.messages().ended;
            tell(from_program::pulse, to_json(pulse).dump());
        }

        std::array watched{channel_.interest(), pollfd{wake_reader, POLLIN}};
        lock.unlock();
        poll(watched.data(), watched.size(), milliseconds_between_looks);
    }
}

void Liaison::answer(const Note& note) {
    if (note.subject == to_program::addresses) {
        addresses_ = note.body;
        addresses_came_.notify_all();
    } else if (note.subject == to_program::drain) {
        drain_.request();
    } else if (note.subject == to_program::tell_waits) {
        tell(from_program::waits, site_ != nullptr ? describe_waits(*site_) : "");
    } else if (note.subject == to_program::end) {
        say_last_words("the run was ended");
        send_trace();
        _exit(EXIT_FAILURE);
    }
}

void Liaison::look_for_long_loop() {
    const std::optional<std::string> loop = site_->gauges.long_loop(long_loop_seconds);
    if (loop && !std::exchange(has_told_of_loop_, true)) tell(from_program::long_loop, *loop);
}

}  // namespace udop
