#pragma once

#include "profiler/database.hpp"
#include "profiler/rehearsal.hpp"

// How long `until` loops and streams really are, which only running them can tell.
namespace udop {

/// A loop's iterations for each token, with those of the loops around it, or the tokens that a node gets.
struct Length {
    StoredTime row;  ///< Its `length` is the figure.
    int loop = none;
    std::vector<int> nodes;  ///< That node, or those directly in that loop.
    /// The loop's iterations if it never meets its condition. Nothing without a `count`.
    std::optional<double> most;
};

/// Those that compiling leaves open, without their figures. `graph_key` stands for what decides the tokens.
std::vector<Length> open_lengths(const Application& app, const std::string& graph_key);

/// Replaces the application's guesses by the figures that are stored.
void apply_lengths(const std::vector<Length>& lengths, const ProfileDatabase& database, Application& app);

/// How many iterations the `until` loops can make on one token in about a second, by the probes' times. Nothing if
/// all have a row, or if there is no telling.
std::optional<long> affordable_iterations(const Application& app, const std::vector<Length>& lengths,
                                          const Probes& probes, const ProfileDatabase& database);

/// Lets them make that many, and gives their rows. One that did not end in that time has no figure.
std::vector<StoredTime> run_loops(const Application& app, const std::vector<Length>& lengths,
                                  const Probes& probes, long iterations, Venue& venue);

}  // namespace udop
