#pragma once

#include <array>
#include <deque>
#include <functional>
#include <string>

#include "control/poller.hpp"

namespace udop::control {

/// Our standard output and error, with a status line on a terminal. It never waits for a reader.
class Console {
public:
    enum Stream { output, errors };
    using OnWritten = std::function<void(int host, std::size_t bytes)>;

    Console();
    ~Console() { erase_status(); }
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

    /// Whether standard error is a terminal that can redraw a line.
    static bool can_show_status();

    /// Queues a host's text, or with -1 anybody's.
    void print(Stream stream, std::string text, int host = -1);
    /// Queues a line of launch.sh's own.
    void say(const std::string& message);
    /// It shows between other lines, while they pause. An empty one shows nothing.
    void set_status(std::string status) { status_ = std::move(status); }

    void watch(Poller& poller) const;
    void write_some(double time, const OnWritten& on_written = {});
    /// Waits until all is written, or a signal comes.
    void flush(Poller& poller);
    /// Forgets the output that a reader has not made room for.
    void drop_output() { queues_[output].clear(); }

    [[nodiscard]] bool is_idle() const { return queues_[output].empty() && queues_[errors].empty(); }
    /// The errno of a failure to write standard output, or 0.
    [[nodiscard]] int output_error() const { return output_error_; }

private:
    struct Chunk {
        std::string text;
        int host = -1;
        std::size_t written = 0;
    };

    bool write_chunk(Stream stream, Chunk& chunk, double time);
    void draw_status(double time);
    void erase_status();

    std::array<std::deque<Chunk>, 2> queues_;
    std::array<bool, 2> is_file_{};
    std::array<bool, 2> is_in_line_{};  ///< The last byte was no line break.
    int output_error_ = 0;
    std::string status_;
    std::string drawn_;
    double last_text_time_ = 0;
    double last_draw_time_ = 0;
};

}  // namespace udop::control
