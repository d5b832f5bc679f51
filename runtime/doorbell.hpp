#pragma once

#include <atomic>
#include <coroutine>

#include "runtime/core.hpp"

namespace udop {

/// Wakes a coroutine that waits for any of several things. It arms the bell, looks at all of them once more, and
/// then does `co_await bell.sleep()`, which returns at once if the bell has rung since.
class alignas(64) Doorbell {
public:
    /// Exchanges are in one order, so either the sleeper's last look sees what came before this, or it is woken.
    void ring() {
        if (state_.exchange(State::awake, std::memory_order_acq_rel) == State::asleep) core_->post(sleeper_);
    }
    /// Costs next to nothing, but has no fence, so one who arms the bell at that very moment may miss it. `ring`
    /// must follow in the end.
    void tap() {
        if (state_.load(std::memory_order_relaxed) != State::awake) ring();
    }

    void arm() { state_.exchange(State::armed, std::memory_order_acq_rel); }
    [[nodiscard]] auto sleep() {
        struct Sleep : std::suspend_always {
            Doorbell* bell;
            [[nodiscard]] bool await_suspend(std::coroutine_handle<> sleeper) const {
                bell->sleeper_ = sleeper;
                bell->core_ = &Core::current();
                State armed = State::armed;
                return bell->state_.compare_exchange_strong(armed, State::asleep, std::memory_order_acq_rel);
            }
        };
        return Sleep{{}, this};
    }

private:
    enum class State { awake, armed, asleep };

    std::atomic<State> state_ = State::awake;
    std::coroutine_handle<> sleeper_;
    Core* core_ = nullptr;
};

}  // namespace udop
