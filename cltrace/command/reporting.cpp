#include "cltrace/command/reporting.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "cltrace/report/graph_export.hpp"
#include "cltrace/report/summary.hpp"
#include "model/library/text.hpp"
#include "toolchain/process.hpp"

namespace udop::cltrace {
namespace {
namespace fs = std::filesystem;

/// Gives why there is no SVG.
std::string render(Picture& picture, const fs::path& folder, bool is_last_try) try {
    constexpr std::size_t largest = 3000;
    const fs::path dot = folder / (picture.name + ".dot"), svg = folder / (picture.name + ".svg");
    write_file(dot, picture.dot);
    if (picture.size > largest)
        return fmt::format("{} is too large to draw; --fold=always makes it smaller",
                           dot.filename().string());
    const Outcome outcome = run({.words = {"dot", "-Tsvg", fs::absolute(dot)},
                                 .output = svg,
                                 .time_limit = std::chrono::seconds(is_last_try ? 20 : 2)});
    if (outcome.succeeded()) picture.svg = read_file(svg);
    return outcome.succeeded()
               ? ""
               : fmt::format("{} is not drawn, since dot {}", dot.filename().string(), describe(outcome));
} catch (const Error&) {
    return "the graphs are not drawn, since Graphviz's dot is not on the PATH";
}

/// The user may have gone on with the export, which is then theirs.
void write_export(const ExportedGraph& exported, const fs::path& folder, std::vector<std::string>& warnings) {
    const fs::path graph = folder / "graph.json", kernels = folder / exported_kernels_name,
                   stamp = folder / ".exported";
    const auto contents = [&] {
        return std::to_string(std::hash<std::string>()((fs::exists(graph) ? read_file(graph) : "") +
                                                       (fs::exists(kernels) ? read_file(kernels) : "")));
    };
    if ((fs::exists(graph) || fs::exists(kernels)) &&
        !(fs::exists(stamp) && read_file(stamp) == contents())) {
        warnings.push_back(fmt::format(
            "graph.json and {} have your own changes, so they are left as they are", exported_kernels_name));
        return;
    }
    write_file(graph, exported.graph);
    write_file(kernels, exported.kernels);
    write_file(stamp, contents());
}

History read_trace(const fs::path& trace) {
    const std::string bytes = read_file(trace);
    try {
        return read_history(bytes);
    } catch (const Error& error) {
        throw Error(fmt::format("cannot read {}: {}", trace.string(), error.what()));
    }
}

}  // namespace

void remove_reports(const fs::path& folder) {
    for (const char* name : {"analysis.json", "report.html", "data.dot", "data.svg", "memory.dot",
                             "memory.svg", "events.dot", "events.svg"})
        fs::remove(folder / name);
}

std::string report(const fs::path& trace, const Options& options) {
    constexpr std::size_t most_unfolded = 80;
    Analysis analysis = analyse(read_trace(trace), options.slowness);
    std::vector<std::string>& warnings = analysis.history.warnings;
    if (!options.pictures.kernel.empty() && !text::contains(analysis.history.titles, options.pictures.kernel))
        warnings.push_back(
            fmt::format("no kernel '{}' was launched, so the data graph is empty", options.pictures.kernel));
    remove_reports(options.folder);

    const Folding loops = folded(analysis.history);
    const bool is_short = std::cmp_less_equal(
        std::ranges::count_if(analysis.history.commands, &Command::is_shown), most_unfolded);
    const bool may_fold = options.fold == "auto" && is_short && loops.is_folded;
    std::vector<Picture> pictures = draw_pictures(
        analysis,
        options.fold == "never" || (options.fold == "auto" && is_short) ? unfolded(analysis.history) : loops,
        options.pictures);
    for (Picture& picture : pictures) {
        std::string failure = render(picture, options.folder, !may_fold);
        if (!failure.empty() && may_fold && output_of({"dot", "-V"})) {
            picture = draw_pictures(analysis, loops, options.pictures)[&picture - pictures.data()];
            failure = render(picture, options.folder, true);
        }
        if (!failure.empty()) fs::remove(options.folder / (picture.name + ".svg"));
        if (!failure.empty() && !text::contains(warnings, failure)) warnings.push_back(failure);
    }
    write_export(export_graph(analysis, loops), options.folder, warnings);
    write_file(options.folder / "analysis.json", summary_json(analysis));
    write_file(options.folder / "report.html", summary_html(analysis, pictures));
    return summary_text(analysis) +
           fmt::format("udop-cltrace: see {}\n", (options.folder / "report.html").string());
}

}  // namespace udop::cltrace
