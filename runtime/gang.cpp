#include "runtime/gang.hpp"

#include <algorithm>

#include "runtime/loop_runner.hpp"
#include "runtime/stream.hpp"

namespace udop {
namespace {

class Gang final : public Actor {
public:
    Gang(const Site& site, int gang, int lane)
        : site_(site),
          index_(gang),
          layout_(site.layout.gangs()[gang]),
          lane_(lane),
          crew_(site, gang, lane) {
        for (int node = layout_.first_node; node < layout_.end_node; node++)
            nodes_.try_emplace(node, site, crew_, node, lane);
        if (layout_.loop != none) loop_.emplace(site, crew_, nodes_, layout_.loop, lane);
        if (const Fusion* fusion = site.layout.fusion_of(layout_.first_node); fusion != nullptr && !loop_)
            fused_.emplace(site, nodes_, *fusion);
        for (const int link : layout_.inputs) inlets_.emplace_back(site, link, lane);
        for (const int link : layout_.outputs) outlets_.emplace_back(site, link, lane);
        if (site.demand.watches(gang) && site.host == crew_.leader()) watch_.emplace(site, gang, lane);
    }

    Task<> run() override {
        for (auto& entry : nodes_) entry.second.local().setup();
        for (long firing = lane_; firing < site_.demand.firing_limit(index_); firing += layout_.lanes()) {
            const Token::Kind kind = co_await fire(firing);
            if (kind != Token::Kind::end) {
                crew_.odometer().end_firing();
                co_await emit(kind);
            }
            for (auto& entry : nodes_) entry.second.end_firing();
            if (kind == Token::Kind::end) break;
            co_await Core::current().take_turns();
        }
        crew_.odometer().end();
        for (Inlet& inlet : inlets_) inlet.close();
        // FINISH comes first, so that what it prints precedes what the next node's FINISH prints.
        for (auto& entry : nodes_) entry.second.local().finish();
        co_await emit(Token::Kind::end);
    }

    [[nodiscard]] std::vector<StageTiming> timings() const override {
        std::vector<StageTiming> timings;
        timings.reserve(nodes_.size());
        for (const auto& entry : nodes_) timings.push_back(entry.second.timing());
        return timings;
    }

private:
    Task<Token::Kind> fire(long firing) {
        bool wanted = true;
        firing_ = firing;
        const bool is_source = site_.demand.is_source(index_);
        if (firing > 0 && (is_source || site_.demand.watches(index_)))
            wanted = co_await is_wanted(is_source && site_.drain.is_requested());
        if (!wanted) co_return Token::Kind::end;

        Token::Kind kind = Token::Kind::data;
        for (Inlet& inlet : inlets_) {
            const TracedWait wait(crew_.waits(), inlet.link().to.node, firing);
            InputPtr input = co_await inlet.receive();
            kind = std::max(kind, input->token.kind);
            if (kind == Token::Kind::end) break;
            nodes_.at(inlet.link().to.node).feed(inlet.link().to.port).put(std::move(input));
        }
        if (kind != Token::Kind::data) co_return kind;

        crew_.odometer().begin_firing();
        Task<Token::Kind> work = loop_    ? loop_->run(firing, snapshot_)
                                 : fused_ ? fused_->fire({firing})
                                          : nodes_.begin()->second.fire({firing});
        kind = co_await work;
        if (!site_.program().trial) upload_next_tokens();
        for (auto& entry : nodes_) entry.second.wait_for_devices();
        co_return kind;
    }

    // The GPU is busy with this firing meanwhile.
    void upload_next_tokens() {
        for (Inlet& inlet : inlets_) {
            const PortRef to = inlet.link().to;
            LocalStage& local = nodes_.at(to.node).local();
            if (local.is_on_gpus() && inlet.peek()) local.upload_early(to.port, inlet.peek());
        }
    }

    Task<> emit(Token::Kind kind) {
        const Token marker = Token::marker(kind);
        for (Outlet& outlet : outlets_) {
            const PortRef from = outlet.link().from;
            const TracedWait wait(crew_.waits(), from.node, firing_);
            NodeRunner& producer = nodes_.at(from.node);
            if (kind == Token::Kind::data) co_await producer.settle(from.port);
            const Token& token = kind == Token::Kind::data ? producer.output(from.port) : marker;
            co_await outlet.send(token);
        }
    }

    // A loop that would not end soon stops at a snapshot, so that what follows it can still finish.
    Task<bool> emit_snapshot() {
        constexpr double patience_seconds = 1;
        co_await emit(Token::Kind::data);
        co_return co_await is_wanted(site_.drain.has_lasted(patience_seconds));
    }

    // The leader decides for all, since hosts that stopped at different tokens would wait for each other.
    Task<bool> is_wanted(bool must_drain) {
        const bool ends = must_drain || (watch_ && !watch_->is_wanted());
        Token decision = Token::marker(ends ? Token::Kind::end : Token::Kind::data);
        if (!crew_.is_alone()) co_await crew_.broadcast(decision, crew_.leader());
        co_return decision.kind == Token::Kind::data;
    }

    const Site& site_;
    int index_;
    const GangLayout& layout_;
    int lane_;
    long firing_ = 0;
    Crew crew_;
    NodeRunners nodes_;
    std::optional<LoopRunner> loop_;
    std::optional<FusedRunner> fused_;
    LoopRunner::Snapshot snapshot_ = [this] { return emit_snapshot(); };
    std::vector<Inlet> inlets_;
    std::vector<Outlet> outlets_;
    std::optional<DemandWatch> watch_;
};

}  // namespace

std::unique_ptr<Actor> make_gang(const Site& site, int gang, int lane) {
    return std::make_unique<Gang>(site, gang, lane);
}

}  // namespace udop
