#include "scheduler/small_problems_testing.hpp"

#include <fmt/format.h>

#include <cmath>
#include <random>

namespace udop {
namespace {

using Form = SmallProblem::Form;

/// Kernels take 1 to 30 ms on a core, and a token between 1 µs and 130 ms on the network.
class Generator {
public:
    explicit Generator(unsigned seed) : random_(seed) {}

    int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }

    void add_hosts(const char* kind, int hosts, int cores, int gpus) {
        problem_.cluster.groups.push_back(test_hosts(hosts, cores, gpus));
        problem_.cluster.groups.back().kind = kind;
        has_gpus_ |= gpus > 0;
        problem_.cluster.network = {.bytes_per_second = spread(1.25e8, 1.25e10),
                                    .latency_seconds = spread(2e-6, 2e-4)};
    }

    SmallProblem finish(Form form) {
        problem_.form = form;
        problem_.tokens = std::array{1L, 1L, 5L, 1000L, 1000L}.at(between(0, 4));
        add_node("source", "Emit", fmt::format(R"("count": {}, {})", problem_.tokens, size()), {1});
        if (form == Form::chain) add_chain();
        if (form == Form::diamond) add_diamond();
        if (form == Form::cycle) add_cycle();
        add_node("sink", "Drain", "", {1});
        problem_.graph = std::make_unique<TestGraph>(nodes_, edges_);
        problem_.costs = problem_.graph->costs(problem_.cluster, rows_);
        return std::move(problem_);
    }

private:
    /// Even on a logarithmic scale. The standard's distributions differ between libraries.
    double spread(double low, double high) {
        return low * std::pow(high / low, static_cast<double>(random_()) / std::mt19937::max());
    }

    std::string size() { return fmt::format(R"("params": {{"M": {}}})", std::lround(spread(4e3, 4e6))); }

    void link(const std::string& from, const std::string& to, const std::string& rest = ".in") {
        edges_.push_back(from + ".out " + to + rest);
    }

    void add_chain() {
        std::string last = "source";
        for (int index = between(2, 4); index > 0; index--) {
            add_stage(fmt::format("n{}", index), last);
            last = fmt::format("n{}", index);
        }
        link(last, "sink");
    }

    void add_diamond() {
        add_stage("left", "source");
        add_stage("right", "source");
        add_node("join", "Join", size(), {1, 2});
        link("left", "join");
        link("right", "join", ".other");
        link("join", "sink");
    }

    void add_cycle() {
        add_node("join", "Join", size(), {1, 2});
        link("source", "join");
        std::string last = "join";
        for (int index = between(1, 2); index > 0; index--) {
            add_stage(fmt::format("n{}", index), last);
            last = fmt::format("n{}", index);
        }
        link(last, "join", fmt::format(R"(.other "delay": {})", between(1, 3)));
        link(last, "sink");
    }

    void add_stage(const std::string& name, const std::string& feeder) {
        const std::vector<long> widths{1, 2, between(3, 4)};
        switch (between(0, 3)) {
            case 0:
                add_node(name, "Track", size(), {1});
                break;
            case 1:
                add_node(name, "Map", size(), widths);
                break;
            case 2:
                add_node(name, "Blur", "", widths);
                break;
            default:
                add_node(name, "Blur", R"("loop": {"count": 20, "carry": {"out": "in"}})", widths);
        }
        link(feeder, name);
    }

    void add_node(const std::string& name, std::string udop, const std::string& keys,
                  std::vector<long> widths) {
        nodes_ += fmt::format(R"("{}": {{"udop": "{}", {}}},)", name, udop, keys);
        const bool is_end = udop == "Emit" || udop == "Drain";
        const bool is_split = udop == "Blur";
        // As in profiling, there are no more copies than tokens.
        std::erase_if(widths, [&](long width) { return !is_split && width > problem_.tokens; });
        udop.front() = static_cast<char>(std::tolower(udop.front()));
        const double work = spread(1e-3, is_end ? 5e-3 : 30e-3);
        const double scaling = is_split ? spread(0.6, 1) : 1;
        for (const HostGroup& group : problem_.cluster.groups) {
            const double on_kind = work * spread(0.6, 1.7);
            for (const long width : widths)
                rows_.push_back({name, udop, width, on_kind / std::pow(width, scaling), group.kind});
        }
        if (!has_gpus_ || is_end || between(0, 1) == 0) return;
        const double on_gpu = work / spread(0.5, 12);
        for (const long width : widths)
            if (width <= 2) rows_.push_back({name, udop + "_gpu", width, on_gpu / std::pow(width, scaling)});
    }

    std::mt19937 random_;
    SmallProblem problem_;
    bool has_gpus_ = false;
    std::string nodes_;
    std::vector<std::string> edges_;
    std::vector<CostRow> rows_;
};

}  // namespace

SmallProblem SmallProblem::of_seed(unsigned seed) {
    constexpr int most_cores = 7;
    Generator generator(seed);
    const int hosts = generator.between(1, 3);
    const int others = generator.between(hosts == 1 ? 1 : 0, hosts == 3 ? 0 : 1);
    const int cores = generator.between(others == 0 ? 2 : 1, std::min((most_cores - others) / hosts, 4));
    generator.add_hosts("a", hosts, cores, generator.between(0, 2) / 2);
    if (others > 0) {
        const int other_cores = generator.between(1, std::min(most_cores - hosts * cores, 4));
        generator.add_hosts("b", 1, other_cores, generator.between(0, std::min(other_cores, 2)));
    }
    return generator.finish(static_cast<Form>(seed % 3));
}

SmallProblem SmallProblem::chain_on_one_host(unsigned seed) {
    Generator generator(seed);
    const int cores = generator.between(6, 9);
    generator.add_hosts("a", 1, cores, generator.between(0, 2));
    return generator.finish(Form::chain);
}

}  // namespace udop
