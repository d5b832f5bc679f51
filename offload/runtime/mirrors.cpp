#include "offload/runtime/mirrors.hpp"

#include <stdexcept>
#include <string>

namespace udop::offload {
namespace {

// A copy keeps its place within so many bytes, which is as much as any type asks.
constexpr Address alignment = 16;

void write_changes(std::byte* host, const std::vector<std::byte>& before,
                   const std::vector<std::byte>& after) {
    constexpr std::size_t piece = 256;
    for (std::size_t start = 0; start < after.size(); start += piece) {
        const std::size_t bytes = std::min(piece, after.size() - start);
        if (std::memcmp(&before[start], &after[start], bytes) == 0) continue;
        for (std::size_t index = start; index < start + bytes; index++)
            if (before[index] != after[index]) host[index] = after[index];
    }
}

}  // namespace

const Mirrors::Mirror* Mirrors::find(Extent extent) const {
    const auto entry = mirrors_.find(extent.end);
    return entry != mirrors_.end() && entry->second.extent == extent ? &entry->second : nullptr;
}

Traffic Mirrors::traffic_on_device(const Footprint& footprint) const {
    Traffic traffic;
    for (const Span& span : footprint.spans) {
        const Mirror* const mirror = span.is_lasting ? find(span.extent) : nullptr;
        if (mirror == nullptr) traffic.add(span.extent.size());
        if (span.is_written && (mirror == nullptr || !mirror->is_newer)) traffic.add(span.extent.size());
    }
    return traffic;
}

Traffic Mirrors::traffic_on_host(const Footprint& footprint) const {
    Traffic traffic;
    for (const Span& span : footprint.spans) {
        const Mirror* const mirror = find(span.extent);
        if (mirror != nullptr && mirror->is_newer) traffic.add(span.extent.size());
        if (mirror != nullptr && span.is_written) traffic.add(span.extent.size());
    }
    return traffic;
}

bool Mirrors::make_room(const Footprint& footprint) {
    for (const Span& span : footprint.spans)
        if (!span.is_lasting || find(span.extent) == nullptr) touch(span.extent, true);
    for (const Span& span : footprint.spans) {
        if (find(span.extent) != nullptr) continue;
        const Address memory = pool_.take(span.extent.size() + alignment);
        if (memory == 0) {
            touch(everything, true);
            return false;
        }
        mirrors_[span.extent.end] = {span.extent, memory + span.extent.begin % alignment};
        count_++;
    }
    return true;
}

Address Mirrors::translate(const Pointer& pointer) const {
    const Mirror& target = mirrors_.upper_bound(pointer.within)->second;
    Address on_host = 0;
    std::memcpy(&on_host, bytes_at(pointer.place), sizeof on_host);
    return on_host - target.extent.begin + target.device;
}

bool Mirrors::lend(const Footprint& footprint) {
    // A first failure has cleared the device of what other loops left there.
    for (int attempts = 2; !make_room(footprint);)
        if (--attempts == 0) return false;
    auto stored = footprint.stored.begin();
    for (const Span& span : footprint.spans) {
        Mirror& mirror = mirrors_.at(span.extent.end);
        std::vector<Patch> patches;
        for (; stored != footprint.stored.end() && span.extent.holds(stored->place); ++stored) {
            Patch& patch =
                patches.emplace_back(Patch{stored->place - span.extent.begin, 0, translate(*stored)});
            std::memcpy(&patch.on_host, bytes_at(stored->place), sizeof(Address));
        }
        const bool needs_copy =
            span.is_foreign && span.is_written && !mirror.is_newer && mirror.as_sent.empty();
        if (mirror.is_filled && (patches.empty() || patches == mirror.patches)) {
            if (needs_copy) mirror.as_sent.assign(bytes_at(span.extent.begin), bytes_at(span.extent.end));
            continue;
        }
        download(mirror);
        mirror.patches = std::move(patches);
        upload(mirror, span.is_foreign && span.is_written);
    }
    for (const Pointer& root : footprint.roots) {
        const Address on_device = translate(root);
        std::memcpy(bytes_at(root.place), &on_device, sizeof on_device);
    }
    return true;
}

void Mirrors::settle(const Footprint& footprint) {
    for (const Span& span : footprint.spans) {
        mirrors_.at(span.extent.end).is_newer |= span.is_written;
        if (!span.is_lasting) touch(span.extent, true);
    }
}

void Mirrors::touch(Extent extent, bool is_write) {
    for (auto entry = mirrors_.upper_bound(extent.begin);
         entry != mirrors_.end() && entry->second.extent.begin < extent.end;) {
        download(entry->second);
        entry = is_write ? drop(entry) : std::next(entry);
    }
}

void Mirrors::discard(Extent extent) {
    if (find(extent) != nullptr) drop(mirrors_.find(extent.end));
}

Mirrors::Map::iterator Mirrors::drop(Map::iterator entry) {
    const Mirror& mirror = entry->second;
    pool_.give_back(mirror.device / alignment * alignment, mirror.extent.size() + alignment);
    count_--;
    return mirrors_.erase(entry);
}

void Mirrors::upload(Mirror& mirror, bool keeps_copy) {
    const std::size_t bytes = mirror.extent.size();
    const std::byte* source = bytes_at(mirror.extent.begin);
    mirror.as_sent.clear();
    if (keeps_copy) {
        mirror.as_sent.assign(source, source + bytes);
        source = mirror.as_sent.data();
    }
    std::vector<std::byte> patched;
    if (!mirror.patches.empty()) {
        patched.assign(source, source + bytes);
        for (const Patch& patch : mirror.patches)
            std::memcpy(&patched[patch.offset], &patch.on_device, sizeof(Address));
        source = patched.data();
    }
    copy(bytes_at(mirror.device), source, bytes);
    mirror.is_filled = true;
    uploads.add(bytes);
}

void Mirrors::download(Mirror& mirror) {
    if (!mirror.is_newer) return;
    const std::size_t bytes = mirror.extent.size();
    std::byte* const host = bytes_at(mirror.extent.begin);
    std::vector<std::byte> fresh(mirror.as_sent.size());
    std::byte* const target = fresh.empty() ? host : fresh.data();
    copy(target, bytes_at(mirror.device), bytes);
    for (const Patch& patch : mirror.patches)
        if (std::memcmp(target + patch.offset, &patch.on_device, sizeof(Address)) == 0)
            std::memcpy(target + patch.offset, &patch.on_host, sizeof(Address));
    if (!fresh.empty()) write_changes(host, mirror.as_sent, fresh);
    mirror.as_sent = std::move(fresh);
    mirror.is_newer = false;
    downloads.add(bytes);
}

void Mirrors::copy(void* to, const void* from, std::size_t bytes) const {
    if (const char* failure = backend_.copy(to, from, bytes))
        throw std::runtime_error(std::string("cannot copy between the host and the GPU: ") + failure);
}

}  // namespace udop::offload
