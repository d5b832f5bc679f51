#include "control/report.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace udop::control {
namespace {

constexpr std::size_t most_rows = 20;

bool has_rate(const StageTiming& stage) { return stage.flops > 0 && stage.seconds > 0; }
double gflops(const StageTiming& stage) { return stage.flops / stage.seconds / 1e9; }

std::vector<StageTiming> stages_to_show(std::vector<StageTiming> stages) {
    if (stages.size() <= most_rows) return stages;
    std::ranges::stable_sort(stages, std::greater(), &StageTiming::seconds);
    stages.resize(most_rows);
    return stages;
}

}  // namespace

Json report_json(const Timings& timings, double seconds) {
    Json::Object stages;
    for (const StageTiming& stage : timings.stages) {
        Json entry = Json::Object{{"firings", stage.firings},
                                  {"iterations", stage.iterations},
                                  {"seconds", stage.seconds},
                                  {"calc_seconds", stage.calc_seconds}};
        if (has_rate(stage)) entry.set("gflops", gflops(stage));
        stages.push_back({stage.node, entry});
    }
    return Json::Object{{"seconds", seconds},
                        {"run_seconds", timings.seconds},
                        {"bytes_between_hosts", timings.bytes_between_hosts},
                        {"stages", stages}};
}

std::string report_table(const Timings& timings, double seconds) {
    const std::vector<StageTiming> stages = stages_to_show(timings.stages);
    int name_width = 4;
    for (const StageTiming& stage : stages)
        name_width = std::max(name_width, static_cast<int>(stage.node.size()));

    std::ostringstream table;
    const auto add_row = [&](const std::string& name, const auto&... cells) {
        table << std::left << std::setw(name_width) << name << std::right;
        ((table << ' ' << std::setw(10) << cells), ...);
    };
    table << std::fixed << std::setprecision(3);
    add_row("node", "firings", "kernel s", "other s");
    if (std::ranges::any_of(stages, has_rate)) table << std::setw(11) << "GFLOPS";
    for (const StageTiming& stage : stages) {
        table << '\n';
        add_row(stage.node, stage.firings, stage.calc_seconds,
                std::max(stage.seconds - stage.calc_seconds, 0.0));
        if (has_rate(stage)) table << ' ' << std::setw(10) << gflops(stage);
    }
    if (stages.size() < timings.stages.size())
        table << "\n(report.json has " << timings.stages.size() - stages.size() << " faster nodes)";
    table << "\nThe run took " << seconds << " s";
    if (timings.bytes_between_hosts > 0)
        table << " and sent " << timings.bytes_between_hosts << " bytes between hosts";
    table << ".\n";
    return table.str();
}

}  // namespace udop::control
