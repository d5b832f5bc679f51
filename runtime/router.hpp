#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/layout.hpp"
#include "runtime/token.hpp"

namespace udop {

/// One host's part in moving a token over a link. Scatter, gather, halo exchange and redistribution are all
/// this: each producer sends each consumer what the one wrote and the other reads.
struct Route {
    /// The boxes that this host sends to each host, itself included.
    std::map<int, std::vector<Box>> deliveries;
    /// The hosts that send this host something, in order.
    std::vector<int> senders;
};

/// Finds the routes of one link between two lanes, and remembers the last, since shapes seldom change.
class Router {
public:
    Router(const Layout& layout, int link, int from_lane, int to_lane, int host);

    const Route& route(const Point& shape);

    /// The token with the pieces that go to a host. They are cut to the boxes, unless they stay here.
    [[nodiscard]] Token parcel(const Token& token, int to_host, const std::vector<Box>& boxes) const;

private:
    [[nodiscard]] Route find_route(const Point& shape) const;

    const Layout& layout_;
    const Link& link_;
    const std::vector<Team>& producers_;
    const std::vector<Team>& consumers_;
    int host_;
    std::optional<Point> shape_;
    Route route_;
};

}  // namespace udop
