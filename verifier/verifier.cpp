#include "verifier/verifier.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "runtime/stopwatch.hpp"
#include "verifier/sitting.hpp"
#include "verifier/wording.hpp"

namespace udop {
namespace {
using namespace examiner;

/// The first node that passes the test, among those that this one's tokens come from.
template <class Test>
const Node* find_upstream(const Dataflow& flow, int node, Test test) {
    std::set<int> seen{node};
    for (std::vector<int> pending{node}; !pending.empty();) {
        const int consumer = pending.back();
        pending.pop_back();
        for (const Link& link : flow.links) {
            if (link.to.node != consumer || !seen.insert(link.from.node).second) continue;
            if (test(link.from.node)) return &flow.nodes[link.from.node];
            pending.push_back(link.from.node);
        }
    }
    return nullptr;
}

/// A node that did not run, and on which this one depends.
const Node* find_blocker(const Dataflow& flow, const Sitting& sitting, int node) {
    return find_upstream(flow, node, [&](int other) {
        return !flow.nodes[other].builtin &&
               std::ranges::none_of(sitting.subjects, [&](const Subject& subject) {
                   return subject.node == other && !subject.dropped;
               });
    });
}

/// Whether a node has had no token yet, or has failed on what a Collect made of too few.
bool wants_more_tokens(const Dataflow& flow, const Sitting& sitting) {
    const auto collects = [&](int node) { return flow.nodes[node].builtin == Builtin::collect; };
    for (std::size_t index = 0; index < sitting.subjects.size(); index++) {
        const Subject& subject = sitting.subjects[index];
        const bool has_failed = subject.dropped || !sitting.report.complete;
        if (has_failed && find_upstream(flow, subject.node, collects) != nullptr) return true;
        const bool is_starved = !has_failed && sitting.report.tallies[index].firings == 0;
        if (is_starved && sitting.report.cut_short && find_blocker(flow, sitting, subject.node) == nullptr)
            return true;
    }
    return false;
}

/// Lets the sources run on, within reason, until every node has had a token.
Sitting examine(const Application& app, const Roster& roster, const Toolchain& toolchain,
                const VerifyOptions& options) {
    constexpr long growth = 16, most_tokens = 1 << 15;
    const ExaminerProgram program(app, roster, toolchain, options);
    const Stopwatch stopwatch;
    Sitting sitting = program.sit(options.tokens, std::nullopt).value();
    const ExaminerProgram::Seconds patience(20 + 3 * stopwatch.seconds());
    for (long tokens = options.tokens; tokens < most_tokens && wants_more_tokens(app.flow, sitting);) {
        tokens *= growth;
        std::optional<Sitting> longer = program.sit(tokens, patience);
        if (!longer) break;
        sitting = std::move(*longer);
    }
    return sitting;
}

std::string counted(long count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// A stray read that was caught in the act explains why results changed with the poison.
bool follows_from(Finding finding, const Finding& earlier) {
    const bool on_input =
        earlier.fault == Fault::reads_past_halo || earlier.fault == Fault::reads_outside_array;
    if ((on_input && finding.fault == Fault::senses_surroundings) ||
        (earlier.fault == Fault::reads_outside_box && finding.fault == Fault::reads_undefined))
        finding.fault = earlier.fault;
    return is_repeat(finding, earlier);
}

void report_findings(const Application& app, const Roster& roster, std::vector<Finding> findings,
                     Diagnostics& diagnostics) {
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
        return std::tuple(finding.subject, finding.made_up, finding.fault);
    });
    for (auto finding = findings.begin(); finding != findings.end(); ++finding) {
        if (std::none_of(findings.begin(), finding,
                         [&](const Finding& earlier) { return follows_from(*finding, earlier); }))
            diagnostics.add(word_finding(*finding, app, roster));
    }
}

std::string why_unchecked(const Dataflow& flow, const Sitting& sitting, int node) {
    if (std::ranges::count(sitting.subjects, node, &Subject::node) == 0)
        return "none of its kernels can run here";
    for (std::size_t index = 0; index < sitting.subjects.size(); index++)
        if (sitting.subjects[index].node == node && sitting.report.tallies[index].firings > 0)
            return "its first tokens have no points to compute";
    const Node* blocker = find_blocker(flow, sitting, node);
    if (blocker == nullptr) return "no token reached it";
    return fmt::format("its tokens come from '{}', which {}", blocker->name,
                       blocker->effects ? "has EFFECTS" : "did not run");
}

void account_for(const Application& app, const Sitting& sitting, int node, Verification& verification) {
    const std::string& name = app.flow.nodes[node].name;
    std::vector<std::string> kernels;
    Tally total;
    bool has_failed = !sitting.report.complete;
    for (std::size_t index = 0; index < sitting.subjects.size(); index++) {
        const Subject& subject = sitting.subjects[index];
        const Tally& tally = sitting.report.tallies[index];
        if (subject.node != node) continue;
        has_failed |= subject.dropped;
        if (tally.calls == 0) continue;
        kernels.push_back(subject.kernel);
        total = {tally.firings, total.calls + tally.calls};
        const char* shortfall =
            !subject.takes_made_up_data ? "was checked on real data only: it fails on random numbers"
            : !subject.runs_in_copies   ? "was checked with guards only: copies of it fail"
            : tally.irreproducible      ? "was checked with guards only: its results do not repeat"
                                        : nullptr;
        if (shortfall != nullptr)
            verification.left_out.push_back(
                fmt::format("kernel '{}' of node '{}' {}", subject.kernel, name, shortfall));
    }
    if (!kernels.empty())
        verification.checked.push_back(fmt::format("{}: {} ({}, {})", name, fmt::join(kernels, ", "),
                                                   counted(total.firings, "firing"),
                                                   counted(total.calls, "call")));
    else if (!has_failed)
        verification.findings.add({.place = app.origins[node].place,
                                   .message = fmt::format("node '{}' was not checked: {}", name,
                                                          why_unchecked(app.flow, sitting, node)),
                                   .node = name,
                                   .severity = Severity::warning});
}

}  // namespace

Verification verify_kernels(const Application& app, const Candidates& candidates, const Cluster& cluster,
                            const Toolchain& toolchain, const VerifyOptions& options) {
    const Roster roster = draw_up_roster(app, candidates, cluster, toolchain);
    const Sitting sitting = roster.uses.empty() ? Sitting{.report = {.complete = true}}
                                                : examine(app, roster, toolchain, options);

    Verification verification;
    report_findings(app, roster, sitting.report.findings, verification.findings);
    for (const auto& [node, kernel, reason] : roster.absences)
        verification.left_out.push_back(fmt::format("kernel '{}' of node '{}' was not checked: {}", kernel,
                                                    app.flow.nodes[node].name, reason));
    for (int index = 0; index < std::ssize(app.flow.nodes); index++) {
        const Node& node = app.flow.nodes[index];
        if (node.builtin) continue;
        if (is_never_run(node))
            verification.never_run.push_back(node.name);
        else
            account_for(app, sitting, index, verification);
    }
    return verification;
}

}  // namespace udop
