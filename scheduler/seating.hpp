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
    bool minds_cores = true;  ///< Whether a GPU counts as free only beside a core that is.
};

/// Knows how busy each core and GPU is, and finds room for lineups.
class Seating {
public:
    explicit Seating(const Hardware& hardware);

    /// A seat for each of the lineup's, host by host. They repeat only if the cluster has too few.
    [[nodiscard]] std::vector<Worker> find(const Lineup& lineup, SeatRequest request) const;
    /// Adds seconds for each token, and bytes, to each seat.
    void occupy(const std::vector<Worker>& seats, double load, double bytes);

private:
    [[nodiscard]] std::vector<Worker> scan(const Lineup& lineup, long wanted,
                                           const SeatRequest& request) const;
    [[nodiscard]] long free_cores(const Host& host, double load, double most_load) const;
    void choose_cores(std::vector<Worker>& gpu_seats) const;

    const Hardware& hardware_;
    std::vector<double> core_loads_;
    std::vector<double> gpu_loads_;
    std::vector<double> bytes_;
};

/// `count` of the seats at even steps, so that shares of any width line up.
std::vector<Worker> spread(const std::vector<Worker>& seats, long count);

/// Puts the crew's nodes on the seats.
void seat_crew(const Crew& crew, const Lineup& lineup, const std::vector<Worker>& seats, Schedule& schedule);

}  // namespace udop
