// Plays random graphs token by token, as the runtime would, to check the capacities that they were given.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <random>

#include "model/graph/graph_testing.hpp"

namespace udop {
namespace {

/// A token is its number of rows, or one of these.
constexpr long gap = -1;
constexpr long end = -2;

/// One node, with a loop around it or not. It takes or puts one token at a time, and waits where it cannot.
struct Player {
    std::vector<int> inputs;  ///< Links, by port.
    std::vector<int> outputs;
    std::vector<long> taken;
    std::deque<std::pair<int, long>> puts;  ///< Link and token.
    long firings = 0;
    long rows = 0;
    long frames = 0;
    bool ended = false;
};

class Game {
public:
    Game(const Dataflow& flow, bool limited) : flow_(flow), limited_(limited) {
        for (int index = 0; index < std::ssize(flow.links); index++) {
            const Link& link = flow.links[index];
            players_[link.from.node].outputs.push_back(index);
            players_[link.to.node].inputs.resize(flow.nodes[link.to.node].inputs.size());
            players_[link.to.node].inputs[link.to.port] = index;
            initials_.push_back(link.delay);
        }
    }

    /// How often each node fired, and whether it ended.
    std::vector<std::pair<long, bool>> play() {
        for (bool moved = true; moved;) {
            moved = false;
            for (int node = 0; node < std::ssize(players_); node++)
                while (move(node)) moved = true;
        }
        std::vector<std::pair<long, bool>> outcome;
        for (const Player& player : players_) outcome.emplace_back(player.firings, player.ended);
        return outcome;
    }

private:
    bool move(int node) {
        Player& player = players_[node];
        if (!player.puts.empty()) return put(player);
        if (player.ended) return false;
        const bool merges = flow_.nodes[node].builtin == Builtin::merge;
        if (player.taken.size() < (merges ? 1 : player.inputs.size()) &&
            !std::ranges::count(player.taken, end))
            return take(player,
                        player.inputs[merges ? player.firings % player.inputs.size() : player.taken.size()]);
        fire(node);
        player.taken.clear();
        return true;
    }

    bool put(Player& player) {
        const auto [index, token] = player.puts.front();
        const Link& link = flow_.links[index];
        std::deque<long>& queue = queues_[index];
        const bool dropped = players_[link.to.node].ended || (link.constant && !queue.empty());
        if (limited_ && !dropped && token != end && std::ssize(queue) >= link.capacity) return false;
        if (!dropped) queue.push_back(token);
        player.puts.pop_front();
        return true;
    }

    bool take(Player& player, int index) {
        const Link& link = flow_.links[index];
        if (initials_[index] == 0 && queues_[index].empty()) return false;
        long token = initials_[index] > 0 ? gap : queues_[index].front();
        if (initials_[index] > 0)
            initials_[index]--;
        else if (!link.constant)
            queues_[index].pop_front();
        const Node& consumer = flow_.nodes[link.to.node];
        if (link.delay > 0 && token == gap)
            token = shape_of(consumer.inputs[link.to.port], consumer, fixed_extents(consumer)).value()[0];
        player.taken.push_back(token);
        return true;
    }

    void emit(Player& player, long token, int port = none) {
        for (const int link : player.outputs)
            if (port == none || flow_.links[link].from.port == port) player.puts.emplace_back(link, token);
    }

    [[nodiscard]] long number(const Node& node, const char* name) const {
        return as_integer(parameter_value(flow_, node, name));
    }

    [[nodiscard]] long most_firings(const Node& node) const {
        if (node.count != none) return as_integer(flow_.settings[node.count].value);
        return node.builtin == Builtin::take ? number(node, "n") : unbounded;
    }

    void fire(int index) {
        const Node& node = flow_.nodes[index];
        Player& player = players_[index];
        const auto chance =
            static_cast<long>(std::minstd_rand(1 + index * 7919 + player.firings * 104729)() / 7);
        long token = player.taken.empty() ? node.dimensions[0].extent.value_or(chance % 7) : player.taken[0];
        for (const long other : player.taken) token = other < 0 ? std::min(token, other) : token;
        if (token == end) return finish(node, player);
        if (node.name.starts_with("Sieve") && (chance % 3 == 0 || player.firings / 20 % 2 == 0)) token = gap;

        if (node.builtin == Builtin::window || node.builtin == Builtin::collect) {
            player.rows += std::max(token, 0L);
            for (; node.builtin == Builtin::window &&
                   player.frames * number(node, "hop") + number(node, "size") <= player.rows;
                 player.frames++)
                emit(player, number(node, "size"));
        } else if (node.loop != none) {
            for (long snapshots = token == gap ? 1 : 2; snapshots > 0; snapshots--) emit(player, token);
        } else if (node.builtin != Builtin::every || player.firings % number(node, "n") == 0) {
            emit(player, token, static_cast<int>(player.firings % std::ssize(node.outputs)));
        }
        if (++player.firings == most_firings(node)) finish(node, player);
    }

    void finish(const Node& node, Player& player) {
        if (node.builtin == Builtin::collect) emit(player, player.rows);
        if (node.builtin == Builtin::window && parameter_value(flow_, node, "tail") == Value("pad")) {
            const long start = player.frames * number(node, "hop");
            const long framed = player.frames > 0 ? start - number(node, "hop") + number(node, "size") : 0;
            if (player.rows > std::max(start, framed)) emit(player, number(node, "size"));
        }
        emit(player, end);
        player.ended = true;
    }

