// What a program calls: by itself, and where udop-cc has added to its host code. translator/host_edits.cpp declares the latter.
#include <utility>

#include "offload/runtime/process.hpp"
#include "udop/offload.h"

using namespace udop::offload;

namespace {

/// Set for one call: its caller will say when it touches memory, so arrays may stay on the device past the return.
thread_local bool caller_keeps;

}  // namespace

extern "C" {

void udop_offload_set_launch(int blocks, int threads) {
    const std::scoped_lock lock(Process::get().mutex);
    Process::get().geometry = checked_geometry(blocks, threads);
}

int udop_offload_start() {
    const std::scoped_lock lock(Process::get().mutex);
    return Process::get().start() ? 1 : 0;
}

void udop_offload_keep() { caller_keeps = true; }

int udop_offload_enter() { return std::exchange(caller_keeps, false) ? 1 : 0; }

void udop_offload_leave(const int* is_kept) {
    if (*is_kept == 0) Process::get().touch(everything, true);
}

void udop_offload_touch(const volatile void* begin, std::size_t bytes, int is_write) {
    Process::get().touch({address_of(begin), address_of(begin) + bytes}, is_write != 0);
}

/// The pointer may lie just outside its array.
void udop_offload_touch_near(const volatile void* pointer, int is_write) {
    if (pointer != nullptr)
        Process::get().touch({address_of(pointer) - 1, address_of(pointer) + widest_offset + 1},
                             is_write != 0);
}

void udop_offload_touch_all(int is_write) { Process::get().touch(everything, is_write != 0); }

void udop_offload_before_destructor(const char* /*token*/) { udop_offload_touch_all(1); }

void udop_offload_note(const char* token, const volatile void* begin, std::size_t bytes) {
    note_local(token, {address_of(begin), address_of(begin) + bytes});
}

void udop_offload_forget(const char* token) {
    const std::optional<Extent> extent = forget_local(token);
    Process& process = Process::get();
    Mirrors* const mirrors = process.mirrors;
    if (!extent || mirrors == nullptr || mirrors->is_empty()) return;
    const std::scoped_lock lock(process.mutex);
    mirrors->discard(*extent);
}
}
