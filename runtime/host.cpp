#include "runtime/host.hpp"

#include <algorithm>
#include <numeric>
#include <sstream>

#include "base/error.hpp"
#include "base/fusion.hpp"
#include "runtime/affinity.hpp"
#include "runtime/gang.hpp"
#include "runtime/local_stage.hpp"
#include "runtime/npy_kernels.hpp"
#include "runtime/rate_changer.hpp"
#include "runtime/stall_watch.hpp"
#include "runtime/straight_actor.hpp"
#include "runtime/waits.hpp"

namespace udop {
namespace {

// Waking a thread takes tens of microseconds, so it pays to spin through a wait for a neighbour's sweep.
constexpr std::chrono::microseconds spin_with_own_processor{2000};
constexpr std::chrono::microseconds spin_with_shared_processor{100};

const Drain& drain_of(const HostServices& services) {
    static const Drain never;
    return services.drain != nullptr ? *services.drain : never;
}

void merge(StageTiming& total, const StageTiming& part) {
    total.firings += part.firings;
    total.iterations += part.iterations;
    total.flops += part.flops;
    total.seconds = std::max(total.seconds, part.seconds);
    total.calc_seconds = std::max(total.calc_seconds, part.calc_seconds);
    total.samples.insert(total.samples.end(), part.samples.begin(), part.samples.end());
}

class Host {
public:
    Host(const Program& program, std::vector<KernelCode> kernels, const HostServices& services)
        : services_(services),
          number_(services.transport != nullptr ? services.transport->host() : 0),
          layout_(program),
          demand_(layout_),
          kernels_(std::move(kernels)),
          affinity_(plan_affinity(program, number_, allowed_processors())),
          executor_(executor_options()),
          post_(services.transport, memories_[{}], program.flow, drain_of(services), services.tracer),
          taps_(program.flow, services.probes, memories_[{}]),
          gauges_(layout_, demand_, number_),
          site_{number_,   layout_, demand_, kernels_,           executor_,       post_,
                memories_, taps_,   gauges_, drain_of(services), services.tracer, services.warn} {}

    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host() {
        if (services_.on_site) services_.on_site(nullptr);
        stall_watch_.reset();
        post_.stop();
    }

    Timings run() {
        try {
            open_gpus();
            add_builtin_kernels();
            add_actors();
        } catch (...) {
            executor_.fail(std::current_exception());
        }
        post_.start([this](const std::exception_ptr& failure) { executor_.fail(failure); });
        watch_for_stalls();
        if (services_.on_site) services_.on_site(&site_);
        const Stopwatch stopwatch;
        executor_.run();
        gangs_have_ended_ = true;

        Timings timings = own_timings();
        timings.seconds = stopwatch.seconds();
        interrupted_ = site_.drain.is_requested();
        if (services_.transport != nullptr) {
            executor_.spawn(affinity_.cores.front(), meet(timings));
            executor_.run();
            stall_watch_.reset();
            post_.stop();
            services_.transport->close(site_.host_memory());
        }
        for (const auto& publish : publishers_) publish(interrupted_ && !services_.results_are_fetched);
        taps_.write(services_.probe_folder, number_);
        return timings;
    }

private:
    struct Assignment {
        std::vector<int> nodes;
        int lane;
        std::unique_ptr<Actor> actor;
    };

    Executor::Options executor_options() {
        Executor::Options options{.cores = affinity_.cores};
        options.idling.spin = affinity_.oversubscribed ? spin_with_shared_processor : spin_with_own_processor;
        if (services_.is_guest) options.idling.spin = {};
        if (services_.transport != nullptr) {
            options.idling.poll = [this] { post_.poll(); };
            options.idling.on_sleep = [this](bool begins) { post_.note_sleep(begins); };
        }
        options.on_thread_start = [this](int core) {
            if (!services_.is_guest && affinity_.processors.contains(core))
                pin_this_thread(affinity_.processors.at(core));
            if (services_.on_thread_start) services_.on_thread_start();
        };
        options.on_failure = [this](const std::exception_ptr& failure) {
            if (services_.on_failure) services_.on_failure(failure);
            post_.abort();
        };
        return options;
    }

    void open_gpus() {
        for (int node = 0; node < std::ssize(kernels_); node++) {
            const Stage& stage = site_.program().stages[node];
            for (const Worker& worker : stage.workers) {
                const MemoryId memory = memory_of(stage, worker);
                if (worker.host != number_ || memories_.contains(memory) || is_idle(site_.program(), node))
                    continue;
                memories_.try_emplace(memory, services_.open_gpu(memory.api, memory.gpu));
            }
        }
    }

    void add_builtin_kernels() {
        for (int index = 0; index < std::ssize(kernels_); index++) {
            const Node& node = site_.flow().nodes[index];
            if (node.builtin == Builtin::read_npy) kernels_[index] = make_npy_reader(site_.flow(), node);
            if (node.builtin != Builtin::write_npy) continue;
            NpyWriterCode writer = make_npy_writer(
                site_.program(), index, {number_, services_.run_name, site_.warn, services_.on_draft});
            kernels_[index] = std::move(writer.kernel);
            publishers_.push_back(std::move(writer.publish));
        }
    }

