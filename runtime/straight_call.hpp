#pragma once

#include <deque>
#include <vector>

#include "base/timings.hpp"
#include "runtime/kernel_caller.hpp"
#include "runtime/relay.hpp"
#include "runtime/time_sheet.hpp"
#include "runtime/wiring.hpp"

namespace udop {

/// A node of a straight run: its kernel's call, bound once to slots, and the links' ends that it serves.
class StraightCall {
public:
    /// `inputs` has each input's slot: an entrance's, or the output of an earlier node of the run. It fills in `bound`.
    StraightCall(const Site& site, const Wiring& wiring, int node, std::vector<const Slot*> inputs,
                 BoundCall& bound);
    StraightCall(const StraightCall&) = delete;
    StraightCall& operator=(const StraightCall&) = delete;

    [[nodiscard]] const Node& node() const { return node_; }
    [[nodiscard]] const Slot& output(int port) const { return outputs_[port]; }

    void setup() { caller_.setup(); }
    void finish(bool stopped) { caller_.finish(stopped); }

    /// Comes before `call`. It tells whether there is to be one, which a gap prevents.
    bool prepare(bool may_have_gap) {
        for (Entrance* entrance : feedback_) entrance->fetch();  // An earlier firing has put it there.
        if (may_have_gap && passes_gap()) return false;
        if (shapes_vary_) check_shapes();
        return true;
    }
    int call(long firing) {
        if (own_label_) own_label_->assign(inputs_.empty() ? "" : inputs_.front()->label_text());
        bound_.arguments.firing = firing;
        return bound_.function(&bound_.arguments);
    }
    /// Comes after it, and passes the outputs on. Throws Error for a status that stops the run.
    Token::Kind conclude(int status) {
        const Token::Kind kind = status == 0 ? Token::Kind::data : caller_.outcome_of(status);
        if (own_label_) own_label_->terminate();
        if (kind == Token::Kind::gap) mark_outputs(kind);
        if (kind != Token::Kind::end) pass_on();
        return kind;
    }
    /// Comes after the whole run has fired, if any token was a gap.
    void forget_gap() { mark_outputs(Token::Kind::data); }

    [[nodiscard]] TimeSheet& times() { return times_; }
    /// Of its run's firings, those that were not on a gap.
    [[nodiscard]] long firings(long of_run) const { return of_run - gaps_; }
    [[nodiscard]] StageTiming timing(long firings_of_run, double untimed_seconds) const;

private:
    static int call_code(udop_call* arguments);
    void bind(const Site& site, const KernelCode::Function& code);
    bool passes_gap();
    void mark_outputs(Token::Kind kind);
    void pass_on() {
        for (const auto& [exit, slot] : exits_) exit->put(*slot);
    }
    void check_shapes() const;

    BoundCall& bound_;
    std::vector<Entrance*> feedback_;
    std::vector<std::pair<Exit*, const Slot*>> exits_;
    std::optional<LabelBuffer> own_label_;  // Unless it shares its first input's.
    bool shapes_vary_ = false;

    const Dataflow& flow_;
    const Node& node_;
    KernelCaller caller_;
    std::vector<long> extents_;
    Box box_;
    std::vector<const Slot*> inputs_;
    std::deque<Slot> outputs_;
    long gaps_ = 0;
    TimeSheet times_;
};

}  // namespace udop
