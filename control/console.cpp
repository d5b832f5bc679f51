#include "control/console.hpp"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "control/words.hpp"

namespace udop::control {
namespace {

int descriptor_of(Console::Stream stream) {
    return stream == Console::output ? STDOUT_FILENO : STDERR_FILENO;
}

bool has_room(int descriptor) {
    pollfd interest{descriptor, POLLOUT};
    return poll(&interest, 1, 0) > 0;
}

void write_to_terminal(const std::string& text) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

bool is_in_background() {
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

std::size_t terminal_width() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Console::Console() {
    for (const Stream stream : {output, errors}) {
        struct stat status {};
        const int descriptor = descriptor_of(stream);
        is_file_[stream] = fstat(descriptor, &status) == 0 &&
                           (S_ISREG(status.st_mode) || (S_ISCHR(status.st_mode) && isatty(descriptor) == 0));
    }
}

bool Console::can_show_status() { return isatty(STDERR_FILENO) != 0 && variable("TERM") != "dumb"; }

void Console::print(Stream stream, std::string text, int host) {
    if (!text.empty()) queues_[stream].push_back({std::move(text), host});
}

void Console::say(const std::string& message) {
    const bool is_in_line =
        queues_[errors].empty() ? is_in_line_[errors] : !queues_[errors].back().text.ends_with('\n');
    print(errors, (is_in_line ? "\nlaunch.sh: " : "launch.sh: ") + message + "\n");
}

void Console::watch(Poller& poller) const {
    for (const Stream stream : {output, errors})
        if (!queues_[stream].empty()) poller.watch({descriptor_of(stream), POLLOUT});
}

/// Tells whether the chunk is done with.
bool Console::write_chunk(Stream stream, Chunk& chunk, double time) {
    const int descriptor = descriptor_of(stream);
    while (chunk.written < chunk.text.size()) {
        if (!has_room(descriptor)) return false;
        // What goes into a pipe may well come out on the terminal.
        if (!is_file_[stream]) {
            erase_status();
            last_text_time_ = time;
        }
        // Only so much is sure to fit.
        const std::string_view rest =
            std::string_view(chunk.text)
                .substr(chunk.written, is_file_[stream] ? std::string::npos : PIPE_BUF);
        const ssize_t count = write(descriptor, rest.data(), rest.size());
        if (count < 0 && stream == output && errno != EAGAIN) output_error_ = errno;
        if (count <= 0) return count < 0 && errno != EAGAIN;
        chunk.written += count;
        is_in_line_[stream] = rest[count - 1] != '\n';
    }
    return true;
}

void Console::write_some(double time, const OnWritten& on_written) {
    for (const Stream stream : {output, errors}) {
        for (std::deque<Chunk>& queue = queues_[stream]; !queue.empty(); queue.pop_front()) {
            if (!write_chunk(stream, queue.front(), time)) break;
            if (on_written && queue.front().host >= 0)
                on_written(queue.front().host, queue.front().text.size());
        }
    }
    draw_status(time);
}

void Console::flush(Poller& poller) {
    for (write_some(poller.time()); !is_idle() && !poller.take_signal(); write_some(poller.time())) {
        watch(poller);
        poller.wait();
    }
}

void Console::draw_status(double time) {
    if (status_.empty()) return erase_status();
    const bool is_in_line = is_in_line_[errors] || (is_in_line_[output] && !is_file_[output]);
    if (status_ == drawn_ || is_in_line || time - last_text_time_ < 0.15 || time - last_draw_time_ < 0.1)
        return;
    if (is_in_background() || !has_room(STDERR_FILENO)) return;
    // A line that wraps could not be erased.
    write_to_terminal("\r" + status_.substr(0, terminal_width() - 1) + "\033[K");
    drawn_ = status_;
    last_draw_time_ = time;
}

void Console::erase_status() {
    if (!std::exchange(drawn_, {}).empty()) write_to_terminal("\r\033[K");
}

}  // namespace udop::control
