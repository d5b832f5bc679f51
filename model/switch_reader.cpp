#include "model/switch_reader.hpp"

#include <fmt/format.h>

#include <map>

#include "model/access_reader.hpp"
#include "model/host_names.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

using Kind = Json::Kind;

constexpr int most_levels = 32;

Json::Array entries_of(const Json& object, const char* key) {
    const Json* value = object.find(key);
    if (value == nullptr) return {};
    return value->kind() == Kind::array ? value->array() : Json::Array{*value};
}

/// Its switches are numbered as the file lists them, until `put_parents_first`.
class SwitchReader {
public:
    SwitchReader(const JsonReader& json, const Json::Array& entries, const Cluster& cluster)
        : json_(json), entries_(entries), under_slurm_(cluster.access.launcher == Launcher::slurm) {
        for (const HostGroup& group : cluster.groups) {
            for (const std::string& name : group.names) {
                const int host = static_cast<int>(host_names_.size());
                if (!under_slurm_ && name != "localhost") named_hosts_[text::lower(name)] = host;
                queues_[group.kind].hosts.push_back(host);
                any_kind_.hosts.push_back(host);
                host_names_.push_back(name);
            }
        }
        switch_of_host_.resize(host_names_.size(), none);
    }

    void read(const Json& list, const UplinkReader& read_uplink, Network& network) {
        for (const Json& entry : entries_) declare(entry, read_uplink);
        if (has_failed()) return;
        // Names come first, so that counts take what those leave.
        for (int index = 0; index < std::ssize(entries_); index++)
            for (const Json& hosts : entries_of(entries_[index], "hosts"))
                if (hosts.kind() != Kind::object) attach_named(hosts, index);
        for (int index = 0; index < std::ssize(entries_); index++)
            for (const Json& hosts : entries_of(entries_[index], "hosts"))
                if (hosts.kind() == Kind::object) attach_counted(hosts, index);
        for (int index = 0; index < std::ssize(entries_); index++)
            for (const Json& children : entries_of(entries_[index], "switches"))
                attach_switches(children, index);
        if (!has_failed()) require_all_hosts(list);
        if (!has_failed()) put_parents_first(network);
    }

private:
    struct Queue {
        std::vector<int> hosts;
        std::size_t next = 0;
    };

    [[nodiscard]] bool has_failed() const { return json_.diagnostics().error_count() > earlier_errors_; }

    void declare(const Json& entry, const UplinkReader& read_uplink) {
        if (!json_.expect_object(entry, "a switch", {"name", "hosts", "switches", "uplink"})) return;
        const Json* name = json_.required(entry, "a switch", "name");
        if (name == nullptr) return;
        switches_.push_back(
            {.name = read_line(json_, entry, "name"), .bytes_per_second = read_uplink(entry)});
        if (!named_switches_.emplace(switches_.back().name, switches_.size() - 1).second)
            json_.error(*name, fmt::format("there is a switch '{}' already", switches_.back().name));
    }

    [[nodiscard]] std::vector<std::string> expand(const Json& pattern, const char* what) const try {
        if (!json_.expect(pattern, Kind::string, what)) return {};
        return expand_host_names(pattern.string());
    } catch (const Error& error) {
        json_.error(pattern, error.what());
        return {};
    }

    void attach_named(const Json& pattern, int index) {
        for (const std::string& name : expand(pattern, "a host's name")) {
            const auto found = named_hosts_.find(text::lower(name));
            if (found == named_hosts_.end())
                return json_.error(
                    pattern, fmt::format("the cluster has no host named '{}'", name),
                    named_hosts_.empty() || name == "localhost"
                        ? R"(hosts under Slurm, and stand-ins, go by number: {"kind": "gpu", "count": 16})"
                        : "give only names that a group in 'hosts' has");
            if (const int other = std::exchange(switch_of_host_[found->second], index); other != none)
                return json_.error(pattern, fmt::format("the host '{}' is on switch '{}' already", name,
                                                        switches_[other].name));
        }
    }

