#include <algorithm>
#include <deque>
#include <memory>
#include <optional>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/npy.hpp"
#include "runtime/npy_kernels.hpp"
#include "runtime/npy_runs.hpp"

namespace udop {
namespace {

/// One host's workers share this. The host of the last one, whose share is never empty, finishes the file.
class NpyWriter {
public:
    NpyWriter(const Program& program, int node, WriterSetting setting)
        : index_(node),
          node_(program.flow.nodes[node]),
          workers_(program.stages[node].workers),
          setting_(std::move(setting)),
          path_(to_string(parameter_value(program.flow, node_, "path"))),
          stream_(as_bool(parameter_value(program.flow, node_, "stream"))),
          type_(node_.inputs[0].type) {}

    /// What one worker has written.
    struct Progress {
        long tokens = 0;
        Point token_shape;
        long data_offset = 0;
    };

    // This comes before the first firing, so that a bad path fails before the work and not after it.
    Progress& open() {
        if (!draft_) {
            std::error_code reported_by_the_draft;
            std::filesystem::create_directories(path_.parent_path(), reported_by_the_draft);
            const bool is_shared =
                std::ranges::count(workers_, setting_.host, &Worker::host) < std::ssize(workers_);
            draft_.emplace(path_, is_shared ? setting_.run_name + "-" + std::to_string(index_) : "");
            if (!draft_->name().empty() && setting_.on_draft) setting_.on_draft(draft_->name());
        }
        return progress_.emplace_back();
    }

    void write(const udop_call& call, Progress& progress) {
        const Port& port = node_.inputs[0];
        const Point shape(std::span(call.inputs[0].extent, port.axes.size()));
        if (progress.tokens == 0) {
            progress.token_shape = shape;
            progress.data_offset = std::ssize(header(progress));
            if (workers_.size() == 1) draft_->append(header(progress));
        } else if (!stream_) {
            throw Error("it got a second token for " + path_.string() +
                        "; set \"stream\": true to write them all");
        } else if (shape != progress.token_shape) {
            throw Error("its token has the shape " + to_string(shape) + ", but those already in " +
                        path_.string() + " have " + to_string(progress.token_shape) +
                        "; put a Collect node before it to join them");
        }
        const long token_bytes = Box::of_shape(shape).volume() * static_cast<long>(size_of(type_));
        const long start = progress.data_offset + progress.tokens++ * token_bytes;
        for_each_run(call.inputs[0], type_, shape, box_of_call(call, node_, port, shape),
                     [&](long offset, std::span<std::byte> run) {
                         const std::string_view bytes(reinterpret_cast<const char*>(run.data()), run.size());
                         // Appending is buffered, and suits a pipe too.
                         workers_.size() == 1 ? draft_->append(bytes)
                                              : draft_->write_at(start + offset, bytes);
                     });
    }

    // A full disk shows here, while it can still fail the run as a whole.
    void close() {
        if (++closed_ < progress_.size()) return;
        if (workers_.back().host != setting_.host) return draft_->leave();
        Progress written = std::ranges::max(progress_, {}, &Progress::tokens);
        if (written.tokens == 0 && !stream_)
            return setting_.warn("node '" + node_.name + "' got no token, so it did not write " +
                                 path_.string());
        if (written.tokens == 0) written.token_shape = declared_shape(node_.inputs[0], node_);
        draft_->flush();
        if (stream_ || workers_.size() > 1) draft_->write_at(0, header(written));
        is_complete_ = true;
    }

    void publish(bool interrupted) try {
        if (!is_complete_) return;
        std::error_code ignored;
        if (!interrupted || !std::filesystem::is_regular_file(path_, ignored)) return draft_->commit();
        const std::filesystem::path other = std::filesystem::path(path_).replace_extension(".partial.npy");
        setting_.warn("the run was interrupted, so node '" + node_.name + "' kept " + path_.string() +
                      " and wrote " + draft_->commit_as(other.filename()).string());
    } catch (const Error& error) {
        throw Error("node '" + node_.name + "' failed: " + error.what());
    }

private:
    [[nodiscard]] std::string header(const Progress& progress) const {
        if (!stream_) return make_npy_header(type_, progress.token_shape);
        if (progress.token_shape.rank() == max_rank)
            throw Error("a stream of these tokens would have over " + std::to_string(max_rank) + " axes");
        return make_npy_header(type_, prepend(progress.tokens, progress.token_shape));
    }

    int index_;
    const Node& node_;
    const std::vector<Worker>& workers_;
    WriterSetting setting_;
    std::filesystem::path path_;
    bool stream_;
    ElementType type_;
    // SETUP and FINISH, which alone change these, run one at a time.
    std::optional<DraftFile> draft_;
    std::deque<Progress> progress_;
    std::size_t closed_ = 0;
    bool is_complete_ = false;
};

}  // namespace

NpyWriterCode make_npy_writer(const Program& program, int node, WriterSetting setting) {
    const auto writer = std::make_shared<NpyWriter>(program, node, std::move(setting));
    return {{.fire =
                 [writer](udop_call* call) {
                     writer->write(*call, *static_cast<NpyWriter::Progress*>(*call->state));
                     return 0;
                 },
             .setup =
                 [writer](udop_call* call) {
                     *call->state = &writer->open();
                     return 0;
                 },
             .finish =
                 [writer](udop_call*) {
                     writer->close();
                     return 0;
                 }},
            [writer](bool interrupted) { writer->publish(interrupted); }};
}

}  // namespace udop
