#include "base/settings.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace udop {
namespace {

using Kind = ParameterType::Kind;
using text::in_quotes;

/// Text that doubles from one parameter to the next would otherwise fill the memory.
constexpr std::size_t max_text = 1 << 20;

std::pair<std::int64_t, std::int64_t> range_of(ElementType type) {
    return visit_element(type, []<class T>(T) -> std::pair<std::int64_t, std::int64_t> {
        using Limits = std::numeric_limits<std::conditional_t<std::is_integral_v<T>, T, std::int64_t>>;
        return {Limits::min(), std::min<std::uint64_t>(Limits::max(), INT64_MAX)};
    });
}

Value convert_integer(const Value& value, const ParameterType& type) {
    const std::int64_t number = as_integer(value);
    const auto [least, most] = range_of(type.number);
    if (type.least && number < *type.least)
        throw Error("it must be at least " + std::to_string(*type.least) + ", not " + to_string(value));
    if (number < least || number > most)
        throw Error(to_string(value) + " does not fit " + std::string(to_string(type.number)) +
                    ", which holds " + std::to_string(least) + " to " + std::to_string(most));
    return number;
}

Value convert_real(const Value& value, ElementType type) {
    const double number = as_real(value);
    const bool single = type == ElementType::float32 || type == ElementType::complex64;
    if (single && std::isfinite(number) && std::isinf(static_cast<float>(number)))
        throw Error(to_string(value) + " does not fit " + std::string(to_string(type)));
    return number;
}

Value convert_text(const Value& value) {
    std::string text = to_string(value);
    if (text.find('\0') != std::string::npos) throw Error("text cannot hold the character U+0000");
    return text;
}

/// Follows a leading `${name}` to the setting that wrote the text's first character.
const Setting& first_writer(const Setting& setting, const std::vector<Setting>& earlier) {
    if (!setting.formula.starts_with("${")) return setting;
    const Setting& used = earlier[setting.uses.at(interpolated_names(setting.formula).front())];
    return used.type.is_text() && used.value != Value("") ? first_writer(used, earlier) : setting;
}

std::string changeable_names(const std::vector<Setting>& settings) {
    constexpr std::size_t most_listed = 30;
    std::set<std::string_view> seen;
    std::string list;
    for (const Setting& setting : settings) {
        if (!setting.fixed_because.empty() || !seen.insert(setting.name).second) continue;
        if (seen.size() > most_listed) return list + ", ...";
        list += (list.empty() ? "" : ", ") + setting.name;
    }
    return list.empty() ? "nothing" : list;
}

/// The last assignment to each name. Throws Error if a name is no setting's.
std::map<std::string, std::string> by_name(const std::vector<Assignment>& assignments,
                                           const std::vector<Setting>& settings) {
    std::map<std::string, std::string> values;
    for (const auto& [name, value] : assignments) {
        if (std::ranges::find(settings, name, &Setting::name) == settings.end())
            throw Error("--set " + name + ": no parameter of this name can change at launch; these can: " +
                        changeable_names(settings));
        values[name] = value;
    }
    return values;
}

/// Gives a setting a formula from the command line, which may name the settings before it.
void reassign(Setting& setting, const std::string& formula, const std::vector<Setting>& earlier) {
    setting.formula = formula;
    setting.value = formula;
    setting.uses.clear();
    for (const std::string& name : formula_names(formula, setting.type))
        for (int i = 0; i < std::ssize(earlier); i++)
            if (earlier[i].name == name && (!setting.uses.contains(name) || !earlier[i].type.is_text()))
                setting.uses[name] = i;
}

}  // namespace

Value convert(const Value& value, const ParameterType& type) {
    if (type.is_text()) return convert_text(value);
    if (type.kind == Kind::number)
        return is_integer(type.number) ? convert_integer(value, type) : convert_real(value, type.number);
    if (type.kind == Kind::any) return value;
    const auto* integer = std::get_if<std::int64_t>(&value);
    return integer != nullptr && (*integer == 0 || *integer == 1) ? *integer == 1 : as_bool(value);
}

std::string interpolate(std::string_view text, const Lookup& lookup) {
    std::string result;
    while (!text.empty()) {
        std::size_t taken = 1;
        if (text.starts_with("$${")) {
            result += "${";
            taken = 3;
        } else if (text.starts_with("${")) {
            const std::size_t end = text.find('}');
            if (end == std::string_view::npos) throw Error("'${' has no closing '}'; write $${ for the text");
            const std::string_view name = text.substr(2, end - 2);
            const std::optional<Value> value = lookup(name);
            if (!value) throw Error("unknown name " + in_quotes(name));
            result += to_string(*value);
            taken = end + 1;
        } else {
            result += text.front();
        }
        if (result.size() > max_text) throw Error("the text is longer than 1 MiB");
        text.remove_prefix(taken);
    }
    return result;
}

std::vector<std::string> interpolated_names(std::string_view text) {
    std::vector<std::string> names;
    interpolate(text, [&](std::string_view name) { return names.emplace_back(name); });
    return names;
}

std::vector<std::string> formula_names(std::string_view formula, const ParameterType& type) {
    std::vector<std::string> names = interpolated_names(formula);
    if (type.is_text()) return names;
    const std::string expression = interpolate(formula, [](std::string_view) { return Value(1L); });
    std::ranges::move(Expression::parse(expression).names(), std::back_inserter(names));
    return names;
}

Value evaluate(const Setting& setting, const std::vector<Setting>& earlier) {
    const Lookup lookup = [&](std::string_view name) -> std::optional<Value> {
        const auto found = setting.uses.find(std::string(name));
        return found == setting.uses.end() ? std::nullopt : std::optional(earlier[found->second].value);
    };
    Value value = setting.value;
    if (!setting.formula.empty()) {
        const std::string text = interpolate(setting.formula, lookup);
        value = setting.type.is_text() ? Value(text) : Expression::parse(text).evaluate(lookup);
    }
    value = convert(value, setting.type);
    if (setting.type.kind != Kind::path || value == Value("")) return value;
    return (first_writer(setting, earlier).folder / std::get<std::string>(value)).string();
}

void apply_assignments(std::vector<Setting>& settings, const std::vector<Assignment>& assignments,
                       const std::filesystem::path& working_folder) {
    const std::map<std::string, std::string> assigned = by_name(assignments, settings);
    std::vector<Setting> updated;
    for (const Setting& old : settings) {
        Setting setting = old;
        try {
            if (const auto found = assigned.find(old.name); found != assigned.end()) {
                reassign(setting, found->second, updated);
                setting.folder = working_folder;
            }
            setting.value = evaluate(setting, updated);
        } catch (const Error& error) {
            throw Error("cannot set " + old.name + ": " + error.what());
        }
        // As text, so that a NaN equals itself and 64.0 equals 64.
        if (!old.fixed_because.empty() && to_string(setting.value) != to_string(old.value))
            throw Error("cannot change " + old.name + " at launch, since " + old.fixed_because +
                        "; compile again with this --set");
        if (!old.fixed_because.empty()) setting.value = old.value;
        updated.push_back(std::move(setting));
    }
    settings = std::move(updated);
}

}  // namespace udop
