#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/npy.hpp"
#include "runtime/block.hpp"
#include "runtime/npy_kernels.hpp"
#include "runtime/npy_runs.hpp"

namespace udop {
namespace {

Point reversed(const Point& point) {
    Point result;
    for (int axis = point.rank() - 1; axis >= 0; axis--) result.push_back(point[axis]);
    return result;
}

class NpyReader {
public:
    NpyReader(const Dataflow& flow, const Node& node)
        : node_(node),
          path_(to_string(parameter_value(flow, node, "path"))),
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
    }

    [[nodiscard]] int read(const udop_call& call) {
        if (stream_ && call.firing >= header_.shape[0]) return UDOP_END;
        const Box box = box_of_call(call, node_, node_.outputs[0], token_shape_);
        if (header_.fortran_order && transposed_.empty()) load_transposed(box);
        const long token = stream_ ? call.firing : 0;
        long copied = token * box.volume() * static_cast<long>(size_of(type_));
        for_each_run(call.outputs[0], type_, token_shape_, box, [&](long offset, std::span<std::byte> run) {
            if (header_.fortran_order) {
                std::copy_n(transposed_.begin() + copied, run.size(), run.begin());
                copied += std::ssize(run);
            } else {
                read_bytes(token * token_bytes_ + offset, run);
            }
            if (header_.byte_swapped) swap_bytes(run);
        });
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

    // A token's points lie all over a column-major file, so this worker's box of all tokens is read at once.
    void load_transposed(const Box& box) {
        const Box wanted = stream_ ? Box{prepend(0, box.begin), prepend(header_.shape[0], box.end)} : box;
        const auto size = static_cast<long>(size_of(type_));
        transposed_.resize(wanted.volume() * size);
        if (wanted.rank() == 0 || wanted.empty()) return read_bytes(0, transposed_);

        const Point strides = dense_strides(wanted.shape());
        // Columns may be very short, so the file is read a window at a time.
        constexpr long window_elements = 1 << 14;
        const long file_elements = Box::of_shape(header_.shape).volume();
        std::vector<std::byte> window;
        long window_begin = 0;
        Box starts{reversed(wanted.begin), reversed(wanted.end)};
        starts.end[wanted.rank() - 1] = wanted.begin[0] + 1;
        for_each_point(starts, [&](const Point& in_file_order) {
            const Point at = reversed(in_file_order);
            long in_file = 0;
            long in_box = 0;
            for (int axis = at.rank() - 1; axis >= 0; axis--) {
                in_file = in_file * header_.shape[axis] + at[axis];
                in_box += (at[axis] - wanted.begin[axis]) * strides[axis];
            }
            for (long row = 0; row < wanted.extent(0); row++, in_file++, in_box += strides[0]) {
                if (in_file < window_begin || (in_file - window_begin) * size >= std::ssize(window)) {
                    window_begin = in_file;
                    window.resize(std::min(window_elements, file_elements - in_file) * size);
                    read_bytes(in_file * size, window);
                }
                std::copy_n(&window[(in_file - window_begin) * size], size, &transposed_[in_box * size]);
            }
        });
    }

    void swap_bytes(std::span<std::byte> run) const {
        const auto number_size = static_cast<long>(size_of(type_) / (is_complex(type_) ? 2 : 1));
        for (auto number = run.begin(); number != run.end(); number += number_size)
            std::reverse(number, number + number_size);
    }

    const Node& node_;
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
    // The workers on one host each get a reader, and this list frees them after a failure too.
    const auto readers = std::make_shared<std::vector<std::unique_ptr<NpyReader>>>();
    const std::string label =
        std::filesystem::path(to_string(parameter_value(flow, node, "path"))).filename();
    return {.fire =
                [label](udop_call* call) {
                    call->label[label.copy(call->label, UDOP_LABEL_SIZE - 1)] = '\0';
                    return reader_of(call).read(*call);
                },
            .setup =
                [readers, &flow, &node](udop_call* call) {
                    *call->state = readers->emplace_back(std::make_unique<NpyReader>(flow, node)).get();
                    reader_of(call).open();
                    return 0;
                }};
}

}  // namespace udop
