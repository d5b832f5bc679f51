#pragma once

#include <memory>

#include "runtime/doorbell.hpp"
#include "runtime/site.hpp"
#include "runtime/slot.hpp"

// The ends of a link at a node that is called straight. No call waits: when one says no, the node's doorbell
// rings once it is worth asking again.
namespace udop {

class LinkEnd {
public:
    virtual ~LinkEnd() = default;
    /// Comes before the run starts, for an end that may have to wait.
    virtual void open() {}
    /// Makes sure that the other end learns of all that has happened at this one.
    virtual void flush() {}
};

/// Brings a link's tokens into a slot of its own.
class Entrance : public LinkEnd {
public:
    Entrance(const Site& site, int link);

    [[nodiscard]] const Slot& slot() const { return slot_; }
    /// Tells whether the next token, gap or end has come, after any delay.
    virtual bool fetch() = 0;
    /// Drops whatever still comes, and tells the sources that watch the link. Not while a `fetch` is unanswered.
    virtual void close() = 0;

protected:
    Slot& own_slot() { return slot_; }
    LabelBuffer& label() { return label_; }

private:
    LabelBuffer label_;
    Slot slot_;
};

/// Takes the tokens in an output's slot away.
class Exit : public LinkEnd {
public:
    /// Must be true before each `put`.
    virtual bool has_room() = 0;
    virtual void put(const Slot& slot) = 0;
    /// Ends the stream. It must be called until it says that it has, and then no more.
    virtual bool try_to_end() = 0;
};

/// For a link whose other end is an ordinary gang, or whose queue is long.
std::unique_ptr<Entrance> make_pipe_entrance(const Site& site, int link, Doorbell& bell);
std::unique_ptr<Exit> make_pipe_exit(const Site& site, int link, Doorbell& bell);

}  // namespace udop
