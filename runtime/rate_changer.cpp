#include "runtime/rate_changer.hpp"

#include <algorithm>
#include <limits>

#include "runtime/assemble.hpp"
#include "runtime/firing.hpp"
#include "runtime/row_buffer.hpp"
#include "runtime/stream.hpp"

namespace udop {
namespace {

class RateChanger final : public Actor {
public:
    RateChanger(const Site& site, int node)
        : site_(site),
          gang_(site.layout.gang_index(node)),
          node_(site.flow().nodes[node]),
          taps_(site.taps.attach(node)) {
        std::vector<int> inputs = site.layout.links_to(node);
        std::ranges::sort(inputs, {}, [&](int link) { return site.flow().links[link].to.port; });
        for (const int link : inputs) inlets_.emplace_back(site, link, 0);
        for (const int link : site.layout.links_from(node)) outlets_.emplace_back(site, link, 0);
        if (site.demand.watches(gang_)) watch_.emplace(site, gang_, 0);
    }

    Task<> run() override {
        try {
            Task<> work = node_.builtin == Builtin::window     ? cut_windows()
                          : node_.builtin == Builtin::collect  ? collect()
                          : node_.builtin == Builtin::transfer ? transfer()
                                                               : forward();
            co_await work;
        } catch (const Error& error) {
            throw failure_in(node_, {.index = std::max(taken_ - 1, 0L)}, error.what());
        }
        for (Inlet& inlet : inlets_) inlet.close();
        const Token end = Token::marker(Token::Kind::end);
        for (Outlet& outlet : outlets_) co_await outlet.send(end);
    }

    [[nodiscard]] std::vector<StageTiming> timings() const override {
        return {{.node = node_.name, .firings = taken_, .iterations = taken_}};
    }

private:
    // Deal, Merge, Every and Take pass tokens on as they are, wherever their pieces lie.
    Task<> forward() {
        const long limit = node_.builtin == Builtin::take ? parameter("n") : std::numeric_limits<long>::max();
        const long stride = node_.builtin == Builtin::every ? parameter("n") : 1;
        for (long index = 0; index < limit; index++) {
            const Token token = co_await take(index % std::ssize(inlets_));
            if (token.kind == Token::Kind::end) break;
            if (index % stride == 0) co_await put(index % std::ssize(node_.outputs), token);
        }
    }

    Task<> transfer() {
        Memory& memory =
            site_.memories.at(site_.layout.teams(site_.layout.gangs()[gang_].first_node, 0).front().memory);
        while (true) {
            Token token = co_await take(0);
            if (token.kind == Token::Kind::end) break;
            if (token.kind == Token::Kind::data)
                token = Token::whole(assemble(token, {node_.inputs[0], Box::of_shape(token.shape), memory}),
                                     token.label);
            co_await put(0, token);
        }
    }

    Task<> cut_windows() {
        const long size = parameter("size");
        const long hop = parameter("hop") > 0 ? parameter("hop") : size;
        RowBuffer rows(node_.outputs[0].type, row_shape(declared_shape(node_.outputs[0], node_)));
        std::string label;
        long start = 0;
        long framed_end = 0;
        while (true) {
            const Token token = co_await take(0);
            if (token.kind == Token::Kind::end) break;
            if (token.kind == Token::Kind::gap) continue;
            rows.append(*whole_block(token));
            label = token.label;
            for (; rows.end() - start >= size; start += hop) {
                co_await put_rows(rows, start, size, label);
                framed_end = start + size;
            }
            rows.drop_before(start);
        }
        const std::string tail = to_string(parameter_value(site_.flow(), node_, "tail"));
        if (tail == "drop" || rows.end() <= std::max(start, framed_end)) co_return;
        const long length = tail == "pad" ? size : rows.end() - start;
        co_await put_rows(rows, start, length, label);
    }

    Task<> collect() {
        RowBuffer rows(node_.outputs[0].type, row_shape(declared_shape(node_.outputs[0], node_)));
        std::string label;
        while (true) {
            const Token token = co_await take(0);
            if (token.kind == Token::Kind::end) break;
            if (token.kind == Token::Kind::gap) continue;
            if (rows.end() == 0) label = token.label;
            rows.append(*whole_block(token));
        }
        co_await put_rows(rows, 0, rows.end(), label);
    }

    Task<Token> take(long input) {
        co_await Core::current().take_turns();
        const bool must_drain = site_.demand.is_source(gang_) && taken_ > 0 && site_.drain.is_requested();
        if (taken_ >= site_.demand.firing_limit(gang_) || must_drain || (watch_ && !watch_->is_wanted()))
            co_return Token::marker(Token::Kind::end);
        const InputPtr received = co_await inlets_[input].receive();
        if (received->token.kind != Token::Kind::end) taken_++;
        if (received->initial == nullptr) co_return received->token;

        const Box box = Box::of_shape(initial_shape(node_, static_cast<int>(input), fixed_extents(node_)));
        co_return Token::whole(
            filled_block(site_.host_memory(), node_.inputs[input].type, box, *received->initial));
    }

    Task<> put(long output, const Token& token) {
        for (Tap* tap : taps_)
            if (tap->output().port == output) tap->record(taken_, token);
        for (Outlet& outlet : outlets_)
            if (outlet.link().from.port == output) co_await outlet.send(token);
    }

    Task<> put_rows(const RowBuffer& rows, long first, long count, const std::string& label) {
        const Token token = Token::whole(rows.copy_rows(first, count, site_.host_memory()), label);
        co_await put(0, token);
    }

    [[nodiscard]] BlockPtr whole_block(const Token& token) const {
        return assemble(token, {node_.inputs[0], Box::of_shape(token.shape), site_.host_memory()});
    }

    [[nodiscard]] long parameter(std::string_view name) const {
        return as_integer(parameter_value(site_.flow(), node_, name));
    }

    const Site& site_;
    int gang_;
    const Node& node_;
    std::vector<Tap*> taps_;
    std::vector<Inlet> inlets_;
    std::vector<Outlet> outlets_;
    std::optional<DemandWatch> watch_;
    long taken_ = 0;
};

}  // namespace

bool changes_rate(const Node& node) {
    return node.builtin && node.builtin != Builtin::read_npy && node.builtin != Builtin::write_npy;
}

std::unique_ptr<Actor> make_rate_changer(const Site& site, int node) {
    return std::make_unique<RateChanger>(site, node);
}

}  // namespace udop
