#include "verifier/examiner/specimen.hpp"

#include <cmath>
#include <limits>
#include <random>

#include "runtime/boundary.hpp"
#include "runtime/footprint.hpp"
#include "verifier/examiner/elements.hpp"

namespace udop::examiner {
namespace {

using Random = std::mt19937;

Point point_of(const Port& port, const long* values) { return Point(std::span(values, port.axes.size())); }

/// The numbers of a dense block. A complex element is two.
template <class Element>
auto numbers_of(const Block& block) {
    const long count = block.box().volume();
    if constexpr (std::is_arithmetic_v<Element>) {
        return row_of<Element>(block, block.box().begin, count);
    } else {
        return row_of<typename Element::value_type>(block, block.box().begin, 2 * count);
    }
}

template <class Number>
bool is_whole(Number number) {
    return std::trunc(number) == number;
}

template <std::integral Number>
void vary(std::span<Number> numbers, Random& random) {
    if (std::ranges::adjacent_find(numbers, std::not_equal_to()) != numbers.end()) return;
    for (Number& number : numbers)
        if (random() % 2 == 0) number = number == 0 ? 1 : number / 2;
}

template <std::floating_point Number>
void vary(std::span<Number> numbers, Random& random) {
    double least = std::numeric_limits<double>::infinity(), most = -least;
    for (const double number : numbers) {
        if (!std::isfinite(number)) continue;
        least = std::min(least, number);
        most = std::max(most, number);
    }
    const bool stays_whole = least < most && std::ranges::all_of(numbers, is_whole<Number>);
    if (least > most) least = most = 0;
    if (least == most) least = most == 0 ? 0.25 : most / 2;
    for (Number& number : numbers) {
        const double value = std::lerp(least, most, std::generate_canonical<double, 32>(random));
        number = static_cast<Number>(stays_whole ? std::round(value) : value);
    }
}

/// Makes the points past the array's edges show those within it again, as far as the block has them.
void mend_boundary(Block& block, const Port& port, const Point& shape) {
    for (const Patch& patch : patches_of(block.box(), port, shape)) {
        if (!patch.offset) {
            fill(block, patch.box, Poison::zero);
        } else if (translate(patch.box, *patch.offset) != patch.box &&
                   block.box().contains(translate(patch.box, *patch.offset))) {
            copy_box(block, block, patch.box, *patch.offset);
        }
    }
}

/// A copy in which `change` has been given the numbers of each input.
template <class Change>
Specimen made_up(const Node& node, const Specimen& specimen, Change change) {
    Specimen copy = excerpt(node, specimen, specimen.domain);
    copy.made_up = true;
    for (int input = 0; input < std::ssize(node.inputs); input++) {
        Block& block = *copy.firing.inputs[input]->blocks.front();
        if (block.box().empty()) continue;
        visit_element(block.type(), [&]<class Element>(Element) { change(numbers_of<Element>(block)); });
        mend_boundary(block, node.inputs[input], copy.shape(input));
    }
    return copy;
}

}  // namespace

BlockPtr borrow_block(const Port& port, const udop_array& array, Memory& host) {
    const Point strides = point_of(port, array.stride);
    const Box box{point_of(port, array.begin), point_of(port, array.end)};
    const Block from_origin(host, static_cast<std::byte*>(array.origin), port.type, Box::of_shape(box.end),
                            strides);
    return std::make_shared<Block>(host, from_origin.address(box.begin), port.type, box, strides);
}

Specimen borrow_specimen(const Node& node, const udop_call& call, Memory& host) {
    Firing firing{.index = call.firing,
                  .iteration = call.iteration,
                  .label = call.label,
                  .extents = {call.dimensions, call.dimensions + node.dimensions.size()}};
    for (std::size_t input = 0; input < node.inputs.size(); input++) {
        const Port& port = node.inputs[input];
        const udop_array& array = call.inputs[input];
        firing.inputs.push_back(input_of(borrow_block(port, array, host), point_of(port, array.extent)));
    }
    return {.firing = std::move(firing)};
}

InputPtr input_of(BlockPtr block, const Point& shape) {
    return std::make_shared<InputToken>(InputToken{.token = {.shape = shape}, .blocks = {std::move(block)}});
}

long bytes_touched(const Node& node, const Specimen& specimen, const Box& box) {
    std::size_t bytes = 0;
    for (int input = 0; input < std::ssize(node.inputs); input++)
        bytes +=
            reach(box, node.inputs[input], specimen.shape(input)).volume() * size_of(node.inputs[input].type);
    for (std::size_t output = 0; output < node.outputs.size(); output++) {
        const Port& port = node.outputs[output];
        if (const std::optional<Point> shape = shape_of(port, node, specimen.firing.extents))
            bytes += project(box, port, *shape).volume() * size_of(port.type);
    }
    return static_cast<long>(bytes);
}

Specimen excerpt(const Node& node, const Specimen& specimen, const Box& box) {
    Specimen copy = specimen;
    copy.domain = box;
    for (int input = 0; input < std::ssize(node.inputs); input++) {
        const Block& source = specimen.block(input);
        const BlockPtr block = allocate_block(source.memory(), source.type(),
                                              reach(box, node.inputs[input], specimen.shape(input)));
        copy_box(source, *block, block->box());
        copy.firing.inputs[input] = input_of(block, specimen.shape(input));
    }
    return copy;
}

Specimen varied(const Node& node, const Specimen& specimen) {
    Random random(specimen.firing.index);
    return made_up(node, specimen, [&](auto numbers) { vary(numbers, random); });
}

Specimen jittered(const Node& node, const Specimen& specimen, unsigned seed) {
    Random random(seed);
    return made_up(node, specimen, [&]<class Number>(std::span<Number> numbers) {
        if constexpr (std::is_floating_point_v<Number>) {
            for (Number& number : numbers)
                if (!is_whole(number))
                    number += number * std::numeric_limits<Number>::epsilon() * (random() % 4);
        }
    });
}

}  // namespace udop::examiner
