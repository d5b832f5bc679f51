#include "verifier/examiner/result.hpp"

#include <limits>
#include <utility>

namespace udop::examiner {
namespace {

bool is_single(const Port& port) {
    return port.type == ElementType::float32 || port.type == ElementType::complex64;
}

/// The most that adding so many terms one by one is likely to lose, relative to their sum.
template <class Real>
double drift(long terms) {
    return std::min(static_cast<double>(terms) * std::numeric_limits<Real>::epsilon() / 2, 0.5);
}

std::string describe(Token::Kind kind) {
    return kind == Token::Kind::data ? "a token" : kind == Token::Kind::gap ? "UDOP_SKIP" : "UDOP_END";
}

std::optional<Difference> compare_descriptions(const Node& node, const Result& found,
                                               const Result& expected) {
    if (found.kind != expected.kind)
        return Difference{.found = describe(found.kind), .expected = describe(expected.kind)};
    if (found.kind != Token::Kind::data) return std::nullopt;
    for (std::size_t index = 0; index < node.dimensions.size(); index++) {
        if (found.extents[index] == expected.extents[index]) continue;
        const std::string start = node.dimensions[index].name + " = ";
        return Difference{.found = start + std::to_string(found.extents[index]),
                          .expected = start + std::to_string(expected.extents[index])};
    }
    // Only the worker with the first point names a token.
    if (found.label != expected.label && found.box.begin == expected.box.begin)
        return Difference{.found = "the label '" + found.label + "'", .expected = "'" + expected.label + "'"};
    return std::nullopt;
}

}  // namespace

bool is_floating_sum(const Port& port) { return port.reduction == Reduction::sum && !is_integer(port.type); }

Yardstick::Yardstick(const Node& node, const Result& expected, Rerun rerun)
    : node_(node), expected_(expected), rerun_(std::move(rerun)), slacks_(expected.outputs.size()) {}

Yardstick Yardstick::exact(const Node& node, const Result& expected, Rerun rerun) {
    Yardstick yardstick(node, expected, std::move(rerun));
    for (std::size_t output = 0; output < expected.outputs.size(); output++) {
        const Port& port = node.outputs[output];
        // Even a double may have been summed in floats. Of 0 and -0, a minimum may be either.
        if (port.reduction)
            yardstick.slacks_[output] = is_floating_sum(port)
                                            ? Slack{.relative = 1e-5 + drift<float>(expected.box.volume())}
                                            : Slack{.absolute = std::numeric_limits<double>::denorm_min()};
    }
    return yardstick;
}

Yardstick Yardstick::rounding(const Node& node, const Specimen& specimen, const Result& expected,
                              Rerun rerun) {
    const bool single =
        std::ranges::any_of(node.inputs, is_single) || std::ranges::any_of(node.outputs, is_single);
    long points = expected.box.volume();
    for (int input = 0; input < std::ssize(node.inputs); input++)
        points = std::max(points, specimen.block(input).box().volume());

    Yardstick yardstick(node, expected, std::move(rerun));
    for (std::size_t output = 0; output < expected.outputs.size(); output++) {
        const Block& block = *expected.outputs[output];
        const Port& port = node.outputs[output];
        if (is_integer(port.type)) continue;
        const bool may_be_sum = !port.reduction || is_floating_sum(port);
        const long terms = may_be_sum ? points / std::max(block.box().volume(), 1L) : 1;
        const double relative = single ? 1e-4 + drift<float>(terms) : 1e-9 + drift<double>(terms);
        yardstick.slacks_[output] = {relative, relative * mean_magnitude(block)};
    }
    return yardstick;
}

void Yardstick::allow_for_terms(int output, double magnitude) {
    slacks_[output].absolute += slacks_[output].relative * magnitude;
}

// Where the last places of the inputs decide a result, as in a difference of near equals, rounding does too.
void Yardstick::allow_for_conditioning() {
    constexpr unsigned reruns = 3;
    constexpr double margin = 8;
    const Rerun rerun = std::exchange(rerun_, nullptr);
    for (unsigned seed = 1; seed <= reruns; seed++) {
        const std::optional<Result> nearby = rerun(seed);
        if (!nearby || nearby->kind != Token::Kind::data || nearby->extents != expected_.extents) continue;
        for (std::size_t output = 0; output < slacks_.size(); output++)
            if (slacks_[output].relative > 0)
                slacks_[output].absolute +=
                    margin * largest_gap(*nearby->outputs[output], *expected_.outputs[output]);
    }
}

std::optional<Difference> Yardstick::check(const Result& found) {
    if (auto difference = compare_descriptions(node_, found, expected_)) return difference;
    for (int output = 0; output < std::ssize(found.outputs); output++) {
        if (node_.outputs[output].reduction && found.box != expected_.box) continue;
        const Block &a = *found.outputs[output], &b = *expected_.outputs[output];
        std::optional<Point> at = first_mismatch(a, b, slacks_[output]);
        if (at && rerun_ && slacks_[output].relative > 0) {
            allow_for_conditioning();
            at = first_mismatch(a, b, slacks_[output]);
        }
        if (at) return Difference{output, *at, element_text(a, *at), element_text(b, *at)};
    }
    return std::nullopt;
}

}  // namespace udop::examiner
