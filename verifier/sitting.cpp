#include "verifier/sitting.hpp"

#include <fmt/format.h>

#include <csignal>
#include <numeric>

#include "base/files.hpp"
#include "toolchain/build.hpp"
#include "toolchain/process.hpp"

namespace udop {
namespace {
using namespace examiner;
namespace fs = std::filesystem;

std::vector<KernelUse> with_copies(const Application& app, const Roster& roster) {
    std::vector<KernelUse> copies;
    for (std::size_t index = 0; index < roster.uses.size(); index++) {
        const Subject& subject = roster.subjects[index];
        copies.insert(copies.end(), copies_needed(app.flow.nodes[subject.node], subject), roster.uses[index]);
    }
    return copies;
}

/// Why the process ended early.
Finding last_words(const fs::path& folder, const Outcome& outcome, long time_limit) {
    std::string text = fs::exists(folder / pending_file) ? read_file(folder / pending_file) : "";
    text.resize(std::min(text.find('\0'), text.size()));
    Finding finding = text.empty() ? Finding() : finding_from_json(Json::parse(text));
    if (!finding.found.empty()) return finding;
    finding.found = outcome.signal == SIGALRM
                        ? fmt::format("it hangs, and was stopped after {} s", time_limit)
                        : "the process " + describe(outcome);
    return finding;
}

void add_new(std::vector<Finding>& known, const std::vector<Finding>& findings) {
    for (const Finding& finding : findings)
        if (std::ranges::none_of(known, [&](const Finding& other) { return is_repeat(finding, other); }))
            known.push_back(finding);
}

}  // namespace

ExaminerProgram::ExaminerProgram(const Application& app, const Roster& roster, const Toolchain& toolchain,
                                 const VerifyOptions& options)
    : app_(app),
      roster_(roster),
      options_(options),
      program_(build_program(app, with_copies(app, roster), toolchain, folder_.path(),
                             {"verify_main", "verifier/examiner/verify_main.hpp", "libudop_examiner.a"})) {}

Program ExaminerProgram::trial_program(const std::vector<Subject>& subjects, long source_tokens) const {
    Program program{
        .flow = app_.flow, .hosts = {"localhost"}, .trial = {{source_tokens, options_.iterations, 1}}};
    for (const Node& node : app_.flow.nodes)
        program.stages.push_back(
            {.parts = Point::filled(static_cast<int>(node.split.size()), 1), .workers = {Worker()}});
    for (const Subject& subject : subjects) {
        if (subject.dropped) continue;
        Stage& stage = program.stages[subject.node];
        stage.kernel = subject.kernel;
        stage.writes_label = stage.has_shape = true;
        stage.shape_inputs.resize(app_.flow.nodes[subject.node].inputs.size());
        std::iota(stage.shape_inputs.begin(), stage.shape_inputs.end(), 0);
    }
    return program;
}

std::optional<Sitting> ExaminerProgram::sit(long source_tokens, std::optional<Seconds> limit) const {
    Brief brief{roster_.subjects, options_.tokens, options_.time_limit};
    std::vector<Finding> findings;
    while (true) {
        const ScratchFolder files(folder_.path());
        const ScratchFolder working_folder(files.path());
        write_file(files.path() / program_file, to_json(trial_program(brief.subjects, source_tokens)).dump());
        write_file(files.path() / brief_file, to_json(brief).dump());
        write_file(files.path() / report_file,
                   to_json(Report{.tallies = std::vector<Tally>(brief.subjects.size())}).dump());
        const Outcome outcome =
            run({.words = {program_, files.path()}, .folder = working_folder.path(), .time_limit = limit});
        if (outcome.timed_out) return std::nullopt;

        Report report = report_from_json(Json::parse(read_file(files.path() / report_file)));
        add_new(findings, report.findings);
        if (!report.complete) {
            const Finding end = last_words(files.path(), outcome, options_.time_limit);
            if (end.subject != none) {
                Subject& subject = brief.subjects.at(end.subject);
                subject.takes_made_up_data &= !end.made_up;
                subject.runs_in_copies &= !end.in_spare_copy;
                subject.dropped = !end.made_up && !end.in_spare_copy;
                if (subject.dropped) findings.push_back(end);
                continue;
            }
            findings.push_back(end);
        }
        report.findings = std::move(findings);
        return Sitting{std::move(brief.subjects), std::move(report)};
    }
}

}  // namespace udop
