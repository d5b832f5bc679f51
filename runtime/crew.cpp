#include "runtime/crew.hpp"

#include <algorithm>

#include "runtime/reduction.hpp"

namespace udop {
namespace {

/// With room for every link's message, the host that is furthest behind never waits to send.
long pipe_capacity(const Layout& layout, const GangLayout& gang) {
    constexpr long slack = 16;
    long links = 0;
    for (int node = gang.first_node; node < gang.end_node; node++)
        links += std::ssize(layout.links_from(node));
    return links + slack;
}

}  // namespace

Crew::Crew(const Site& site, int gang, int lane)
    : site_(site),
      channel_(site.layout.crew_channel(gang)),
      lane_(lane),
      hosts_(site.layout.gangs()[gang].lane_hosts[lane]),
      capacity_(pipe_capacity(site.layout, site.layout.gangs()[gang])) {}

Pipe& Crew::pipe(int from_host, int to_host) {
    Pipe*& pipe = pipes_[{from_host, to_host}];
    if (pipe == nullptr) pipe = &site_.post.pipe({channel_, {lane_, to_host}, {lane_, from_host}}, capacity_);
    return *pipe;
}

Task<> Crew::send(int host, Token token) {
    Pipe& outgoing = pipe(site_.host, host);
    co_await outgoing.room();
    outgoing.put(std::move(token));
}

Task<> Crew::broadcast(Token& token, int root) {
    if (site_.host != root) {
        token = co_await pipe(root, site_.host).next();
        co_return;
    }
    for (const int host : hosts_)
        if (host != root) co_await send(host, token);
}

Task<> Crew::gather_outcome(Token& outcome, const std::vector<int>& hosts) {
    const int first = hosts.front();
    for (const int host : hosts) {
        if (host == first) continue;
        if (site_.host == host) co_await send(first, outcome);
        if (site_.host != first) continue;
        const Token vote = co_await pipe(host, first).next();
        outcome.kind = std::max(outcome.kind, vote.kind);
        if (outcome.label.empty()) outcome.label = vote.label;
    }
}

Task<> Crew::reduce(Reduction reduction, const BlockPtr& block, const std::vector<int>& hosts) {
    const long count = std::ssize(hosts);
    const long position = std::ranges::find(hosts, site_.host) - hosts.begin();
    for (long distance = 1; distance < count; distance *= 2) {
        if (position % (2 * distance) != 0) {
            co_await send(hosts[position - distance], Token::whole(block));
            co_return;
        }
        if (position + distance >= count) continue;
        const Token part = co_await pipe(hosts[position + distance], site_.host).next();
        combine(reduction, *block, *part.pieces.front().block);
    }
}

Task<> Crew::send_pieces(Router& router, const Token& token) {
    const Route& route = router.route(token.shape);
    for (const auto& delivery : route.deliveries) {
        const int host = delivery.first;
        if (host != site_.host) co_await send(host, router.parcel(token, host, delivery.second));
    }
}

Task<Token> Crew::receive_pieces(Router& router, const Token& token) {
    const Route& route = router.route(token.shape);
    const auto kept = route.deliveries.find(site_.host);
    Token received = kept == route.deliveries.end() ? token.without_pieces()
                                                    : router.parcel(token, site_.host, kept->second);
    for (const int host : route.senders) {
        if (host == site_.host) continue;
        const Token parcel = co_await pipe(host, site_.host).next();
        received.pieces.insert(received.pieces.end(), parcel.pieces.begin(), parcel.pieces.end());
    }
    co_return received;
}

}  // namespace udop
