#pragma once

#include "runtime/activity.hpp"
#include "udop/call.h"

// Generated programs include this, so it is kept light.
namespace udop {

/// A kernel's call, whose arguments stay the same from one token to the next.
struct BoundCall {
    using Function = int (*)(udop_call*);

    udop_call arguments{};
    Function function = nullptr;
    const void* context = nullptr;  ///< For a function that finds it behind its arguments.
    const char* node = nullptr;
    /// Whether a firing is only the call, as long as no token is a gap and the status is 0.
    bool is_bare = false;
};

/// Takes a token through the nodes of a straight run, which are known by their positions in it.
class Relay {
public:
    /// All that is more than a bare call. Each tells whether the relay is to go on, which it is not after a gap.
    class Chores {
    public:
        virtual ~Chores() = default;
        virtual bool fire(int position) = 0;
        virtual bool conclude(int position, int status) = 0;
    };

    Relay(Chores& chores, BoundCall* calls, Activity& activity, long firing)
        : chores_(chores), calls_(calls), activity_(activity), firing_(firing) {}

    /// Tells whether the next node is to be called.
    [[nodiscard, gnu::always_inline]] bool call(int position, BoundCall::Function function) const {
        BoundCall& next = calls_[position];
        if (!next.is_bare) [[unlikely]]
            return chores_.fire(position);
        activity_.node.store(next.node, std::memory_order_release);
        next.arguments.firing = firing_;
        const int status = function(&next.arguments);
        if (status == 0) [[likely]]
            return true;
        return chores_.conclude(position, status);
    }
    /// For a kernel that the caller cannot name.
    [[nodiscard]] bool call(int position) const { return call(position, calls_[position].function); }

private:
    Chores& chores_;
    BoundCall* calls_;
    Activity& activity_;
    long firing_;
};

}  // namespace udop
