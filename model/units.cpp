#include "model/units.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <cstdio>
#include <map>
#include <optional>
#include <string>

#include "base/error.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;

struct Quantity {
    double number = 0;
    std::string_view unit;
};

Quantity split_quantity(std::string_view written) {
    const std::string_view text = trim(written.substr(blanks_length(written)));
    Quantity quantity;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), quantity.number);
    if (error != std::errc() || !std::isfinite(quantity.number))
        throw Error(fmt::format("'{}' does not start with a number", written));
    quantity.unit = text.substr(end - text.begin());
    if (quantity.unit.starts_with(','))
        throw Error(fmt::format("the comma in '{}' could mark decimals or thousands", written));
    quantity.unit.remove_prefix(blanks_length(quantity.unit));
    return quantity;
}

[[noreturn]] void unknown_unit(std::string_view unit) { throw Error(fmt::format("unknown unit '{}'", unit)); }

/// Removes "G" or "Gi" from the front of the unit, and gives its factor.
double take_prefix(std::string_view& unit) {
    const std::size_t position =
        unit.empty() ? std::string_view::npos : std::string_view("kmgtp").find(lower(unit)[0]);
    if (position == std::string_view::npos) return 1;
    const bool marked = lower(unit.substr(1, 1)) == "i";
    unit.remove_prefix(marked ? 2 : 1);
    return std::pow(marked || unit.empty() ? 1024 : 1000, position + 1);
}

}  // namespace

double parse_bytes(std::string_view text) {
    const auto [number, unit] = split_quantity(text);
    std::string_view rest = unit;
    const double factor = take_prefix(rest);
    if (!is_any_of(lower(rest), {"", "b", "byte", "bytes"})) unknown_unit(unit);
    return number * factor;
}

double parse_bytes_per_second(std::string_view text) {
    const auto [number, unit] = split_quantity(text);
    if (unit.empty()) return number;
    std::string_view rest = unit;
    const double factor = take_prefix(rest);
    for (const std::string_view per_second : {"/s", "/sec", "ps"}) {
        if (!lower(rest).ends_with(per_second)) continue;
        const std::string_view amount = trim(rest.substr(0, rest.size() - per_second.size()));
        if (amount == "b" || is_any_of(lower(amount), {"bit", "bits"})) return number * factor / 8;
        if (amount == "B" || is_any_of(lower(amount), {"byte", "bytes"})) return number * factor;
    }
    unknown_unit(unit);
}

double parse_seconds(std::string_view text) {
    static const std::map<std::string, double> in_a_second = {
        {"", 1},       {"s", 1},         {"sec", 1},       {"ms", 1e3}, {"msec", 1e3}, {"us", 1e6},
        {"usec", 1e6}, {"\u00B5s", 1e6}, {"\u03BCs", 1e6}, {"ns", 1e9}, {"nsec", 1e9}};
    const auto [number, unit] = split_quantity(text);
    const auto found = in_a_second.find(lower(unit));
    if (found == in_a_second.end()) unknown_unit(unit);
    return number / found->second;
}

double parse_duration(std::string_view text) {
    constexpr double minute = 60, hour = 3600, day = 86400;
    if (text.find(':') != std::string_view::npos) {
        const std::string clock = (text.find('-') == std::string_view::npos ? "0-" : "") + std::string(text);
        unsigned days = 0, hours = 0, minutes = 0, seconds = 0;
        int length = 0;
        if (std::sscanf(clock.c_str(), "%4u-%4u:%2u:%2u%n", &days, &hours, &minutes, &seconds, &length) !=
                4 ||
            length != std::ssize(clock))
            throw Error("a time with colons needs hours, minutes and seconds");
        return days * day + hours * hour + minutes * minute + seconds;
    }
    static const std::map<std::string, double> seconds_in = {
        {"s", 1},    {"sec", 1},     {"seconds", 1},  {"m", minute}, {"min", minute}, {"minutes", minute},
        {"h", hour}, {"hour", hour}, {"hours", hour}, {"d", day},    {"day", day},    {"days", day}};
    const auto [number, unit] = split_quantity(text);
    if (unit.empty()) throw Error("this time needs a unit");
    const auto found = seconds_in.find(lower(unit));
    if (found == seconds_in.end()) unknown_unit(unit);
    return number * found->second;
}

}  // namespace udop
