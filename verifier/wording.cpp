#include "verifier/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/library/text.hpp"

namespace udop {
namespace {
using examiner::Fault;
using examiner::Finding;

struct Words {
    std::string deed;  ///< Continues "kernel 'k' of node 'n'".
    std::string hint;
};

bool holds_for_any_data(Fault fault) {
    return text::contains(
        std::array{Fault::ignores_strides, Fault::overwrites_reduction, Fault::miscounts_reduction,
                   Fault::keeps_state, Fault::depends_on_order, Fault::races},
        fault);
}

class Wording {
public:
    Wording(const Finding& finding, const Application& app, const Roster& roster)
        : finding_(finding),
          roster_(roster),
          kernel_(*roster.uses.at(finding.subject).kernel),
          node_(app.flow.nodes[roster.uses[finding.subject].node]),
          udop_(app.origins[roster.uses[finding.subject].node].component->udop) {}

    [[nodiscard]] Diagnostic diagnostic() const {
        const Words words = choose_words();
        const bool is_doubtful = finding_.made_up && !holds_for_any_data(finding_.fault);
        return {.place = kernel_.place,
                .message = fmt::format("kernel '{}' of node '{}' {}{}", kernel_.name, node_.name, words.deed,
                                       occasion()),
                .hint = fmt::format("{}{}{}", is_doubtful ? "unless its inputs can never be like that, " : "",
                                    words.hint, pointer_to_port()),
                .node = node_.name,
                .port = port_,
                .severity = is_doubtful ? Severity::warning : Severity::error};
    }

private:
    [[nodiscard]] const PortDeclaration* declaration() const {
        for (const auto* ports : {&udop_.inputs, &udop_.outputs})
            if (const int index = text::index_of(*ports, port_); index != none) return &(*ports)[index];
        return nullptr;
    }

    [[nodiscard]] std::string pointer_to_port() const {
        if (finding_.fault >= Fault::depends_on_box || declaration() == nullptr) return "";
        return fmt::format(" ('{}' is declared at {})", port_, to_string(declaration()->place));
    }

    [[nodiscard]] std::string occasion() const {
        if (!finding_.function.empty()) return "";
        std::string text = fmt::format(" (firing {}", finding_.firing);
        if (node_.loop != none) text += fmt::format(", iteration {}", finding_.iteration);
        if (finding_.steps > 1) text += fmt::format(", with steps = {}", finding_.steps);
        return text + (finding_.made_up ? ", with random numbers in its inputs)" : ")");
    }

    [[nodiscard]] std::string for_box() const {
        return finding_.box.empty() ? "" : " for the box " + finding_.box;
    }

    /// "out[3] is 1, not 2".
    [[nodiscard]] std::string example(std::size_t port = 0) const {
        if (port >= finding_.ports.size())
            return fmt::format("it gives {}, not {}", finding_.found, finding_.expected);
        return fmt::format("{}{} is {}, not {}", finding_.ports[port], finding_.point, finding_.found,
                           finding_.expected);
    }

    [[nodiscard]] std::string box_rule() const {
        return kernel_.requirements.empty()
                   ? "a kernel must compute any box, however small, and no more"
                   : "REQUIRE holds for a worker's share, but a box may be any part of one";
    }

    [[nodiscard]] std::string state_hint() const {
        return fmt::format(
            "remove {} from the UDOP, or the state from the kernel: look for static variables, `state`, "
            "rand() and variables that are never set",
            is_split_ ? "SPLIT" : "PURE");
    }

    [[nodiscard]] Words past_halo() const {
        const bool is_scaled = std::ranges::any_of(
            declaration()->axes, [](const AxisDeclaration& axis) { return axis.scale.has_value(); });
        return {fmt::format("reads past the halo of '{}': it reads {}{}, {} away from {}, but the halo is {}",
                            port_, element_, for_box(), finding_.distance,
                            is_scaled ? "what `from` makes of it" : "it", finding_.halo),
                finding_.steps > 1
                    ? "an input is readable `steps - 1` carried halos beyond its own, and no further"
                    : fmt::format("declare a halo of {} or more, or mend the {}", finding_.distance,
                                  is_scaled ? "`from` or the indices" : "indices")};
    }

    [[nodiscard]] Words outside_array() const {
        const std::string deed =
            fmt::format("reads outside the array '{}': it reads {}{}, but the shape is {}", port_, element_,
                        for_box(), finding_.expected.empty() ? "scalar" : finding_.expected);
        if (finding_.steps > 1) return {deed, "at its inner steps, a STEPS kernel applies the edges itself"};
        if (std::ranges::none_of(declaration()->axes, [](const auto& axis) { return axis.halo.has_value(); }))
            return {deed, "mend the indices, or the port's shape"};
        return {deed,
                "a plain halo(n) ends at the edge; give it a mode, as in halo(1, clamp), or the outputs a "
                "border"};
    }

    [[nodiscard]] Words surroundings() const {
        const std::string evidence = fmt::format("with other values there, {}{}", example(1), for_box());
        if (!is_split_)
            return {fmt::format("reads outside the array '{}': {}", port_, evidence), "mend the indices"};
        return {fmt::format("reads past the halo of '{}', or outside the array: {}", port_, evidence),
                "widen the halo, give it a mode such as clamp, or mend the indices"};
    }

