#pragma once

#include <limits>
#include <vector>

#include "model/schedule.hpp"
#include "scheduler/crews.hpp"

namespace udop {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// Where to look for a lineup's seats.
struct SeatRequest {
    Worker start;                  ///< The search goes on from this core, and round the cluster.
    double most_load = unlimited;  ///< What a core or GPU may come to. If too few can, the idlest are taken.
    long most_per_host = unbounded;
    bool minds_memory = false;
    bool minds_speed = true;  ///< Whether to leave out the slow kinds of host that the lineup can do without.
    bool minds_cores = true;  ///< Whether a GPU counts as free only beside a core that is.
};

/// Knows how busy each core and GPU is, and finds room for lineups.
class Seating {
public:
    explicit Seating(const Hardware& hardware);

    /// A seat for each of the lineup's, host by host. They repeat only if the cluster has too few.
    [[nodiscard]] std::vector<Worker> find(const Lineup& lineup, SeatRequest request) const;
    /// Adds the lineup's seconds for each token, and its bytes, to each seat.
    void occupy(const std::vector<Worker>& seats, const Lineup& lineup);
    /// Takes loads for the times when seats are free: idles these until `time` and until all are, and gives that.
    double wait_for_all(const std::vector<Worker>& seats, double time);

private:
    [[nodiscard]] std::vector<Worker> scan(const Lineup& lineup, long wanted,
                                           const SeatRequest& request) const;
    [[nodiscard]] std::vector<Worker> scan_for_hybrid(const Lineup& lineup, const SeatRequest& request) const;
    [[nodiscard]] double least_load_for(const Lineup& lineup, long wanted, const SeatRequest& request) const;
    [[nodiscard]] long free_cores(const Host& host, double load, double most_load) const;
    void choose_cores(std::vector<Worker>& gpu_seats) const;

    const Hardware& hardware_;
    std::vector<double> core_loads_;
    std::vector<double> gpu_loads_;
    std::vector<double> idlest_cores_;  ///< The least load of a core, on each host.
    std::vector<double> bytes_;
};

/// `count` of the seats at even steps, so that shares of any width line up.
std::vector<Worker> spread(const std::vector<Worker>& seats, long count);

/// The workers of one of a lineup's patterns, when the lineup has these seats.
std::vector<Worker> workers_on(const std::vector<Worker>& seats, const Pattern& pattern);

}  // namespace udop
