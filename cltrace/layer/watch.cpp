#include "cltrace/layer/watch.hpp"

namespace udop::cltrace {

Watch& watch = *new Watch;

CallRecord Watch::begin(Operation operation, cl_command_queue queue, cl_uint count, const cl_event* waits) {
    static std::atomic<std::uint64_t> threads;
    thread_local const std::uint64_t thread = threads++;
    CallRecord call{.operation = operation,
                    .thread = thread,
                    .site = operation < Operation::user_event ? find_site() : 0,
                    .queue = handle_of(queue)};
    for (cl_uint index = 0; waits != nullptr && index < count; index++)
        call.waits.push_back(handle_of(waits[index]));
    call.number = next_number_++;
    return call;
}

void Watch::end(CallRecord& call) {
    call.until = next_number_;
    write(std::move(call));
}

void Watch::end(CallRecord& call, cl_event event) {
    constexpr std::size_t most_sources = 64, most_pending = 1024;
    const Pending pending{call.number, event, call.operation == Operation::read ? call.host : HostRange()};
    const bool is_blocking = call.is_blocking, is_write = call.operation == Operation::write;
    const Source source{call.number, call.host, is_blocking ? 1 : 2};
    end(call);
    if (is_blocking) harvest(pending, true);
    const std::scoped_lock lock(mutex_);
    if (!is_blocking) pending_.push_back(pending);
    if (pending_.size() > most_pending) harvest_all(1);
    if (is_write) sources_.push_back(source);
    if (sources_.size() > most_sources) {
        if (fingerprint_now(sources_.front().range) != sources_.front().range.fingerprint)
            write(ReuseRecord{sources_.front().number});
        sources_.pop_front();
    }
}

bool Watch::harvest(const Pending& pending, bool is_complete) {
    if (!is_complete &&
        ask<cl_int>(next.clGetEventInfo, pending.event, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
        return false;
    const auto start = ask<cl_ulong>(next.clGetEventProfilingInfo, pending.event, CL_PROFILING_COMMAND_START);
    const auto end = ask<cl_ulong>(next.clGetEventProfilingInfo, pending.event, CL_PROFILING_COMMAND_END);
    const HostRange& range = pending.destination;
    write(OutcomeRecord{pending.number, start, end > start ? end - start : 0,
                        range.bytes == 0 ? 0
                        : is_complete    ? look_at(range).fingerprint
                                         : fingerprint_now(range).value_or(0)});
    next.clReleaseEvent(pending.event);
    return true;
}

void Watch::harvest_all(std::size_t most_misses) {
    // Commands end roughly in their order, and asking after all would take quadratic time.
    std::size_t misses = 0;
    for (auto pending = pending_.begin(); pending != pending_.end() && misses < most_misses;)
        pending = harvest(*pending, false) ? pending_.erase(pending) : (misses++, std::next(pending));
}

void Watch::before_waiting() {
    const std::scoped_lock lock(mutex_);
    std::erase_if(sources_, [](Source& source) {
        const bool is_reused = fingerprint_now(source.range) != source.range.fingerprint;
        if (is_reused) write(ReuseRecord{source.number});
        return is_reused || source.waits_left == 1;
    });
    for (Source& source : sources_) source.waits_left--;
}

void Watch::after_waiting() {
    constexpr std::size_t most_misses = 16;
    const std::scoped_lock lock(mutex_);
    harvest_all(most_misses);
    for (auto& [memory, backing] : host_backed_) {
        if (backing.is_in_use) sample(memory, backing);
        backing.is_in_use &= !pending_.empty();
    }
}

void Watch::sample(Handle memory, const HostBacked& backing) {
    const std::optional<std::uint64_t> hash = whole_hash_now(backing.range);
    if (!hash) return;
    CallRecord call = begin(Operation::sample);
    call.to = {memory};
    call.host = {backing.range.address, backing.range.bytes, *hash};
    end(call);
}

void Watch::add_host_backed(cl_mem memory, const void* host, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    sample(handle_of(memory), host_backed_[handle_of(memory)] = {{handle_of(host), bytes}});
}

void Watch::count_reference(cl_mem memory, int change) {
    const std::scoped_lock lock(mutex_);
    const auto found = host_backed_.find(handle_of(memory));
    if (found != host_backed_.end() && (found->second.references += change) == 0) host_backed_.erase(found);
}

void Watch::set_argument(cl_kernel kernel, cl_uint index, Handle word) {
    const std::scoped_lock lock(mutex_);
    if (!host_backed_.empty()) host_backed_arguments_[kernel][index] = word;
}

void Watch::forget_arguments(cl_kernel kernel, cl_kernel original) {
    const std::scoped_lock lock(mutex_);
    host_backed_arguments_.erase(kernel);
    if (host_backed_arguments_.contains(original))
        host_backed_arguments_[kernel] = host_backed_arguments_[original];
}

void Watch::before_launch(cl_kernel kernel) {
    const std::scoped_lock lock(mutex_);
    if (host_backed_.empty()) return;
    for (const auto& [index, word] : host_backed_arguments_[kernel])
        if (const auto found = host_backed_.find(word); found != host_backed_.end()) {
            sample(word, found->second);
            found->second.is_in_use = true;
        }
}

}  // namespace udop::cltrace
