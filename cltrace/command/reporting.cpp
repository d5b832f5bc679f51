#include "cltrace/command/reporting.hpp"

#include <fmt/format.h>
#include <llvm/Support/Program.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "cltrace/report/graph_export.hpp"
#include "cltrace/report/page.hpp"
#include "cltrace/report/summary.hpp"
#include "model/library/text.hpp"
#include "toolchain/process.hpp"

namespace udop::cltrace {
namespace {
namespace fs = std::filesystem;

/// Gives why there is no SVG.
std::string render(Picture& picture, const fs::path& folder, bool is_last_try) {
    constexpr std::size_t largest = 3000;
    const std::string name = picture.name + ".dot";
    write_file(folder / name, picture.dot);
    if (picture.size > largest) return name + " is too large to draw; --fold=always makes it smaller";
    if (!llvm::sys::findProgramByName("dot"))
        return "the graphs are not drawn, since Graphviz's dot is not on the PATH";
    Transcript drawn = run_and_listen({.words = {"dot", "-Tsvg", fs::absolute(folder / name)},
                                       .time_limit = std::chrono::seconds(is_last_try ? 20 : 2)});
    if (!drawn.outcome.succeeded())
        return fmt::format("{} is not drawn, since dot {}", name, describe(drawn.outcome));
    picture.svg = std::move(drawn.output);
    write_file(folder / (picture.name + ".svg"), picture.svg);
    return "";
}

/// The user may have gone on with the export, which is then theirs.
void write_export(const ExportedGraph& exported, const fs::path& folder, std::vector<std::string>& warnings) {
    const fs::path graph = folder / "graph.json", kernels = folder / exported_kernels_name,
                   stamp = folder / ".exported";
    const auto contents = [](const fs::path& file) { return fs::exists(file) ? read_file(file) : ""; };
    const auto digest = [](const std::string& text) {
        return std::to_string(std::hash<std::string>()(text));
    };
    if ((fs::exists(graph) || fs::exists(kernels)) &&
        contents(stamp) != digest(contents(graph) + contents(kernels))) {
        warnings.push_back(fmt::format(
            "graph.json and {} have your own changes, so they are left as they are", exported_kernels_name));
        return;
    }
    // All or none: a mixture of old and new would pass for the user's changes.
    std::array drafts{DraftFile(graph), DraftFile(kernels), DraftFile(stamp)};
    drafts[0].append(exported.graph);
    drafts[1].append(exported.kernels);
    drafts[2].append(digest(exported.graph + exported.kernels));
    for (DraftFile& draft : drafts) draft.flush();
    for (DraftFile& draft : drafts) draft.commit();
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
        if (!failure.empty() && may_fold && llvm::sys::findProgramByName("dot")) {
            picture = draw_pictures(analysis, loops, options.pictures)[&picture - pictures.data()];
            failure = render(picture, options.folder, true);
        }
        if (!failure.empty() && !text::contains(warnings, failure)) warnings.push_back(failure);
    }
    write_export(export_graph(analysis, loops), options.folder, warnings);
    write_file(options.folder / "analysis.json", summary_json(analysis));
    write_file(options.folder / "report.html", report_page(analysis, pictures));
    return summary_text(analysis) +
           fmt::format("udop-cltrace: see {}\n", (options.folder / "report.html").string());
}

}  // namespace udop::cltrace
