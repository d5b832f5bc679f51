#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "base/dataflow.hpp"
#include "runtime/token.hpp"

namespace udop {

/// Tokens with equal rims have the same points that near the edges. A `border` output inherits its input's,
/// which lets a loop skip copying the rim into a buffer that has held it before.
struct Rim {
    ContentTag identity = untagged;
    Point widths;
};

/// A token at a node's input. It is assembled once, however many firings read it.
struct InputToken {
    Token token;
    Rim rim;
    /// Set for a delay's initial token, which gets its shape and points when the node fires.
    const Value* initial = nullptr;
    /// Once it is assembled: one for each of the node's teams on this host.
    std::vector<BlockPtr> blocks;
    /// Those of the firing that it was assembled for, where that matters: see `has_open_scale`.
    std::vector<long> extents;
    /// It comes from inside its reader's fusion, and so has only a shape and a label.
    bool is_fused = false;
};

using InputPtr = std::shared_ptr<InputToken>;

inline InputPtr make_input(Token token, const Rim& rim = {}) {
    return std::make_shared<InputToken>(InputToken{.token = std::move(token), .rim = rim});
}

/// The last `delay` tokens of a link, which starts full of initial ones.
class DelayLine {
public:
    DelayLine(const Dataflow& flow, const Link& link)
        : delay_(link.delay),
          initial_(std::make_shared<InputToken>(InputToken{.initial = &initial_value(flow, link)})) {}

    [[nodiscard]] const InputPtr& oldest() const {
        return std::ssize(tokens_) < delay_ ? initial_ : tokens_.front();
    }

    /// Adds a token and drops the oldest. In place of a gap, given as null, the oldest goes round again.
    const InputPtr& shift(InputPtr token) {
        if (!token) token = oldest();
        tokens_.push_back(std::move(token));
        if (std::ssize(tokens_) > delay_) tokens_.pop_front();
        return tokens_.back();
    }

private:
    long delay_;
    InputPtr initial_;
    std::deque<InputPtr> tokens_;
};

}  // namespace udop
