#pragma once

#include <functional>
#include <optional>

#include "verifier/examiner/elements.hpp"
#include "verifier/examiner/specimen.hpp"

namespace udop::examiner {

/// An access to a point that is not the kernel's.
struct Stray {
    bool is_input = false;
    int port = none;
    Point at;
    bool is_write = false;
    Box box;  ///< The one that the kernel was to compute.
};

/// What a kernel made of a box.
struct Result {
    Token::Kind kind = Token::Kind::data;
    std::string label;
    std::vector<long> extents;
    Box box;
    std::vector<BlockPtr> outputs;  ///< Dense, in the host's memory. Empty unless `kind` is data.
    std::vector<Stray> strays;
};

struct Difference {
    int output = none;  ///< `none` where the status, a dimension or the label differs.
    Point at;
    std::string found;
    std::string expected;
};

bool is_floating_sum(const Port& port);

/// Measures results against an expected one.
class Yardstick {
public:
    /// The expected result's kernel, run again on inputs jittered with a seed. It may give nothing.
    using Rerun = std::function<std::optional<Result>(unsigned seed)>;

    /// For the same kernel: bit for bit, but for floating-point sums.
    static Yardstick exact(const Node& node, const Result& expected, Rerun rerun = {});
    /// For another kernel, or one whose flags trade exactness for speed: integers equal, and reals close.
    static Yardstick rounding(const Node& node, const Specimen& specimen, const Result& expected,
                              Rerun rerun = {});

    /// Lets a sum be off by the rounding of terms whose magnitudes add up to this, even if they cancel.
    void allow_for_terms(int output, double magnitude);

    /// `found` may be for a part of the expected box. Its reductions are then passed over.
    std::optional<Difference> check(const Result& found);

private:
    Yardstick(const Node& node, const Result& expected, Rerun rerun);
    void allow_for_conditioning();

    const Node& node_;
    const Result& expected_;
    Rerun rerun_;
    std::vector<Slack> slacks_;
};

}  // namespace udop::examiner
