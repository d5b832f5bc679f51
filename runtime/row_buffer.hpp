#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "runtime/block.hpp"

namespace udop {

/// A stream's tokens joined along their first axis, of which it keeps a moving range of rows.
/// A scalar is one row. Rows are numbered from the start of the stream.
class RowBuffer {
public:
    /// `row_shape` stands until the first token brings its own.
    RowBuffer(ElementType type, const Point& row_shape) : type_(type), row_shape_(row_shape) {}

    /// The block must be dense and in the host's memory. Throws Error if its rows are unlike the earlier ones,
    /// or there is no room.
    void append(const Block& token);
    /// The number of rows appended so far.
    [[nodiscard]] long end() const { return end_; }

    /// The rows [first, first + count), with zeros for those that have not come.
    [[nodiscard]] BlockPtr copy_rows(long first, long count, Memory& host_memory) const;
    void drop_before(long row);

private:
    [[nodiscard]] long row_bytes() const;

    ElementType type_;
    Point row_shape_;
    bool has_rows_ = false;
    long begin_ = 0;
    long end_ = 0;
    std::vector<std::byte> bytes_;
};

}  // namespace udop
