#include "control/fleet.hpp"

#include <algorithm>
#include <csignal>

#include "control/agent.hpp"

namespace udop::control {

Fleet::Fleet(const Deployment& deployment, const std::string& secret, Poller& poller, Janitor& janitor)
    : poller_(poller), lines_(deployment.program.hosts.size()), has_come_(lines_.size()) {
    if (lines_.size() > 100) raise_descriptor_limit();
    if (deployment.is_local() && deployment.network() != Network::mpi)
        start_beside_us(deployment.is_direct());
    else
        start_launcher(deployment, secret, janitor);
}

Fleet::~Fleet() {
    const bool all_came = !reception_ || std::ranges::count(has_come_, false) == 0;
    lines_.clear();
    reception_.reset();
    const auto have_ended = [&] {
        std::erase_if(children_, [](pid_t child) { return ending_of(child).has_value(); });
        return children_.empty();
    };
    wait_until(have_ended, all_came ? patience_ : 0.2);
    for (const pid_t child : children_) kill(child, SIGTERM);
    wait_until(have_ended, 1.2);
    for (const pid_t child : children_) kill(child, SIGKILL);
    // A launcher's daemons tidy up when they find it gone.
    if (!launcher_.empty()) wait_until([&] { return !orphanage_.has_orphans(); }, was_cut_ ? 5 : 1.5);
}

void Fleet::wait_until(const std::function<bool()>& condition, double seconds) {
    for (const double deadline = poller_.time() + seconds; !condition() && poller_.time() < deadline;) {
        poller_.watch(launcher_text_);
        poller_.wait();
        poller_.take_signal();
        std::string old_news;
        read_some(launcher_text_, old_news);
    }
}

void Fleet::start_beside_us(bool is_direct) {
    for (std::optional<Line>& line : lines_) {
        Ends ends = make_socket_pair();
        children_.push_back(start_copy([&] { return serve_beside_head(std::move(ends.theirs)); },
                                       {.kept = ends.theirs.get(), .is_apart = !is_direct}));
        line.emplace(std::move(ends.ours), false);
    }
}

void Fleet::start_launcher(const Deployment& deployment, const std::string& secret, Janitor& janitor) {
    const Access& access = deployment.launch.access;
    prepare_launcher_environment();
    reception_.emplace(secret, deployment.is_local(), access.interface);
    const Words agent = reception_->invite(deployment.folder / "bin/control", !deployment.copies_files());
    Words command =
        launcher_command(access, deployment.program.hosts, deployment.launch.claims, agent, deployment.mpi);
    launcher_ = access.launcher == Launcher::slurm ? "srun" : "mpirun";
    // Open MPI leaves its session's folder behind when it is killed. Unlike others, it keeps TMPDIR to itself.
    if (access.launcher == Launcher::mpirun && std::ranges::count(command, "--oversubscribe") > 0)
        command.insert(command.begin(),
                       {"env", "TMPDIR=" + janitor.make_folder(temporary_folder(), "udop-").string()});

    Ends text = make_pipe();
    children_ = {
        start(command, {.output = text.theirs.get(), .errors = text.theirs.get(), .is_apart = true})};
    janitor.guard(children_.front());
    launcher_text_ = std::move(text.ours);
}

void Fleet::watch() {
    if (reception_) reception_->watch(poller_);
    poller_.watch(launcher_text_);
    for (const std::optional<Line>& line : lines_)
        if (line) line->watch(poller_);
}

void Fleet::admit() {
    for (Doorway::Guest& guest : reception_->admit()) {
        if (guest.host < 0 || guest.host >= std::ssize(lines_) || has_come_[guest.host]) continue;
        has_come_[guest.host] = true;
        lines_[guest.host].emplace(std::move(guest.socket), true);
        if (std::ranges::count(has_come_, false) == 0) reception_->close_unused();
    }
}

void Fleet::attend(const Listener& listener) {
    if (reception_) admit();
    for (int host = 0; host < std::ssize(lines_); host++) {
        std::optional<Line>& line = lines_[host];
        if (!line) continue;
        line->exchange(poller_);
        while (std::optional<Note> note = line->take()) listener.on_note(host, std::move(*note));
        if (line->is_open()) continue;
        const std::string fault = line->fault();
        was_cut_ |= !fault.empty();
        line.reset();
        listener.on_loss(host, fault);
    }
    if (launcher_.empty() || children_.empty()) return;
    const std::optional<Ending> ending = ending_of(children_.front());
    std::string text;
    if (read_some(launcher_text_, text)) listener.on_launcher_text(text);
    if (!ending) return;
    children_.clear();
    listener.on_launcher_end(launcher_ + " " + describe(*ending));
}

void Fleet::post(int host, const std::string& subject, const std::string& body) {
    if (lines_[host]) lines_[host]->post(subject, body);
}

void Fleet::post_to_all(const std::string& subject, const std::string& body) {
    for (int host = 0; host < std::ssize(lines_); host++) post(host, subject, body);
}

std::string Fleet::our_ip(int host) const {
    return reception_ && lines_[host] ? local_address(lines_[host]->socket()).ip : "127.0.0.1";
}

}  // namespace udop::control
