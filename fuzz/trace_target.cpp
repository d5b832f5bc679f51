#include "base/error.hpp"
#include "base/json.hpp"
#include "cltrace/report/graph_export.hpp"
#include "cltrace/report/page.hpp"
#include "cltrace/report/summary.hpp"
#include "fuzz/targets.hpp"

// In place of Clang and LLVM, which are not ours to fuzz. Their answers vary with the trace.
namespace udop::cltrace {

ProgramUses find_uses(const std::string& /*source*/, const BuildRecord& build) {
    return {.of_kernel = {{build.options, {{"in", true, true}, {"out", true, false, true}, {"n"}}}}};
}

std::vector<std::string> find_lines(const std::vector<SiteRecord>& sites) {
    std::vector<std::string> lines;
    lines.reserve(sites.size());
    for (const SiteRecord& site : sites) lines.push_back(site.frames.empty() ? "" : site.frames[0].module);
    return lines;
}

}  // namespace udop::cltrace

void udop::fuzz::trace(std::string_view bytes) {
    using namespace cltrace;
    History history;
    try {
        history = read_history(bytes);
    } catch (const Error&) {
        return;
    }
    const Analysis analysis = analyse(std::move(history), {});
    const Folding loops = folded(analysis.history);
    summary_text(analysis);
    report_page(analysis, draw_pictures(analysis, loops, {.by_queue = true}));
    Json::parse(summary_json(analysis));
    Json::parse(export_graph(analysis, loops).graph);
}
