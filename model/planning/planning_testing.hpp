#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/application.hpp"
#include "model/cluster.hpp"
#include "model/model_testing.hpp"
#include "model/plan.hpp"

namespace udop {

inline constexpr long mebibyte = 1 << 20;

struct CostRow {
    std::string node;
    std::string kernel;
    long parallel = 1;
    double seconds = 0;
    std::string kind;
};

/// A graph over the UDOPs in planning_testing.cpp. Its nodes are JSON members, and "a.out b.in" is an edge,
/// which further JSON members may follow.
class TestGraph {
public:
    TestGraph(const std::string& nodes, const std::vector<std::string>& edges);

    /// A million tokens from `count`, through a node of `udop` for each name, to `show`.
    static TestGraph chain(const std::vector<std::string>& names, const std::string& udop = "Square");
    /// `make`, 100 sweeps of `solve` with these further keys, and `show`, on a grid of n × n × 2n floats.
    static TestGraph solver(long n, const std::string& keys = {});

    [[nodiscard]] int index_of(const std::string& node) const;
    /// As `--costs` would give them. Throws Error with the messages.
    [[nodiscard]] Costs costs(const Cluster& cluster, const std::vector<CostRow>& rows) const;

    TestFolder folder;
    Application app;
};

HostGroup test_hosts(int hosts, int cores, int gpus = 0, std::optional<long> memory = std::nullopt);
Cluster test_cluster(int hosts, int cores, int gpus = 0, std::optional<long> memory = std::nullopt);

/// A row for each width, whose seconds are `work` over the width.
void add_scaling_rows(std::vector<CostRow>& rows, const std::string& node, const std::string& kernel,
                      double work, const std::vector<long>& widths);

/// The message of the DiagnosticError that `action` throws, or "no error".
std::string refusal_of(const std::function<void()>& action);

}  // namespace udop
