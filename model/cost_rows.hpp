#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/application.hpp"
#include "model/cluster.hpp"
#include "model/json_reader.hpp"

namespace udop {

/// A row of a costs file that is well formed, though it may not fit.
struct ListedCost {
    int node = none;
    const Kernel* kernel = nullptr;
    const Kernel* cpu_kernel = nullptr;  ///< Of a hybrid, whose `kernel` is the GPU's.
    long workers = 1;
    std::optional<Point> parts;
    std::optional<std::string> kind;
    double seconds = 0;
};

/// Reports the faulty rows, and leaves them out.
std::vector<ListedCost> read_cost_rows(const JsonReader& json, const Json::Array& rows,
                                       const Application& app, const Cluster& cluster);

}  // namespace udop
