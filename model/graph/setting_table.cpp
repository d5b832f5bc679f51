#include "model/graph/setting_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/graph/hints.hpp"

namespace udop {
namespace {

using Kind = Json::Kind;

/// How many parameters may wait for one another. It bounds the recursion.
constexpr int max_depth = 200;

Value literal_of(const Json& json) {
    if (json.kind() == Kind::boolean) return json.boolean();
    if (json.kind() == Kind::integer) return json.integer();
    if (json.kind() == Kind::real) return json.real();
    if (json.kind() == Kind::string) return json.string();
    if (json.kind() == Kind::null) throw Error("it is null, so it must be given a value");
    throw Error(
        fmt::format("expected a number, a string, true or false, but found {}", describe(json.kind())));
}

/// A parameter written as 0.0 stays real when it is set to 1, so that dividing it never rounds.
ParameterType number_type(Kind default_kind) {
    if (default_kind == Kind::real) return {ParameterType::Kind::number, ElementType::float64};
    return default_kind == Kind::boolean ? boolean_type : ParameterType{};
}

bool may_be_text(const SettingTable::Parameter& parameter) {
    return parameter.given.term.value.kind() == Kind::string &&
           (parameter.default_kind == Kind::string || parameter.default_kind == Kind::null);
}

}  // namespace

void fix_setting(std::vector<Setting>& settings, int setting, const std::string& because) {
    // Parameters may follow from one another in a chain too long to recurse along.
    for (std::vector<int> pending{setting}; !pending.empty();) {
        const int next = pending.back();
        pending.pop_back();
        if (next == none || !settings[next].fixed_because.empty()) continue;
        settings[next].fixed_because = because;
        for (const auto& [name, used] : settings[next].uses) pending.push_back(used);
    }
}

ScopeId SettingTable::open_scope(const std::filesystem::path& file,
                                 const std::vector<Parameter>& parameters) {
    Scope& scope = scopes_.emplace_back(Scope{.folder = std::filesystem::absolute(file).parent_path()});
    for (const Parameter& parameter : parameters) scope.entries[parameter.name].parameter = parameter;
    for (const Parameter& parameter : parameters) shown_setting(scope.entries.at(parameter.name));
    return next_scope() - 1;
}

SettingTable::Entry* SettingTable::find(ScopeId scope, std::string_view name) {
    const auto found = scopes_[scope].entries.find(name);
    return found == scopes_[scope].entries.end() ? nullptr : &found->second;
}

std::vector<std::string> SettingTable::names_in(ScopeId scope) const {
    std::vector<std::string> names;
    for (const auto& [name, entry] : scopes_[scope].entries) names.push_back(name);
    return names;
}

/// Whether it is a number, or reads as an expression over other parameters that are.
bool SettingTable::is_numeric(Entry& entry, int depth) {
    if (!may_be_text(entry.parameter) || depth > max_depth) return true;
    if (entry.is_numeric) return *entry.is_numeric;
    entry.is_numeric = true;  // So that a cycle is evaluated, and reported then.
    const Given& given = entry.parameter.given;
    try {
        entry.is_numeric = std::ranges::all_of(formula_names(given.term.value.string(), {}), [&](auto& name) {
            Entry* used = find(given.scope, name);
            return used != nullptr && used != &entry && is_numeric(*used, depth + 1);
        });
    } catch (const Error&) {
        entry.is_numeric = false;
    }
    return *entry.is_numeric;
}

/// What `${name}` shows: "2*n" as its value, but "n", "2024-01-05" and "${a}-${b}" as text.
int SettingTable::shown_setting(Entry& entry) {
    if (!may_be_text(entry.parameter)) return setting_of(entry, true);
    const std::string& text = entry.parameter.given.term.value.string();
    if (text.find('$') != std::string::npos || !is_numeric(entry)) return setting_of(entry, false);
    const Expression expression = Expression::parse(text);
    return setting_of(entry, !expression.as_name() && !expression.names().empty());
}

std::optional<int> SettingTable::resolve(ScopeId scope, const std::string& name,
                                         std::string_view expression) {
    Entry* entry = find(scope, name);
    if (entry == nullptr) return std::nullopt;
    const bool compares_text = expression.find_first_of("'\"") != std::string_view::npos;
    return setting_of(*entry, !compares_text || is_numeric(*entry));
}

bool SettingTable::may_enter(const Entry& entry) {
    const Given& given = entry.parameter.given;
    const auto again = std::ranges::find(open_, &entry);
    if (again != open_.end()) {
        std::string cycle;
        for (auto user = again; user != open_.end(); ++user) cycle += (*user)->parameter.name + " -> ";
        diagnostics_.add(given.fault("it depends on itself, in the cycle " + cycle + entry.parameter.name));
    } else if (std::ssize(open_) >= max_depth) {
        diagnostics_.add(given.fault(fmt::format("more than {} parameters wait for it", max_depth),
                                     "list each parameter before those that use it"));
    }
    return again == open_.end() && std::ssize(open_) < max_depth;
}

int SettingTable::setting_of(Entry& entry, bool as_number) {
    std::optional<int>& setting = as_number ? entry.as_number : entry.as_text;
    if (setting) return *setting;
    if (!may_enter(entry)) return none;
    open_.push_back(&entry);
    setting = add(entry.parameter.given, as_number ? number_type(entry.parameter.default_kind) : text_type);
    open_.pop_back();
    return *setting;
}

bool SettingTable::bind_names(Setting& setting, const Given& given) {
    const auto names = [&] { return names_in(given.scope); };
    bool bound = true;
    for (const std::string& name : formula_names(setting.formula, setting.type)) {
        Entry* entry = find(given.scope, name);
        int used = none;
        if (entry == nullptr)
            diagnostics_.add(given.fault(fmt::format("the graph has no parameter '{}'", name),
                                         hint_among(diagnostics_, name, names, "its parameters are")));
        else if (setting.type.is_text())
            used = shown_setting(*entry);
        else
            used = resolve(given.scope, name, setting.formula).value_or(none);
        setting.uses[name] = used;
        bound = bound && used != none;
    }
    return bound;
}

std::optional<Setting> SettingTable::make(const Given& given, const ParameterType& type) try {
    Setting setting{.name = given.name, .type = type, .value = literal_of(given.term.value)};
    if (type.is_text())
        setting.folder =
            given.term.place.file ? scopes_[given.scope].folder : std::filesystem::current_path();
    if (const auto* text = std::get_if<std::string>(&setting.value)) {
        if (!type.is_text() || text->find("${") != std::string::npos) setting.formula = *text;
        if (!bind_names(setting, given)) return std::nullopt;
    }
    setting.value = evaluate(setting, settings_);
    return setting;
} catch (const Error& error) {
    diagnostics_.add(given.fault(error.what()));
    return std::nullopt;
}

int SettingTable::add(const Given& given, const ParameterType& type) {
    std::optional<Setting> setting = make(given, type);
    if (!setting) return none;
    settings_.push_back(std::move(*setting));
    return static_cast<int>(settings_.size()) - 1;
}

int SettingTable::add_default(std::string name, const ParameterType& type, Value value) {
    settings_.push_back({.name = std::move(name), .type = type, .value = std::move(value)});
    return static_cast<int>(settings_.size()) - 1;
}

std::optional<Value> SettingTable::constant(const Given& given, const ParameterType& type) {
    const std::optional<Setting> setting = make(given, type);
    if (!setting) return std::nullopt;
    for (const auto& [name, used] : setting->uses) fix_setting(settings_, used, "it decides " + given.name);
    return setting->value;
}

std::optional<std::string> SettingTable::constant_text(const Given& given, const ParameterType& type) {
    const std::optional<Value> value = constant(given, type);
    return value ? std::optional(to_string(*value)) : std::nullopt;
}

std::optional<long> SettingTable::constant_integer(const Given& given, std::int64_t least) {
    const std::optional<Value> value = constant(given, integer_from(least));
    return value ? std::optional(as_integer(*value)) : std::nullopt;
}

}  // namespace udop
