#pragma once

#include <optional>

#include "runtime/lane_pipes.hpp"
#include "runtime/router.hpp"
#include "runtime/site.hpp"

namespace udop {

/// Moves the tokens of one link inside a loop among the hosts of a lane. Every host of the crew sends each token
/// and then receives or discards it. It has pipes of its own, so other talk may come in between.
class Ferry {
public:
    Ferry(const Site& site, int link, int lane);

    [[nodiscard]] const Link& link() const { return link_; }
    [[nodiscard]] bool is_under_way() const { return shape_.has_value(); }

    /// Begins a token, and waits until `cast_off` need not.
    Task<> make_room(const Point& shape);
    /// The boxes of that token which go to other hosts.
    [[nodiscard]] std::vector<Box> cargo();
    /// Sends those. The token's other points need not be there yet. Any core may call it.
    void cast_off(const Token& token);

    /// What this host reads of the token: pieces of its own, and those that the others sent.
    Task<Token> receive(const Token& token);
    Task<> discard();

private:
    const Site& site_;
    const Link& link_;
    Router router_;
    std::optional<Point> shape_;
    LanePipes pipes_;
};

}  // namespace udop
