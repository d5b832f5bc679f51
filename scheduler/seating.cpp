#include "scheduler/seating.hpp"

#include <numeric>

namespace udop {
namespace {

double nth_least(std::vector<double> values, long n) {
    if (std::ssize(values) < n) return unlimited;
    std::ranges::nth_element(values, values.begin() + n - 1);
    return values[n - 1];
}

/// The numbers of so many cores or GPUs from `first` on, counted from there, the idlest first.
std::vector<int> idlest_first(const std::vector<double>& loads, long first, int count) {
    std::vector<int> units(count);
    std::iota(units.begin(), units.end(), 0);
    std::ranges::stable_sort(units, {}, [&](int unit) { return loads[first + unit]; });
    return units;
}

bool is_too_slow(const Host& host, const Lineup& lineup, const SeatRequest& request) {
    return lineup.load_on(host) == never || (request.minds_speed && lineup.load_on(host) > lineup.load);
}

}  // namespace

Seating::Seating(const Hardware& hardware)
    : hardware_(hardware),
      core_loads_(hardware.cores),
      gpu_loads_(hardware.gpus),
      idlest_cores_(hardware.hosts.size()),
      bytes_(hardware.memory_count()) {}

std::vector<Worker> Seating::find(const Lineup& lineup, SeatRequest request) const {
    if (lineup.helpers > 0) {
        std::vector<Worker> seats = scan_for_hybrid(lineup, request);
        if (std::ssize(seats) < lineup.seats)
            seats = scan_for_hybrid(lineup, {.start = request.start, .minds_speed = false});
        for (std::size_t again = 0; std::ssize(seats) < lineup.seats; again++)
            seats.push_back(Worker(seats.at(again)));
        return seats;
    }
    const long wanted = std::min(lineup.seats, lineup.on_gpu ? hardware_.gpus : hardware_.cores);
    std::vector<Worker> seats;
    const auto found = [&] { return std::ssize(seats = scan(lineup, wanted, request)) == wanted; };
    if (!found()) {
        request.minds_cores = false;
        request.most_load = least_load_for(lineup, wanted, request);
        if (!found()) request.most_load = unlimited;
        if (std::ssize(seats) < wanted && !found())
            seats =
                scan(lineup, wanted, {.start = request.start, .minds_speed = false, .minds_cores = false});
    }
    std::ranges::stable_sort(seats);
    seats = spread(seats, lineup.seats);
    if (lineup.on_gpu) choose_cores(seats);
    return seats;
}

std::vector<Worker> Seating::scan(const Lineup& lineup, long wanted, const SeatRequest& request) const {
    const int hosts = static_cast<int>(hardware_.hosts.size());
    std::vector<Worker> seats;
    for (int step = 0; step < hosts && std::ssize(seats) < wanted; step++) {
        const int index = request.start.host + step - (request.start.host + step < hosts ? 0 : hosts);
        if (!lineup.on_gpu && lineup.group_loads.empty() &&
            idlest_cores_[index] + lineup.load > request.most_load)
            continue;
        const Host& host = hardware_.hosts[index];
        if (is_too_slow(host, lineup, request)) continue;
        const double added_load = lineup.load_on(host);
        const int units = lineup.on_gpu ? host.gpus() : host.cores();
        const int first = step > 0 ? 0 : lineup.on_gpu ? std::max(request.start.gpu, 0) : request.start.core;
        long room = std::min(request.most_per_host, wanted - std::ssize(seats));
        if (lineup.on_gpu && request.minds_cores)
            room = std::min(room, free_cores(host, added_load, request.most_load));
        for (int turn = 0, taken = 0; turn < units && taken < room; turn++) {
            const int unit = (first + turn) % units;
            const Worker seat = lineup.on_gpu ? Worker{index, 0, unit} : Worker{index, unit};
            const double load =
                lineup.on_gpu ? gpu_loads_[host.first_gpu + unit] : core_loads_[host.first_core + unit];
            if (load + added_load > request.most_load) continue;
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

std::vector<Worker> Seating::scan_for_hybrid(const Lineup& lineup, const SeatRequest& request) const {
    const int hosts = static_cast<int>(hardware_.hosts.size());
    std::vector<Worker> seats;
    for (int step = 0; step < hosts && std::ssize(seats) < lineup.seats; step++) {
        const int index = (request.start.host + step) % hosts;
        const Host& host = hardware_.hosts[index];
        if (is_too_slow(host, lineup, request)) continue;
        const long cores_free = std::min(free_cores(host, lineup.load_on(host), request.most_load),
                                         std::max(request.most_per_host, lineup.helpers + 1));
        const long teams = std::min<long>(
            host.gpus(), std::min(cores_free, lineup.seats - std::ssize(seats)) / (lineup.helpers + 1));
        const std::vector<int> gpus = idlest_first(gpu_loads_, host.first_gpu, host.gpus());
        const std::vector<int> cores = idlest_first(core_loads_, host.first_core, host.cores());
        for (long team = 0, core = 0; team < teams; team++) {
            if (gpu_loads_[host.first_gpu + gpus[team]] + lineup.load_on(host) > request.most_load) break;
            seats.push_back({index, cores[core++], gpus[team]});
            for (long helper = 0; helper < lineup.helpers; helper++) seats.push_back({index, cores[core++]});
        }
    }
    // Each team stays together, and hosts take the slabs in their order, as they do for other splits.
    std::ranges::stable_sort(seats, {}, &Worker::host);
    return seats;
}

/// What the busiest of the idlest seats that suit the lineup comes to with it.
double Seating::least_load_for(const Lineup& lineup, long wanted, const SeatRequest& request) const {
    // One core from each of the idlest hosts would do, so only hosts with an idler core can better that.
    double enough = unlimited;
    if (!lineup.on_gpu && lineup.group_loads.empty()) enough = nth_least(idlest_cores_, wanted) + lineup.load;
    std::vector<double> loads;
    for (std::size_t index = 0; index < hardware_.hosts.size(); index++) {
        const Host& host = hardware_.hosts[index];
        if (idlest_cores_[index] + lineup.load >= enough || is_too_slow(host, lineup, request)) continue;
        for (const double load : lineup.on_gpu
                                     ? std::span(gpu_loads_).subspan(host.first_gpu, host.gpus())
                                     : std::span(core_loads_).subspan(host.first_core, host.cores()))
            loads.push_back(load + lineup.load_on(host));
    }
    return std::min(enough, nth_least(std::move(loads), wanted));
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
        const std::vector<int> cores = idlest_first(core_loads_, host.first_core, host.cores());
        const long count = end - first;
        const long used = std::min(count, std::ssize(cores));
        for (long seat = 0; seat < count; seat++) first[seat].core = cores[seat * used / count];
        first = end;
    }
}

void Seating::occupy(const std::vector<Worker>& seats, const Lineup& lineup) {
    for (const Worker& seat : seats) {
        const double load = lineup.load_on(hardware_.hosts[seat.host]);
        core_loads_[hardware_.core_index(seat)] += load;
        if (seat.gpu != none) gpu_loads_[hardware_.gpu_index(seat)] += load;
        bytes_[hardware_.memory_index(seat.host, seat.gpu)] += lineup.bytes;
    }
    for (std::size_t index = 0; index < seats.size(); index++) {
        if (index > 0 && seats[index].host == seats[index - 1].host) continue;
        const Host& host = hardware_.hosts[seats[index].host];
        idlest_cores_[seats[index].host] =
            std::ranges::min(std::span(core_loads_).subspan(host.first_core, host.cores()));
    }
}

double Seating::wait_for_all(const std::vector<Worker>& seats, double time) {
    for (const Worker& seat : seats) {
        time = std::max(time, core_loads_[hardware_.core_index(seat)]);
        if (seat.gpu != none) time = std::max(time, gpu_loads_[hardware_.gpu_index(seat)]);
    }
    for (const Worker& seat : seats) {
        core_loads_[hardware_.core_index(seat)] = time;
        if (seat.gpu != none) gpu_loads_[hardware_.gpu_index(seat)] = time;
    }
    return time;
}

std::vector<Worker> spread(const std::vector<Worker>& seats, long count) {
    std::vector<Worker> chosen(count);
    for (long index = 0; index < count; index++) chosen[index] = seats[index * std::ssize(seats) / count];
    return chosen;
}

std::vector<Worker> workers_on(const std::vector<Worker>& seats, const Pattern& pattern) {
    std::vector<Worker> workers = spread(seats, pattern.workers);
    if (!pattern.on_gpu())
        for (Worker& worker : workers) worker.gpu = none;
    return workers;
}

}  // namespace udop
