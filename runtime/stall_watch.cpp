#include "runtime/stall_watch.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace udop {
namespace {

constexpr std::chrono::milliseconds nap{50};

/// Where a census keeps its sums, in a token's shape.
enum Sum { begun, ended, working_hosts };

Token empty_census() { return {.shape = {0, 0, 0}}; }

/// Gives false once it is time to stop.
bool take_nap(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    return !std::condition_variable_any().wait_for(lock, stop, nap, [&] { return stop.stop_requested(); });
}

}  // namespace

std::optional<std::string> stall_message(const Site& site) {
    std::string suspects;
    for (int index = 0; index < std::ssize(site.layout.gangs()); index++) {
        const GangLayout& gang = site.layout.gangs()[index];
        const Node& node = site.flow().nodes[gang.first_node];
        const bool swallows =
            gang.loop == none ? node.builtin == Builtin::window : site.flow().loops[gang.loop].every != none;
        if (!swallows || !site.demand.is_on_cycle(index)) continue;
        suspects += suspects.empty() ? "'" : " or '";
        suspects += site.layout.name_of(gang) + "'";
    }
    if (suspects.empty()) return std::nullopt;
    return "the cycle through node " + suspects +
           " has run out of tokens, since gaps or short tokens made it give fewer than the cycle takes; "
           "raise the cycle's delay, or keep them out of it";
}

StallWatch::StallWatch(const Site& site, std::function<bool()> is_working, std::function<void()> on_stall)
    : site_(site),
      is_working_(std::move(is_working)),
      on_stall_(std::move(on_stall)),
      thread_([this](const std::stop_token& stop) {
          try {
              watch(stop);
          } catch (...) {
              site_.executor.fail(std::current_exception());
          }
      }) {}

void StallWatch::watch(const std::stop_token& stop) {
    if (site_.host == 0) pass_on(empty_census());
    long ended_before = -1;
    while (take_nap(stop)) {
        const std::optional<Token> census = inbox_of(site_.host).try_take();
        if (!census) continue;
        if (site_.host == 0) {
            if (census->shape[begun] == ended_before && census->shape[working_hosts] > 0) return on_stall_();
            ended_before = census->shape[ended];
        }
        pass_on(site_.host == 0 ? empty_census() : *census);
    }
}

void StallWatch::pass_on(Token census) {
    census.shape[working_hosts] += is_working_() ? 1 : 0;
    for (const Tally& tally : {site_.executor.resumptions(), site_.post.messages()}) {
        census.shape[begun] += tally.begun;
        census.shape[ended] += tally.ended;
    }
    inbox_of((site_.host + 1) % static_cast<int>(site_.program().hosts.size())).put(std::move(census));
}

Pipe& StallWatch::inbox_of(int host) const { return site_.post.pipe({census_channel, {0, host}, {}}); }

}  // namespace udop
