#include "profiler/rehearsal.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "base/files.hpp"
#include "embedder/stage.hpp"
#include "profiler/estimates.hpp"
#include "toolchain/build.hpp"
#include "toolchain/process.hpp"

namespace udop {
namespace {

constexpr const char* limit_variable = "UDOP_PROFILE_TIMEOUT";

/// The seconds after which a trial counts as hung: a minute, and more for arrays that take long to go through.
double time_limit(const Application& app, const Cast& cast) {
    constexpr double least_seconds = 60, most_seconds = 1e6, margin = 30;
    if (const char* text = std::getenv(limit_variable); text != nullptr && *text != '\0') {
        char* end = nullptr;
        const double seconds = std::strtod(text, &end);
        if (*end == '\0' && seconds > 0) return std::min(seconds, most_seconds);
        throw Error(fmt::format("{} must be a positive number of seconds, not '{}'", limit_variable, text));
    }
    double seconds = least_seconds;
    for (std::size_t node = 0; node < cast.size(); node++)
        if (cast[node] != nullptr)
            seconds += margin * modelled_seconds(app.flow, app.flow.nodes[node], Target::cpu);
    return std::min(std::round(seconds), most_seconds);
}

/// Every node's first worker is on core 0, so that one node fires at a time and none disturbs another.
Stage trial_stage(const Node& node, const Probe* probe) {
    if (probe == nullptr)
        return {.parts = Point::filled(static_cast<int>(node.split.size()), 1), .workers = {Worker()}};
    std::vector<Worker> workers;
    for (long worker = 0; worker < probe->pattern.workers; worker++) {
        const auto seat = static_cast<int>(worker * probe->seats / probe->pattern.workers);
        workers.push_back({0, seat, probe->pattern.on_gpu() ? seat : none});
    }
    return make_stage(probe->pattern, std::move(workers));
}

/// The runtime's first message, without its severity.
std::string first_message(const std::string& messages) {
    std::string line = messages.substr(0, messages.find('\n'));
    for (const std::string_view severity : {"error: ", "note: "})
        if (line.starts_with(severity)) return line.substr(severity.size());
    return line;
}

/// The node that the message is about, or else all whose kernels ran.
std::vector<std::size_t> suspects(const Application& app, const Cast& cast, const std::string& message) {
    std::vector<std::size_t> nodes;
    for (std::size_t node = 0; node < cast.size(); node++) {
        if (message.starts_with("node '" + app.flow.nodes[node].name + "' ")) return {node};
        if (cast[node] != nullptr) nodes.push_back(node);
    }
    return nodes;
}

Diagnostic failure(const Application& app, const Cast& cast, const Outcome& outcome,
                   const std::string& message, double limit) {
    const std::vector<std::size_t> nodes = suspects(app, cast, message);
    std::vector<std::string> names;
    for (const std::size_t node : nodes)
        names.push_back(cast[node] == nullptr
                            ? fmt::format("node '{}'", app.flow.nodes[node].name)
                            : fmt::format("kernel '{}' of node '{}'", cast[node]->pattern.kernel->name,
                                          app.flow.nodes[node].name));
    Diagnostic diagnostic;
    if (outcome.timed_out) {
        diagnostic.message = fmt::format("{} hangs: the profiler's trial had not ended after {} s",
                                         fmt::join(names, " or "), limit);
        diagnostic.hint = fmt::format(
            "if it is only slow, set {} to more seconds; if it waits for input, mark its UDOP EFFECTS",
            limit_variable);
    } else {
        diagnostic.message = fmt::format("{} failed in the profiler's trial: {}", fmt::join(names, " or "),
                                         message.empty() ? "the process " + describe(outcome) : message);
        diagnostic.hint =
            "a trial runs in a scratch folder, without standard streams; mark a UDOP EFFECTS if it must not "
            "run there";
    }
    if (nodes.size() == 1) {
        const Probe* probe = cast[nodes.front()];
        diagnostic.place = probe != nullptr ? probe->pattern.kernel->place : app.origins[nodes.front()].place;
        diagnostic.node = app.flow.nodes[nodes.front()].name;
    }
    return diagnostic;
}

}  // namespace

Rehearsal::Rehearsal(const Application& app, const std::vector<KernelUse>& uses, const Toolchain& toolchain)
    : app_(app), program_(build_program(app, uses, toolchain, folder_.path())) {}

Timings Rehearsal::run(const Cast& cast, const Trial& trial) const {
    Program program{.flow = app_.flow, .hosts = {"localhost"}, .trial = trial};
    for (std::size_t node = 0; node < cast.size(); node++)
        program.stages.push_back(trial_stage(app_.flow.nodes[node], cast[node]));

    const ScratchFolder files(folder_.path());
    const ScratchFolder working_folder(files.path());
    const std::filesystem::path program_file = files.path() / "program.json";
    const std::filesystem::path timings = files.path() / "timings.json";
    const std::filesystem::path messages = files.path() / "messages.txt";
    write_file(program_file, to_json(program).dump());
    write_file(messages, "");

    const double limit = time_limit(app_, cast);
    const Outcome outcome =
        udop::run({.words = {program_, program_file, "--timings", timings, "--messages", messages},
                   .folder = working_folder.path(),
                   .time_limit = std::chrono::duration<double>(limit)});
    if (!outcome.succeeded() || !std::filesystem::exists(timings))
        throw DiagnosticError(failure(app_, cast, outcome, first_message(read_file(messages)), limit));
    return timings_from_json(Json::parse(read_file(timings)));
}

}  // namespace udop
