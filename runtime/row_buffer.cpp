#include "runtime/row_buffer.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace udop {

void RowBuffer::append(const Block& token) {
    const Point shape = token.box().shape();
    const long rows = shape.rank() == 0 ? 1 : shape[0];
    const Point row = row_shape(shape);
    if (has_rows_ && rows == 0) return;
    if (has_rows_ && row != row_shape_) {
        throw Error("its token's rows are " + to_string(row) + ", but the earlier ones were " +
                    to_string(row_shape_));
    }
    row_shape_ = row;
    has_rows_ = rows > 0;
    try {
        bytes_.insert(bytes_.end(), token.data(), token.data() + rows * row_bytes());
    } catch (const std::bad_alloc&) {
        throw Error("the host is out of memory: it has no room for more than " +
                    std::to_string(end_ - begin_) + " rows");
    }
    end_ += rows;
}

BlockPtr RowBuffer::copy_rows(long first, long count, Memory& host_memory) const {
    BlockPtr block = allocate_block(host_memory, type_, Box::of_shape(prepend(count, row_shape_)));

    const long present = std::min(count, end_ - first);
    std::byte* padding =
        std::copy_n(bytes_.begin() + (first - begin_) * row_bytes(), present * row_bytes(), block->data());
    std::fill_n(padding, (count - present) * row_bytes(), std::byte{0});
    return block;
}

void RowBuffer::drop_before(long row) {
    const long dropped = std::min(row, end_) - begin_;
    // Moving the rest down only once it is the smaller half keeps the cost for each row constant.
    if (2 * dropped < end_ - begin_) return;
    bytes_.erase(bytes_.begin(), bytes_.begin() + dropped * row_bytes());
    begin_ += dropped;
}

long RowBuffer::row_bytes() const {
    return Box::of_shape(row_shape_).volume() * static_cast<long>(size_of(type_));
}

}  // namespace udop
