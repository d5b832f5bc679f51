#pragma once

#include <string>

#include "base/json.hpp"
#include "base/timings.hpp"

namespace udop::control {

/// The contents of report.json, for a run that took `seconds` from its launch to its end.
Json report_json(const Timings& timings, double seconds);

/// A line for each node, or for the slowest of many, and one for the whole run.
std::string report_table(const Timings& timings, double seconds);

}  // namespace udop::control
