#include "editor/timeline/trace_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.hpp"
#include "base/files.hpp"
#include "editor/document/json_access.hpp"
#include "editor/timeline/event_splitter.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

constexpr std::size_t chunk_bytes = 1 << 20;
constexpr std::size_t longest_details = 300;
constexpr double latest_time = 1e19;

/// A pid or a tid. Other tools write names there.
using Id = std::pair<std::int64_t, std::string>;

Id id_of(const Json& value) {
    return value.kind() == Json::Kind::integer ? Id(value.integer(), "") : Id(0, shown(value));
}

std::string fallback_name(const char* noun, const Id& id) {
    return id.second.empty() ? fmt::format("{} {}", noun, id.first) : id.second;
}

double time_in(const Json& event, const char* key) {
    const Json& value = get(event, key);
    const bool is_number = value.kind() == Json::Kind::integer || value.kind() == Json::Kind::real;
    if (!is_number || std::abs(value.real()) > latest_time)
        throw Error(fmt::format("'{}' must be a number of microseconds", key));
    return value.real();
}

Activity activity_of(const std::string& category) {
    if (category == "wait") return Activity::wait;
    if (category == "send") return Activity::send;
    return category == "receive" ? Activity::receive : Activity::kernel;
}

class TraceBuilder {
public:
    void add(const Json& event) {
        const std::string phase = text_of(get(event, "ph"));
        if (phase == "M") return take_name(event);
        if (phase != "X" && phase != "B" && phase != "E") return;
        Thread& thread = thread_of(event);
        if (phase == "B") return thread.unfinished.push_back(span_of(event));
        if (phase == "X") {
            TraceSpan& span = thread.spans.emplace_back(span_of(event));
            span.end += time_in(event, "dur");
        } else if (!thread.unfinished.empty()) {
            thread.spans.emplace_back(thread.unfinished.back()).end = time_in(event, "ts");
            thread.unfinished.pop_back();
        }
    }

    Trace finish() {
        std::vector<int> ranks(nodes_.size());
        for (const auto& [name, number] : nodes_) {
            ranks[number] = static_cast<int>(trace_.nodes.size());
            trace_.nodes.push_back({name});
        }
        for (auto& [pid, process] : processes_) {
            TracedHost host{.name = process.name.empty() ? fallback_name("host", pid) : process.name};
            for (auto& [tid, thread] : process.threads) {
                if (thread.name.empty()) thread.name = fallback_name("track", tid);
                if (!thread.spans.empty()) host.tracks.push_back(track_of(std::move(thread), ranks));
            }
            if (!host.tracks.empty()) trace_.hosts.push_back(std::move(host));
        }
        return std::move(trace_);
    }

private:
    struct Thread {
        std::string name;
        std::vector<TraceSpan> spans;
        std::vector<TraceSpan> unfinished;
    };
    struct Process {
        std::string name;
        std::map<Id, Thread> threads;
    };

    Process& process_of(const Json& event) { return processes_[id_of(get(event, "pid"))]; }
    Thread& thread_of(const Json& event) { return process_of(event).threads[id_of(get(event, "tid"))]; }

    void take_name(const Json& event) {
        const std::string subject = text_of(get(event, "name"));
        const Json& name = get(get(event, "args"), "name");
        if (subject == "process_name") process_of(event).name = shown(name);
        if (subject == "thread_name") thread_of(event).name = shown(name);
    }

    TraceSpan span_of(const Json& event) {
        const double start = time_in(event, "ts");
        origin_ = std::min(origin_, start);
        const auto node =
            nodes_.try_emplace(shown(get(event, "name")), static_cast<int>(nodes_.size())).first;
        return {.start = start,
                .end = start,
                .details = keep_details(get(event, "args")),
                .node = node->second,
                .activity = activity_of(text_of(get(event, "cat")))};
    }

    std::size_t keep_details(const Json& arguments) {
        std::string& all = trace_.details;
        const std::size_t start = all.size();
        for (const Json::Member& argument : members(arguments))
            all.append(all.size() > start ? ", " : "")
                .append(argument.key + ' ')
                .append(shown(argument.value));
        all.resize(std::min(all.size(), start + longest_details));
        all += '\0';
        return start;
    }

    Track track_of(Thread thread, const std::vector<int>& ranks) {
        bool only_waits = true;
        for (TraceSpan& span : thread.spans) {
            span.end = std::max(span.end, span.start) - origin_;
            span.start -= origin_;
            span.node = ranks[span.node];
            if (span.activity == Activity::kernel)
                trace_.nodes[span.node].kernel_time += span.end - span.start;
            only_waits = only_waits && span.activity == Activity::wait;
            trace_.length = std::max(trace_.length, span.end);
        }
        trace_.span_count += std::ssize(thread.spans);
        return {std::move(thread.name), arrange_in_lanes(std::move(thread.spans)), only_waits};
    }

    std::map<Id, Process> processes_;
    std::map<std::string, int> nodes_;  // Numbered as they come.
    double origin_ = HUGE_VAL;
    Trace trace_;
};

}  // namespace

std::optional<Trace> read_trace(const fs::path& file, const std::function<bool(double)>& carry_on) {
    std::error_code error;
    const auto size = static_cast<double>(fs::file_size(file, error));  // This also keeps us off a pipe.
    if (error) throw Error(error.message());
    TraceBuilder builder;
    EventSplitter splitter([&](std::string_view text, long line) {
        try {
            builder.add(Json::parse(text));
        } catch (const Error& fault) {
            throw Error(fmt::format("line {}: {}", line, fault.what()));
        }
    });
    const File stream = open_to_read(file);
    std::string chunk(chunk_bytes, '\0');
    double done = 0;
    for (std::size_t count = chunk.size(); count == chunk.size();) {
        if (!carry_on(done / std::max(size, 1.0))) return std::nullopt;
        count = std::fread(chunk.data(), 1, chunk.size(), stream.get());
        splitter.feed({chunk.data(), count});
        done += static_cast<double>(count);
    }
    if (std::ferror(stream.get()) != 0) throw Error("it cannot be read to its end");
    if (!splitter.has_found_list()) throw Error(done == 0 ? "it is empty" : "it has no list 'traceEvents'");
    Trace trace = builder.finish();
    if (trace.span_count == 0) throw Error("none of its events has a duration");
    trace.is_cut_short = splitter.is_in_list();
    return trace;
}

}  // namespace udop::editor
