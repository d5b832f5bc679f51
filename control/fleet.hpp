#pragma once

#include <functional>

#include "control/children.hpp"
#include "control/deployment.hpp"
#include "control/janitor.hpp"
#include "control/line.hpp"
#include "control/rendezvous.hpp"

namespace udop::control {

/// A run's agents, from their start to their end. Hosts on this machine that need no MPI get theirs straight
/// from us, and open no port. All others get theirs from the launcher.
class Fleet {
public:
    struct Listener {
        std::function<void(int host, Note note)> on_note;
        /// The line has closed, or broken for this reason.
        std::function<void(int host, const std::string& fault)> on_loss;
        std::function<void(const std::string& text)> on_launcher_text;
        std::function<void(const std::string& how)> on_launcher_end;
    };

    /// Throws Error.
    Fleet(const Deployment& deployment, const std::string& secret, Poller& poller, Janitor& janitor);
    /// Closes the lines, and sees every process to its end.
    ~Fleet();
    Fleet(const Fleet&) = delete;
    Fleet& operator=(const Fleet&) = delete;

    /// Whether the launcher still runs, and so may bring more agents.
    [[nodiscard]] bool has_launcher() const { return !launcher_.empty() && !children_.empty(); }
    /// Nothing has gone wrong, so the launcher may take its time to end.
    void be_patient() { patience_ = 10; }

    void watch();
    /// Call it after the poller's `wait`.
    void attend(const Listener& listener);

    /// Null before its agent has come, and after it is lost.
    [[nodiscard]] Line* line(int host) { return lines_[host] ? &*lines_[host] : nullptr; }
    void post(int host, const std::string& subject, const std::string& body = {});
    void post_to_all(const std::string& subject, const std::string& body = {});
    /// Our own address on that host's line.
    [[nodiscard]] std::string our_ip(int host) const;

private:
    void start_beside_us(bool is_direct);
    void start_launcher(const Deployment& deployment, const std::string& secret, Janitor& janitor);
    void admit();
    void wait_until(const std::function<bool()>& condition, double seconds);

    Poller& poller_;
    Orphanage orphanage_;
    std::vector<std::optional<Line>> lines_;
    std::vector<bool> has_come_;
    std::vector<pid_t> children_;  ///< The agents, or the launcher.
    std::optional<Reception> reception_;
    std::string launcher_;
    Descriptor launcher_text_;
    bool was_cut_ = false;
    double patience_ = 1.5;
};

}  // namespace udop::control
