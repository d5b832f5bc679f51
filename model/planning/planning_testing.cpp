#include "model/planning/planning_testing.hpp"

#include <fmt/format.h>

#include <sstream>

#include "model/costs.hpp"

namespace udop {
namespace {

constexpr const char* cpu_kernels = R"(
/// UDOP Count
/// - int64 out
/// KERNEL count
/// > Count
/// @cpu
void count(void) {}

/// UDOP Listen
/// - int64 out
/// STREAM
/// EFFECTS
/// KERNEL listen_in
/// > Listen
/// @cpu
int listen_in(void) { return 1; }

/// UDOP Square
/// + int64 in
/// - int64 out
/// PURE
/// KERNEL square
/// > Square
/// @cpu
void square(void) {}

/// UDOP Plus
/// + int64 in
/// + int64 other
/// - int64 out
/// PURE
/// KERNEL plus
/// > Plus
/// @cpu
void plus(void) {}

/// UDOP Log
/// + int64 in
/// - int64 out
/// EFFECTS
/// KERNEL log_it
/// > Log
/// @cpu
void log_it(void) {}
/// KERNEL log_wide
/// > Log
/// @x86 avx512f sse4.2
void log_wide(void) {}

/// UDOP Show
/// + int64 in
/// KERNEL show
/// > Show
/// @cpu
void show(void) {}

/// UDOP Make
/// - float[I][J][K] out
/// SPLIT I J K
/// KERNEL make
/// > Make
/// @cpu
void make(void) {}

/// UDOP Solve
/// + float[I][J][K] in halo(1)
/// - float[I][J][K] out border(in)
/// - int64 total reduce(sum)
/// SPLIT I J K
/// KERNEL solve
/// > Solve
/// @cpu
void solve(void) {}

/// UDOP Ramp
/// - int64[N] out
/// KERNEL ramp
/// > Ramp
/// @cpu
/// SHAPE ramp_shape
int ramp(void) { return 0; }
void ramp_shape(long *N, char *label) {}

/// UDOP Sum
/// + int64[N] in
/// - int64 out reduce(sum)
/// SPLIT N
/// KERNEL sum
/// > Sum
/// @cpu
void sum(void) {}
/// KERNEL sum_short
/// > Sum
/// @cpu
/// REQUIRE N <= 100
void sum_short(void) {}
)";

constexpr const char* gpu_kernels = R"(
/// KERNEL square_gpu
/// > Square
/// @cuda
void square_gpu() {}

/// KERNEL make_gpu
/// > Make
/// @cuda
void make_gpu() {}

/// KERNEL solve_gpu
/// > Solve
/// @cuda
/// REQUIRE I >= 32 && J >= 32 && K >= 64
void solve_gpu() {}
)";

/// UDOPs on vectors of any length, each with a kernel named like it, and one for GPUs.
std::string vector_udops(bool for_gpus) {
    const std::vector<std::pair<std::string, std::string>> udops{
        {"Emit", "/// - float[M] out\n"},
        {"Drain", "/// + float[N] in\n"},
        {"Track", "/// + float[N] in\n/// - float[M] out\n"},
        {"Map", "/// + float[N] in\n/// - float[M] out\n/// PURE\n"},
        {"Join", "/// + float[N] in\n/// + float[L] other\n/// - float[M] out\n/// PURE\n"},
        {"Blur", "/// + float[N] in halo(512)\n/// - float[N] out\n/// SPLIT N\n"},
        {"Mix", "/// + float[N] in halo(1)\n/// + float[N] other\n/// - float[N] out\n/// SPLIT N\n"},
    };
    std::string text;
    for (const auto& [name, lines] : udops) {
        const std::string kernel =
            static_cast<char>(std::tolower(name[0])) + name.substr(1) + (for_gpus ? "_gpu" : "");
        if (!for_gpus) text += fmt::format("\n/// UDOP {}\n{}", name, lines);
        text += fmt::format("\n/// KERNEL {0}\n/// > {1}\n/// @{2}\nvoid {0}(void) {{}}\n", kernel, name,
                            for_gpus ? "cuda" : "cpu");
    }
    return text;
}

