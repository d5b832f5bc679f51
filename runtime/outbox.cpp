#include "runtime/outbox.hpp"

#include <algorithm>

namespace udop {
namespace {

constexpr std::size_t most_bundled_bytes = 2 << 10, bundle_bytes = 16 << 10;
constexpr double bundling_seconds = 50e-6;

}  // namespace

void Outbox::send(int host, Message message) {
    send_bundle(host);
    transport_->send(host, std::move(message));
}

void Outbox::send_soon(int host, int link, Message message) {
    const auto [last, is_first] = since_last_.try_emplace({host, link});
    if (is_first || message.bytes > most_bundled_bytes || last->second.seconds() > bundling_seconds) {
        send(host, std::move(message));
    } else {
        add_to_bundle(host, message);
    }
    last->second = {};
}

void Outbox::flush() {
    while (!bundles_.empty()) send_bundle(bundles_.begin()->first);
}

void Outbox::add_to_bundle(int host, const Message& message) {
    if (!bundles_.contains(host)) bundles_.emplace(host, Bundle{{memory_.acquire(bundle_bytes)}});
    auto& [joined, age] = bundles_.at(host);
    std::copy_n(message.buffer->data(), message.bytes, joined.buffer->data() + joined.bytes);
    joined.bytes += message.bytes;
    if (joined.bytes + most_bundled_bytes > bundle_bytes || age.seconds() > bundling_seconds)
        send_bundle(host);
}

void Outbox::send_bundle(int host) {
    if (auto entry = bundles_.extract(host)) transport_->send(host, std::move(entry.mapped().message));
}

}  // namespace udop
