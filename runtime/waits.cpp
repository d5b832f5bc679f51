#include "runtime/waits.hpp"

#include <set>

#include "runtime/activity.hpp"

namespace udop {
namespace {

std::string quoted(const std::string& name) { return "'" + name + "'"; }

/// Empty for a host that has finished, and only waits for the others to.
std::string describe(const Site& site, const Post::Wait& wait) {
    const Layout& layout = site.layout;
    const int channel = wait.pipe.channel;
    const int other_host = wait.is_writer ? wait.pipe.to.host : wait.pipe.from.host;
    const std::string there = site.program().hosts.size() > 1 ? " on host " + std::to_string(other_host) : "";
    if (channel > layout.report_channel()) {
        return quoted(layout.name_of(layout.gangs()[layout.gang_of_channel(channel)])) +
               " waits for its workers" + there;
    }
    if (channel == layout.report_channel() || channel == census_channel) return {};

    const Link& link = site.flow().links[channel];
    const std::string producer = quoted(site.flow().nodes[link.from.node].name);
    const std::string consumer = quoted(site.flow().nodes[link.to.node].name);
    if (wait.is_writer) return producer + " waits for " + consumer + there + " to take its tokens";
    return consumer + " waits for " + (link.loop == none ? "a token" : "data") + " from " + producer + there;
}

std::string describe(const Activity& activity) {
    const char* node = activity.node.load(std::memory_order_acquire);
    if (node == nullptr) return {};
    const long firing = activity.firing;
    return quoted(node) + " is in its kernel, in " + activity.phase.load() +
           (firing >= 0 ? " " + std::to_string(firing) : "");
}

}  // namespace

std::string describe_waits(const Site& site) {
    std::string text;
    std::set<std::string> said = {""};
    const auto say = [&](const std::string& line) {
        if (said.insert(line).second) text += line + "\n";
    };
    for (const Activity& activity : Activity::of_all_threads()) say(describe(activity));
    for (const Post::Wait& wait : site.post.waits()) say(describe(site, wait));
    return text;
}

}  // namespace udop
