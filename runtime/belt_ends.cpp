#include "runtime/belt_ends.hpp"

#include <mutex>

#include "runtime/allowance.hpp"
#include "runtime/belt.hpp"
#include "runtime/stream.hpp"

namespace udop {
namespace {

/// The credit by which a reader on another host says that it has ended.
constexpr long closing_credit = unbounded;

/// What both ends of a link know.
struct BeltLine {
    const Site& site;
    const Link& link;
    PipeId id;
    Allowance allowance;
    std::shared_ptr<Belt> belt;
    Doorbell* producer;
    Doorbell* consumer;

    /// A producer asks for room before it fires, so the token that it would otherwise hold needs a place too.
    [[nodiscard]] long first_grant() const { return allowance.window() + 1; }
    [[nodiscard]] bool is_on_one_core() const { return producer == consumer; }
    void attach(Terminal& end) const { site.post.attach(id, end, !is_on_one_core()); }
};

/// The last `delay` tokens that were delivered, which repeat in place of gaps.
class SlotHistory {
public:
    SlotHistory(const Slot& slot, long delay, const Value& initial) : delay_(delay), labels_(delay) {
        const Block& like = *slot.block;
        tokens_ =
            filled_block(like.memory(), like.type(), Box::of_shape({delay * like.box().volume()}), initial);
    }

    [[nodiscard]] bool is_filling() const { return delivered_ < delay_; }

    void deliver(Slot& slot, LabelBuffer& label) {
        std::byte* const oldest = tokens_->data() + position_ * slot.bytes;
        std::string& oldest_label = labels_[position_];
        if (is_filling() || slot.kind == Token::Kind::gap) {
            copy_small(slot.data, oldest, slot.bytes);
            label.assign(oldest_label);
            slot.kind = Token::Kind::data;
        } else {
            copy_small(oldest, slot.data, slot.bytes);
            if (*slot.label != '\0' || !oldest_label.empty()) oldest_label = slot.label_text();
        }
        delivered_++;
        if (++position_ == delay_) position_ = 0;
    }

private:
    long delay_;
    BlockPtr tokens_;
    std::vector<std::string> labels_;
    long delivered_ = 0;
    long position_ = 0;
};

/// Rings a bell if a count has moved since it last did.
class Reminder {
public:
    explicit Reminder(long count = 0) : count_(count) {}

    void ring_if_moved(long count, Doorbell& bell) {
        if (std::exchange(count_, count) != count) bell.ring();
    }

private:
    long count_;
};

class alignas(64) BeltEntrance final : public Entrance, private Terminal {
public:
    explicit BeltEntrance(const BeltLine& line)
        : Entrance(line.site, line.id.channel), line_(line), belt_(*line.belt), granted_(line.first_grant()) {
        if (line.link.delay > 0)
            history_.emplace(slot(), line.link.delay, initial_value(line.site.flow(), line.link));
    }

    void open() override { line_.attach(*this); }

    bool fetch() override {
        if (!history_ || !history_->is_filling()) {
            if (!belt_.has_token()) {
                found_empty_at_.store(belt_.taken(), std::memory_order_relaxed);
                return false;
            }
            belt_.take(own_slot(), label());
            acknowledge();
        }
        if (history_) history_->deliver(own_slot(), label());
        return true;
    }

    void close() override {
        if (std::exchange(closed_, true)) return;
        if (line_.producer != nullptr) {
            belt_.grant(Belt::unlimited);
            line_.producer->ring();
        } else {
            line_.site.post.send_credit(line_.id, closing_credit);
        }
        announce_closing(line_.site, line_.id.channel);
    }

    void flush() override {
        if (line_.producer != nullptr) flushed_.ring_if_moved(granted_, *line_.producer);
    }

private:
    void acknowledge() {
        granted_++;
        // On one core the ends take turns, so a longer queue would gain nothing.
        if (!line_.is_on_one_core() && line_.allowance.count_token())
            granted_ += line_.allowance.review(static_cast<long>(slot().bytes));
        if (line_.producer != nullptr) {
            belt_.grant(granted_);
            line_.producer->tap();
        } else if (granted_ - credited_ >= line_.allowance.credit_batch()) {
            line_.site.post.send_credit(line_.id, granted_ - std::exchange(credited_, granted_));
        }
    }

