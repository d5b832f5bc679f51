#include "editor/hardware/host_cards.hpp"

#include <algorithm>

#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {

constexpr int most_idle_cards_in_a_row = 4;

bool same_nodes(const Tenants& some, const Tenants& others) {
    return std::ranges::equal(some, others, [](const auto& one, const auto& other) {
        return one.first == other.first &&
               std::ranges::equal(one.second, other.second, {}, &Tenant::stage, &Tenant::stage);
    });
}

/// Only the tenants are filled in.
std::map<int, HostCard> busy_hosts(const RunRecord& plan) {
    std::map<int, HostCard> hosts;
    Tenant tenant;
    for (const auto& [name, stage] : plan.stages) {
        for (const Seat& seat : stage.workers) {
            hosts[seat.host].cores[seat.core].push_back(tenant);
            if (seat.gpu) hosts[seat.host].gpus[*seat.gpu].push_back(tenant);
            tenant.worker++;
        }
        tenant = {.stage = tenant.stage + 1};
    }
    return hosts;
}

/// Hosts that this machine stands in for are told apart by their numbers.
QString title_of(const Cluster& cluster, const HostCard& card, int first_number) {
    const std::vector<std::string>& names = cluster.groups[card.group].names;
    const auto name_of = [&](int index) {
        const bool stands_in = names[index] == "localhost" && (names.size() > 1 || cluster.groups.size() > 1);
        return stands_in ? QString("host %1").arg(first_number + index) : qt(names[index]);
    };
    if (card.hosts == 1) return name_of(card.first);
    return QString("%1: %2 to %3")
        .arg(grouped(card.hosts, "host"), name_of(card.first), name_of(card.first + card.hosts - 1));
}

}  // namespace

QString cluster_summary(const Cluster& cluster) {
    long hosts = 0;
    long cores = 0;
    long gpus = 0;
    long others = 0;
    for (const HostGroup& group : cluster.groups) {
        hosts += std::ssize(group.names);
        cores += std::ssize(group.names) * group.cores;
        gpus += std::ssize(group.names) * devices_of(group, Target::cuda);
        others += std::ssize(group.names) * (std::ssize(group.gpus) - devices_of(group, Target::cuda));
    }
    QString summary = grouped(hosts, "host") + ", " + grouped(cores, "core");
    if (gpus > 0) summary += ", " + grouped(gpus, "GPU");
    return others == 0 ? summary : summary + ", " + grouped(others, "OpenCL device");
}

bool fits(const RunRecord& plan, const Cluster& cluster) {
    const auto exists = [&](const Seat& seat) {
        long host = seat.host;
        for (const HostGroup& group : cluster.groups) {
            if (host >= 0 && host < std::ssize(group.names))
                return seat.core >= 0 && seat.core < group.cores &&
                       (!seat.gpu || (*seat.gpu >= 0 && *seat.gpu < std::ssize(group.gpus)));
            host -= std::ssize(group.names);
        }
        return false;
    };
    return std::ranges::all_of(
        plan.stages, [&](const auto& stage) { return std::ranges::all_of(stage.second.workers, exists); });
}

std::vector<HostCard> host_cards(const Cluster& cluster, const RunRecord& plan, bool fold) {
    std::map<int, HostCard> busy = busy_hosts(plan);
    std::vector<HostCard> cards;
    int first_number = 0;
    for (int group = 0; group < std::ssize(cluster.groups); group++) {
        const int count = static_cast<int>(cluster.groups[group].names.size());
        for (int index = 0; index < count; index += cards.back().hosts) {
            auto next = busy.lower_bound(first_number + index);
            const auto is_next = [&](int host) {
                return host < count && next != busy.end() && next->first == first_number + host;
            };
            HostCard card;
            if (is_next(index)) {
                card = std::move(next++->second);
                for (; fold && is_next(index + card.hosts) && same_nodes(card.cores, next->second.cores) &&
                       same_nodes(card.gpus, next->second.gpus);
                     ++next)
                    card.hosts++;
            } else {
                const int end = next == busy.end() ? count : std::min(count, next->first - first_number);
                if (fold || end - index > most_idle_cards_in_a_row) card.hosts = end - index;
            }
            card.group = group;
            card.first = index;
            card.title = title_of(cluster, card, first_number);
            cards.push_back(std::move(card));
        }
        first_number += count;
    }
    return cards;
}

}  // namespace udop::editor
