#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

namespace udop {

template <class Result>
struct TaskResult {
    std::optional<Result> value;
    void return_value(Result result) { value = std::move(result); }
    Result take() { return std::move(*value); }
};

template <>
struct TaskResult<void> {
    void return_void() {}
    void take() {}
};

/// A coroutine that starts when it is awaited, and stays on its caller's thread. It lets a node's work
/// read as plain loops, while its core runs other nodes whenever it waits.
template <class Result = void>
class [[nodiscard]] Task {
public:
    struct promise_type;  // NOLINT(readability-identifier-naming): the language's name.
    using Handle = std::coroutine_handle<promise_type>;

    struct ResumeCaller : std::suspend_always {
        std::coroutine_handle<> await_suspend(Handle done) noexcept { return done.promise().caller; }
    };

    struct promise_type : TaskResult<Result> {
        std::coroutine_handle<> caller = std::noop_coroutine();
        std::exception_ptr failure;

        Task get_return_object() { return Task(Handle::from_promise(*this)); }
        std::suspend_always initial_suspend() noexcept { return {}; }
        ResumeCaller final_suspend() noexcept { return {}; }
        void unhandled_exception() { failure = std::current_exception(); }
    };

    Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
    Task& operator=(Task&&) = delete;
    ~Task() {
        if (handle_) handle_.destroy();
    }

    [[nodiscard]] std::coroutine_handle<> handle() const { return handle_; }

    // Running it as a plain call keeps the stack flat where it finishes at once, even without tail calls.
    bool await_ready() {
        handle_.resume();
        return handle_.done();
    }
    void await_suspend(std::coroutine_handle<> caller) { handle_.promise().caller = caller; }
    Result await_resume() {
        if (handle_.promise().failure) std::rethrow_exception(handle_.promise().failure);
        return handle_.promise().take();
    }

private:
    explicit Task(Handle handle) : handle_(handle) {}

    Handle handle_;
};

}  // namespace udop
