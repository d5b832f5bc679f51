#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/npy.hpp"
#include "runtime/npy_kernels.hpp"

namespace udop {
namespace {

class NpyReader {
public:
    NpyReader(const Dataflow& flow, const Node& node)
        : path_(to_string(parameter_value(flow, node, "path"))),
          stream_(as_bool(parameter_value(flow, node, "stream"))),
          type_(node.outputs[0].type),
          token_shape_(shape_of(node.outputs[0], node, fixed_extents(node)).value()),
          token_bytes_(Box::of_shape(token_shape_).volume() * static_cast<long>(size_of(type_))) {}

    void open() {
        header_ = read_npy_header(path_);
        const Point expected = stream_ ? prepend(header_.shape[0], token_shape_) : token_shape_;
        if (header_.type != type_ || header_.shape != expected) {
            throw Error(path_ + " holds " + std::string(to_string(header_.type)) + to_string(header_.shape) +
                        ", but the program was compiled for " + std::string(to_string(type_)) +
                        (stream_ ? "[any]" : "") + to_string(token_shape_) + "; run udopc again");
        }
        file_ = open_to_read(path_);
        if (header_.fortran_order) load_transposed();
    }

    [[nodiscard]] int read(long firing, std::byte* token) const {
        if (stream_ && firing >= header_.shape[0]) return UDOP_END;
        const long offset = stream_ ? firing * token_bytes_ : 0;
        if (header_.fortran_order) {
            std::copy_n(transposed_.begin() + offset, token_bytes_, token);
        } else {
            read_bytes(offset, {token, static_cast<std::size_t>(token_bytes_)});
        }
        if (header_.byte_swapped) swap_bytes(token);
        return 0;
    }

private:
    void read_bytes(long offset, std::span<std::byte> bytes) const {
        while (!bytes.empty()) {
            const ssize_t count =
                pread(fileno(file_.get()), bytes.data(), bytes.size(), header_.data_offset + offset);
            if (count < 0 && errno == EINTR) continue;
            if (count <= 0)
                throw Error("cannot read " + path_ + ": " +
                            (count < 0 ? std::strerror(errno) : "it has shrunk"));
            bytes = bytes.subspan(count);
            offset += count;
        }
    }

    // A token's points lie all over a column-major file, so it is read once, whole.
    void load_transposed() {
        const Box array = Box::of_shape(header_.shape);
        const auto size = static_cast<long>(size_of(type_));
        std::vector<std::byte> columns(array.volume() * size);
        read_bytes(0, columns);
        transposed_.resize(columns.size());
        auto next = transposed_.begin();
        for_each_point(array, [&](const Point& at) {
            long index = 0;
            for (int axis = at.rank() - 1; axis >= 0; axis--) index = index * header_.shape[axis] + at[axis];
            next = std::copy_n(columns.begin() + index * size, size, next);
        });
    }

    void swap_bytes(std::byte* token) const {
        const std::size_t number_size = size_of(type_) / (is_complex(type_) ? 2 : 1);
        for (std::byte* number = token; number < token + token_bytes_; number += number_size)
            std::reverse(number, number + number_size);
    }

    std::string path_;
    bool stream_;
    ElementType type_;
    Point token_shape_;
    long token_bytes_;
    NpyHeader header_;
    File file_;
    std::vector<std::byte> transposed_;
};

NpyReader& reader_of(const udop_call* call) { return *static_cast<NpyReader*>(*call->state); }

}  // namespace

KernelCode make_npy_reader(const Dataflow& flow, const Node& node) {
    // Copies of the node on one host each get a reader, and this list frees them after a failure too.
    const auto readers = std::make_shared<std::vector<std::unique_ptr<NpyReader>>>();
    const std::string label =
        std::filesystem::path(to_string(parameter_value(flow, node, "path"))).filename();
    return {.fire =
                [label](udop_call* call) {
                    call->label[label.copy(call->label, UDOP_LABEL_SIZE - 1)] = '\0';
                    return reader_of(call).read(call->firing,
                                                static_cast<std::byte*>(call->outputs[0].origin));
                },
            .setup =
                [readers, &flow, &node](udop_call* call) {
                    *call->state = readers->emplace_back(std::make_unique<NpyReader>(flow, node)).get();
                    reader_of(call).open();
                    return 0;
                }};
}

}  // namespace udop
