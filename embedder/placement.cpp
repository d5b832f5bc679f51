#include "embedder/placement.hpp"

#include <fmt/format.h>

#include <cmath>

#include "embedder/switch_tree.hpp"
#include "model/planning/sizes.hpp"

namespace udop {
namespace {

bool can_run(const Hardware& hardware, const Cost& cost, int host) {
    return std::isfinite(cost.seconds_on(hardware.hosts[host].group_index));
}

long usable_cores(const Hardware& hardware, const Cost& cost) {
    long cores = 0;
    for (int host = 0; host < std::ssize(hardware.hosts); host++)
        cores += can_run(hardware, cost, host) ? hardware.hosts[host].cores() : 0;
    return cores;
}

class Filler {
public:
    Filler(const Problem& problem, const std::vector<Cost>& choices)
        : problem_(problem),
          hardware_(problem.hardware),
          choices_(choices),
          order_(hosts_by_switch(hardware_)),
          placement_(choices.size()),
          taken_(hardware_.hosts.size()),
          bytes_(hardware_.memory_count()) {
        long seats = 0;
        for (int host = 0; host < std::ssize(taken_); host++) seats += gpu_seats(host);
        long workers = 0;
        for (const Cost& cost : choices)
            for (long worker = 0; worker < cost.pattern.workers; worker++)
                workers += cost.pattern.has_gpu(worker) ? 1 : 0;
        if (workers > seats)
            throw DiagnosticError(
                {.place = hardware_.place,
                 .message =
                     fmt::format("the hosts with GPUs have cores for {} of the {} GPU workers, and each "
                                 "needs one on its GPU's host",
                                 seats, workers),
                 .hint = "--scheduler auto lets workers share cores"});
        spare_gpu_seats_ = seats - workers;
    }

    /// Tells whether the hosts that can run the node had the cores.
    bool place(int node) {
        const Cost& cost = choices_[node];
        if (cost.fused && joins_placed(node, cost.fused->fusion)) return true;
        const Footprint footprint = footprint_of(node);
        int position = first_open_;
        bool minds_memory = true;
        for (long worker = 0; worker < cost.pattern.workers; worker++) {
            const bool on_gpu = cost.pattern.has_gpu(worker);
            const auto seat_on = [&](int host) {
                return Worker{host, taken_[host].cores, on_gpu ? taken_[host].gpus : none};
            };
            const auto suits = [&](int host) {
                if (!has_seat(host, on_gpu) || !can_run(hardware_, cost, host)) return false;
                const Worker seat = seat_on(host);
                return !minds_memory ||
                       bytes_[hardware_.memory_index(host, seat.gpu)] + added_bytes(node, footprint, seat) <=
                           memory_of(*hardware_.hosts[host].group, seat.gpu);
            };
            // Where no memory will do, the node is placed all the same, and the finished plan tells the shortage.
            std::optional<int> found = first_position(position, suits);
            if (!found && std::exchange(minds_memory, false)) found = first_position(position, suits);
            if (!found) return false;
            position = *found;
            const Worker seat = seat_on(order_[position]);
            take(node, seat, added_bytes(node, footprint, seat));
        }
        return true;
    }

    Placement take_placement() { return std::move(placement_); }

private:
    struct Taken {
        int cores = 0;
        int gpus = 0;
    };

    /// The bytes of one worker's share of the outputs, and of each link into the node.
    struct Footprint {
        double outputs = 0;
        std::vector<std::pair<int, double>> inputs;
    };

    /// Fused nodes have the workers of the first of them to be placed.
    bool joins_placed(int node, const Fusion& fusion) {
        for (int member = fusion.first_node; member < fusion.end_node && placement_[node].empty(); member++)
            placement_[node] = placement_[member];
        return !placement_[node].empty();
    }

    [[nodiscard]] Footprint footprint_of(int index) const {
        const Node& node = problem_.flow.nodes[index];
        const Point& parts = choices_[index].pattern.parts;
        Footprint footprint{known_share_bytes(node.outputs, node, parts)};
        for (const int link : problem_.nodes[index].links_in)
            if (const Link& ends = problem_.flow.links[link]; !ends.carry)
                footprint.inputs.emplace_back(ends.from.node,
                                              known_share_bytes(node.inputs[ends.to.port], node, parts));
        return footprint;
    }

