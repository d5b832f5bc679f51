#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/input.hpp"
#include "runtime/router.hpp"
#include "runtime/site.hpp"

// The two ends of a link between gangs. Token i goes from lane i of the producer to lane i of the consumer,
// each modulo their number. Every consuming host has one producing host as its herald, which tells it of
// each token, gap and end. From the shape it then knows which others have pieces for it.
namespace udop {

/// The pipes of one link between this host and the hosts of one lane at its other end.
class Connection {
public:
    enum class Side { producer, consumer };
    Connection(const Site& site, int link, int from_lane, int to_lane, Side side);

    Task<> send(const Token& token);
    Task<Token> receive();
    /// The next token, if it has come and only one host sends.
    std::optional<Token> try_receive();

private:
    Pipe& pipe_with(int host);

    const Site& site_;
    Router router_;
    PipeId id_;
    Side side_;
    long capacity_;
    bool has_one_sender_;
    std::vector<int> heralds_;  // This host's herald, or the hosts whose herald it is.
    std::map<int, Pipe*> pipes_;
};

class Outlet {
public:
    Outlet(const Site& site, int link, int lane);

    [[nodiscard]] const Link& link() const { return link_; }
    /// Sends this lane's next token, gap or end, and waits while the link is full.
    Task<> send(const Token& token);

private:
    const Link& link_;
    std::vector<Connection> consumers_;
    long next_index_;
    long lanes_;
};

class Inlet {
public:
    Inlet(const Site& site, int link, int lane);

    [[nodiscard]] const Link& link() const { return link_; }
    /// This lane's next token, gap or end, after any delay, or the constant again.
    Task<InputPtr> receive();
    /// What `receive` will give, if that is at hand now. Null for a delayed or constant link.
    const InputPtr& peek();
    /// Drops whatever still comes, and tells the sources that watch this link.
    void close();

private:
    Task<InputPtr> receive_delayed(long index);
    Connection& producer_of(long index) { return producers_[index % std::ssize(producers_)]; }

    const Site& site_;
    int link_index_;
    const Link& link_;
    int lane_;
    std::vector<Connection> producers_;
    long next_index_;
    long lanes_;
    InputPtr constant_;
    InputPtr peeked_;
    std::optional<DelayLine> delivered_;
    long taken_ = 0;
    bool closed_ = false;
};

/// Tells the sources that watch the link that one lane of its consumer has stopped reading it.
void announce_closing(const Site& site, int link);

/// Hears of closed links on behalf of a gang that watches for them.
class DemandWatch {
public:
    DemandWatch(const Site& site, int gang, int lane);

    bool is_wanted() { return notices_.seems_empty() ? wanted_ : read_notices(); }

private:
    bool read_notices();

    const Site& site_;
    int gang_;
    Pipe& notices_;
    std::vector<int> closed_lanes_;
    std::vector<bool> closed_links_;
    bool wanted_;
};

}  // namespace udop