    void add_actors() {
        const std::vector<StraightRun> runs = runs_called_straight(site_);
        std::vector<bool> is_straight(kernels_.size());
        std::map<int, std::vector<StraightRun>> runs_of_core;
        for (const StraightRun& run : runs) {
            for (const int node : run.nodes) is_straight[node] = true;
            if (run.worker.host == number_) runs_of_core[run.worker.core].push_back(run);
        }
        wiring_.emplace(site_, runs);
        for (const auto& [core, own_runs] : runs_of_core) {
            std::vector<int> nodes;
            for (const StraightRun& run : own_runs)
                nodes.insert(nodes.end(), run.nodes.begin(), run.nodes.end());
            start({nodes, 0, make_straight_actor(site_, *wiring_, own_runs, services_.runs)}, core);
        }
        for (int index = 0; index < std::ssize(layout_.gangs()); index++)
            if (!is_straight[layout_.gangs()[index].first_node]) add_gang(index);
    }

    void add_gang(int index) {
        const GangLayout& gang = layout_.gangs()[index];
        const bool has_kernel = !changes_rate(site_.flow().nodes[gang.first_node]);
        std::vector<int> nodes(gang.end_node - gang.first_node);
        std::iota(nodes.begin(), nodes.end(), gang.first_node);
        for (int lane = 0; lane < gang.lanes(); lane++) {
            if (std::ranges::count(gang.lane_hosts[lane], number_) == 0) continue;
            start({nodes, lane,
                   has_kernel ? make_gang(site_, index, lane) : make_rate_changer(site_, gang.first_node)},
                  layout_.steering_core(gang, lane, number_));
        }
    }

    void start(Assignment assignment, int core) {
        executor_.spawn(core, actors_.emplace_back(std::move(assignment)).actor->run());
    }

    // A trial leaves gaps and cuts loops short, so its stall says nothing about the real run.
    void watch_for_stalls() {
        const std::optional<std::string> message = stall_message(site_);
        if (!message) return;
        const auto on_stall = [this, cause = *message] {
            if (site_.program().trial) return executor_.abandon();
            std::string text = cause;
            std::istringstream waits(describe_waits(site_));
            for (std::string line; std::getline(waits, line);) text += "\n  " + line;
            executor_.fail(std::make_exception_ptr(Error(text)));
        };
        stall_watch_.emplace(
            site_, [this] { return executor_.has_tasks() && !gangs_have_ended_; }, on_stall);
    }

    [[nodiscard]] Timings own_timings() const {
        Timings timings{.bytes_between_hosts = post_.bytes_sent()};
        for (const Node& node : site_.flow().nodes) timings.stages.push_back({.node = node.name});
        for (const auto& [nodes, lane, actor] : actors_) {
            auto next_node = nodes.begin();
            for (StageTiming& part : actor->timings()) {
                const int node = *next_node++;
                const std::vector<int> hosts = hosts_of(layout_.teams(node, lane));
                // Every host of the gang has counted the same firings.
                if (hosts.front() != number_)
                    part = {.seconds = part.seconds, .calc_seconds = part.calc_seconds};
                if (std::ranges::count(hosts, number_) > 0) merge(timings.stages[node], part);
            }
        }
        return timings;
    }

    // No host may leave before all have finished, since others may still need its credits. All learn whether
    // any was interrupted.
    Task<> meet(Timings& timings) {
        const auto reports_to = [this](int host) -> Pipe& {
            return post_.pipe({layout_.report_channel(), {0, host}, {}});
        };
        const auto state = [this] { return interrupted_ ? Token::Kind::gap : Token::Kind::data; };
        const int hosts = services_.transport->host_count();
        if (number_ != 0) reports_to(0).put({.kind = state(), .label = to_json(timings).dump()});
        for (int awaited = number_ == 0 ? hosts - 1 : 1; awaited > 0; awaited--) {
            const Token report = co_await reports_to(number_).next();
            interrupted_ |= report.kind == Token::Kind::gap;
            if (number_ == 0) add_report(timings, timings_from_json(Json::parse(report.label)));
        }
        for (int host = 1; number_ == 0 && host < hosts; host++) reports_to(host).put({.kind = state()});
    }

    static void add_report(Timings& total, const Timings& report) {
        total.bytes_between_hosts += report.bytes_between_hosts;
        total.seconds = std::max(total.seconds, report.seconds);
        for (std::size_t node = 0; node < total.stages.size(); node++)
            merge(total.stages[node], report.stages[node]);
    }

    const HostServices& services_;
    int number_;
    Layout layout_;
    DemandGraph demand_;
    std::vector<KernelCode> kernels_;
    Affinity affinity_;
    // In this order: buffers go back to their memories, and the post's thread wakes the executor's cores.
    std::map<MemoryId, Memory> memories_;
    Executor executor_;
    Post post_;
    Taps taps_;
    Gauges gauges_;
    Site site_;
    std::optional<Wiring> wiring_;
    std::vector<Assignment> actors_;
    std::vector<std::function<void(bool interrupted)>> publishers_;
    bool interrupted_ = false;
    std::atomic<bool> gangs_have_ended_ = false;
    std::optional<StallWatch> stall_watch_;
};

}  // namespace

std::unique_ptr<Device> open_device(const Backends& backends, Api api, int gpu) {
    const auto open = api == Api::cuda ? backends.open_gpu : backends.open_opencl;
    if (open == nullptr) throw std::logic_error("the plan uses a GPU, but its backend is not linked");
    return std::unique_ptr<Device>(open(gpu));
}

Timings run_host(const Program& program, std::vector<KernelCode> kernels, const HostServices& services) {
    const int started = services.transport != nullptr ? services.transport->host_count() : 1;
    if (started != std::ssize(program.hosts)) {
        throw Error("the plan has " + std::to_string(program.hosts.size()) +
                    " hosts, but this process is one of " + std::to_string(started) +
                    "; start it with launch.sh, and with the MPI that it was built with");
    }
    const Program roomy = with_room_for_passes(program);
    return Host(roomy, std::move(kernels), services).run();
}

}  // namespace udop