    const Dataflow& flow_;
    bool limited_;
    std::vector<Player> players_ = std::vector<Player>(flow_.nodes.size());
    std::vector<std::deque<long>> queues_ = std::vector<std::deque<long>>(flow_.links.size());
    std::vector<long> initials_;
};

/// Adds nodes to the outputs made so far, and joins those that it expects to have one rate.
class RandomGraph {
public:
    explicit RandomGraph(int seed) : random_(seed) {
        for (long sources = pick(1, 2); sources > 0; sources--) add_source();
        for (long nodes = pick(3, 16); nodes > 0; nodes--) add_node();
        for (const auto& [input, rate] : feedback_)
            text_.edges += fmt::format("{} {} 'delay': {};", with_rate(rate).port, input, pick(1, 6));
    }

    [[nodiscard]] const GraphText& text() const { return text_; }

private:
    struct Output {
        std::string port;
        double rate;
        long rows;
    };

    long pick(long least, long most) { return least + static_cast<long>(random_() % (most - least + 1)); }
    Output any() {
        return outputs_[std::max(pick(0, std::ssize(outputs_) - 1), pick(0, std::ssize(outputs_) - 1))];
    }

    Output with_rate(double rate) {
        for (int tries = 0; tries < 1000; tries++)
            if (Output output = any(); std::abs(output.rate / rate - 1) < 1e-9) return output;
        return any();
    }

    std::string add(const std::string& udop, const std::string& keys, double rate, long rows,
                    const char* port = "out") {
        std::string name = udop + std::to_string(outputs_.size());
        text_.nodes += fmt::format("{}: {} {};", name, udop, keys);
        outputs_.push_back({name + '.' + port, rate, rows});
        return name;
    }

    void connect(const Output& from, const std::string& to, const std::string& keys = "") {
        text_.edges +=
            fmt::format("{} {} {};", from.port, to,
                        keys.empty() && pick(0, 9) == 0 ? fmt::format("'delay': {}", pick(1, 4)) : keys);
    }

    void add_source() {
        const long rows = pick(1, 4);
        const std::string count = fmt::format("'count': {}", pick(0, 5) == 0 ? pick(1, 3) : pick(60, 150));
        if (pick(0, 7) == 0)
            add("Ragged", count, 1, rows);
        else
            add("Rows", fmt::format("{}, 'params': {{'N': {}}}", count, rows), 1, rows);
    }

    void add_window(const Output& in) {
        const long size = pick(1, 9);
        const long back_to_one = std::lround(in.rate * in.rows);
        const long hop = pick(0, 1) == 0 && back_to_one > 0 ? back_to_one : pick(1, 5);
        const std::string keys = fmt::format("'params': {{'size': {}, 'hop': {}, 'tail': '{}'}}", size, hop,
                                             pick(0, 1) == 0 ? "drop" : "pad");
        connect(in, add("Window", keys, in.rate * in.rows / hop, size) + ".in");
    }

    void add_join(const Output& in) {
        const long kind = pick(0, 7);
        const Output other = kind == 0 ? any() : with_rate(in.rate);
        const bool merges = kind == 1;
        const std::string name = add(merges ? "Merge" : "Join", "", in.rate * (merges ? 2 : 1), in.rows);
        connect(in, name + (merges ? ".in0" : ".a"));
        if (kind == 2)
            feedback_.emplace_back(name + ".b", in.rate);
        else
            connect(other, name + (merges ? ".in1" : ".b"), kind == 0 ? "'constant': true" : "");
    }

    void add_node() {
        const Output in = any();
        const long kind = pick(0, 19);
        if (kind < 9) return add_join(in);
        if (kind < 14) return add_window(in);
        std::string name;
        if (kind == 14) name = add("Sieve", "", in.rate, in.rows);
        if (kind == 15) name = add("Every", "'params': {'n': 2}", in.rate / 2, in.rows);
        if (kind == 16)
            name = add("Take", fmt::format("'params': {{'n': {}}}", pick(1, 30)), in.rate, in.rows);
        if (kind == 17) name = add("Pass", "'loop': {'count': 3, 'every': 2}", in.rate * 2, in.rows);
        if (kind == 18) name = add("Collect", "", in.rate / 97, in.rows * 97);
        if (kind == 19) {
            name = add("Deal", "", in.rate / 2, in.rows, "out0");
            outputs_.push_back({name + ".out1", in.rate / 2, in.rows});
        }
        connect(in, name + ".in");
    }

    std::mt19937 random_;
    GraphText text_;
    std::vector<Output> outputs_;
    std::vector<std::pair<std::string, double>> feedback_;
};

/// A cycle may lose its tokens to gaps or to short tokens, which no buffer can help.
bool may_lose_tokens(const Dataflow& flow) {
    return std::ranges::any_of(flow.nodes, [](const Node& node) {
        return node.name.starts_with("Sieve") ||
               (node.builtin == Builtin::window && !node.dimensions[0].extent);
    });
}

TEST(Deadlock, NoBufferEverHoldsARunUp) {
    constexpr int graphs = 600;
    GraphFolder folder;
    int played = 0;
    int in_need_of_buffers = 0;
    for (int seed = 0; seed < graphs; seed++) {
        const GraphText graph = RandomGraph(seed).text();
        if (!folder.load(graph)) continue;
        played++;
        const auto free = Game(folder.flow(), false).play();
        const bool starves = std::ranges::count(free, false, &std::pair<long, bool>::second) > 0;
        if (starves && may_lose_tokens(folder.flow())) continue;
        ASSERT_FALSE(starves) << "seed " << seed << '\n' << graph.json();
        ASSERT_EQ(Game(folder.flow(), true).play(), free) << "seed " << seed << '\n' << graph.json();
        Dataflow cramped = folder.flow();
        for (Link& link : cramped.links) link.capacity = 1;
        in_need_of_buffers += Game(cramped, true).play() != free ? 1 : 0;
    }
    EXPECT_GT(played, graphs / 2);
    EXPECT_GT(in_need_of_buffers, graphs / 20);
}

}  // namespace
}  // namespace udop
