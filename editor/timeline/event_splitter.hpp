#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace udop::editor {

/// Finds the events in a Chrome trace as its bytes come, since the whole is too large to parse at once.
/// They are the objects in the list `traceEvents`, or in a file that is only a list.
class EventSplitter {
public:
    using Receiver = std::function<void(std::string_view text, long line)>;

    explicit EventSplitter(Receiver receiver) : receiver_(std::move(receiver)) {}

    /// Throws Error as soon as the bytes cannot be a trace.
    void feed(std::string_view bytes);

    [[nodiscard]] bool has_found_list() const { return list_depth_ > 0; }
    [[nodiscard]] bool is_in_list() const { return is_in_list_; }

private:
    void read_in_string(char byte);
    void read_outside_events(char byte);

    Receiver receiver_;
    long line_ = 1;
    long depth_ = 0;
    long list_depth_ = 0;
    bool is_in_list_ = false;
    bool is_in_string_ = false;
    bool is_escaped_ = false;
    std::string key_;  // The last string of the outermost object.
    std::string event_;
    long event_line_ = 0;
};

}  // namespace udop::editor
