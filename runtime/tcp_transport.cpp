#include "runtime/tcp_transport.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/tcp_link.hpp"

namespace udop {
namespace {

// A host that has gone has either finished, and so will we, or failed, and the control program is about to say
// why. Only if neither comes true is the connection itself at fault.
constexpr double seconds_to_wait_for_a_cause = 10;

class TcpTransport final : public Transport {
public:
    TcpTransport(int host, Doorway doorway, std::vector<SocketAddress> addresses, std::string secret)
        : host_(host),
          doorway_(std::move(doorway)),
          addresses_(std::move(addresses)),
          secret_(std::move(secret)) {}

    [[nodiscard]] int host() const override { return host_; }
    [[nodiscard]] int host_count() const override { return static_cast<int>(addresses_.size()); }
    [[nodiscard]] bool busy() const override {
        return !sending_.empty() ||
               std::ranges::any_of(incoming_, [](const auto& entry) { return !entry.second.is_idle(); });
    }

    void send(int to_host, Message message) override {
        if (gone_.contains(to_host)) return;
        with_link_to(to_host, [&] {
            auto link = outgoing_.find(to_host);
            if (link == outgoing_.end())
                link = outgoing_.emplace(to_host, Knock(addresses_.at(to_host), secret_, host_)).first;
            link->second.queue(std::move(message));
        });
        if (sending_.insert(to_host).second) push(to_host);
    }

    std::optional<Message> receive(Memory& memory) override {
        if (arrivals_.empty()) advance(memory, 0);
        if (!gone_.empty() && since_first_gone_.seconds() > seconds_to_wait_for_a_cause)
            throw Error(describe_link(*gone_.begin()) + " was closed or refused");
        if (arrivals_.empty()) return std::nullopt;
        Message message = std::move(arrivals_.front());
        arrivals_.pop_front();
        return message;
    }

    // Since nothing comes back over a connection, the system delivers what is left in it after we have exited.
    void close(Memory& memory) override {
        for (; !sending_.empty(); arrivals_.clear()) advance(memory, 100);
    }

    void abort() override {}  // The control program ends the other hosts.

private:
    void advance(Memory& memory, int wait_milliseconds) {
        watched_.clear();
        for (const auto& entry : incoming_) watched_.push_back(entry.second.interest());
        for (const int host : sending_) watched_.push_back(outgoing_.at(host).interest());
        doorway_.watch(watched_);
        const bool door_is_due = since_door_.seconds() > 1;  // A silent stray's time may be up.
        if (poll(watched_.data(), watched_.size(), wait_milliseconds) <= 0 && !door_is_due) return;

        auto event = watched_.begin();
        for (auto entry = incoming_.begin(); entry != incoming_.end(); ++event) {
            bool open = true;
            if (event->revents != 0)
                with_link_to(entry->first, [&] { open = entry->second.advance(memory, arrivals_); });
            entry = open ? std::next(entry) : incoming_.erase(entry);
        }
        for (auto next = sending_.begin(); next != sending_.end(); ++event) {
            const int host = *next++;
            if (event->revents != 0) push(host);
        }
        if (!door_is_due &&
            std::all_of(event, watched_.end(), [](const pollfd& door) { return door.revents == 0; }))
            return;
        since_door_ = {};
        for (Doorway::Guest& guest : doorway_.admit())
            if (guest.host >= 0 && guest.host < host_count())
                incoming_.emplace(guest.host, std::move(guest.socket));
    }

    void push(int host) {
        OutgoingLink& link = outgoing_.at(host);
        bool open = true;
        with_link_to(host, [&] { open = link.advance(); });
        if (!open || link.is_idle()) sending_.erase(host);
        if (open) return;
        outgoing_.erase(host);
        if (gone_.empty()) since_first_gone_ = {};
        gone_.insert(host);
    }

    template <class Action>
    void with_link_to(int host, const Action& action) const try {
        action();
    } catch (const Error& error) {
        throw Error(describe_link(host) + " failed: " + error.what());
    }

    [[nodiscard]] std::string describe_link(int host) const {
        return "the connection between host " + std::to_string(host_) + " and host " + std::to_string(host) +
               " (" + addresses_.at(host).ip + ")";
    }

    int host_;
    Doorway doorway_;
    std::vector<SocketAddress> addresses_;
    std::string secret_;

    std::map<int, OutgoingLink> outgoing_;
    std::set<int> sending_;  // The hosts whose links have something queued.
    std::map<int, IncomingLink> incoming_;
    std::deque<Message> arrivals_;
    std::vector<pollfd> watched_;
    std::set<int> gone_;
    Stopwatch since_first_gone_;
    Stopwatch since_door_;
};

}  // namespace

std::unique_ptr<Transport> make_tcp_transport(int host, Doorway doorway, std::vector<SocketAddress> addresses,
                                              std::string secret) {
    return std::make_unique<TcpTransport>(host, std::move(doorway), std::move(addresses), std::move(secret));
}

}  // namespace udop
