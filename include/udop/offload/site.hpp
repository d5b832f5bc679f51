// What udop-cc says of the memory that a loop uses.
#pragma once

#include <vector>

namespace udop::offload {

/// An array is found from a pointer that lies up to so many bytes before it. The translator refuses what may lie further.
constexpr unsigned widest_offset = 64;

enum Use : unsigned {
    reads = 1,
    writes = 2,
    indexes = 4,     ///< Without this, only the element that a pointer is at.
    looks_back = 8,  ///< Its pointer may be the end of an array.
};

/// A variable, or whatever one pointer, or one column of pointers, leads to.
struct Object {
    long element_bytes;
    unsigned use;
};

/// Each element of one object has a pointer to another.
struct Link {
    int from;
    long offset;
    int to;
};

struct Site {
    const char* place;
    std::vector<Object> objects;
    std::vector<Link> links;
    bool is_in_team = false;  ///< All threads of a parallel region come to it.
    /// A team of one cannot show that its iterations are independent.
    bool needs_company = false;
};

}  // namespace udop::offload
