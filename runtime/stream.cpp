#include "runtime/stream.hpp"

#include <algorithm>
#include <set>

namespace udop {
namespace {

/// Each lane of the consumer gets every token of such a link, since each keeps the link's history.
bool goes_to_all_lanes(const Link& link) { return link.constant || link.delay > 0; }

/// The herald of each consuming host: itself where it can be, else the producers in turn.
std::vector<int> choose_heralds(const std::vector<int>& producers, const std::vector<int>& consumers) {
    const std::set<int> producing(producers.begin(), producers.end());
    std::vector<int> heralds;
    heralds.reserve(consumers.size());
    for (const int host : consumers)
        heralds.push_back(producing.contains(host) ? host : producers[heralds.size() % producers.size()]);
    return heralds;
}

PipeId notices_to(const Layout& layout, int gang, int lane) {
    return {layout.demand_channel(gang), {lane, layout.gangs()[gang].lane_hosts[lane].front()}, {}};
}

}  // namespace

Connection::Connection(const Site& site, int link, int from_lane, int to_lane, Side side)
    : site_(site),
      router_(site.layout, link, from_lane, to_lane, site.host),
      id_{link, {to_lane, site.host}, {from_lane, site.host}},
      side_(side) {
    const Link& edge = site.flow().links[link];
    const GangLayout& consumer = site.layout.gang_of(edge.to.node);
    capacity_ = std::max(edge.capacity, 1L) + (goes_to_all_lanes(edge) ? consumer.lanes() - 1 : 0);

    const std::vector<int>& consumers = consumer.lane_hosts[to_lane];
    const std::vector<int>& producers = site.layout.gang_of(edge.from.node).lane_hosts[from_lane];
    const std::vector<int> heralds = choose_heralds(producers, consumers);
    has_one_sender_ = producers.size() == 1;
    for (std::size_t index = 0; index < consumers.size(); index++) {
        if (side == Side::producer && heralds[index] == site.host) heralds_.push_back(consumers[index]);
        if (side == Side::consumer && consumers[index] == site.host) heralds_.push_back(heralds[index]);
    }
}

Pipe& Connection::pipe_with(int host) {
    Pipe*& pipe = pipes_[host];
    if (pipe == nullptr) {
        PipeId id = id_;
        (side_ == Side::producer ? id.to : id.from).host = host;
        pipe = &site_.post.pipe(id, capacity_);
    }
    return *pipe;
}

Task<> Connection::send(const Token& token) {
    static const Route no_route;
    const Route& route = token.kind == Token::Kind::data ? router_.route(token.shape) : no_route;
    for (const auto& delivery : route.deliveries) {
        Pipe& pipe = pipe_with(delivery.first);
        co_await pipe.room();
        pipe.put(router_.parcel(token, delivery.first, delivery.second));
    }
    for (const int host : heralds_) {
        if (route.deliveries.contains(host)) continue;
        Pipe& pipe = pipe_with(host);
        if (token.kind != Token::Kind::end) co_await pipe.room();
        pipe.put(token.without_pieces());
    }
}

Task<Token> Connection::receive() {
    const int herald = heralds_.front();
    Token token = co_await pipe_with(herald).next();
    if (token.kind != Token::Kind::data) co_return token;
    const Route& route = router_.route(token.shape);
    for (const int host : route.senders) {
        if (host == herald) continue;
        const Token parcel = co_await pipe_with(host).next();
        token.pieces.insert(token.pieces.end(), parcel.pieces.begin(), parcel.pieces.end());
    }
    co_return token;
}

std::optional<Token> Connection::try_receive() {
    return has_one_sender_ ? pipe_with(heralds_.front()).try_take() : std::nullopt;
}

Outlet::Outlet(const Site& site, int link, int lane)
    : link_(site.flow().links[link]),
      next_index_(lane),
      lanes_(site.layout.gang_of(link_.from.node).lanes()) {
    for (int to_lane = 0; to_lane < site.layout.gang_of(link_.to.node).lanes(); to_lane++)
        consumers_.emplace_back(site, link, lane, to_lane, Connection::Side::producer);
}

Task<> Outlet::send(const Token& token) {
    const long index = std::exchange(next_index_, next_index_ + lanes_);
    if (link_.constant && index > 0) co_return;
    if (token.kind == Token::Kind::end || goes_to_all_lanes(link_)) {
        for (Connection& consumer : consumers_) co_await consumer.send(token);
    } else {
        co_await consumers_[index % std::ssize(consumers_)].send(token);
    }
}

Inlet::Inlet(const Site& site, int link, int lane)
    : site_(site),
      link_index_(link),
      link_(site.flow().links[link]),
      lane_(lane),
      next_index_(lane),
      lanes_(site.layout.gang_of(link_.to.node).lanes()) {
    for (int from_lane = 0; from_lane < site.layout.gang_of(link_.from.node).lanes(); from_lane++)
        producers_.emplace_back(site, link, from_lane, lane, Connection::Side::consumer);
    if (link_.delay > 0) delivered_.emplace(site.flow(), link_);
}

Task<InputPtr> Inlet::receive() {
    if (constant_) co_return constant_;
    const long index = link_.constant ? 0 : std::exchange(next_index_, next_index_ + lanes_);
    InputPtr input;
    if (peeked_) {
        input = std::exchange(peeked_, nullptr);
    } else if (delivered_) {
        input = co_await receive_delayed(index);
    } else {
        Token token = co_await producer_of(index).receive();
        input = make_input(std::move(token));
    }
    if (link_.constant) {
        constant_ = input;
        close();
    }
    co_return input;
}

const InputPtr& Inlet::peek() {
    if (peeked_ || goes_to_all_lanes(link_)) return peeked_;
    if (std::optional<Token> token = producer_of(next_index_).try_receive())
        peeked_ = make_input(std::move(*token));
    return peeked_;
}

Task<InputPtr> Inlet::receive_delayed(long index) {
    InputPtr input = delivered_->oldest();
    for (; taken_ + link_.delay <= index; taken_++) {
        Token token = co_await producer_of(taken_).receive();
        const Token::Kind kind = token.kind;
        input = make_input(std::move(token));
        if (kind == Token::Kind::end) break;
        input = delivered_->shift(kind == Token::Kind::gap ? nullptr : input);
    }
    co_return input;
}

void Inlet::close() {
    if (std::exchange(closed_, true)) return;
    peeked_.reset();
    site_.post.close(link_index_, lane_);
    if (site_.layout.gang_of(link_.to.node).lane_hosts[lane_].front() == site_.host)
        announce_closing(site_, link_index_);
}

void announce_closing(const Site& site, int link) {
    for (const int gang : site.demand.watchers(link)) {
        for (int lane = 0; lane < site.layout.gangs()[gang].lanes(); lane++)
            site.post.pipe(notices_to(site.layout, gang, lane)).put({.shape = {link}});
    }
}

DemandWatch::DemandWatch(const Site& site, int gang, int lane)
    : site_(site),
      gang_(gang),
      notices_(site.post.pipe(notices_to(site.layout, gang, lane))),
      closed_lanes_(site.flow().links.size()),
      closed_links_(site.flow().links.size()),
      wanted_(site.demand.is_wanted(gang, closed_links_)) {}

bool DemandWatch::read_notices() {
    while (const std::optional<Token> notice = notices_.try_take()) {
        const long link = notice->shape[0];
        if (++closed_lanes_[link] < site_.layout.gang_of(site_.flow().links[link].to.node).lanes()) continue;
        closed_links_[link] = true;
        wanted_ = site_.demand.is_wanted(gang_, closed_links_);
    }
    return wanted_;
}

}  // namespace udop
