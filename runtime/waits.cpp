#include "runtime/waits.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "runtime/activity.hpp"
#include "runtime/straight_actor.hpp"

namespace udop {
namespace {

/// Empty for a host that has finished, and only waits for the others to.
std::string describe(const Site& site, const Post::Wait& wait) {
    const Layout& layout = site.layout;
    const int channel = wait.pipe.channel;
    const int other_host = wait.is_writer ? wait.pipe.to.host : wait.pipe.from.host;
    const std::string there = site.program().hosts.size() > 1 ? " on host " + std::to_string(other_host) : "";
    if (channel > layout.report_channel()) {
        return text::in_quotes(layout.name_of(layout.gangs()[layout.gang_of_channel(channel)])) +
               " waits for its workers" + there;
    }
    if (channel == layout.report_channel() || channel == census_channel) return {};

    const Link& link = site.flow().links[channel];
    const std::string producer = text::in_quotes(site.flow().nodes[link.from.node].name);
    const std::string consumer = text::in_quotes(site.flow().nodes[link.to.node].name);
    if (wait.is_writer) return producer + " waits for " + consumer + there + " to take its tokens";
    return consumer + " waits for " + (link.loop == none ? "a token" : "data") + " from " + producer + there;
}

std::string describe(const Activity& activity) {
    const char* node = activity.node.load(std::memory_order_acquire);
    if (node == nullptr) return {};
    const long firing = activity.firing;
    return text::in_quotes(node) + " is in its kernel, in " + activity.phase.load() +
           (firing >= 0 ? " " + std::to_string(firing) : "");
}

/// A straight run has no queues to wait at, but while one of its nodes is in its kernel the others wait all the same.
std::vector<Post::Wait> waits_within(const Site& site, const StraightRun& run) {
    const auto is_in_kernel = [&](int node) {
        return std::ranges::any_of(Activity::of_all_threads(), [&](const Activity& activity) {
            return activity.node == site.flow().nodes[node].name.c_str() && activity.firing >= 0;
        });
    };
    const auto busy = std::ranges::find_if(run.nodes, is_in_kernel);
    if (busy == run.nodes.end()) return {};
    std::vector<Post::Wait> waits;
    const Endpoint here{0, site.host};
    for (const int node : std::span(run.nodes).subspan(1))
        for (const int link : site.layout.links_to(node))
            if (site.flow().links[link].delay == 0) waits.push_back({{link, here, here}, node <= *busy});
    return waits;
}

}  // namespace

std::string describe_waits(const Site& site) {
    std::string lines;
    std::set<std::string> said = {""};
    const auto say = [&](const std::string& line) {
        if (said.insert(line).second) lines += line + "\n";
    };
    for (const Activity& activity : Activity::of_all_threads()) say(describe(activity));
    for (const Post::Wait& wait : site.post.waits()) say(describe(site, wait));
    for (const StraightRun& run : runs_called_straight(site))
        for (const Post::Wait& wait : waits_within(site, run)) say(describe(site, wait));
    return lines;
}

}  // namespace udop
