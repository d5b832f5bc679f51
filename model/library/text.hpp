#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/dataflow.hpp"
#include "base/text.hpp"
#include "model/diagnostic.hpp"

// Small tools for reading annotations. Each view that they give lies inside the one they were given, so any
// piece of a file can still say where it came from.
namespace udop::text {

/// The place of a view into the file's text.
Place place_of(const SourcePtr& file, std::string_view piece);

bool is_name(std::string_view text);
/// Whether it has no small letter.
bool is_capitals(std::string_view text);
std::string lower(std::string_view text);
std::string upper(std::string_view text);
std::string_view trim(std::string_view text);

/// Each removes what it gives, and the blanks around it, from the front of `text`.
std::string_view take_name(std::string_view& text);
bool take(std::string_view& text, std::string_view prefix);
/// What stands between `opening`, which is '(' or '[', and its partner. Nothing if either is missing.
std::optional<std::string_view> take_group(std::string_view& text, char opening);

/// The trimmed pieces between separators that stand outside brackets. Empty pieces are kept.
std::vector<std::string_view> split(std::string_view text, char separator);
/// The runs of characters between blanks, and between any of `separators`.
std::vector<std::string_view> words(std::string_view text, std::string_view separators = {});
std::vector<std::string_view> lines(std::string_view text);
/// Whether `name` stands in the text as a whole name.
bool mentions(std::string_view text, std::string_view name);

inline bool is_any_of(std::string_view word, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, word) != choices.end();
}

template <class Range, class Element>
bool contains(const Range& range, const Element& element) {
    return std::ranges::find(range, element) != std::ranges::end(range);
}

/// The position of a name among names or named things, or `none`.
template <class Item>
int index_of(const std::vector<Item>& items, std::string_view name) {
    const auto found = std::ranges::find_if(items, [&](const Item& item) {
        if constexpr (requires { item.name; })
            return item.name == name;
        else
            return item == name;
    });
    return found == items.end() ? none : static_cast<int>(found - items.begin());
}

template <class Item>
std::vector<std::string> names_of(const std::vector<Item>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Item& item : items) names.push_back(item.name);
    return names;
}

}  // namespace udop::text
