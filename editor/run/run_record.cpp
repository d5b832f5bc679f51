#include "editor/run/run_record.hpp"

#include <fmt/format.h>

#include <set>

#include "base/files.hpp"
#include "base/json.hpp"

namespace udop::editor {
namespace {

StageRecord planned_stage(const Json& json) {
    StageRecord stage{.kernel = json.at("kernel").string(), .target = json.at("target").string()};
    if (const Json* partner = json.find("cpu_kernel")) stage.kernel += '+' + partner->string();  // A hybrid.
    for (const Json& worker : json.at("workers").array()) {
        Seat& seat = stage.workers.emplace_back();
        seat.host = static_cast<int>(worker.at("host").integer());
        seat.core = static_cast<int>(worker.at("core").integer());
        if (const Json* gpu = worker.find("gpu")) seat.gpu = static_cast<int>(gpu->integer());
    }
    return stage;
}

/// In the order in which a label names them.
enum class Topic { cluster, setting, workers, kernel, presence };
using Subject = std::pair<Topic, std::string>;
using Facts = std::map<Subject, std::string>;

Facts facts_of(const RunRecord& run) {
    Facts facts;
    const auto add = [&](Topic topic, const std::string& name, std::string text) {
        facts.emplace(Subject{topic, name}, std::move(text));
    };
    add(Topic::cluster, "name", run.cluster.empty() ? "this machine" : run.cluster);
    add(Topic::cluster, "size", fmt::format("{} host{}", run.hosts, run.hosts == 1 ? "" : "s"));
    for (const auto& [name, value] : run.settings) add(Topic::setting, name, name + " = " + value);
    for (const auto& [name, stage] : run.stages) {
        const std::size_t workers = stage.workers.size();
        add(Topic::workers, name, fmt::format("{}: {} worker{}", name, workers, workers == 1 ? "" : "s"));
        add(Topic::kernel, name, name + ": " + stage.kernel);
        add(Topic::presence, name, "with " + name);
    }
    return facts;
}

}  // namespace

RunRecord read_plan(const std::filesystem::path& output_folder) {
    const Json plan = Json::parse(read_file(output_folder / "plan.json"));
    RunRecord record{.hosts = plan.at("hosts_used").integer()};
    for (const Json::Member& stage : plan.at("stages").object())
        record.stages.emplace(stage.key, planned_stage(stage.value));
    return record;
}

void add_report(RunRecord& record, const std::filesystem::path& output_folder) {
    const Json report = Json::parse(read_file(output_folder / "report.json"));
    record.seconds = report.at("seconds").real();
    double longest = 0;
    for (const Json::Member& entry : report.at("stages").object()) {
        StageRecord& stage = record.stages[entry.key];
        stage.ran = true;
        stage.firings = entry.value.at("firings").integer();
        stage.seconds = entry.value.at("seconds").real();
        stage.kernel_seconds = entry.value.at("calc_seconds").real();
        if (const Json* gflops = entry.value.find("gflops")) stage.gflops = gflops->real();
        if (stage.seconds <= longest) continue;
        longest = stage.seconds;
        record.bottleneck = entry.key;
    }
}

std::vector<std::vector<std::string>> differences(const std::vector<const RunRecord*>& runs) {
    std::vector<Facts> facts;
    std::map<Subject, std::multiset<std::string>> seen;
    for (const RunRecord* run : runs)
        for (const auto& [subject, text] : facts.emplace_back(facts_of(*run))) seen[subject].insert(text);

    std::vector<std::vector<std::string>> labels(runs.size());
    for (std::size_t run = 0; run < runs.size(); run++) {
        for (const auto& [subject, text] : facts[run]) {
            // A node that some runs lack is named once, and not for each thing about it.
            const std::multiset<std::string>& texts = seen.at(subject);
            const std::size_t rivals = subject.first == Topic::presence ? runs.size() : texts.size();
            if (texts.count(text) < rivals) labels[run].push_back(text);
        }
    }
    return labels;
}

}  // namespace udop::editor
