#include "runtime/ferry.hpp"

namespace udop {
namespace {

// How many iterations a host that only sends may run ahead. Credits for half of them come back in one message.
constexpr long ferry_capacity = 8;

}  // namespace

Ferry::Ferry(const Site& site, int link, int lane)
    : site_(site),
      link_(site.flow().links[link]),
      router_(site.layout, link, lane, lane, site.host),
      pipes_(site.post, link, lane, ferry_capacity) {}

Task<> Ferry::make_room(const Point& shape) {
    shape_ = shape;
    const Route& route = router_.route(shape);
    for (const auto& delivery : route.deliveries)
        if (delivery.first != site_.host) co_await pipes_.between(site_.host, delivery.first).room();
}

std::vector<Box> Ferry::cargo() {
    std::vector<Box> cargo;
    for (const auto& [host, boxes] : router_.route(*shape_).deliveries)
        if (host != site_.host) cargo.insert(cargo.end(), boxes.begin(), boxes.end());
    return cargo;
}

void Ferry::cast_off(const Token& token) {
    for (const auto& [host, boxes] : router_.route(*shape_).deliveries)
        if (host != site_.host) pipes_.between(site_.host, host).put(router_.parcel(token, host, boxes));
}

Task<Token> Ferry::receive(const Token& token) {
    const Route& route = router_.route(*std::exchange(shape_, std::nullopt));
    const auto kept = route.deliveries.find(site_.host);
    Token received = kept == route.deliveries.end() ? token.without_pieces()
                                                    : router_.parcel(token, site_.host, kept->second);
    for (const int host : route.senders) {
        if (host == site_.host) continue;
        const Token parcel = co_await pipes_.between(host, site_.host).next();
        received.pieces.insert(received.pieces.end(), parcel.pieces.begin(), parcel.pieces.end());
    }
    co_return received;
}

Task<> Ferry::discard() {
    const Token nothing;
    co_await receive(nothing);
}

}  // namespace udop
