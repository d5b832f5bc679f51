#include "opencl/device.hpp"

#include <thread>

#include "base/error.hpp"
#include "opencl/queue.hpp"
#include "runtime/host_main.hpp"
#include "runtime/signal_keeper.hpp"

namespace udop::opencl {
namespace {

class DeviceBase : public Device {
public:
    DeviceBase(cl_context context, const DeviceInfo& info)
        : id_(info.id), capacity_(info.memory), addresses_(context, info.memory) {
        check(clRetainContext(context), "clRetainContext");
        context_.reset(context);
    }

    std::byte* allocate(std::size_t bytes) override { return addresses_.allocate(bytes); }
    void release(std::byte* memory) noexcept override { addresses_.release(memory); }
    [[nodiscard]] bool reaches(const Device& /*other*/) const override { return false; }
    [[nodiscard]] std::size_t capacity() const override { return capacity_; }

    void copy(const StridedCopy& copy) override { queue_copy(queue(), copy); }
    void zero(std::byte* memory, std::size_t bytes) override {
        Queue& own = queue();
        own.launch([&](void* /*native*/) { own.zero(own.locate(memory), bytes); }, nullptr);
    }
    void launch(const Enqueue& enqueue, Timed timed) override { queue().launch(enqueue, std::move(timed)); }
    void synchronize() override { queue().finish(); }

protected:
    virtual Queue& queue() = 0;

    [[nodiscard]] std::unique_ptr<Queue> make_queue() const {
        return std::make_unique<Queue>(context_.get(), id_, addresses_);
    }
    static void queue_copy(Queue& queue, const StridedCopy& copy) {
        queue.launch([&](void* /*native*/) { queue.copy(copy); }, nullptr);
    }

private:
    cl_device_id id_;
    std::size_t capacity_;
    OwnedContext context_;
    AddressSpace addresses_;
};

class OneQueueDevice final : public DeviceBase {
public:
    using DeviceBase::DeviceBase;

    [[nodiscard]] Mark mark() const override { return kernels_->mark(); }
    [[nodiscard]] bool has_passed(Mark mark) const override { return kernels_->has_passed(mark); }

    void transfer(const StridedCopy& copy, Direction direction) override {
        Queue& aside = direction == Direction::to_device ? *uploads_ : *downloads_;
        queue_copy(aside, copy);
        aside.finish();
    }

private:
    Queue& queue() override { return *kernels_; }

    std::unique_ptr<Queue> kernels_ = make_queue();
    std::unique_ptr<Queue> uploads_ = make_queue();
    std::unique_ptr<Queue> downloads_ = make_queue();
};

class ManyQueueDevice final : public DeviceBase {
public:
    using DeviceBase::DeviceBase;

private:
    Queue& queue() override {
        const std::scoped_lock lock(mutex_);
        std::unique_ptr<Queue>& own = queues_[std::this_thread::get_id()];
        if (!own) own = make_queue();
        return *own;
    }

    std::mutex mutex_;
    std::map<std::thread::id, std::unique_ptr<Queue>> queues_;
};

}  // namespace

OwnedContext make_context(cl_device_id device) {
    cl_int status = CL_SUCCESS;
    OwnedContext context(clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status));
    check(status, "clCreateContext");
    return context;
}

std::unique_ptr<Device> make_device(cl_context context, const DeviceInfo& info, Queues queues) {
    if (queues == Queues::one) return std::make_unique<OneQueueDevice>(context, info);
    return std::make_unique<ManyQueueDevice>(context, info);
}

}  // namespace udop::opencl

udop::Device* udop::open_opencl_device(int index) {
    const SignalKeeper keeper;
    const std::vector<opencl::DeviceInfo> devices = opencl::list_devices();
    if (index >= std::ssize(devices))
        throw Error(
            "the plan uses OpenCL device " + std::to_string(index) + ", but this host has " +
            (devices.empty() ? "none: " + opencl::advice_on_no_devices() : std::to_string(devices.size())));
    return make_device(opencl::make_context(devices[index].id).get(), devices[index], opencl::Queues::one)
        .release();
}
