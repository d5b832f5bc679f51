#include "editor/timeline/event_splitter.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace udop::editor {
namespace {

constexpr std::string_view list_key = "traceEvents";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::size_t longest_event = 16 << 20;

}  // namespace

void EventSplitter::feed(std::string_view bytes) {
    if (depth_ == 0 && bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
    for (const char byte : bytes) {
        if (byte == '\n') line_++;
        if (!event_.empty()) event_ += byte;
        if (is_in_string_) {
            read_in_string(byte);
            continue;
        }
        if (event_.empty() && !text::is_blank(byte)) read_outside_events(byte);
        if (byte == '"') is_in_string_ = true;
        if (byte == '{' || byte == '[') depth_++;
        if ((byte == '}' || byte == ']') && --depth_ == list_depth_ && !event_.empty()) {
            receiver_(event_, event_line_);
            event_.clear();
        }
    }
    if (event_.size() > longest_event)
        throw Error(fmt::format("line {}: this event has no end", event_line_));
}

void EventSplitter::read_in_string(char byte) {
    if (std::exchange(is_escaped_, false)) return;
    is_escaped_ = byte == '\\';
    is_in_string_ = byte != '"';
    if (is_in_string_ && depth_ == 1 && key_.size() <= list_key.size()) key_ += byte;
}

void EventSplitter::read_outside_events(char byte) {
    if (is_in_list_) {
        if (byte == '{') {
            event_ = byte;
            event_line_ = line_;
        } else if (byte == ']') {
            is_in_list_ = false;
        } else if (byte != ',') {
            throw Error(fmt::format("line {}: expected an event, in braces", line_));
        }
    } else if (byte == '[' && (depth_ == 0 || (depth_ == 1 && key_ == list_key))) {
        is_in_list_ = true;
        list_depth_ = depth_ + 1;
    } else if (depth_ == 0 && byte != '{') {
        throw Error(fmt::format("line {}: this is not JSON", line_));
    } else if (byte == '"') {
        key_.clear();
    }
}

}  // namespace udop::editor