    void attach_counted(const Json& hosts, int index) {
        json_.expect_object(hosts, "a switch's hosts", {"kind", "count"});
        const Json* kind = json_.optional(hosts, "kind", Kind::string);
        const Json* count = json_.required(hosts, "a switch's hosts", "count");
        if (kind != nullptr && !queues_.contains(kind->string())) {
            std::vector<std::string> kinds;
            for (const auto& [name, queue] : queues_)
                if (!name.empty()) kinds.push_back(name);
            return json_.error(*kind, fmt::format("the cluster has no hosts of kind '{}'", kind->string()),
                               spelling_hint(kind->string(), kinds, "its kinds are"));
        }
        if (count == nullptr) return;
        const long wanted = json_.integer(*count, "'count'", 1, max_hosts).value_or(0);
        Queue& queue = kind != nullptr ? queues_[kind->string()] : any_kind_;
        long taken = 0;
        for (; taken < wanted && queue.next < queue.hosts.size(); queue.next++) {
            int& owner = switch_of_host_[queue.hosts[queue.next]];
            if (owner != none) continue;
            owner = index;
            taken++;
        }
        if (taken < wanted)
            json_.error(*count, fmt::format("'count' is {}, but the other switches leave {} of these hosts",
                                            wanted, taken));
    }

    void attach_switches(const Json& value, int index) {
        const bool is_one = value.kind() == Kind::string && named_switches_.contains(value.string());
        for (const std::string& name :
             is_one ? std::vector{value.string()} : expand(value, "a switch's name")) {
            const auto found = named_switches_.find(name);
            if (found == named_switches_.end())
                return json_.error(value, fmt::format("there is no switch '{}'", name),
                                   spelling_hint(name, text::names_of(switches_), "the switches are"));
            if (const std::optional<int> other = std::exchange(switches_[found->second].parent, index))
                return json_.error(
                    value, fmt::format("the switch '{}' is under '{}' already", name, switches_[*other].name),
                    "the switches form a tree: give parallel ones as one, and add up their bandwidth");
        }
    }

    void require_all_hosts(const Json& list) const {
        const long loose = std::ranges::count(switch_of_host_, none);
        if (loose == 0) return;
        const long first = std::ranges::find(switch_of_host_, none) - switch_of_host_.begin();
        json_.error(list,
                    fmt::format("host {}{} on no switch",
                                under_slurm_ ? std::to_string(first) : text::in_quotes(host_names_[first]),
                                loose == 1 ? " is" : fmt::format(" and {} more are", loose - 1)),
                    "list every host under one switch");
    }

    /// The switch's level, from 0 at a root. Nothing after an error.
    [[nodiscard]] std::optional<int> level_of(int index) const {
        std::vector<int> path{index};
        while (const std::optional<int> parent = switches_[path.back()].parent) {
            if (text::contains(path, *parent)) {
                json_.error(entries_[*parent].at("switches"),
                            fmt::format("the switch '{}' is under itself", switches_[*parent].name),
                            "a switch lists only those below it");
                return std::nullopt;
            }
            path.push_back(*parent);
            if (std::ssize(path) <= most_levels) continue;
            json_.error(entries_[index], fmt::format("switches may have at most {} levels", most_levels));
            return std::nullopt;
        }
        return path.size() - 1;
    }

    void put_parents_first(Network& network) const {
        std::multimap<int, int> by_level;
        for (int index = 0; index < std::ssize(switches_); index++) {
            const std::optional<int> level = level_of(index);
            if (!level) return;
            by_level.emplace(*level, index);
        }
        std::vector<int> numbers(switches_.size());
        for (const auto& [level, index] : by_level) {
            numbers[index] = static_cast<int>(network.switches.size());
            Switch& added = network.switches.emplace_back(switches_[index]);
            if (added.parent) added.parent = numbers[*added.parent];
        }
        for (const int index : switch_of_host_) network.switch_of_host.push_back(numbers[index]);
    }

    const JsonReader& json_;
    const Json::Array& entries_;
    bool under_slurm_;
    std::size_t earlier_errors_ = json_.diagnostics().error_count();
    std::vector<std::string> host_names_;
    std::map<std::string, int> named_hosts_;
    std::map<std::string, Queue> queues_;  ///< By kind.
    Queue any_kind_;
    std::vector<Switch> switches_;
    std::map<std::string, int> named_switches_;
    std::vector<int> switch_of_host_;
};

}  // namespace

void read_switches(const JsonReader& json, const Json& list, const UplinkReader& read_uplink,
                   Cluster& cluster) {
    if (json.expect(list, Kind::array, "'switches'") && !list.array().empty())
        SwitchReader(json, list.array(), cluster).read(list, read_uplink, cluster.network);
}

}  // namespace udop
