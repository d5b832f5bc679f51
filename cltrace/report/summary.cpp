#include "cltrace/report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/json.hpp"

namespace udop::cltrace {
namespace {

long count_of(const History& history, const auto& test) {
    return std::ranges::count_if(history.commands, test);
}
long launches_in(const History& history) {
    return count_of(history, [](const Command& command) { return command.operation == Operation::launch; });
}

std::string path_text(const Analysis& analysis) {
    constexpr std::size_t most_named = 6;
    const std::vector<int>& path = analysis.critical_path.commands;
    std::vector<std::string> names;
    for (std::size_t index = 0; index < path.size(); index++)
        if (index < most_named || index + 1 == path.size())
            names.push_back(analysis.history.name_of(path[index]));
        else if (index == most_named)
            names.push_back(fmt::format("{} more", path.size() - most_named - 1));
    return fmt::to_string(fmt::join(names, " → "));
}

Json list_of(const auto& items, const auto& convert) {
    Json::Array list;
    for (const auto& item : items) list.emplace_back(convert(item));
    return list;
}

Json json_of(const Finding& finding, const History& history) {
    Json json;
    json.set("kind", finding.kind);
    json.set("message", finding.message);
    json.set("count", finding.count);
    if (!line_of(finding, history).empty()) json.set("location", line_of(finding, history));
    json.set("commands", list_of(finding.commands, [&](int command) { return history.name_of(command); }));
    json.set("buffers", list_of(finding.buffers, [&](int buffer) { return history.buffers[buffer].name; }));
    if (finding.extra_bytes > 0) json.set("extra_bytes", static_cast<std::int64_t>(finding.extra_bytes));
    return json;
}

}  // namespace

const std::string& line_of(const Finding& finding, const History& history) {
    return history.lines[finding.commands.empty() ? 0 : history.commands[finding.commands.front()].site];
}

std::string with_count(const Finding& finding) {
    return finding.message + (finding.count > 1 ? fmt::format(" This happens {} times.", finding.count) : "");
}

std::vector<std::string> overview(const Analysis& analysis) {
    std::vector<std::string> lines{fmt::format("Commands: {}. Kernel launches: {}. Independent tasks: {}.",
                                               count_of(analysis.history, &Command::is_shown),
                                               launches_in(analysis.history), analysis.independent_tasks)};
    if (analysis.critical_path.commands.empty()) return lines;
    lines.push_back(fmt::format("The critical path takes {} of the commands' {}: {}.",
                                seconds_text(analysis.critical_path.seconds),
                                seconds_text(analysis.critical_path.all_seconds), path_text(analysis)));
    if (analysis.independent_tasks > 1)
        lines.push_back(
            fmt::format("On devices whose times are as {:.3g}, the launches would split {}, for {:.2f} times "
                        "the first one's speed.",
                        fmt::join(analysis.split.slowness, " : "), fmt::join(analysis.split.launches, " : "),
                        analysis.split.speedup));
    return lines;
}

std::string summary_text(const Analysis& analysis) {
    constexpr std::size_t most_shown = 20;
    std::string text;
    for (const std::string& warning : analysis.history.warnings)
        text += "udop-cltrace: warning: " + warning + "\n";
    for (const Finding& finding :
         std::span(analysis.findings).first(std::min(analysis.findings.size(), most_shown))) {
        const std::string& line = line_of(finding, analysis.history);
        text += fmt::format("{}: {}: {}\n", line.empty() ? "udop-cltrace" : line, finding.kind,
                            with_count(finding));
    }
    if (analysis.findings.size() > most_shown)
        text += fmt::format("udop-cltrace: the report has {} more findings\n",
                            analysis.findings.size() - most_shown);
    for (const std::string& line : overview(analysis)) text += "udop-cltrace: " + line + "\n";
    return text;
}

std::string summary_json(const Analysis& analysis) {
    const History& history = analysis.history;
    Json path, split, json;
    path.set("seconds", analysis.critical_path.seconds);
    path.set("commands",
             list_of(analysis.critical_path.commands, [&](int command) { return history.name_of(command); }));
    split.set("slowness", list_of(analysis.split.slowness, std::identity()));
    split.set("launches", list_of(analysis.split.launches, std::identity()));
    split.set("speedup", analysis.split.speedup);
    json.set("version", 1);
    json.set("independent_tasks", analysis.independent_tasks);
    json.set("findings",
             list_of(analysis.findings, [&](const Finding& finding) { return json_of(finding, history); }));
    json.set("warnings", list_of(history.warnings, std::identity()));
    json.set("commands", count_of(history, &Command::is_shown));
    json.set("launches", launches_in(history));
    json.set("device_seconds", analysis.critical_path.all_seconds);
    json.set("split", split);
    json.set("critical_path", path);
    return json.dump();
}

}  // namespace udop::cltrace
