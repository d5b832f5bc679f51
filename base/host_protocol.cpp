#include "base/host_protocol.hpp"

#include <cstring>
#include <span>

#include "base/json_schema.hpp"

namespace udop {
namespace schema {

template <>
constexpr auto fields<FileStandIn> =
    std::tuple(Field("node", &FileStandIn::node), Field("path", &FileStandIn::path));

template <>
constexpr auto fields<Briefing> =
    std::tuple(Field("host", &Briefing::host), Field("secret", &Briefing::secret),
               Field("listen_ip", &Briefing::listen_ip), Field("pulse_seconds", &Briefing::pulse_seconds),
               Field("traces", &Briefing::traces), Field("files", &Briefing::files));

template <>
constexpr auto fields<Meter> =
    std::tuple(Field("name", &Meter::name), Field("done", &Meter::done), Field("total", &Meter::total),
               Field("iteration", &Meter::iteration), Field("seconds", &Meter::seconds),
               Field("has_ended", &Meter::has_ended));

template <>
constexpr auto fields<Pulse> = std::tuple(Field("steps", &Pulse::steps), Field("meters", &Pulse::meters));

}  // namespace schema

namespace {

constexpr int protocol_version = 1;

void put_number(std::string& bytes, long number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

template <class Sequence>
void put_sequence(std::string& bytes, const Sequence& sequence) {
    put_number(bytes, std::ssize(sequence));
    if (!sequence.empty())
        bytes.append(reinterpret_cast<const char*>(sequence.data()), std::span(sequence).size_bytes());
}

std::string_view take_bytes(std::string_view& bytes, std::size_t count, std::size_t size) {
    if (count > bytes.size() / size) throw Error("a host's trace is cut short");
    const std::string_view taken = bytes.substr(0, count * size);
    bytes.remove_prefix(taken.size());
    return taken;
}

long take_number(std::string_view& bytes) {
    long number = 0;
    std::memcpy(&number, take_bytes(bytes, 1, sizeof number).data(), sizeof number);
    return number;
}

template <class Sequence>
Sequence take_sequence(std::string_view& bytes) {
    const long count = take_number(bytes);
    const std::string_view taken = take_bytes(bytes, count, sizeof(typename Sequence::value_type));
    Sequence sequence;
    sequence.resize(count);
    taken.copy(reinterpret_cast<char*>(sequence.data()), taken.size());
    return sequence;
}

}  // namespace

Json to_json(const Briefing& briefing) { return schema::encode_document(briefing, protocol_version); }

Briefing briefing_from_json(const Json& json) {
    return schema::decode_document<Briefing>(json, protocol_version);
}

Json to_json(const Pulse& pulse) { return schema::encode_document(pulse, protocol_version); }

Pulse pulse_from_json(const Json& json) { return schema::decode_document<Pulse>(json, protocol_version); }

std::string pack(const HostTrace& trace) {
    std::string bytes;
    put_number(bytes, trace.origin_nanoseconds);
    put_number(bytes, trace.dropped_spans);
    for (const TraceTrack& track : trace.tracks) {
        put_sequence(bytes, track.name);
        put_sequence(bytes, track.spans);
    }
    return bytes;
}

HostTrace unpack_trace(std::string_view bytes) {
    HostTrace trace;
    trace.origin_nanoseconds = take_number(bytes);
    trace.dropped_spans = take_number(bytes);
    while (!bytes.empty())
        trace.tracks.push_back(
            {take_sequence<std::string>(bytes), take_sequence<std::vector<TraceSpan>>(bytes)});
    return trace;
}

}  // namespace udop
