#include "runtime/hosts_testing.hpp"

#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "base/error.hpp"
#include "runtime/block.hpp"

namespace udop {
namespace {

struct Network {
    std::mutex mutex;
    std::map<int, std::deque<std::string>> inboxes;
    bool aborted = false;
};

class LoopbackTransport final : public Transport {
public:
    LoopbackTransport(Network& network, int host, int hosts)
        : network_(network), host_(host), hosts_(hosts) {}

    [[nodiscard]] int host() const override { return host_; }
    [[nodiscard]] int host_count() const override { return hosts_; }
    [[nodiscard]] bool busy() const override { return false; }
    void close(Memory& /*memory*/) override {}

    void send(int to_host, Message message) override {
        const std::scoped_lock lock(network_.mutex);
        network_.inboxes[to_host].emplace_back(reinterpret_cast<const char*>(message.buffer->data()),
                                               message.bytes);
    }

    std::optional<Message> receive(Memory& memory) override {
        const std::scoped_lock lock(network_.mutex);
        if (network_.aborted) throw Error("another host failed");
        std::deque<std::string>& inbox = network_.inboxes[host_];
        if (inbox.empty()) return std::nullopt;
        Message message{memory.acquire(inbox.front().size()), inbox.front().size()};
        std::memcpy(message.buffer->data(), inbox.front().data(), message.bytes);
        inbox.pop_front();
        return message;
    }

    void abort() override {
        const std::scoped_lock lock(network_.mutex);
        network_.aborted = true;
    }

private:
    Network& network_;
    int host_;
    int hosts_;
};

class LazyDevice final : public Device {
public:
    explicit LazyDevice(std::atomic<long>& traffic) : traffic_(traffic) {}

    std::byte* allocate(std::size_t bytes) override {
        const std::scoped_lock lock(mutex_);
        std::vector<std::byte> memory(bytes, std::byte{0x5a});
        std::byte* const data = memory.data();
        allocations_.emplace(data, std::move(memory));
        return data;
    }

    void release(std::byte* memory) noexcept override {
        synchronize();
        const std::scoped_lock lock(mutex_);
        allocations_.erase(memory);
    }

    void copy(const StridedCopy& copy) override {
        const std::scoped_lock lock(mutex_);
        if (!owns(copy.to) || !owns(copy.from)) traffic_ += copy.width * copy.rows * copy.planes;
        queue_.emplace_back([copy] { copy_on_host(copy); });
    }

    void zero(std::byte* memory, std::size_t bytes) override {
        const std::scoped_lock lock(mutex_);
        queue_.emplace_back([=] { std::memset(memory, 0, bytes); });
    }

    void launch(const std::function<void(void*)>& enqueue, Timed /*timed*/) override {
        const std::scoped_lock lock(mutex_);
        drain();
        enqueue(this);
    }

    void synchronize() override {
        const std::scoped_lock lock(mutex_);
        drain();
    }

private:
    void drain() {
        for (const std::function<void()>& work : queue_) work();
        queue_.clear();
    }

    [[nodiscard]] bool owns(const std::byte* address) const {
        const auto after = allocations_.upper_bound(address);
        return after != allocations_.begin() &&
               address < std::prev(after)->first + std::prev(after)->second.size();
    }

    std::atomic<long>& traffic_;
    std::mutex mutex_;
    std::map<const std::byte*, std::vector<std::byte>> allocations_;
    std::vector<std::function<void()>> queue_;
};

std::string message_of(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const std::exception& error) {
        return error.what();
    }
}

}  // namespace

Outcome run_hosts(const Program& program, const std::vector<KernelCode>& kernels,
                  const Oversight& oversight) {
    Network network;
    Outcome outcome;
    std::mutex outcome_mutex;
    std::atomic<long> traffic = 0;
    const auto hosts = static_cast<int>(program.hosts.size());

    const auto note_failure = [&](const std::exception_ptr& failure) {
        const std::scoped_lock lock(outcome_mutex);
        if (outcome.failure.empty()) outcome.failure = message_of(failure);
    };
    const auto note_warning = [&](const std::string& warning) {
        const std::scoped_lock lock(outcome_mutex);
        outcome.warnings.push_back(warning);
    };
    const auto serve = [&](int host) {
        LoopbackTransport transport(network, host, hosts);
        try {
            HostServices services{.transport = hosts > 1 ? &transport : nullptr,
                                  .open_gpu = [&](Api, int) { return std::make_unique<LazyDevice>(traffic); },
                                  .warn = note_warning,
                                  .on_failure = note_failure};
            if (oversight) oversight(host, services);
            const Timings timings = run_host(program, kernels, services);
            if (host == 0) outcome.timings = timings;
        } catch (const Error&) {
            note_failure(std::current_exception());
        }
    };

    std::vector<std::jthread> threads;
    for (int host = 0; host < hosts; host++) threads.emplace_back(serve, host);
    threads.clear();
    outcome.bytes_to_or_from_gpus = traffic;
    return outcome;
}

}  // namespace udop
