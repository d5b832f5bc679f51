#pragma once

#include "base/program.hpp"
#include "runtime/kernel_code.hpp"
#include "verifier/examiner/journal.hpp"
#include "verifier/examiner/result.hpp"

namespace udop::examiner {

/// One kernel of one node: its code, where it runs, and what has been found about it.
class Examinee {
public:
    Examinee(const Dataflow& flow, const Brief& brief, int subject, std::vector<KernelCode> copies,
             Memory& host, Memory& memory, Journal& journal);
    /// The same kernel, with the findings shared, for another declaration of its node.
    Examinee(const Examinee& original, const Node& declared);

    const int index;
    const Subject& subject;
    const Program program;  ///< Its node alone.
    const Node& node = program.flow.nodes.front();
    const std::vector<KernelCode> copies;
    Memory& host;
    Memory& memory;  ///< The host's or a GPU's.

    [[nodiscard]] Tally& tally() const { return journal_.report().tallies[index]; }
    /// Whether nothing was found on the graph's own data. None of these counts a disagreement.
    [[nodiscard]] bool is_sound() const;
    [[nodiscard]] bool has_findings() const { return finding_count() > 0; }
    [[nodiscard]] std::size_t finding_count() const;

    /// A finding to fill in.
    [[nodiscard]] Finding finding(Fault fault, const Specimen& specimen, const Box& box) const;
    [[nodiscard]] Finding finding(Fault fault, const Specimen& specimen, const Box& box,
                                  const Difference& difference) const;

    /// Keeps the first finding of each fault on each port.
    void report(const Finding& finding);
    void report_strays(const Specimen& specimen, const Result& result);

    /// Runs the kernel's code; see `Journal::watch`.
    void watch(Finding context, const std::function<void()>& work);

private:
    [[nodiscard]] Finding finding(const Specimen& specimen, const Stray& stray) const;

    Journal& journal_;
    long time_limit_;
    double slowest_call_ = 0;
};

}  // namespace udop::examiner
