#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace udop::editor::rewriting {

/// A member or an element, with the blanks and comments around it. The parts are in the order of the text.
struct Item {
    std::string gap;            ///< Ends with a blank line, so its comments belong to no item.
    std::string_view space;     ///< Starts with the line break, if the item or its comments start a line.
    std::string_view comments;  ///< With the blanks that follow them.
    std::string_view key;
    std::string_view colon;  ///< All between the key and the value.
    std::string_view before_comma;
    std::string_view line_end;
};

/// The text between the brackets of a list or an object.
struct Listing {
    std::string_view head;  ///< The rest of the opening bracket's line, if no item is on it.
    std::vector<Item> items;
    std::string tail;
    bool trailing_comma = false;

    std::string_view opening;        ///< The space before the first item.
    std::string_view spacing = " ";  ///< The space before the last, unless that only pads the bracket.
    std::string_view line_break;     ///< The space before the last item that starts a line.
    std::size_t key_width = 0;       ///< With colon and padding, if the values stand in a column.

    /// Hands what the items that go do not own to those that stay: gaps, and the starts of lines.
    void keep_only(const std::vector<bool>& stays);
};

/// `container` was read from `text`.
Listing read_listing(std::string_view text, const Json& container);

inline bool has_line_break(std::string_view text) { return text.find('\n') != std::string_view::npos; }
bool has_comment(std::string_view blanks);
bool ends_in_line_comment(std::string_view blanks);

}  // namespace udop::editor::rewriting
