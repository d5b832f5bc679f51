#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <mutex>

#include "cltrace/layer/hooks.hpp"
#include "cltrace/layer/host_memory.hpp"

namespace udop::cltrace {

/// Records calls, and follows what becomes of their commands and of the host's memory. Any thread may use it.
class Watch {
public:
    CallRecord begin(Operation operation, cl_command_queue queue = nullptr, cl_uint count = 0,
                     const cl_event* waits = nullptr);
    void end(CallRecord& call);
    /// For a command that was queued. The watch takes over one reference to the event.
    void end(CallRecord& call, cl_event event);

    /// Around anything that makes the host wait for more than a write.
    void before_waiting();
    void after_waiting();

    void add_host_backed(cl_mem memory, const void* host, std::size_t bytes);
    void count_reference(cl_mem memory, int change);
    void set_argument(cl_kernel kernel, cl_uint index, Handle word);
    void forget_arguments(cl_kernel kernel, cl_kernel original);
    void before_launch(cl_kernel kernel);

private:
    struct Pending {
        std::uint64_t number;
        cl_event event;
        HostRange destination;
    };

    struct Source {
        std::uint64_t number;
        HostRange range;
        int waits_left;
    };

    struct HostBacked {
        HostRange range;
        int references = 1;
        bool is_in_use = true;
    };

    bool harvest(const Pending& pending, bool is_complete);
    void harvest_all(std::size_t most_misses);
    void sample(Handle memory, const HostBacked& backing);

    std::atomic<std::uint64_t> next_number_ = 0;
    std::mutex mutex_;
    std::deque<Pending> pending_;
    std::deque<Source> sources_;
    std::map<Handle, HostBacked> host_backed_;
    std::map<cl_kernel, std::map<cl_uint, Handle>> host_backed_arguments_;
};

extern Watch& watch;

}  // namespace udop::cltrace