    /// What the node's next worker adds to the seat's memory. An input that is made there adds nothing.
    [[nodiscard]] double added_bytes(int node, const Footprint& footprint, const Worker& seat) const {
        const auto here = [&](const Worker& other) {
            return other.host == seat.host && other.gpu == seat.gpu;
        };
        const Pattern& pattern = choices_[node].pattern;
        double bytes = footprint.outputs;
        for (const auto& [producer, share] : footprint.inputs) {
            const std::vector<Worker>& makers = placement_[producer];
            const bool alike = pattern.is_split() && pattern.parts == choices_[producer].pattern.parts;
            const bool made_here = !makers.empty() && (alike ? here(makers[placement_[node].size()])
                                                             : here(makers.front()) && here(makers.back()));
            if (!made_here) bytes += share;
        }
        if (!pattern.hybrid) return bytes;
        const std::vector<long>& cuts = pattern.hybrid->cuts;
        const std::size_t share = placement_[node].size();
        return bytes * static_cast<double>((cuts[share + 1] - cuts[share]) * pattern.workers) /
               static_cast<double>(cuts.back());
    }

    [[nodiscard]] int free_cores(int host) const {
        return hardware_.hosts[host].cores() - taken_[host].cores;
    }
    [[nodiscard]] int gpu_seats(int host) const {
        return std::min(free_cores(host), hardware_.hosts[host].gpus() - taken_[host].gpus);
    }
    [[nodiscard]] bool only_gpu_seats_left(int host) const { return gpu_seats(host) == free_cores(host); }

    /// A CPU worker leaves the cores that later GPU workers cannot do without.
    [[nodiscard]] bool has_seat(int host, bool on_gpu) const {
        if (on_gpu) return gpu_seats(host) > 0;
        return free_cores(host) > 0 && (spare_gpu_seats_ > 0 || !only_gpu_seats_left(host));
    }

    template <class Predicate>
    [[nodiscard]] std::optional<int> first_position(int start, const Predicate& suits) const {
        const int hosts = static_cast<int>(taken_.size());
        for (int step = 0; step < hosts; step++)
            if (const int position = (start + step) % hosts; suits(order_[position])) return position;
        return std::nullopt;
    }

    void take(int node, const Worker& seat, double bytes) {
        if (seat.gpu != none)
            taken_[seat.host].gpus++;
        else if (only_gpu_seats_left(seat.host))
            spare_gpu_seats_--;
        taken_[seat.host].cores++;
        bytes_[hardware_.memory_index(seat.host, seat.gpu)] += bytes;
        placement_[node].push_back(seat);
        while (first_open_ + 1 < std::ssize(taken_) && free_cores(order_[first_open_]) == 0) first_open_++;
    }

    const Problem& problem_;
    const Hardware& hardware_;
    const std::vector<Cost>& choices_;
    std::vector<int> order_;  ///< The hosts, by position.
    Placement placement_;
    std::vector<Taken> taken_;
    std::vector<double> bytes_;
    long spare_gpu_seats_ = 0;  ///< Pairs of a free core and a free GPU, beyond what is yet to be placed.
    int first_open_ = 0;        ///< A position.
};

}  // namespace

Placement place_unshared(const Problem& problem, const std::vector<Cost>& choices) {
    std::vector<int> order = breadth_first(problem);
    Filler filler(problem, choices);
    if (std::ranges::all_of(order, [&](int node) { return filler.place(node); }))
        return filler.take_placement();

    // Nodes that run anywhere have taken the only hosts that another can use, so they now come last.
    std::vector<long> cores;
    cores.reserve(choices.size());
    for (const Cost& cost : choices) cores.push_back(usable_cores(problem.hardware, cost));
    std::ranges::stable_sort(order, {}, [&](int node) { return cores[node]; });
    Filler careful(problem, choices);
    for (const int node : order) {
        if (careful.place(node)) continue;
        const std::string& name = problem.flow.nodes[node].name;
        throw DiagnosticError(
            {.place = problem.app.origins[node].place,
             .message = fmt::format("the hosts that can run node '{}' have too few free cores for it", name),
             .hint = "--scheduler auto lets workers share cores",
             .node = name});
    }
    return careful.take_placement();
}

}  // namespace udop