    [[nodiscard]] Words failure() const {
        const std::string cause = finding_.found;
        if (finding_.concurrent)
            return {fmt::format("fails when two workers run it at once: {}", cause), state_hint()};
        const std::string where = finding_.function.empty() ? for_box() : " in " + finding_.function;
        if (cause.starts_with("it hangs"))
            return {fmt::format("fails{}: {}", where, cause),
                    "if it is only slow, raise --timeout; if it waits for input, mark its UDOP EFFECTS"};
        return {fmt::format("fails{}: {}", where, cause),
                is_split_ && finding_.function.empty() ? box_rule() + "; only the box and its halo are there"
                                                       : "it ran in a scratch folder, without standard "
                                                         "streams; mark its UDOP EFFECTS if it must not"};
    }

    [[nodiscard]] Words choose_words() const {
        switch (finding_.fault) {
            case Fault::reads_past_halo:
                return past_halo();
            case Fault::reads_outside_array:
                return outside_array();
            case Fault::senses_surroundings:
                return surroundings();
            case Fault::reads_outside_box:
                return {fmt::format("reads its output '{}' outside the {}: it reads {}{}", port_, limit_,
                                    element_, for_box()),
                        is_split_
                            ? "other boxes may be computed later or elsewhere; a recurrence cannot be SPLIT"
                            : "mend the indices"};
            case Fault::reads_undefined:
                return {fmt::format("uses memory that is undefined: with other values there, {}{}", example(),
                                    for_box()),
                        "outputs start undefined, so write each point before reading it, and read only the "
                        "inputs' own"};
            case Fault::writes_input:
                return {fmt::format("writes into its input '{}', at {}", port_, element_),
                        "inputs are read-only, since other nodes and workers share them; work on a copy"};
            case Fault::writes_outside_box:
                return {fmt::format("writes '{}' outside the {}: it writes {}{}", port_, limit_, element_,
                                    for_box()),
                        is_split_ ? box_rule() : "mend the indices, or the port's shape"};
            case Fault::leaves_unwritten:
                return {fmt::format("leaves output '{}' unwritten at {}{}", port_, element_, for_box()),
                        fmt::format("outputs start undefined, so write every point of the {}{}", limit_,
                                    is_split_ ? "; border(input) copies a rim" : "")};
            case Fault::ignores_strides:
                return {
                    fmt::format("does not go by the strides of '{}'", fmt::join(finding_.ports, "', '")),
                    fmt::format(
                        "under SPLIT an array holds only a box and its halo, so it is not dense, and each "
                        "port has its own strides: index by {}_stride",
                        port_)};
            case Fault::overwrites_reduction:
                return {fmt::format("overwrites the reduction '{}': given a value to start from, {}", port_,
                                    example()),
                        "accumulate into it with the declared operator; it starts at the identity"};
            case Fault::miscounts_reduction:
                return {
                    fmt::format(
                        "does not count each point once in the reduction '{}': from parts of the box {}, {}",
                        port_, finding_.box, example()),
                    "accumulate just the points of the box, with the declared operator, and scale nothing by "
                    "the box's size"};
            case Fault::depends_on_box:
                return {
                    fmt::format("gives results that depend on the box: {}{}", example(), for_box()),
                    "under SPLIT a point must get the same bits in any box, from no more than its halo; use "
                    "global coordinates"};
            case Fault::differs_from_single_steps:
                return {
                    fmt::format("does not give what {} single steps do: {}", finding_.steps, example()),
                    "each inner step must apply the edges and carry every output; only the last is reduced"};
            case Fault::keeps_state:
                return {
                    fmt::format("keeps state, but is {}: on the same inputs again, {}", purity_, example()),
                    state_hint()};
            case Fault::depends_on_order:
                return {fmt::format("keeps state, but is {}: with the tokens in another order, {}", purity_,
                                    example()),
                        state_hint()};
            case Fault::races:
                return {fmt::format("shares state among its workers, but is {}: when two run at once, {}",
                                    purity_, example()),
                        "workers may share static variables; keep scratch space on the stack, or in `state`"};
            case Fault::disagrees:
                return {fmt::format("disagrees with kernel '{}': {}",
                                    roster_.uses.at(finding_.other_subject).kernel->name, example()),
                        "mend the one that is wrong, since a plan may choose either"};
            case Fault::fails:
                return failure();
        }
        throw std::logic_error("unknown fault");
    }

    const Finding& finding_;
    const Roster& roster_;
    const Kernel& kernel_;
    const Node& node_;
    const Udop& udop_;
    const bool is_split_ = !node_.split.empty();
    const std::string_view purity_ = is_split_ ? "SPLIT, and so PURE" : "PURE";
    const std::string_view limit_ = is_split_ ? "box" : "array";
    const std::string port_ = finding_.ports.empty() ? "" : finding_.ports.front();
    const std::string element_ = port_ + finding_.point;
};

}  // namespace

Diagnostic word_finding(const Finding& finding, const Application& app, const Roster& roster) {
    if (finding.subject == none) return {.message = "the trial run failed: " + finding.found};
    return Wording(finding, app, roster).diagnostic();
}

}  // namespace udop
