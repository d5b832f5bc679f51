#include "runtime/reduction.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <type_traits>

namespace udop {
namespace {

template <class Element>
std::span<Element> elements_of(const Block& block) {
    return {reinterpret_cast<Element*>(block.data()), static_cast<std::size_t>(block.box().volume())};
}

template <class Element>
Element identity(Reduction reduction) {
    if constexpr (std::is_arithmetic_v<Element>) {
        using Limits = std::numeric_limits<Element>;
        if (reduction == Reduction::min) return Limits::has_infinity ? Limits::infinity() : Limits::max();
        if (reduction == Reduction::max) return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
    }
    return Element{};
}

template <class Element>
Element combined(Reduction reduction, Element a, Element b) {
    if constexpr (std::is_arithmetic_v<Element>) {
        // std::min and std::max keep a NaN only in `a`, and which part has it depends on the plan.
        if (reduction != Reduction::sum && std::isnan(b)) return b;
        if (reduction == Reduction::min) return std::min(a, b);
        if (reduction == Reduction::max) return std::max(a, b);
    }
    if constexpr (std::is_integral_v<Element>) {
        // Wrapping is the one way to overflow that does not depend on how the sum was split.
        return static_cast<Element>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
    } else {
        return a + b;
    }
}

}  // namespace

BlockPtr identity_block(Memory& host_memory, ElementType type, Reduction reduction, const Point& shape) {
    BlockPtr block = allocate_block(host_memory, type, Box::of_shape(shape));
    visit_element(type, [&]<class Element>(Element) {
        std::ranges::fill(elements_of<Element>(*block), identity<Element>(reduction));
    });
    return block;
}

void combine(Reduction reduction, Block& total, const Block& part) {
    visit_element(total.type(), [&]<class Element>(Element) {
        const std::span<Element> totals = elements_of<Element>(total);
        std::ranges::transform(totals, elements_of<Element>(part), totals.begin(),
                               [&](Element a, Element b) { return combined(reduction, a, b); });
    });
}

}  // namespace udop
