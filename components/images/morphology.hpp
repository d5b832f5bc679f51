#pragma once

#include "window.hpp"

/// UDOP Morphology
/// Shrinks or grows the bright parts of a mask or an image. `operation` is erode, dilate, open (removes specks) or
/// close (fills gaps). `element` is a disk, square or diamond that reaches `radius` pixels from its centre.
/// TYPE T = uint8|uint16|int32|float|double
/// + T[H][W] in  halo(2*radius)
/// - T[H][W] out
/// PARAM string operation = open
/// PARAM string element = disk
/// PARAM int radius = 1
/// SPLIT H W
/// CATEGORY Images

namespace components {

// Takes the least pixel under the element. Starting from `none`, it passes over NaNs in any order.
template <class T>
struct Erosion {
    static constexpr T none = highest<T>;
    UDOP_HOST_DEVICE static T pick(T best, T pixel) { return pixel < best ? pixel : best; }
};

template <class T>
struct Dilation {
    static constexpr T none = lowest<T>;
    UDOP_HOST_DEVICE static T pick(T best, T pixel) { return pixel > best ? pixel : best; }
};

struct StructuringElement {
    enum class Shape { disk, square, diamond };

    Shape shape;
    long radius;

    // For distances from 0 to the radius.
    [[nodiscard]] UDOP_HOST_DEVICE bool holds(long dy, long dx) const {
        if (shape == Shape::disk) return dy * dy + dx * dx <= radius * radius;
        return shape == Shape::square || dy + dx <= radius;
    }
};

// Makes an operation from passes. A `Device` has `pass<Erosion or Dilation>(element, in, out, rows, columns)`, and
// `scratch(count)`, which gives room for so many pixels.
template <class T>
class MorphologyFilter {
public:
    MorphologyFilter(const char* operation, const char* element, long radius)
        : operation_(choose<Operation>("operation", operation, {"erode", "dilate", "open", "close"})),
          element_{choose<StructuringElement::Shape>("element", element, {"disk", "square", "diamond"}),
                   radius} {}

    template <class Device>
    void apply(Device& device, udop::View<const T, 2> in, udop::View<T, 2> out, Span rows,
               Span columns) const {
        const auto pass = [&](bool erodes, udop::View<const T, 2> from, udop::View<T, 2> to, Span y, Span x) {
            if (erodes) return device.template pass<Erosion<T>>(element_, from, to, y, x);
            return device.template pass<Dilation<T>>(element_, from, to, y, x);
        };
        if (operation_ == Operation::erode || operation_ == Operation::dilate)
            return pass(operation_ == Operation::erode, in, out, rows, columns);

        const long height = in.extent[0];
        const long width = in.extent[1];
        const Span tall = rows.widened(element_.radius, height);
        const Span wide = columns.widened(element_.radius, width);
        T* halfway = device.scratch(tall.size() * wide.size());
        const bool opens = operation_ == Operation::open;
        pass(opens, in, view_of<T>(halfway, tall, wide, height, width), tall, wide);
        pass(!opens, view_of<const T>(halfway, tall, wide, height, width), out, rows, columns);
    }

private:
    enum class Operation { erode, dilate, open, close };

    Operation operation_;
    StructuringElement element_;
};

}  // namespace components
