#include "runtime/crew.hpp"

#include <algorithm>

#include "runtime/reduction.hpp"

namespace udop {
namespace {

constexpr long pipe_capacity = 32;

}  // namespace

Crew::Crew(const Site& site, int gang, int lane)
    : site_(site),
      hosts_(site.layout.gangs()[gang].lane_hosts[lane]),
      odometer_(site.gauges.add(gang, lane)),
      waits_(track_of(site.tracer, site.layout.name_of(site.layout.gangs()[gang]) +
                                       (lane > 0 ? " (copy " + std::to_string(lane) + ") waits" : " waits"))),
      pipes_(site.post, site.layout.crew_channel(gang), lane, pipe_capacity) {}

Task<> Crew::send(int host, Token token) {
    Pipe& outgoing = pipes_.between(site_.host, host);
    co_await outgoing.room();
    outgoing.put(std::move(token));
}

Task<> Crew::broadcast(Token& token, int root) {
    if (site_.host != root) {
        token = co_await pipes_.between(root, site_.host).next();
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
        const Token vote = co_await pipes_.between(host, first).next();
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
        const Token part = co_await pipes_.between(hosts[position + distance], site_.host).next();
        combine(reduction, *block, *part.pieces.front().block);
    }
}

}  // namespace udop
