#include "runtime/pipe.hpp"

#include <algorithm>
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
    if (capacity_ > 0) return;  // The other end has set it.
    capacity_ = tokens;
    window_ = capacity_ + credit_batch() - 1;
}

// Credits cross hosts in batches. The window is larger by what a batch may hold back.
long Pipe::credit_batch() const {
    return writes_here_ && reads_here_ ? 1 : std::clamp(capacity_ / 2, 1L, 256L);
}

long Pipe::earn_room(const Token& token) {
    constexpr long most_tokens = 256, most_bytes = 256 << 10, queues_in_a_round = 16;
    constexpr double round_seconds = 1;
    if (capacity_ >= most_tokens || ++taken_in_round_ < queues_in_a_round * capacity_) return 0;
    taken_in_round_ = 0;
    const long bytes = token.pieces.empty()
                           ? 0
                           : Box::of_shape(token.shape).volume() *
                                 static_cast<long>(size_of(token.pieces.front().block->type()));
    const bool is_gap = token.kind != Token::Kind::data;  // It says nothing of the others' size.
    const long wanted = std::min({2 * capacity_, most_tokens, most_bytes / std::max(bytes, 1L)});
    if (std::exchange(round_, {}).seconds() > round_seconds || is_gap || wanted <= capacity_) return 0;
    const long before = capacity_ + credit_batch();
    capacity_ = wanted;
    return capacity_ + credit_batch() - before;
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
    reader_.resume();
}

std::optional<Token> Pipe::try_take() {
    std::unique_lock lock(mutex_);
    if (queue_.empty()) return std::nullopt;
    Token token = std::move(queue_.front());
    queue_.pop_front();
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
    if (unacknowledged_ < credit_batch()) return;
    const long credits = std::exchange(unacknowledged_, 0);
    lock.unlock();
    writes_here_ ? credit(credits) : courier_.send_credit(id_, credits);
}

}  // namespace udop
