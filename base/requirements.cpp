#include "base/requirements.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace udop {
namespace {

Verdict check_share(const Dataflow& flow, const Node& node, const Expression& requirement,
                    const std::vector<long>& extents) {
    bool met_unknown = false;
    const Lookup lookup = [&](std::string_view name) -> std::optional<Value> {
        const auto dimension = std::ranges::find(node.dimensions, name, &Dimension::name);
        if (dimension == node.dimensions.end()) return parameter_value(flow, node, name);
        const long extent = extents[dimension - node.dimensions.begin()];
        if (extent >= 0) return extent;
        met_unknown = true;
        return std::nullopt;
    };
    try {
        return as_bool(requirement.evaluate(lookup)) ? Verdict::holds : Verdict::fails;
    } catch (const Error&) {
        return met_unknown ? Verdict::undecided : Verdict::fails;
    }
}

}  // namespace

Verdict check_requirements(const Dataflow& flow, const Node& node,
                           const std::vector<Expression>& requirements, const Point& parts,
                           const std::vector<long>& extents) {
    if (requirements.empty()) return Verdict::holds;
    Verdict worst = Verdict::holds;
    // On each axis a share has one of two extents, and every mix of them occurs.
    for_each_point(Box::of_shape(Point::filled(parts.rank(), 2)), [&](const Point& larger) {
        std::vector<long> share = extents;
        for (int axis = 0; axis < parts.rank(); axis++) {
            long& extent = share[node.split[axis]];
            if (extent >= 0) extent = extent / parts[axis] + (extent % parts[axis] != 0 ? larger[axis] : 0);
        }
        for (const Expression& requirement : requirements)
            if (worst != Verdict::fails) worst = std::max(worst, check_share(flow, node, requirement, share));
    });
    return worst;
}

}  // namespace udop
