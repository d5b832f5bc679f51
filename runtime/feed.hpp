#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "runtime/input.hpp"

namespace udop {

/// Knows which token an input reads next: its link's, or the one that the innermost loop has carried back.
class Feed {
public:
    /// The input's one link that is no carry.
    Feed(const Dataflow& flow, const Link& link);

    [[nodiscard]] const InputPtr& current() const;
    /// False once a constant link inside a loop has had its token.
    [[nodiscard]] bool wants_token() const;
    /// Whether nothing reads the current token here once the loop has carried the next.
    [[nodiscard]] bool is_last_use(int loop) const;

    void put(InputPtr token);
    void carry(int loop, InputPtr token);

    void end_iteration(int loop);
    void end_loop(int loop);
    /// Lets go of the token, unless a later firing will read it.
    void end_firing();

private:
    [[nodiscard]] bool is_renewed() const { return link_.loop == none || !link_.constant; }
    [[nodiscard]] bool is_renewed_for(int loop) const;

    const Dataflow& flow_;
    const Link& link_;
    InputPtr linked_;
    std::optional<DelayLine> delay_line_;
    std::vector<std::pair<int, InputPtr>> carried_;  // By loop, the innermost last.
};

}  // namespace udop
