#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "base/host_protocol.hpp"
#include "base/notes.hpp"
#include "runtime/host.hpp"

namespace udop {

/// A process's side of base/host_protocol.hpp. It takes over SIGINT and SIGTERM, and may end the process.
class Liaison {
public:
    /// Waits for the briefing. Throws Error.
    explicit Liaison(int descriptor);
    Liaison(const Liaison&) = delete;
    Liaison& operator=(const Liaison&) = delete;
    ~Liaison();

    [[nodiscard]] const Briefing& briefing() const { return briefing_; }
    /// Swaps addresses with the other hosts. Throws Error.
    std::unique_ptr<Transport> open_tcp_transport();
    /// Lets the control program watch and stop the run that these services are for.
    void oversee(HostServices& services);

    /// Any thread may call these.
    void tell(const char* subject, std::string body = {});
    void send_trace();

private:
    void serve();
    void answer(const Note& note);
    void look_for_long_loop();

    std::recursive_mutex mutex_;  // For all that follows it.
    NoteChannel channel_;
    const Site* site_ = nullptr;
    bool has_told_of_loop_ = false;
    std::optional<std::string> addresses_;
    bool stopping_ = false;

    std::condition_variable_any addresses_came_;
    Briefing briefing_;
    Drain drain_;
    std::optional<Tracer> tracer_;
    std::thread thread_;
};

}  // namespace udop
