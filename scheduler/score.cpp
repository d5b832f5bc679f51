#include "scheduler/score.hpp"

#include <cmath>
#include <ranges>

#include "model/planning/forecast.hpp"
#include "model/planning/hand_overs.hpp"
#include "model/planning/memory.hpp"

namespace udop {
namespace {

constexpr long effort_per_node = 60, effort_per_worker = 8, effort_per_site = 100, effort_per_score = 500;

}  // namespace

bool Score::beats(const Score& other, double margin) const {
    if (std::abs(excess_bytes - other.excess_bytes) >= 1) return excess_bytes < other.excess_bytes;
    return seconds < other.seconds * (1 - margin);
}

Scorer::Scorer(const Problem& problem, Schedule schedule)
    : problem_(problem),
      schedule_(std::move(schedule)),
      layouts_(lay_out(schedule_)),
      crossings_(problem.links.size()),
      last_trial_(problem.nodes.size(), none) {
    for (int link = 0; link < std::ssize(crossings_); link++) recross(link);
    score_ = measure(nullptr);
}

double Scorer::period() const {
    return period_of(problem_, schedule_, add_up_traffic(problem_, layouts_, crossings_));
}

void Scorer::change(int node, const Cost& cost, std::vector<Worker> workers) {
    if (std::exchange(last_trial_[node], trial_) != trial_)
        former_nodes_.push_back(
            {node, schedule_.choices[node], std::move(schedule_.workers[node]), std::move(layouts_[node])});
    schedule_.choices[node] = cost;
    schedule_.workers[node] = std::move(workers);
    layouts_[node] = lay_out(schedule_.choices[node], schedule_.workers[node]);
}

bool Scorer::keep_if_beats(const Score& bar) {
    if (former_nodes_.empty()) return false;
    for (const Former& former : former_nodes_) {
        const NodeFacts& facts = problem_.nodes[former.node];
        for (const std::vector<int>* links : {&facts.links_in, &facts.links_out}) {
            for (const int link : *links) {
                former_crossings_.emplace_back(link, std::move(crossings_[link]));
                recross(link);
            }
        }
    }
    const Score score = measure(&bar);
    if (!score.beats(bar)) {
        undo();
        return false;
    }
    score_ = score;
    end_trial();
    return true;
}

void Scorer::undo() {
    for (Former& former : former_nodes_) {
        schedule_.choices[former.node] = std::move(former.cost);
        schedule_.workers[former.node] = std::move(former.workers);
        layouts_[former.node] = std::move(former.layout);
    }
    for (auto& [link, crossing] : std::views::reverse(former_crossings_))
        crossings_[link] = std::move(crossing);
    end_trial();
}

void Scorer::end_trial() {
    former_nodes_.clear();
    former_crossings_.clear();
    trial_++;
}

void Scorer::recross(int link) {
    const Link& ends = problem_.flow.links[link];
    crossings_[link] = cross(problem_, link, layouts_[ends.from.node], layouts_[ends.to.node]);
    effort_ += effort_per_site * std::ssize(layouts_[ends.to.node].sites);
}

/// Memory is slow to count, so that is left out where the time alone fails to beat the bar.
Score Scorer::measure(const Score* bar) {
    constexpr double host_doubling = 4e-5, worker_doubling = 4e-6, least_seconds = 1e-9;
    const Hardware& hardware = problem_.hardware;
    Score score;
    in_use_.assign(hardware.hosts.size(), 0);
    long workers = 0;
    long sites = 0;
    for (const NodeLayout& layout : layouts_) {
        workers += layout.pattern->workers;
        sites += std::ssize(layout.sites);
        for (const NodeSite& site : layout.sites) score.hosts += 1 - std::exchange(in_use_[site.host], 1);
    }
    const double trifle = host_doubling * std::log2(score.hosts) + worker_doubling * std::log2(workers);
    const double seconds = duration_of(problem_, schedule_, add_up_traffic(problem_, layouts_, crossings_));
    const double held = count_links_held_by_sources(problem_, layouts_);
    score.seconds = (seconds + least_seconds) * (1 + trifle) * (1 + held / (held + 1));
    effort_ += effort_per_score + effort_per_node * (std::ssize(layouts_) + std::ssize(crossings_)) +
               effort_per_worker * (workers + sites) + hardware.cores;
    if (seconds == never) score.excess_bytes = never;
    if (seconds == never || (bar != nullptr && bar->excess_bytes == 0 && !score.beats(*bar))) return score;
    score.excess_bytes = memory_excess(problem_, layouts_);
    if (hardware.smallest_memory < never) effort_ += 2 * effort_per_site * sites;
    return score;
}

}  // namespace udop
