#include "model/host_names.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;
using Names = std::vector<std::string>;

constexpr std::size_t longest_name = 253;

void check_count(std::size_t count) {
    if (count > max_hosts) throw Error(fmt::format("these are more than {} hosts", max_hosts));
}

void check_length(std::size_t length) {
    if (length > longest_name)
        throw Error(fmt::format("a host's name may have at most {} characters", longest_name));
}

std::size_t read_number(std::string_view digits, std::string_view range) {
    const std::optional<unsigned> number = parse_number<unsigned>(digits);
    if (!number) throw Error(fmt::format("'{}' is not a range of numbers, such as 001-100", range));
    return *number;
}

/// "1-3,7" gives 1, 2, 3 and 7. Each number is at least as wide as the first of its range is written.
Names expand_ranges(std::string_view ranges) {
    Names numbers;
    for (const std::string_view range : split(ranges, ',')) {
        const std::size_t dash = range.find('-');
        const std::string_view start = trim(range.substr(0, dash));
        const std::size_t first = read_number(start, range);
        const std::size_t last =
            dash == std::string_view::npos ? first : read_number(trim(range.substr(dash + 1)), range);
        if (last < first) throw Error(fmt::format("the range {} runs backwards", range));
        check_length(start.size());
        check_count(numbers.size() + last - first + 1);
        for (std::size_t number = first; number <= last; number++)
            numbers.push_back(fmt::format("{:0{}}", number, start.size()));
    }
    return numbers;
}

Names combine(const Names& fronts, const Names& backs) {
    const auto longest = [](const Names& names) {
        return std::ranges::max_element(names, {}, &std::string::size)->size();
    };
    check_count(fronts.size() * backs.size());
    check_length(longest(fronts) + longest(backs));
    Names names;
    for (const std::string& front : fronts)
        for (const std::string& back : backs) names.push_back(front + back);
    return names;
}

Names expand_one(std::string_view pattern) {
    const auto is_allowed = [](char next) { return is_name_part(next) || next == '-' || next == '.'; };
    if (pattern.empty()) throw Error("a host's name is empty");
    if (pattern.starts_with('-') || pattern.starts_with('.'))
        throw Error(fmt::format("a host's name cannot start with '{}'", pattern.front()));
    Names names = {""};
    for (std::string_view rest = pattern; !rest.empty();) {
        const std::string_view literal = rest.substr(0, rest.find('['));
        if (!std::ranges::all_of(literal, is_allowed))
            throw Error(fmt::format(
                "'{}' is no host name: it may have only letters, digits, '-', '.' and '_'", pattern));
        if (!literal.empty()) names = combine(names, {std::string(literal)});
        rest.remove_prefix(literal.size());
        if (rest.empty()) break;
        const std::optional<std::string_view> ranges = take_group(rest, '[');
        if (!ranges) throw Error(fmt::format("a '[' in '{}' is never closed", pattern));
        names = combine(names, expand_ranges(*ranges));
    }
    return names;
}

}  // namespace

Names expand_host_names(std::string_view pattern) {
    Names names;
    for (const std::string_view part : split(pattern, ',')) {
        std::ranges::move(expand_one(part), std::back_inserter(names));
        check_count(names.size());
    }
    return names;
}

}  // namespace udop
