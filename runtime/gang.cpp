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
        for (const int link : layout_.inputs) inlets_.emplace_back(site, link, lane);
        for (const int link : layout_.outputs) outlets_.emplace_back(site, link, lane);
        if (site.demand.watches(gang) && site.host == crew_.leader()) watch_.emplace(site, gang, lane);
    }

    Task<> run() override {
        for (auto& entry : nodes_) entry.second.local().setup();
        for (long firing = lane_; firing < site_.demand.firing_limit(index_); firing += layout_.lanes()) {
            const Token::Kind kind = co_await fire(firing);
            if (kind != Token::Kind::end) co_await emit(kind);
            for (auto& entry : nodes_) entry.second.end_firing();
            if (kind == Token::Kind::end) break;
            co_await Core::current().take_turns();
        }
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
        if (firing > 0 && site_.demand.watches(index_)) wanted = co_await is_wanted();
        if (!wanted) co_return Token::Kind::end;

        Token::Kind kind = Token::Kind::data;
        for (Inlet& inlet : inlets_) {
            InputPtr input = co_await inlet.receive();
            kind = std::max(kind, input->token.kind);
            if (kind == Token::Kind::end) break;
            nodes_.at(inlet.link().to.node).feed(inlet.link().to.port).put(std::move(input));
        }
        if (kind != Token::Kind::data) co_return kind;

        Task<Token::Kind> work =
            loop_ ? loop_->run(firing, snapshot_) : nodes_.begin()->second.fire(firing, 0);
        kind = co_await work;
        for (auto& entry : nodes_) entry.second.wait_for_devices();
        co_return kind;
    }

    Task<> emit(Token::Kind kind) {
        const Token marker = Token::marker(kind);
        for (Outlet& outlet : outlets_) {
            const PortRef from = outlet.link().from;
            NodeRunner& producer = nodes_.at(from.node);
            if (kind == Token::Kind::data) co_await producer.settle(from.port);
            const Token& token = kind == Token::Kind::data ? producer.output(from.port) : marker;
            co_await outlet.send(token);
        }
    }

    Task<bool> emit_snapshot() {
        co_await emit(Token::Kind::data);
        bool wanted = true;
        if (site_.demand.watches(index_)) wanted = co_await is_wanted();
        co_return wanted;
    }

    // The leader decides for all, since hosts that stopped at different tokens would wait for each other.
    Task<bool> is_wanted() {
        Token decision = Token::marker(watch_ && !watch_->is_wanted() ? Token::Kind::end : Token::Kind::data);
        if (!crew_.is_alone()) co_await crew_.broadcast(decision, crew_.leader());
        co_return decision.kind == Token::Kind::data;
    }

    const Site& site_;
    int index_;
    const GangLayout& layout_;
    int lane_;
    Crew crew_;
    NodeRunners nodes_;
    std::optional<LoopRunner> loop_;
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
