#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/dataflow.hpp"
#include "model/graph/overrides.hpp"

namespace udop {

inline constexpr ParameterType text_type{.kind = ParameterType::Kind::string};
inline constexpr ParameterType path_type{.kind = ParameterType::Kind::path};
inline constexpr ParameterType boolean_type{.kind = ParameterType::Kind::boolean};

constexpr ParameterType integer_from(std::int64_t least) {
    return {.kind = ParameterType::Kind::number, .least = least};
}

/// Forbids changing a setting at launch, and so too those that it is computed from. It may be `none`.
/// `because` continues "cannot change it, since".
void fix_setting(std::vector<Setting>& settings, int setting, const std::string& because);

/// Turns what the user gave into settings. A fault is reported once, and its setting is `none`.
class SettingTable {
public:
    struct Parameter {
        std::string name;
        Given given;
        Json::Kind default_kind = Json::Kind::null;  ///< The only hint at a graph parameter's type.
    };

    SettingTable(std::vector<Setting>& settings, Diagnostics& diagnostics)
        : settings_(settings), diagnostics_(diagnostics) {}

    /// The id that `open_scope` gives next, for the defaults of that scope's own parameters.
    [[nodiscard]] ScopeId next_scope() const { return static_cast<ScopeId>(scopes_.size()); }
    /// Evaluates a graph's parameters, which may use one another in any order.
    ScopeId open_scope(const std::filesystem::path& file, const std::vector<Parameter>& parameters);

    int add(const Given& given, const ParameterType& type);
    int add_default(std::string name, const ParameterType& type, Value value);
    /// A value that is used up when compiling: it gets no setting, and fixes those that it uses.
    std::optional<Value> constant(const Given& given, const ParameterType& type);
    std::optional<std::string> constant_text(const Given& given, const ParameterType& type = text_type);
    std::optional<long> constant_integer(const Given& given, std::int64_t least);

    /// The setting that a name in an expression stands for. Nothing if the scope has no such parameter.
    std::optional<int> resolve(ScopeId scope, const std::string& name, std::string_view expression);
    [[nodiscard]] std::vector<std::string> names_in(ScopeId scope) const;
    [[nodiscard]] bool has(ScopeId scope, std::string_view name) const {
        return scopes_[scope].entries.contains(name);
    }

private:
    /// A string may be used as text, and as the number that it is an expression for.
    struct Entry {
        Parameter parameter;
        std::optional<int> as_number;
        std::optional<int> as_text;
        std::optional<bool> is_numeric;
    };
    struct Scope {
        std::filesystem::path folder;
        std::map<std::string, Entry, std::less<>> entries;
    };

    Entry* find(ScopeId scope, std::string_view name);
    bool is_numeric(Entry& entry, int depth = 0);
    int setting_of(Entry& entry, bool as_number);
    int shown_setting(Entry& entry);
    bool may_enter(const Entry& entry);
    bool bind_names(Setting& setting, const Given& given);
    std::optional<Setting> make(const Given& given, const ParameterType& type);

    std::vector<Setting>& settings_;
    Diagnostics& diagnostics_;
    std::deque<Scope> scopes_;
    std::vector<const Entry*> open_;  ///< The parameters being evaluated, each needed by the one before.
};

}  // namespace udop
