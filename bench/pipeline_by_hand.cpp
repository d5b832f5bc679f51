#include "bench/pipeline_by_hand.hpp"

#include "opencl/device.hpp"
#include "opencl/program.hpp"
#include "runtime/stopwatch.hpp"

namespace udop::bench {
namespace {
using namespace opencl;

class Rig {
public:
    explicit Rig(const Chain& chain)
        : chain_(chain), program_(build_program(context_.get(), device_, {chain.program})) {}

    [[nodiscard]] OwnedQueue queue() const {
        return OwnedQueue(clCreateCommandQueue(context_.get(), device_, 0, nullptr));
    }
    [[nodiscard]] OwnedBuffer buffer() const { return make_buffer(context_.get(), chain_.block_bytes); }

    OwnedEvent launch(const OwnedQueue& queue, std::size_t stage, cl_mem in, cl_mem out,
                      const OwnedEvent& after) {
        const auto words = static_cast<cl_uint>(chain_.block_bytes / sizeof(cl_uint));
        clSetKernelArg(kernel_.get(), 0, sizeof(cl_mem), static_cast<void*>(&in));
        clSetKernelArg(kernel_.get(), 1, sizeof(cl_mem), static_cast<void*>(&out));
        clSetKernelArg(kernel_.get(), 2, sizeof words, &words);
        clSetKernelArg(kernel_.get(), 3, sizeof(int), &chain_.rounds[stage]);
        cl_event awaited = after.get(), event = nullptr;
        check(clEnqueueNDRangeKernel(queue.get(), kernel_.get(), 1, nullptr, &chain_.work_items, nullptr,
                                     after ? 1 : 0, after ? &awaited : nullptr, &event),
              "a launch");
        clFlush(queue.get());
        return OwnedEvent(event);
    }

private:
    const Chain& chain_;
    cl_device_id device_ = list_devices().at(0).id;
    OwnedContext context_ = make_context(device_);
    OwnedProgram program_;
    OwnedKernel kernel_ = make_kernel(program_.get(), "stage");
};

}  // namespace

double run_sequentially(const Chain& chain) {
    Rig rig(chain);
    const OwnedQueue queue = rig.queue();
    OwnedBuffer in = rig.buffer(), out = rig.buffer();
    std::vector<char> block(chain.block_bytes);
    const Stopwatch stopwatch;
    while (chain.read(block.data(), block.size()) > 0) {
        check(clEnqueueWriteBuffer(queue.get(), in.get(), CL_FALSE, 0, block.size(), block.data(), 0, nullptr,
                                   nullptr),
              "a write");
        for (std::size_t stage = 0; stage < chain.rounds.size(); stage++) {
            rig.launch(queue, stage, in.get(), out.get(), nullptr);
            std::swap(in, out);
        }
        check(clEnqueueReadBuffer(queue.get(), in.get(), CL_TRUE, 0, block.size(), block.data(), 0, nullptr,
                                  nullptr),
              "a read");
        chain.write(block.data(), block.size());
    }
    return stopwatch.seconds();
}

double run_pipelined_by_hand(const Chain& chain) {
    // A block under way has two buffers, which its stages write in turn.
    struct Slot {
        std::vector<char> block;
        OwnedBuffer in;
        OwnedBuffer out;
        OwnedEvent done;
    };
    Rig rig(chain);
    const std::size_t stages = chain.rounds.size();
    std::vector<OwnedQueue> queues;
    std::vector<Slot> ring;
    for (std::size_t step = 0; step < stages + 2; step++) queues.push_back(rig.queue());
    for (std::size_t slot = 0; slot < stages + 3; slot++)
        ring.push_back({std::vector<char>(chain.block_bytes), rig.buffer(), rig.buffer()});
    const auto retire = [&](Slot& slot) {
        cl_event done = slot.done.get();
        if (done == nullptr) return;
        check(clWaitForEvents(1, &done), "a wait");
        chain.write(slot.block.data(), slot.block.size());
        slot.done.reset();
    };

    const Stopwatch stopwatch;
    std::size_t index = 0;
    for (;; index++) {
        Slot& slot = ring[index % ring.size()];
        retire(slot);
        if (chain.read(slot.block.data(), slot.block.size()) == 0) break;
        cl_event event = nullptr;
        check(clEnqueueWriteBuffer(queues[stages].get(), slot.in.get(), CL_FALSE, 0, slot.block.size(),
                                   slot.block.data(), 0, nullptr, &event),
              "a write");
        clFlush(queues[stages].get());
        OwnedEvent last(event);
        for (std::size_t stage = 0; stage < stages; stage++) {
            last = rig.launch(queues[stage], stage, slot.in.get(), slot.out.get(), last);
            std::swap(slot.in, slot.out);
        }
        cl_event awaited = last.get();
        check(clEnqueueReadBuffer(queues.back().get(), slot.in.get(), CL_FALSE, 0, slot.block.size(),
                                  slot.block.data(), 1, &awaited, &event),
              "a read");
        clFlush(queues.back().get());
        slot.done.reset(event);
    }
    for (std::size_t ahead = 1; ahead < ring.size(); ahead++) retire(ring[(index + ahead) % ring.size()]);
    return stopwatch.seconds();
}

}  // namespace udop::bench
