#include "verifier/roster.hpp"

#include <fmt/format.h>

#include "model/library/port_attributes.hpp"
#include "model/library/text.hpp"
#include "model/planning/patterns.hpp"
#include "model/planning/splits.hpp"
#include "model/planning/steps.hpp"

namespace udop {
namespace {
using Role = Argument::Role;

/// Whether it has asked for instructions that round a vector loop's body and its remainder differently.
bool answers_for_its_bits(const Kernel& kernel) {
    const auto is_loose = [](const std::string& word) {
        return text::is_any_of(word,
                               {"fma", "avx512vl", "-mfma", "-mavx512vl", "-Ofast", "-ffp-contract=fast",
                                "-ffp-contract=on", "-fassociative-math", "-freciprocal-math"}) ||
               word.ends_with("fast-math") || word.ends_with("fast_math") || word.ends_with("fmad=true") ||
               word.starts_with("-funsafe-math") || word == "-cl-fast-relaxed-math" ||
               word == "-cl-mad-enable" || word.starts_with("-cl-unsafe-math");
    };
    return std::ranges::any_of(kernel.flags, is_loose) || std::ranges::any_of(kernel.features, is_loose);
}

std::vector<std::string> strideless_ports(const Kernel& kernel, const Udop& udop) {
    std::vector<std::string> names;
    if (kernel.language == Language::fortran) return names;
    for (const Argument& argument : kernel.fire.arguments) {
        const bool is_input = argument.role == Role::input;
        if ((!is_input && argument.role != Role::output) || argument.is_view) continue;
        const PortDeclaration& port = (is_input ? udop.inputs : udop.outputs)[argument.index];
        if (is_cut(port) && port.axes.size() > 1 &&
            text::index_of(kernel.fire.arguments, port.name + "_stride") == none)
            names.push_back(port.name);
    }
    return names;
}

class Clerk {
public:
    Clerk(const Application& app, const Candidates& candidates, const Cluster& cluster,
          const Toolchain& toolchain)
        : app_(app), candidates_(candidates), cluster_(cluster), toolchain_(toolchain) {}

    void enrol(int node, const Kernel& kernel) {
        const std::optional<Point> parts = fewest_parts(node, kernel);
        if (const std::optional<std::string> reason = obstacle(node, kernel, parts))
            return roster.absences.push_back({node, kernel.name, *reason});
        roster.uses.push_back({node, &kernel});
        roster.subjects.push_back({.node = node,
                                   .kernel = kernel.name,
                                   .on_gpu = kernel.target != Target::cpu,
                                   .uses_opencl = kernel.target == Target::opencl,
                                   .exact = !answers_for_its_bits(kernel),
                                   .parts = {parts->begin(), parts->end()},
                                   .strideless = strideless_ports(kernel, app_.origins[node].component->udop),
                                   .steps = steps_of(app_.flow, node, kernel)});
    }

    Roster roster;

private:
    [[nodiscard]] std::optional<Point> fewest_parts(int node, const Kernel& kernel) const {
        const Node& subject = app_.flow.nodes[node];
        const Point whole = Point::filled(static_cast<int>(subject.split.size()), 1);
        if (check_requirements(app_.flow, subject, kernel, whole) != Verdict::fails) return whole;
        const std::optional<Pattern> pattern = narrowest_pattern(app_, node, kernel, cluster_);
        return pattern ? std::optional(pattern->parts) : std::nullopt;
    }

    [[nodiscard]] std::optional<std::string> obstacle(int node, const Kernel& kernel,
                                                      const std::optional<Point>& parts) const {
        if (devices_of(toolchain_.machine, kernel.target) == 0)
            return fmt::format("it needs {}, and this machine has none", device_name(kernel.target));
        if (auto reason = why_unusable(kernel, toolchain_)) return reason;
        if (!parts) return "its REQUIRE does not hold";
        if (check_requirements(app_.flow, app_.flow.nodes[node], kernel, *parts) == Verdict::undecided &&
            !text::contains(candidates_[node], &kernel))
            return "its REQUIRE is about shapes that are fixed only at run time";
        return std::nullopt;
    }

    const Application& app_;
    const Candidates& candidates_;
    const Cluster& cluster_;
    const Toolchain& toolchain_;
};

}  // namespace

Roster draw_up_roster(const Application& app, const Candidates& candidates, const Cluster& cluster,
                      const Toolchain& toolchain) {
    Clerk clerk(app, candidates, cluster, toolchain);
    for (int node = 0; node < std::ssize(app.origins); node++) {
        if (is_never_run(app.flow.nodes[node])) continue;
        const NodeOrigin& origin = app.origins[node];
        for (const Kernel* kernel : origin.kernels) clerk.enrol(node, *kernel);
        for (const Kernel* kernel : origin.passed_over) clerk.enrol(node, *kernel);
    }
    return std::move(clerk.roster);
}

}  // namespace udop
