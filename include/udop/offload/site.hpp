// What udop-cc says of the memory that a loop uses.
#pragma once

#include <vector>

namespace udop::offload {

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
