#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/box.hpp"
#include "base/element_type.hpp"
#include "base/expression.hpp"
#include "base/settings.hpp"

namespace udop {

/// Stands where an index refers to nothing.
inline constexpr int none = -1;

/// What a kernel finds past the edge of an array. With `closed` it never reads there.
enum class Boundary { closed, zero, clamp, mirror, periodic };

enum class Reduction { sum, min, max };

/// `from(…)`: position x of the split dimension is x × numerator / denominator + offset on this axis.
struct Scale {
    long numerator = 1;
    long denominator = 1;
    long offset = 0;
};

struct Axis {
    /// Over the node's dimensions alone. A bare name carries that dimension.
    Expression extent;
    /// The index in `Node::split` that this axis is cut along. A reduce output is never cut.
    int split_axis = none;
    std::optional<Scale> scale;
    long halo = 0;
    Boundary boundary = Boundary::closed;
    /// How far beyond its halo the plan has an input read, so that several iterations need one exchange.
    long margin = 0;
};

struct Port {
    std::string name;
    ElementType type = ElementType::float32;
    std::vector<Axis> axes;
    int border = none;  ///< The input that this output's rim is copied from.
    std::optional<Reduction> reduction;
};

struct Dimension {
    std::string name;
    std::optional<long> extent;  ///< Nothing if each firing has its own, from an input or from SHAPE.
};

/// Nodes that the runtime implements itself. Their ports are `in` and `out`, unless stated.
enum class Builtin {
    read_npy,   ///< Parameters `path`, `stream`.
    write_npy,  ///< Parameters `path`, `stream`.
    deal,       ///< Token i goes to output `out<i % ways>`.
    merge,      ///< Takes from `in0`, `in1`, … in turn, and ends when the input whose turn it is has ended.
    window,     ///< Parameters `size`, `hop`, and `tail`: "drop", "keep" or "pad". A scalar is one row.
    collect,    ///< Joins all tokens along the first axis, and emits once, at the end. A scalar is one row.
    every,      ///< Parameter `n`: passes tokens 0, n, 2n, …
    take,       ///< Parameter `n`: passes the first n tokens, then ends.
    transfer,   ///< Moves each token into its worker's memory. Only udop::Pipeline places one.
};

struct Parameter {
    std::string name;
    int setting = none;
};

/// What a node computes, whatever the plan. Its lists are in the order of the UDOP's declaration.
struct Node {
    std::string name;  ///< "step.coarse" for node `coarse` of subgraph `step`.
    std::optional<Builtin> builtin;
    std::vector<Port> inputs;
    std::vector<Port> outputs;
    std::vector<Dimension> dimensions;
    std::vector<Parameter> parameters;
    std::vector<int> split;  ///< Indices of the SPLIT dimensions.
    bool pure = false;
    bool stream = false;
    bool effects = false;
    int count = none;                 ///< The setting that says how often a source fires.
    std::optional<Expression> flops;  ///< Over the dimensions and parameters.
    int loop = none;                  ///< The innermost loop around it.
};

struct PortRef {
    int node = none;
    int port = none;

    auto operator<=>(const PortRef&) const = default;
};

inline constexpr long unbounded = std::numeric_limits<int>::max();

/// Joins an output to an input. Each input has one link that is no carry, and at most one carry for
/// each loop around it.
struct Link {
    PortRef from;
    PortRef to;
    /// The loop in whose body the edge is drawn, or whose carry this is. With `none` it is a stream.
    int loop = none;
    bool carry = false;
    bool constant = false;
    long delay = 0;
    int initial = none;  ///< The setting that fills the delay's tokens. With `none` they are zero.
    /// The tokens, besides the delay's, that a stream must be able to hold so that nothing deadlocks.
    long capacity = 1;
};

/// A name in a loop's `until`, other than `iteration`: a setting, or a scalar port of a node in the loop.
struct LoopVariable {
    std::string name;
    int setting = none;
    PortRef port;
    bool is_input = false;
};

/// Repeats the nodes [first_node, end_node). Each of them fires once in an iteration, sources too.
struct Loop {
    std::string name;
    int parent = none;
    int first_node = 0;
    int end_node = 0;
    int count = none;    ///< A setting. With `none`, only `until` ends the loop.
    int every = none;    ///< A setting. Only on an outermost loop.
    int firings = none;  ///< A setting: how often an outermost loop without inputs runs. By default once.
    std::optional<Expression> until;
    std::vector<LoopVariable> variables;
};

/// A checked graph with its subgraphs flattened. A node comes after those that feed it, except over a
/// delay or a carry, and a loop comes after its parent.
struct Dataflow {
    std::vector<Setting> settings;
    std::vector<Node> nodes;
    std::vector<Link> links;
    std::vector<Loop> loops;
};

/// The loop around the node that is inside no other, or `none`.
int outermost_loop(const Dataflow& flow, int node);

/// The value of a node's parameter, which must exist.
const Value& parameter_value(const Dataflow& flow, const Node& node, std::string_view name);

/// The extent of each dimension as far as it is known when compiling; -1 for the others.
std::vector<long> fixed_extents(const Node& node);

/// Evaluates an expression over the node's dimensions. Nothing if it needs one whose extent is -1.
std::optional<Value> evaluate_over(const Expression& expression, const Node& node,
                                   const std::vector<long>& extents);

/// The same for an expression that may also name the node's parameters.
std::optional<Value> evaluate_over(const Expression& expression, const Dataflow& flow, const Node& node,
                                   const std::vector<long>& extents);

/// The number that fills the initial tokens of the link's delay.
const Value& initial_value(const Dataflow& flow, const Link& link);

/// The port's shape for these extents. Nothing if it needs one that is -1.
std::optional<Point> shape_of(const Port& port, const Node& node, const std::vector<long>& extents);

/// The port's shape as far as it is known when compiling, with 0 for the rest: that of a token without points.
Point declared_shape(const Port& port, const Node& node);

/// The extents of the split dimensions alone.
Point split_extents(const Node& node, const std::vector<long>& extents);

}  // namespace udop
