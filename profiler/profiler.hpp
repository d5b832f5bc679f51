#pragma once

#include <filesystem>

#include "model/candidates.hpp"
#include "model/plan.hpp"
#include "model/planning/fusable.hpp"
#include "profiler/lengths.hpp"
#include "profiler/survey.hpp"

namespace udop {

struct ProfileOptions {
    std::filesystem::path database;  ///< Empty for the one in the user's cache folder.
    std::filesystem::path output;    ///< The output folder, which need not exist.
    Progress progress;               ///< It gets no line if all times were stored.
    bool runs_kernels = true;        ///< Without, a time that is not stored is estimated.
};

/// Finds what an application's patterns cost on a cluster. It refers to its arguments, and replaces the
/// application's guesses of loops' and streams' lengths by what it learns. Each function throws Error, naming
/// the kernel if one crashes, fails or hangs.
class Profiler {
public:
    /// `toolchain` is aimed at the cluster.
    Profiler(Application& app, const Candidates& candidates, const Cluster& cluster,
             const Toolchain& toolchain, ProfileOptions options);

    /// From the stored times of each kind of host. What those lack is timed on this machine, or else modelled.
    Costs costs();
    /// The kinds whose costs that took from this machine.
    [[nodiscard]] const std::vector<std::string>& unmeasured_kinds() const { return unmeasured_; }

    /// Times what is not stored, or with `again` everything, on one host of each of these groups' kinds.
    void measure(const std::vector<std::size_t>& groups, bool again);

    /// The contents of the output folder's `sheet_file`.
    [[nodiscard]] Json sheet(const Plan& plan) const;

private:
    /// The patterns, given what is known of loops and streams. It also finds the nodes that may be tiled.
    Patterns prepare();
    [[nodiscard]] KindSurvey survey_of(std::size_t kind, const Patterns& patterns);
    /// `group` is null for this machine. Tells whether anything was left to do.
    bool complete(KindSurvey& survey, const HostGroup* group, bool again = false);

    Application& app_;
    const Candidates& candidates_;
    const Cluster& cluster_;
    const Toolchain& toolchain_;
    ProfileOptions options_;
    ProfileDatabase database_;
    HostKinds kinds_;
    Keys keys_;
    std::vector<Length> lengths_;
    std::vector<Fusable> fusables_;
    std::vector<std::string> unmeasured_;
};

}  // namespace udop