std::string edge_json(const std::string& edge) {
    std::istringstream words(edge);
    std::string from, to, keys;
    std::getline(words >> from >> to, keys);
    return fmt::format(R"({{"from": "{}", "to": "{}", {}}})", from, to, keys);
}

}  // namespace

TestGraph::TestGraph(const std::string& nodes, const std::vector<std::string>& edges)
    : folder({{"cpu.c", cpu_kernels + vector_udops(false)}, {"gpu.cu", gpu_kernels + vector_udops(true)}}) {
    std::string edge_list;
    for (const std::string& edge : edges) edge_list += edge_json(edge) + ',';
    const auto file = folder.write(
        "graph.json",
        fmt::format("{{\"include\": [\"cpu.c\", \"gpu.cu\"], \"nodes\": {{\n{}}},\n\"edges\": [{}]}}", nodes,
                    edge_list));
    Diagnostics diagnostics;
    std::optional<Application> loaded = load_application(file, {}, diagnostics);
    if (!loaded) throw Error(render(diagnostics));
    app = std::move(*loaded);
}

TestGraph TestGraph::chain(const std::vector<std::string>& names, const std::string& udop) {
    std::string nodes = R"("count": {"udop": "Count", "count": 1000000}, "show": {"udop": "Show"},)";
    std::vector<std::string> edges;
    std::string last = "count";
    for (const std::string& name : names) {
        nodes += fmt::format(R"("{}": {{"udop": "{}"}},)", name, udop);
        edges.push_back(fmt::format("{}.out {}.in", std::exchange(last, name), name));
    }
    edges.push_back(last + ".out show.in");
    return {nodes, edges};
}

TestGraph TestGraph::solver(long n, const std::string& keys) {
    return {fmt::format(R"("make": {{"udop": "Make", "params": {{"I": {0}, "J": {0}, "K": {1}}}}},
"solve": {{"udop": "Solve", "loop": {{"count": 100, "carry": {{"out": "in"}}}}, {2}}},
"show": {{"udop": "Show"}})",
                        n, 2 * n, keys),
            {"make.out solve.in", "solve.total show.in"}};
}

int TestGraph::index_of(const std::string& node) const {
    return static_cast<int>(std::ranges::find(app.flow.nodes, node, &Node::name) - app.flow.nodes.begin());
}

Costs TestGraph::costs(const Cluster& cluster, const std::vector<CostRow>& rows) const {
    std::string text;
    for (const CostRow& row : rows)
        text += fmt::format(R"({{"node": "{}", "kernel": "{}", "parallel": {}, "seconds": {}, {}}},)",
                            row.node, row.kernel, row.parallel, row.seconds,
                            row.kind.empty() ? "" : fmt::format(R"("kind": "{}")", row.kind));
    const auto file = folder.write("costs.json", fmt::format(R"({{"costs": [{}]}})", text));
    Diagnostics diagnostics;
    const std::optional<Candidates> candidates = candidate_kernels(app, cluster, {}, diagnostics);
    const auto costs = candidates ? load_costs(file, app, *candidates, cluster, diagnostics) : std::nullopt;
    if (!costs) throw Error(render(diagnostics));
    return *costs;
}

HostGroup test_hosts(int hosts, int cores, int gpus, std::optional<long> memory) {
    HostGroup group{.cores = cores, .memory = memory, .gpus = std::vector<Gpu>(gpus, {"card", memory})};
    for (int host = 0; host < hosts; host++)
        group.names.push_back(fmt::format("{}{}", gpus > 0 ? "g" : "c", host));
    return group;
}

Cluster test_cluster(int hosts, int cores, int gpus, std::optional<long> memory) {
    return {.groups = {test_hosts(hosts, cores, gpus, memory)}};
}

void add_scaling_rows(std::vector<CostRow>& rows, const std::string& node, const std::string& kernel,
                      double work, const std::vector<long>& widths) {
    for (const long width : widths) rows.push_back({node, kernel, width, work / static_cast<double>(width)});
}

std::string refusal_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const DiagnosticError& error) {
        return error.diagnostic().message;
    }
    return "no error";
}

}  // namespace udop
