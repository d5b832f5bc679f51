#include "runtime/pipe.hpp"

#include <utility>

namespace udop {

void Pipe::Waiter::resume() {
    if (coroutine) core->post(std::exchange(coroutine, nullptr));
}

bool Pipe::Room::await_suspend(std::coroutine_handle<> writer) const {
    const std::scoped_lock lock(pipe->mutex_);
    if (pipe->in_flight_ < pipe->window_) return false;
    pipe->writer_ = {writer, &Core::current()};
    return true;
}

bool Pipe::Next::await_suspend(std::coroutine_handle<> reader) const {
    const std::scoped_lock lock(pipe->mutex_);
    if (!pipe->queue_.empty()) return false;
    pipe->reader_ = {reader, &Core::current()};
    return true;
}

Pipe::Pipe(const PipeId& id, int this_host, Courier& courier)
    : id_(id),
      writes_here_(id.from.host == this_host),
      reads_here_(id.to.host == this_host),
      courier_(courier) {}

void Pipe::set_capacity(long tokens) {
    const std::scoped_lock lock(mutex_);
    if (allowance_) return;  // The other end has set it.
    window_ = allowance_.emplace(tokens, Allowance::longest_pipe, !writes_here_ || !reads_here_).window();
}

long Pipe::earn_room(const Token& token) {
    // A gap says nothing of the others' size.
    if (!allowance_ || !allowance_->count_token() || token.kind != Token::Kind::data) return 0;
    if (token.pieces.empty()) return allowance_->review(0);
    const auto element_bytes = static_cast<long>(size_of(token.pieces.front().block->type()));
    return allowance_->review(Box::of_shape(token.shape).volume() * element_bytes);
}

void Pipe::put(Token token) {
    if (id_.from.host != none) {
        const std::scoped_lock lock(mutex_);
        in_flight_++;
    }
    if (reads_here_) {
        deliver(std::move(token));
    } else {
        courier_.send_token(id_, token);
    }
}

void Pipe::deliver(Token token) {
    std::unique_lock lock(mutex_);
    if (closed_) return acknowledge(1, lock);
    queue_.push_back(std::move(token));
    seems_empty_.store(false, std::memory_order_relaxed);
    reader_.resume();
}

std::optional<Token> Pipe::try_take() {
    std::unique_lock lock(mutex_);
    if (queue_.empty()) return std::nullopt;
    Token token = std::move(queue_.front());
    queue_.pop_front();
    seems_empty_.store(queue_.empty(), std::memory_order_relaxed);
    acknowledge(1 + earn_room(token), lock);
    return token;
}

void Pipe::close() {
    std::unique_lock lock(mutex_);
    closed_ = true;
    const auto dropped = static_cast<long>(queue_.size());
    queue_.clear();
    acknowledge(dropped, lock);
}

bool Pipe::reader_waits() {
    const std::scoped_lock lock(mutex_);
    return reader_.coroutine != nullptr;
}

bool Pipe::writer_waits() {
    const std::scoped_lock lock(mutex_);
    return writer_.coroutine != nullptr;
}

void Pipe::credit(long tokens) {
    const std::scoped_lock lock(mutex_);
    in_flight_ -= tokens;
    if (in_flight_ < window_) writer_.resume();
}

void Pipe::acknowledge(long tokens, std::unique_lock<std::mutex>& lock) {
    if (id_.from.host == none) return;
    unacknowledged_ += tokens;
    if (unacknowledged_ < (allowance_ ? allowance_->credit_batch() : 1)) return;
    const long credits = std::exchange(unacknowledged_, 0);
    lock.unlock();
    writes_here_ ? credit(credits) : courier_.send_credit(id_, credits);
}

}  // namespace udop
