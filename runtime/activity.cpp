#include "runtime/activity.hpp"

#include <array>

namespace udop {
namespace {

// A fixed table, since a signal handler can neither lock nor allocate. Later threads reuse its rows.
std::array<Activity, 1024> activities;
std::atomic<std::size_t> threads_seen = 0;

}  // namespace

Activity& Activity::of_this_thread() {
    thread_local Activity& mine = activities[threads_seen++ % activities.size()];
    return mine;
}

std::span<Activity> Activity::of_all_threads() { return activities; }

ActivityScope::ActivityScope(const char* node, const char* phase, long firing) {
    Activity& activity = Activity::of_this_thread();
    activity.phase.store(phase, std::memory_order_relaxed);
    activity.firing.store(firing, std::memory_order_relaxed);
    activity.node.store(node, std::memory_order_release);
}

ActivityScope::~ActivityScope() { Activity::of_this_thread().leave(); }

}  // namespace udop
