#include "udop/offload/call.hpp"

#include <omp.h>

#include <array>
#include <string_view>

#include "offload/runtime/process.hpp"

namespace udop::offload {
namespace {

constexpr int largest_team = 1024;

struct Meeting {
    std::array<std::size_t, largest_team> digests;
    bool has_run;
};

Meeting& meeting_of_team() {
    static Meeting only;
    if (!Process::get().shares_memory) return only;
    thread_local Meeting own;
    Meeting* chosen = nullptr;
#pragma omp single copyprivate(chosen)
    chosen = &own;
    return *chosen;
}

bool stay_on_host(const Site& site, const char* why) {
    Process& process = Process::get();
    const std::scoped_lock lock(process.mutex);
    process.touch(everything, true);
    Process::Tally& tally = process.tallies[site.place];
    tally.on_host++;
    tally.why = why;
    return false;
}

}  // namespace

struct Call::State {
    const Site& site;
    Process& process;
    Footprint footprint;
    std::vector<std::byte*> results;

    /// For a loop that is not worth the device.
    bool decline() {
        for (const Span& span : footprint.spans) process.touch(span.extent, span.is_written);
        process.tallies[site.place].on_host++;
        return false;
    }
};

bool Call::offer(const Site& site, void** variables, std::size_t digest, Launcher launcher) {
    if (Process::get().mode == Mode::off) return false;
    const int team = site.is_in_team ? omp_get_num_threads() : 1;
    if (omp_get_active_level() > (team > 1 ? 1 : 0) || team > largest_team) {
        Process::get().touch(everything, true);
        return false;
    }
    if (team == 1)
        return site.needs_company ? stay_on_host(site, "a team of one thread may not mean it to be parallel")
                                  : attempt(site, variables, launcher);

    // To the program, the first thread has taken all the iterations.
    Meeting& meeting = meeting_of_team();
    meeting.digests[omp_get_thread_num()] = digest;
#pragma omp barrier
    if (omp_get_thread_num() == 0)
        meeting.has_run = std::count(meeting.digests.begin(), meeting.digests.begin() + team, digest) == team
                              ? attempt(site, variables, launcher)
                              : stay_on_host(site, "its threads come with different values");
#pragma omp barrier
    return meeting.has_run;
}

bool Call::attempt(const Site& site, void** variables, Launcher launcher) try {
    State state{site, Process::get()};
    const std::scoped_lock lock(state.process.mutex);
    Call call(state, variables);
    return launcher(call);
} catch (const std::exception& error) {
    fail(std::string(site.place) + ": " + error.what());
}

std::size_t Call::digest(const void* value, std::size_t bytes, std::size_t earlier) {
    return earlier * 31 + std::hash<std::string_view>()({static_cast<const char*>(value), bytes});
}

bool Call::refresh(const void* place, std::size_t bytes) {
    Process::get().touch({address_of(place), address_of(place) + bytes}, false);
    return address_of(place) >= first_page;
}

bool Call::is_emulated() { return Process::get().mode == Mode::emulate; }

Geometry Call::geometry() { return Process::get().geometry; }

bool Call::survey(Effort effort) {
    Process& process = state_.process;
    for (const Result& result : results_)
        process.touch({address_of(result.variable), address_of(result.variable) + result.bytes}, true);
    if (process.mode == Mode::automatic) {
        const Mirrors* const mirrors = process.mirrors;
        if (mirrors == nullptr ? !process.policy.wants_start(effort)
                               : mirrors->is_empty() && process.policy.gain_of(effort) <= 0)
            return state_.decline();
    }
    if (!process.start()) return stay_on_host(state_.site, "there is no GPU");
    state_.footprint = find_footprint(state_.site, roots_, !process.shares_memory);
    return state_.footprint.failure == nullptr || give_up(state_.footprint.failure);
}

bool Call::is_apart() const { return state_.footprint.is_apart; }

bool Call::move_to_device(Effort effort) {
    Process& process = state_.process;
    Mirrors& mirrors = *process.mirrors;
    const Footprint& footprint = state_.footprint;
    if (process.mode == Mode::automatic &&
        !process.policy.wants_device(effort, mirrors.traffic_on_device(footprint),
                                     mirrors.traffic_on_host(footprint)))
        return state_.decline();
    Extent room = process.results;
    for (const Result& result : results_) {
        if (result.bytes > room.size()) return give_up("its results are too large");
        std::byte* const place = state_.results.emplace_back(bytes_at(room.begin));
        std::memcpy(place, result.variable, result.bytes);
        std::memcpy(result.pointer, static_cast<const void*>(&place), sizeof place);
        room.begin += (result.bytes + alignof(std::max_align_t) - 1) & -alignof(std::max_align_t);
    }
    return mirrors.lend(footprint) || give_up("its arrays do not fit the GPU's memory");
}

bool Call::finish(const char* failure) {
    if (failure != nullptr)
        fail(std::string(state_.site.place) + ": the loop failed on the GPU: " + failure +
             ". It may reach outside an array; UDOP_OFFLOAD=off runs it on the CPU");
    state_.process.mirrors.load()->settle(state_.footprint);
    for (std::size_t index = 0; index < results_.size(); index++) {
        const Result& result = results_[index];
        state_.process.touch({address_of(result.variable), address_of(result.variable) + result.bytes}, true);
        std::memcpy(result.variable, state_.results[index], result.bytes);
    }
    state_.process.tallies[state_.site.place].on_device++;
    return true;
}

bool Call::give_up(const char* why) {
    if (state_.process.mode == Mode::mandatory)
        fail(std::string(state_.site.place) +
             ": UDOP_OFFLOAD is mandatory, but the loop cannot run on the GPU: " + why);
    return stay_on_host(state_.site, why);
}

}  // namespace udop::offload
