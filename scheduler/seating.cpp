#include "scheduler/seating.hpp"

#include <numeric>

namespace udop {
namespace {

double nth_least(std::vector<double> values, long n) {
    std::ranges::nth_element(values, values.begin() + n - 1);
    return values[n - 1];
}

}  // namespace

Seating::Seating(const Hardware& hardware)
    : hardware_(hardware),
      core_loads_(hardware.cores),
      gpu_loads_(hardware.gpus),
      bytes_(hardware.memory_count()) {}

std::vector<Worker> Seating::find(const Lineup& lineup, SeatRequest request) const {
    const std::vector<double>& loads = lineup.on_gpu ? gpu_loads_ : core_loads_;
    const long wanted = std::min(lineup.seats, std::ssize(loads));
    std::vector<Worker> seats;
    const auto found = [&] { return std::ssize(seats = scan(lineup, wanted, request)) == wanted; };
    if (!found()) {
        request.minds_cores = false;
        request.most_load = nth_least(loads, wanted) + lineup.load;
        if (!found()) request.most_load = unlimited;
        if (std::ssize(seats) < wanted && !found())
            seats = scan(lineup, wanted, {.start = request.start, .minds_cores = false});
    }
    std::ranges::sort(seats);
    seats = spread(seats, lineup.seats);
    if (lineup.on_gpu) choose_cores(seats);
    return seats;
}

std::vector<Worker> Seating::scan(const Lineup& lineup, long wanted, const SeatRequest& request) const {
    const int hosts = static_cast<int>(hardware_.hosts.size());
    std::vector<Worker> seats;
    for (int step = 0; step < hosts && std::ssize(seats) < wanted; step++) {
        const int index = (request.start.host + step) % hosts;
        const Host& host = hardware_.hosts[index];
        const int units = lineup.on_gpu ? host.gpus() : host.cores();
        const int first = step > 0 ? 0 : lineup.on_gpu ? std::max(request.start.gpu, 0) : request.start.core;
        long room = std::min(request.most_per_host, wanted - std::ssize(seats));
        if (lineup.on_gpu && request.minds_cores)
            room = std::min(room, free_cores(host, lineup.load, request.most_load));
        for (int turn = 0, taken = 0; turn < units && taken < room; turn++) {
            const int unit = (first + turn) % units;
            const Worker seat = lineup.on_gpu ? Worker{index, 0, unit} : Worker{index, unit};
            const double load =
                lineup.on_gpu ? gpu_loads_[host.first_gpu + unit] : core_loads_[host.first_core + unit];
            if (load + lineup.load > request.most_load) continue;
            if (request.minds_memory) {
                const double added = lineup.bytes * (lineup.on_gpu ? 1 : taken + 1);
                if (bytes_[hardware_.memory_index(index, seat.gpu)] + added >
                    memory_of(*host.group, seat.gpu))
                    continue;
            }
            seats.push_back(seat);
            taken++;
        }
    }
    return seats;
}

long Seating::free_cores(const Host& host, double load, double most_load) const {
    return std::ranges::count_if(std::span(core_loads_).subspan(host.first_core, host.cores()),
                                 [&](double present) { return present + load <= most_load; });
}

/// Gives the seats on each host its idlest cores.
void Seating::choose_cores(std::vector<Worker>& gpu_seats) const {
    for (auto first = gpu_seats.begin(); first != gpu_seats.end();) {
        const auto end = std::ranges::upper_bound(first, gpu_seats.end(), first->host, {}, &Worker::host);
        const Host& host = hardware_.hosts[first->host];
        std::vector<int> cores(host.cores());
        std::iota(cores.begin(), cores.end(), 0);
        std::ranges::stable_sort(cores, {}, [&](int core) { return core_loads_[host.first_core + core]; });
        const long count = end - first;
        const long used = std::min(count, std::ssize(cores));
        for (long seat = 0; seat < count; seat++) first[seat].core = cores[seat * used / count];
        first = end;
    }
}

void Seating::occupy(const std::vector<Worker>& seats, double load, double bytes) {
    for (const Worker& seat : seats) {
        core_loads_[hardware_.core_index(seat)] += load;
        if (seat.gpu != none) gpu_loads_[hardware_.gpu_index(seat)] += load;
        bytes_[hardware_.memory_index(seat.host, seat.gpu)] += bytes;
    }
}

std::vector<Worker> spread(const std::vector<Worker>& seats, long count) {
    std::vector<Worker> chosen(count);
    for (long index = 0; index < count; index++) chosen[index] = seats[index * std::ssize(seats) / count];
    return chosen;
}

void seat_crew(const Crew& crew, const Lineup& lineup, const std::vector<Worker>& seats, Schedule& schedule) {
    for (std::size_t member = 0; member < crew.nodes.size(); member++) {
        const Cost& cost = schedule.choices[crew.nodes[member]] = lineup.choices[member];
        std::vector<Worker>& workers = schedule.workers[crew.nodes[member]] =
            spread(seats, cost.pattern.workers);
        if (!cost.pattern.on_gpu())
            for (Worker& worker : workers) worker.gpu = none;
    }
}

}  // namespace udop
