#include "editor/run/job.hpp"

#include "base/files.hpp"
#include "base/probe.hpp"
#include "base/program.hpp"
#include "editor/run/workspace.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

std::string unsaved_json(const UnsavedFiles& unsaved) {
    Json::Object texts;
    for (const auto& [path, text] : unsaved) texts.push_back({path.string(), text});
    return Json(std::move(texts)).dump();
}

/// A formula stands for itself, so that one change to a parameter is one difference between runs.
std::string as_written(const Setting& setting) {
    if (!setting.formula.empty()) return setting.formula;
    const std::string value = to_string(setting.value);
    return setting.type.kind == ParameterType::Kind::path ? fs::path(value).filename().string() : value;
}

}  // namespace

std::vector<std::string> prepare_compilation(const Job& job, const Workspace& workspace) {
    fs::create_directories(workspace.folder());  // The user may have emptied the cache.
    const fs::path unsaved = workspace.folder() / "unsaved.json";
    write_file(unsaved, unsaved_json(job.unsaved));
    std::vector<std::string> arguments{job.graph, "-o", workspace.output_folder(), "--unsaved", unsaved};
    if (!job.cluster.empty()) arguments.insert(arguments.end(), {"--hw", job.cluster});
    return arguments;
}

std::vector<std::string> read_compilation(const Job& job, const Workspace& workspace, Outcome& outcome) {
    const fs::path folder = workspace.output_folder();
    const Dataflow flow = program_from_json(Json::parse(read_file(folder / "program.json"))).flow;
    RunRecord& record = outcome.record.emplace(read_plan(folder));
    record.cluster = job.cluster.filename();
    for (const Setting& setting : flow.settings) record.settings.emplace(setting.name, as_written(setting));
    if (!job.run) return {};

    std::vector<std::string> warnings;
    for (const std::string& name : job.probes) {
        try {
            const PortRef output = find_output(flow, name);
            const fs::path file = workspace.probe_folder() / (std::to_string(outcome.probes.size()) + ".npy");
            outcome.probes.emplace(
                name, ProbeFile{file, flow.nodes[output.node].outputs[output.port].axes.empty()});
        } catch (const Error& error) {
            warnings.emplace_back(error.what());
        }
    }
    return warnings;
}

std::vector<std::string> prepare_launch(const Job& job, const Workspace& workspace, const Outcome& outcome) {
    fs::remove(workspace.trace_file());
    fs::remove(workspace.output_folder() / "report.json");
    fs::remove_all(workspace.probe_folder());
    fs::create_directory(workspace.probe_folder());
    std::vector<std::string> arguments;
    for (const auto& [name, file] : outcome.probes)
        arguments.insert(arguments.end(), {"--probe", name + '=' + file.path.string()});
    if (job.trace) arguments.emplace_back("--trace");
    if (job.under_slurm) arguments.emplace_back("--no-wait");
    return arguments;
}

}  // namespace udop::editor
