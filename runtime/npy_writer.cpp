#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/npy.hpp"
#include "runtime/npy_kernels.hpp"
#include "runtime/npy_runs.hpp"

namespace udop {
namespace {

constexpr char present = '+';
constexpr const char* one_worker_hint =
    "; choose another path, or compile with \"parallel\": 1 for this node";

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
        if (!draft_) open_draft();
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
                         if (workers_.size() == 1)
                             draft_->append(bytes);
                         else
                             draft_->write_at(start + offset, bytes);
                     });
    }

    // A full disk shows here, while it can still fail the run as a whole.
    void close() {
        if (++closed_ < progress_.size()) return;
        if (workers_.back().host != setting_.host) {
            if (roll_) roll_->leave();
            return draft_->leave();
        }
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
        check_roll();
        std::error_code ignored;
        if (!interrupted || std::filesystem::is_other(path_, ignored)) return draft_->commit();
        const std::filesystem::path other = draft_->commit_as(partial_npy_path(path_).filename());
        setting_.warn("the run was interrupted, so node '" + node_.name + "' wrote " + other.string() +
                      " and not " + path_.string());
    } catch (const Error& error) {
        throw Error("node '" + node_.name + "' failed: " + error.what());
    }

private:
    [[nodiscard]] std::set<int> hosts() const {
        std::set<int> hosts;
        for (const Worker& worker : workers_) hosts.insert(worker.host);
        return hosts;
    }

    void open_draft() {
        std::error_code reported_by_the_draft;
        std::filesystem::create_directories(path_.parent_path(), reported_by_the_draft);
        if (workers_.size() > 1 && std::filesystem::is_fifo(path_, reported_by_the_draft))
            throw Error("several workers cannot write to the pipe " + path_.string() + one_worker_hint);
        const std::string shared_name =
            hosts().size() > 1 ? setting_.run_name + "-" + std::to_string(index_) : "";
        draft_.emplace(path_, shared_name);
        if (draft_->name().empty()) return;
        if (setting_.on_draft) setting_.on_draft(draft_->name());
        if (shared_name.empty()) return;
        roll_.emplace(path_, shared_name + "-hosts");
        if (setting_.on_draft) setting_.on_draft(roll_->name());
        roll_->write_at(setting_.host, {&present, 1});
    }

    // In a folder such as /tmp, each host has written a draft of its own, with holes for the others' shares.
    void check_roll() const {
        if (!roll_) return;
        if (std::ranges::count(read_file(roll_->name()), present) != std::ssize(hosts()))
            throw Error("its hosts do not share the folder of " + path_.string() + one_worker_hint);
    }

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
    std::optional<DraftFile> roll_;  // Beside a shared draft. Each host marks a byte of it.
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
