#include "control/timeline.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "base/error.hpp"
#include "control/deployment.hpp"

namespace udop::control {
namespace {

std::string json_string(const std::string& text) {
    std::string literal = Json(text).dump();
    literal.pop_back();
    return literal;
}

long nanoseconds(double seconds) { return std::lround(seconds * 1e9); }

std::string microseconds(long nanoseconds) {
    return std::to_string(nanoseconds / 1000) + "." + std::to_string(1000 + nanoseconds % 1000).substr(1);
}

std::string place(int host, std::size_t track) {
    return R"("pid":)" + std::to_string(host) + R"(,"tid":)" + std::to_string(track);
}

std::string naming_event(const std::string& what, const std::string& place, const std::string& name) {
    return R"({"ph":"M","name":")" + what + "\"," + place + R"(,"args":{"name":)" + json_string(name) + "}}";
}

std::string span_event(const TraceSpan& span, const std::string& name, const std::string& place,
                       long origin) {
    constexpr std::array categories{"kernel", "wait", "send", "receive"};
    const bool is_message = span.kind == TraceSpan::Kind::send || span.kind == TraceSpan::Kind::receive;
    const std::string arguments =
        is_message ? R"("peer":)" + std::to_string(span.peer) + R"(,"bytes":)" + std::to_string(span.bytes)
                   : R"("firing":)" + std::to_string(span.firing) + R"(,"iteration":)" +
                         std::to_string(span.iteration);
    // Rounding both ends alike keeps neighbours from overlapping.
    const long begin = nanoseconds(span.begin);
    const long length = std::max(nanoseconds(span.begin + span.seconds) - begin, 0L);
    return R"({"ph":"X","name":)" + name + R"(,"cat":")" +
           categories.at(static_cast<std::size_t>(span.kind)) + "\"," + place + R"(,"ts":)" +
           microseconds(origin + begin) + R"(,"dur":)" + microseconds(length) + R"(,"args":{)" + arguments +
           "}}";
}

}  // namespace

void ClockOffset::add_round_trip(long asked, long answer, long answered) {
    round_trips_++;
    if (answered - asked >= quickest_) return;
    quickest_ = answered - asked;
    // Clocks that agree as far as we can tell are likely to agree better than that.
    offset_ = answer >= asked && answer <= answered ? 0 : answer - (asked + quickest_ / 2);
}

void Timeline::add(int host, std::string_view packed_trace) {
    // A host that has finished sends it again if it is then told to end.
    if (std::ranges::count(entries_, host, &Entry::host) > 0) return;
    if (!spool_) spool_.reset(std::tmpfile());
    const long offset = spool_ ? std::ftell(spool_.get()) : 0;
    if (!spool_ || std::fwrite(packed_trace.data(), packed_trace.size(), 1, spool_.get()) != 1)
        throw Error(std::string("cannot keep a host's trace in /tmp: ") + std::strerror(errno));
    entries_.push_back({host, offset, packed_trace.size()});
}

HostTrace Timeline::load(const Entry& entry) const {
    std::string bytes(entry.size, '\0');
    if (std::fseek(spool_.get(), entry.offset, SEEK_SET) != 0 ||
        std::fread(bytes.data(), bytes.size(), 1, spool_.get()) != 1)
        throw Error("cannot read a host's trace back from /tmp");
    HostTrace trace = unpack_trace(bytes);
    trace.origin_nanoseconds -= clocks[entry.host].nanoseconds();
    return trace;
}

long Timeline::first_moment() const {
    long first = std::numeric_limits<long>::max();
    for (const Entry& entry : entries_) {
        const HostTrace trace = load(entry);
        for (const TraceTrack& track : trace.tracks)
            for (const TraceSpan& span : track.spans)
                first = std::min(first, trace.origin_nanoseconds + nanoseconds(span.begin));
    }
    return first;
}

long Timeline::write(const Program& program, const std::filesystem::path& path) const {
    Words names{json_string("runtime")};
    for (const Node& node : program.flow.nodes) names.push_back(json_string(node.name));

    DraftFile file(path);
    file.append(R"({"traceEvents":[)");
    for (int host = 0; host < std::ssize(program.hosts); host++)
        file.append((host == 0 ? "\n" : ",\n") +
                    naming_event("process_name", place(host, 0), name_host(program, host)));
    const long zero = first_moment();
    long dropped = 0;
    for (const Entry& entry : entries_) {
        const HostTrace trace = load(entry);
        dropped += trace.dropped_spans;
        for (std::size_t track = 0; track < trace.tracks.size(); track++) {
            const std::string where = place(entry.host, track);
            file.append(",\n" + naming_event("thread_name", where, trace.tracks[track].name));
            for (const TraceSpan& span : trace.tracks[track].spans)
                file.append(",\n" + span_event(span, names.at(span.node + 1), where,
                                               trace.origin_nanoseconds - zero));
        }
    }
    file.append("\n],\"displayTimeUnit\":\"ms\",\"otherData\":{\"udop_trace\":1}}\n");
    file.commit();
    return dropped;
}

}  // namespace udop::control
