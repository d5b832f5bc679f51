#include "runtime/router.hpp"

#include <set>
#include <span>

#include "runtime/boundary.hpp"
#include "runtime/footprint.hpp"

namespace udop {
namespace {

/// Adds the points of `box` that `boxes` lacks, so that nothing is sent twice.
void add_disjoint(std::vector<Box>& boxes, const Box& box) {
    std::vector<Box> missing = {box};
    for (const Box& present : boxes) {
        std::vector<Box> still_missing;
        for (const Box& part : missing)
            for (const Box& rest : subtract(part, present)) still_missing.push_back(rest);
        missing = std::move(still_missing);
    }
    boxes.insert(boxes.end(), missing.begin(), missing.end());
}

}  // namespace

Router::Router(const Layout& layout, int link, int from_lane, int to_lane, int host)
    : layout_(layout),
      link_(layout.flow().links[link]),
      producers_(layout.teams(link_.from.node, from_lane)),
      consumers_(layout.teams(link_.to.node, to_lane)),
      host_(host) {}

const Route& Router::route(const Point& shape) {
    if (shape_ != shape) {
        route_ = find_route(shape);
        shape_ = shape;
    }
    return route_;
}

Route Router::find_route(const Point& shape) const {
    const Program& program = layout_.program();
    const Port& input = program.flow.nodes[link_.to.node].inputs[link_.to.port];
    const bool is_reduction =
        program.flow.nodes[link_.from.node].outputs[link_.from.port].reduction.has_value();
    const std::span<const Team> owners = std::span(producers_).first(is_reduction ? 1 : producers_.size());
    std::vector<Team> local_owners;
    std::ranges::copy_if(owners, std::back_inserter(local_owners),
                         [&](const Team& team) { return team.host == host_; });

    Route route;
    std::set<int> senders;
    for (const Team& consumer : consumers_) {
        const std::vector<Box> sources =
            sources_of(read_box(program, link_.to, consumer.shares, shape), input, shape);
        for (const Team& owner : consumer.host == host_ ? owners : local_owners) {
            const Box written = written_box(program, link_.from, owner.shares, shape);
            for (const Box& source : sources) {
                const Box overlap = intersect(written, source);
                if (overlap.empty()) continue;
                if (owner.host == host_) add_disjoint(route.deliveries[consumer.host], overlap);
                if (consumer.host == host_) senders.insert(owner.host);
            }
        }
    }
    route.senders.assign(senders.begin(), senders.end());
    return route;
}

Token Router::parcel(const Token& token, int to_host, const std::vector<Box>& boxes) const {
    Token parcel = token.without_pieces();
    for (const Piece& piece : token.pieces) {
        for (const Box& box : boxes) {
            const Box overlap = intersect(piece.box, box);
            if (overlap.empty()) continue;
            parcel.pieces.push_back({piece.block, to_host == host_ ? piece.box : overlap});
            if (to_host == host_) break;
        }
    }
    return parcel;
}

}  // namespace udop
