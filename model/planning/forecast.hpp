#pragma once

#include "model/planning/traffic.hpp"

// How fast a schedule runs once its workers are placed. Each counts what `traffic` holds.
namespace udop {

/// The most workers of a node that take turns on one core or GPU. Those are next to each other.
long crowding(const std::vector<Worker>& workers);

/// The seconds between two tokens of the application: those of the busiest core, GPU or link, of a loop's
/// nodes together, or of a cycle over its delay.
double period_of(const Problem& problem, const Schedule& schedule, const Traffic& traffic);

/// The seconds that one token takes from the sources to the sinks, with nothing else under way.
double latency_of(const Problem& problem, const Schedule& schedule, const Traffic& traffic);

/// The seconds of a whole run: the first token's latency, and a period for each further one.
double duration_of(const Problem& problem, const Schedule& schedule, const Traffic& traffic);

}  // namespace udop
