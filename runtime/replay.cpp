#include "runtime/replay.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace udop {
namespace {

/// Buffers take turns in the roles of a loop's fields, and may need this many passes to come round.
constexpr long longest_period = 12;
constexpr long fewest_passes_per_launch = 16;
/// Beside longer kernels, the gaps between launches do not show.
constexpr double longest_kernel_seconds = 300e-6;
/// So long do a drain, the core's other gangs and the GPU's wait for their turn.
constexpr double longest_burst_seconds = 5e-3;

bool is_replay_switched_off() {
    const char* text = std::getenv("UDOP_REPLAY");
    return text != nullptr && std::string_view(text) == "0";
}

bool repeats_itself(const Node& node, const Stage& stage) {
    return node.pure && !node.effects && !node.outputs.empty() && !stage.takes_iteration &&
           !stage.has_shape && !stage.writes_label;
}

}  // namespace

Memory* Replay::memory_for(const Site& site, NodeRunners& nodes, int loop, int lane) {
    const Loop& body = site.flow().loops[loop];
    const GangLayout& gang = site.layout.gang_of(body.first_node);
    if (body.until || gang.lane_hosts[lane].size() > 1 || site.tracer != nullptr || site.program().trial ||
        is_replay_switched_off())
        return nullptr;

    const MemoryId memory = site.layout.teams(body.first_node, lane).front().memory;
    const int core = site.layout.steering_core(gang, lane, site.host);
    for (int index = body.first_node; index < body.end_node; index++) {
        const Node& node = site.flow().nodes[index];
        const Stage& stage = site.program().stages[index];
        if (memory.gpu == none || node.loop != loop || !repeats_itself(node, stage)) return nullptr;
        for (int output = 0; output < std::ssize(node.outputs); output++)
            if (nodes.at(index).is_tapped(output)) return nullptr;
        for (const Team& team : site.layout.teams(index, lane))
            for (const int worker : team.workers)
                if (team.memory != memory || stage.workers[worker].core != core) return nullptr;
    }
    return &site.memories.at(memory);
}

Replay::Replay(Memory& memory, NodeRunners& nodes, const Loop& loop, long steps)
    : device_(*memory.device()), steps_(steps), reserve_(memory) {
    for (int node = loop.first_node; node < loop.end_node; node++) {
        NodeRunner& runner = nodes.at(node);
        runner.wait_for_devices();
        parts_.push_back({&runner, runner.local().calc_seconds()});
    }
    recorder_ = device_.record();
}

void Replay::end_pass() {
    const bool is_first = recorded_++ == 0;
    if (!recorder_->end_pass() || (is_first && !is_held_up_by_launches())) return stop_recording();
    for (long period = 1; period <= longest_period; period++) {
        if (!recorder_->has_period(period)) continue;
        const long times = (fewest_passes_per_launch + period - 1) / period;
        launch_ = recorder_->compile(period, times);
        if (launch_) passes_per_launch_ = period * times;
        stop_recording();
        return wait_for_device();
    }
    if (recorded_ > 3 * longest_period) stop_recording();
}

bool Replay::is_held_up_by_launches() {
    wait_for_device();
    for (Part& part : parts_) {
        part.seconds = part.node->local().calc_seconds() - part.seconds;
        pass_seconds_ += part.seconds;
    }
    return pass_seconds_ > 0 && pass_seconds_ <= longest_kernel_seconds * static_cast<double>(parts_.size());
}

void Replay::stop_recording() {
    recorder_.reset();
    reserve_.close();
}

void Replay::wait_for_device() { parts_.front().node->wait_for_devices(); }

long Replay::play(long passes) {
    const auto affordable = static_cast<long>(longest_burst_seconds / pass_seconds_);
    const long launches = std::min(passes, std::max(affordable, passes_per_launch_)) / passes_per_launch_;
    if (launches == 0) return 0;
    const auto enqueue = [&](void* queue) {
        for (long launch = 0; launch < launches; launch++) launch_(queue);
    };
    try {
        device_.launch(enqueue, [this](auto /*begin*/, double seconds) { burst_seconds_ = seconds; });
        device_.synchronize();
    } catch (const Error& error) {
        throw parts_.front().node->failure(error.what());
    }

    const long made = launches * passes_per_launch_;
    for (const Part& part : parts_)
        part.node->count_replayed(made * steps_, burst_seconds_ * part.seconds / pass_seconds_);
    return made;
}

}  // namespace udop