    void deliver(const Token& batch) override {
        belt_.put_batch(batch);
        line_.consumer->ring();
    }
    void dispatch() override {
        if (line_.producer != nullptr) dispatched_.ring_if_moved(belt_.granted(), *line_.producer);
    }
    [[nodiscard]] bool reader_waits() const override {
        return found_empty_at_.load(std::memory_order_relaxed) == belt_.written();
    }

    BeltLine line_;
    Belt& belt_;
    std::optional<SlotHistory> history_;
    long granted_;
    long credited_ = granted_;  // As much of that as a producer on another host has been sent.
    Reminder flushed_{granted_};
    Reminder dispatched_{granted_};
    bool closed_ = false;
    std::atomic<long> found_empty_at_ = -1;
};

class alignas(64) BeltExit final : public Exit, private Terminal {
public:
    explicit BeltExit(const BeltLine& line) : line_(line), belt_(*line.belt) {}

    void open() override { line_.attach(*this); }

    bool has_room() override {
        if (belt_.has_room()) return true;
        found_full_at_.store(belt_.written(), std::memory_order_relaxed);
        flush();
        return false;
    }

    void put(const Slot& slot) override {
        if (is_spent()) return;
        belt_.put(slot);
        if (line_.consumer != nullptr) {
            line_.consumer->tap();
        } else if (++unsent_ >= full_batch) {
            flush();
        }
    }

    bool try_to_end() override {
        if (!is_spent()) {
            belt_.put_end();
            unsent_++;
        }
        flush();
        return true;
    }

    void flush() override {
        if (line_.consumer != nullptr) return flushed_.ring_if_moved(belt_.written(), *line_.consumer);
        if (std::exchange(unsent_, 0) > 0) send_batch();
    }

private:
    /// A small part of the widest window, so that one batch is filled while others travel and are read.
    static constexpr long full_batch = Allowance::longest_belt / 4;

    [[nodiscard]] bool is_spent() const { return line_.link.constant && belt_.written() > 0; }

    void send_batch() {
        const std::scoped_lock lock(mutex_);
        if (belt_.granted() != Belt::unlimited && belt_.has_token())
            line_.site.post.send_token(line_.id, belt_.take_batch(line_.site.host_memory()));
    }

    void dispatch() override {
        line_.consumer != nullptr ? dispatched_.ring_if_moved(belt_.written(), *line_.consumer)
                                  : send_batch();
    }
    void credit(long tokens) override {
        const std::scoped_lock lock(mutex_);
        belt_.grant(tokens == closing_credit ? Belt::unlimited : belt_.granted() + tokens);
        line_.producer->ring();
    }
    [[nodiscard]] bool writer_waits() const override {
        return found_full_at_.load(std::memory_order_relaxed) == belt_.granted();
    }

    BeltLine line_;
    Belt& belt_;
    long unsent_ = 0;
    Reminder flushed_;
    Reminder dispatched_;
    std::atomic<long> found_full_at_ = -1;
    std::mutex mutex_;  // Between hosts, whoever holds it is the belt's reader.
};

}  // namespace

BeltEnds make_belt_ends(const Site& site, int link, bool labelled, Doorbell* producer, Doorbell* consumer) {
    const Link& edge = site.flow().links[link];
    const auto end_at = [&](PortRef port) {
        return Endpoint{0, site.program().stages[port.node].workers[0].host};
    };
    const Node& node = site.flow().nodes[edge.to.node];
    const Port& port = node.inputs[edge.to.port];
    const long bytes =
        Box::of_shape(declared_shape(port, node)).volume() * static_cast<long>(size_of(port.type));

    BeltLine line{.site = site,
                  .link = edge,
                  .id = {link, end_at(edge.to), end_at(edge.from)},
                  .allowance = {std::max({edge.capacity, edge.delay, 1L}), Allowance::longest_belt,
                                producer == nullptr || consumer == nullptr},
                  .producer = producer,
                  .consumer = consumer};
    const long widest = line.is_on_one_core() ? line.first_grant() : line.allowance.widest_window(bytes) + 1;
    // On a cycle, the other end may be waiting for an answer.
    const bool gathers = line.id.from.host == line.id.to.host && !line.is_on_one_core() &&
                         !site.demand.is_on_cycle(site.layout.gang_index(edge.to.node));
    line.belt = std::make_shared<Belt>(bytes, labelled, line.first_grant(), widest, gathers);
    BeltEnds ends;
    if (producer != nullptr) ends.exit = std::make_unique<BeltExit>(line);
    if (consumer != nullptr) ends.entrance = std::make_unique<BeltEntrance>(line);
    return ends;
}

}  // namespace udop
