#include "editor/document/json_rewrite_listing.hpp"

#include <algorithm>
#include <utility>

#include "editor/document/json_rewrite_match.hpp"

namespace udop::editor::rewriting {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view white = " \t\r\n";

/// The length of the comment, line break or other character that `blanks` starts with.
std::size_t token_length(std::string_view blanks) {
    if (blanks.starts_with("/*")) return blanks.find("*/", 2) + 2;
    if (!blanks.starts_with("//")) return blanks.starts_with("\r\n") ? 2 : 1;
    const std::size_t end = blanks.find('\n');
    if (end == npos) return blanks.size();
    return blanks[end - 1] == '\r' ? end - 1 : end;
}

/// Where the first such token outside comments is.
std::size_t find_token(std::string_view blanks, std::string_view token) {
    for (std::size_t at = 0; at < blanks.size(); at += token_length(blanks.substr(at)))
        if (blanks.substr(at).starts_with(token)) return at;
    return npos;
}

std::size_t find_line_break(std::string_view blanks) {
    const std::size_t end = blanks.find('\n');
    if (end == npos) return npos;
    return std::min(find_token(blanks, "\n"), find_token(blanks, "\r\n"));
}

std::string_view take(std::string_view& text, std::size_t count) {
    const std::string_view taken = text.substr(0, count);
    text.remove_prefix(taken.size());
    return taken;
}

std::string_view up_to_last_comment(std::string_view blanks) {
    return blanks.substr(0, blanks.find_last_not_of(white) + 1);
}

/// The length up to the line break that ends the last blank line.
std::size_t gap_length(std::string_view blanks) {
    std::size_t length = 0;
    bool line_is_blank = false;
    for (std::size_t at = 0; at < blanks.size();) {
        const std::string_view token = blanks.substr(at, token_length(blanks.substr(at)));
        if (token == "\n" || token == "\r\n") {
            if (std::exchange(line_is_blank, true)) length = at;
        } else if (token.starts_with('/')) {
            line_is_blank = false;
        }
        at += token.size();
    }
    return length;
}

/// Takes from `blanks` the part that belongs to the item before them, or else to the opening bracket.
void take_ending(Listing& listing, std::string_view& blanks, bool is_last) {
    std::string_view* line_end = &listing.head;
    if (!listing.items.empty()) {
        Item& item = listing.items.back();
        line_end = &item.line_end;
        const std::size_t comma = find_token(blanks, ",");
        listing.trailing_comma = comma != npos;
        if (comma != npos) {
            item.before_comma = take(blanks, comma);
            blanks.remove_prefix(1);
        } else if (find_line_break(blanks) == npos) {
            line_end = &item.before_comma;
        }
    }
    if (const std::size_t end = find_line_break(blanks); end != npos)
        *line_end = take(blanks, end);
    else if (is_last)
        *line_end = take(blanks, up_to_last_comment(blanks).size());
}

std::size_t aligned_key_width(const std::vector<Item>& items) {
    const auto width = [](const Item& item) { return item.key.size() + item.colon.size(); };
    const auto is_padded = [](const Item& item) { return item.colon.starts_with(":  "); };
    const auto padded = std::ranges::find_if(items, is_padded);
    if (padded == items.end() || items.size() < 2) return 0;
    const auto is_in_column = [&](const Item& item) {
        if (!has_line_break(item.space) || item.colon.find_first_not_of(' ', 1) != npos) return false;
        return width(item) == width(*padded) || (width(item) > width(*padded) && !is_padded(item));
    };
    return std::ranges::all_of(items, is_in_column) ? width(*padded) : 0;
}

}  // namespace

bool has_comment(std::string_view blanks) { return blanks.find('/') != npos; }

bool ends_in_line_comment(std::string_view blanks) {
    std::string_view last;
    while (!blanks.empty()) last = take(blanks, token_length(blanks));
    return last.starts_with("//");
}

Listing read_listing(std::string_view text, const Json& container) {
    const auto end_of = [](Span span) { return span.offset + span.length; };
    const auto between = [&](std::size_t from, std::size_t to) { return text.substr(from, to - from); };
    Listing listing;
    listing.items.reserve(count_of(container));
    std::size_t at = container.span().offset + 1;
    for (std::size_t i = 0; i < count_of(container); i++) {
        const Span value = value_of(container, i).span();
        const Span key = is_object(container) ? container.object()[i].key_span : Span{value.offset, 0};
        std::string_view blanks = between(at, key.offset);
        take_ending(listing, blanks, false);
        Item& item = listing.items.emplace_back();
        item.gap = take(blanks, gap_length(blanks));
        item.space = take(blanks, blanks.find_first_not_of(white));
        item.comments = blanks;
        item.key = between(key.offset, end_of(key));
        item.colon = between(end_of(key), value.offset);
        if (i == 0) listing.opening = item.space;
        if (has_line_break(item.space)) listing.line_break = item.space;
        if (i > 0 || has_line_break(item.space)) listing.spacing = item.space;
        at = end_of(value);
    }
    std::string_view blanks = between(at, end_of(container.span()) - 1);
    take_ending(listing, blanks, true);
    listing.tail = blanks;
    if (listing.items.empty() && !has_line_break(blanks)) listing.opening = blanks;
    listing.key_width = aligned_key_width(listing.items);
    return listing;
}

void Listing::keep_only(const std::vector<bool>& stays) {
    std::string gap;
    std::string_view line_start;
    bool any_stays = false;
    for (std::size_t i = 0; i < items.size(); i++) {
        Item& item = items[i];
        if (!item.gap.empty()) gap.resize(up_to_last_comment(gap).size());
        gap += item.gap;
        if (has_line_break(item.space)) line_start = item.space;
        if (!stays[i]) continue;
        if (!any_stays && i > 0 && !has_comment(gap)) gap.clear();  // It no longer parts anything.
        item.gap = std::exchange(gap, {});
        if (!line_start.empty()) item.space = std::exchange(line_start, {});
        any_stays = true;
    }
    tail.insert(0, up_to_last_comment(gap));
}

}  // namespace udop::editor::rewriting
