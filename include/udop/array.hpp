// What a C++ or CUDA kernel uses for ports of any rank. udop/kernel.h includes it.
#pragma once

namespace udop {

constexpr int most_axes = 8;

// Global coordinates, extents or strides. Entries past the rank are 0.
struct Index {
    long at[most_axes];

    UDOP_HOST_DEVICE long& operator[](int axis) { return at[axis]; }
    UDOP_HOST_DEVICE long operator[](int axis) const { return at[axis]; }
};

// A port's array. Its loops have fixed lengths, so that a GPU keeps the indices in registers.
template <class T>
struct Array {
    T* origin;
    int rank;
    Index stride;
    Index extent;

    // Of the whole token.
    [[nodiscard]] UDOP_HOST_DEVICE long size() const {
        long points = 1;
        for (int axis = 0; axis < most_axes; axis++) points *= axis < rank ? extent[axis] : 1;
        return points;
    }

    UDOP_HOST_DEVICE T& operator[](const Index& point) const {
        long offset = 0;
        for (int axis = 0; axis < most_axes; axis++) offset += point[axis] * stride[axis];
        return origin[offset];
    }
};

// The half-open box to compute, as rows along its last axis. A scalar is one row of one point.
struct Region {
    int rank;
    Index begin;
    Index end;

    [[nodiscard]] UDOP_HOST_DEVICE long width() const {
        long points = 1;
        for (int axis = 0; axis < most_axes; axis++)
            if (axis + 1 == rank) points = end[axis] - begin[axis];
        return points;
    }

    [[nodiscard]] UDOP_HOST_DEVICE long rows() const {
        long count = 1;
        for (int axis = 0; axis < most_axes; axis++) count *= axis + 1 < rank ? end[axis] - begin[axis] : 1;
        return count;
    }

    // The first point of a row, for a `number` from 0 to `rows() - 1`.
    [[nodiscard]] UDOP_HOST_DEVICE Index row(long number) const {
        Index point = begin;
        for (int axis = most_axes - 1; axis > 0; axis--) {
            if (axis + 1 >= rank) continue;
            point[axis] += number % (end[axis] - begin[axis]);
            number /= end[axis] - begin[axis];
        }
        point[0] += number;
        return point;
    }
};

}  // namespace udop
