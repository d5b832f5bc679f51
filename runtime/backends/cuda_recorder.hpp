#pragma once

#include <future>
#include <span>
#include <vector>

#include "runtime/backends/cuda_fingerprint.hpp"
#include "runtime/device.hpp"

namespace udop::cuda {

/// Captures each piece of work as a graph, which it launches at once. A piece that cannot be captured thus spoils
/// nothing but the recording: it is queued again in the plain way.
class GraphRecorder final : public Recorder {
public:
    /// Does the work on the stream, and times it.
    using Runner = std::function<void(const Enqueue&)>;

    explicit GraphRecorder(cudaStream_t stream) : stream_(stream) { of_this_thread = this; }
    GraphRecorder(const GraphRecorder&) = delete;
    GraphRecorder& operator=(const GraphRecorder&) = delete;
    ~GraphRecorder() override { of_this_thread = nullptr; }

    /// The calling thread's, if it is recording that stream.
    static GraphRecorder* of(cudaStream_t stream) {
        return of_this_thread != nullptr && of_this_thread->stream_ == stream ? of_this_thread : nullptr;
    }

    /// No other thread may use the stream meanwhile.
    void take(const Enqueue& work, const Runner& run) {
        if (has_failed_ || !passes_.back().is_repeatable) return run(work);
        if (passes_.size() > 1) return capture(work, run);
        has_failed_ = !only_queues(work, run);
    }

    /// The current pass involves the host.
    void spoil_pass() { passes_.back().is_repeatable = false; }

    bool end_pass() override {
        // A first pass that was cut short has not shown all its kernels.
        has_failed_ |= passes_.size() == 1 && !passes_.back().is_repeatable;
        passes_.emplace_back();
        return !has_failed_;
    }

    [[nodiscard]] bool has_period(long passes) const override {
        if (std::ssize(passes_) - 2 < 2 * passes) return false;
        const std::span<const Pass> both = last(2 * passes);
        return std::ranges::equal(both.first(passes), both.last(passes), [](const Pass& a, const Pass& b) {
            return a.is_repeatable && b.is_repeatable && a.fingerprint == b.fingerprint;
        });
    }

    Enqueue compile(long passes, long times) override {
        cudaGraph_t handle = nullptr;
        if (!succeeds(cudaGraphCreate(&handle, 0))) return nullptr;
        const Graph chain(handle);
        cudaGraphNode_t tail = nullptr;
        for (long time = 0; time < times; time++)
            for (const Pass& pass : last(passes))
                for (const Graph& piece : pass.pieces)
                    if (!append(chain, piece, tail)) return nullptr;
        const std::shared_ptr executable = instantiate(chain);
        if (!executable) return nullptr;
        return [executable](void* queue) { launch(executable.get(), queue); };
    }

private:
    struct Pass {
        std::vector<Graph> pieces;
        Fingerprint fingerprint;
        bool is_repeatable = true;
    };

    /// Of those that have ended.
    [[nodiscard]] std::span<const Pass> last(long passes) const {
        return std::span(passes_).last(passes + 1).first(passes);
    }

    static bool append(const Graph& chain, const Graph& piece, cudaGraphNode_t& tail) {
        cudaGraphNode_t before = tail;
        return succeeds(cudaGraphAddChildGraphNode(&tail, chain.get(), before != nullptr ? &before : nullptr,
                                                   before != nullptr ? 1 : 0, piece.get()));
    }

    static Executable instantiate(const Graph& graph) {
        cudaGraphExec_t executable = nullptr;
        const bool is_made = graph && succeeds(cudaGraphInstantiateWithFlags(&executable, graph.get(), 0));
        return Executable(is_made ? executable : nullptr);
    }

    static void launch(cudaGraphExec_t executable, void* queue) {
        check(cudaGraphLaunch(executable, static_cast<cudaStream_t>(queue)), "cudaGraphLaunch");
    }

    /// Under capture, a call that waits for the GPU or uses the default stream fails, and many a kernel then aborts.
    /// So the work is first done behind a gate that holds the stream up. If the function waits, or if the default
    /// stream passes that hold on to another stream, the gate has to open by itself.
    bool only_queues(const Enqueue& work, const Runner& run) const {
        using Gate = std::packaged_task<bool()>;
        static constexpr std::chrono::milliseconds patience{20};
        const Stream witness = make_stream(cudaStreamDefault);
        const Event sign = make_event();

        std::promise<void> opening;
        auto gate = std::make_unique<Gate>([opened = opening.get_future()] {
            return opened.wait_for(patience) == std::future_status::ready;
        });
        std::future<bool> was_opened = gate->get_future();
        const auto hold_up = [](void* task) { (*std::unique_ptr<Gate>(static_cast<Gate*>(task)))(); };
        check(cudaLaunchHostFunc(stream_, hold_up, gate.release()), "cudaLaunchHostFunc");

        run(work);
        check(cudaEventRecord(sign.get(), witness.get()), "cudaEventRecord");
        check(cudaEventSynchronize(sign.get()), "work on the GPU");
        opening.set_value();
        check(cudaStreamSynchronize(stream_), "work on the GPU");
        return was_opened.get();
    }

    /// A plain copy reads pageable memory at once. A captured one reads it later, when a local variable is gone.
    static bool can_be_deferred(cudaGraphNode_t node, cudaGraphNodeType type) {
        if (type != cudaGraphNodeTypeMemcpy) return true;
        cudaMemcpy3DParms copy{};
        return succeeds(cudaGraphMemcpyNodeGetParams(node, &copy)) &&
               memory_at(copy.srcPtr.ptr) != cudaMemoryTypeUnregistered &&
               memory_at(copy.dstPtr.ptr) != cudaMemoryTypeUnregistered;
    }

    // It is the stream itself that is captured, since a kernel may have kept it from its SETUP.
    void capture(const Enqueue& work, const Runner& run) {
        Graph graph;
        if (succeeds(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeRelaxed))) {
            const bool is_complete = try_work(work);
            cudaGraph_t handle = nullptr;
            if (succeeds(cudaStreamEndCapture(stream_, &handle))) graph.reset(handle);
            if (graph && !(is_complete && all_nodes(graph.get(), can_be_deferred))) graph.reset();
        }
        const Executable executable = instantiate(graph);
        has_failed_ = !executable;
        if (has_failed_) return run(work);

        run([&](void* queue) { launch(executable.get(), queue); });
        Pass& pass = passes_.back();
        pass.is_repeatable = pass.fingerprint.add_graph(graph.get());
        pass.pieces.push_back(std::move(graph));
    }

    /// A true fault shows again when the work is done without capture.
    [[nodiscard]] bool try_work(const Enqueue& work) const try {
        work(stream_);
        return true;
    } catch (const Error&) {
        return false;
    }

    static inline thread_local GraphRecorder* of_this_thread = nullptr;

    cudaStream_t stream_;
    std::vector<Pass> passes_ = std::vector<Pass>(1);  // The last is under way.
    bool has_failed_ = false;
};

}  // namespace udop::cuda
