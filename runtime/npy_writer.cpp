#include <memory>
#include <optional>
#include <span>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/npy.hpp"
#include "runtime/npy_kernels.hpp"

namespace udop {
namespace {

class NpyWriter {
public:
    NpyWriter(const Dataflow& flow, const Node& node)
        : node_(node),
          path_(to_string(parameter_value(flow, node, "path"))),
          stream_(as_bool(parameter_value(flow, node, "stream"))),
          type_(node.inputs[0].type) {}

    // This comes before the first firing, so that a bad path fails before the work and not after it.
    void open() {
        std::error_code reported_by_the_draft;
        std::filesystem::create_directories(path_.parent_path(), reported_by_the_draft);
        draft_.emplace(path_);
    }

    void write(const udop_array& token) {
        const Point shape(std::span(token.extent, node_.inputs[0].axes.size()));
        if (tokens_ == 0) {
            token_shape_ = shape;
            draft_->append(header());
        } else if (!stream_) {
            throw Error("it got a second token for " + path_.string() +
                        "; set \"stream\": true to write them all");
        } else if (shape != token_shape_) {
            throw Error("its token has the shape " + to_string(shape) + ", but those already in " +
                        path_.string() + " have " + to_string(token_shape_) +
                        "; put a Collect node before it to join them");
        }
        draft_->append(
            {static_cast<const char*>(token.origin), Box::of_shape(shape).volume() * size_of(type_)});
        tokens_++;
    }

    void close(const std::function<void(const std::string&)>& warn) {
        if (tokens_ == 0 && !stream_)
            return warn("node '" + node_.name + "' got no token, so it did not write " + path_.string());
        if (tokens_ == 0) token_shape_ = declared_shape(node_.inputs[0], node_);
        if (stream_) draft_->rewrite_start(header());
        draft_->commit();
    }

private:
    [[nodiscard]] std::string header() const {
        if (!stream_) return make_npy_header(type_, token_shape_);
        if (token_shape_.rank() == max_rank)
            throw Error("a stream of these tokens would have over " + std::to_string(max_rank) + " axes");
        return make_npy_header(type_, prepend(tokens_, token_shape_));
    }

    const Node& node_;
    std::filesystem::path path_;
    bool stream_;
    ElementType type_;
    std::optional<DraftFile> draft_;
    Point token_shape_;
    long tokens_ = 0;
};

}  // namespace

KernelCode make_npy_writer(const Dataflow& flow, const Node& node,
                           std::function<void(const std::string&)> warn) {
    const auto writer = std::make_shared<NpyWriter>(flow, node);
    return {.fire =
                [writer](udop_call* call) {
                    writer->write(call->inputs[0]);
                    return 0;
                },
            .setup =
                [writer](udop_call*) {
                    writer->open();
                    return 0;
                },
            .finish =
                [writer, warn = std::move(warn)](udop_call*) {
                    writer->close(warn);
                    return 0;
                }};
}

}  // namespace udop
