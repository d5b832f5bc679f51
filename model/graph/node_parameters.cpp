#include "model/graph/node_parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/graph/builtin_nodes.hpp"

namespace udop {
namespace {

class Binder : Evaluator {
public:
    Binder(Draft& draft, int index, const NodeEntry& entry, ScopeId scope, const Evaluator& evaluator)
        : Evaluator(evaluator), draft_(draft), index_(index), entry_(entry), scope_(scope) {}

    void run() {
        for (const ParameterDeclaration& parameter : udop_.parameters) bind_parameter(parameter);
        for (const std::string& name : udop_.dimensions) bind_dimension(name);
        for (const TypeVariable& variable : udop_.types) bind_type(variable);
        for (const auto& [name, term] : entry_.params)
            if (std::ranges::find(known_, name.text) == known_.end()) report_unknown(name);
    }

private:
    std::optional<Given> take(const std::string& name) {
        known_.push_back(name);
        std::optional<Given> given = overrides.take(node_.name, name, find_term(entry_.params, name), scope_);
        if (given) draft_.nodes[index_].given[name] = given->term.place;
        return given;
    }

    void bind_parameter(const ParameterDeclaration& parameter) {
        const bool is_dimension = std::ranges::count(udop_.dimensions, parameter.name) > 0;
        const std::string name = node_.name + '.' + parameter.name;
        ParameterType type = parameter.type;
        if (is_dimension) type.least = 0;
        if (udop_.builtin) type.least = least_value(*udop_.builtin, parameter.name);

        int setting = none;
        if (const std::optional<Given> given = take(parameter.name))
            setting = table.add(*given, type);
        else if (parameter.default_value || is_dimension)  // An input may yet fix a dimension.
            setting = table.add_default(name, type, parameter.default_value.value_or(0L));
        else
            diagnostics.add(draft_.about_node(
                index_, fmt::format("{} needs a value for its parameter '{}'", node_.name, parameter.name),
                fmt::format(R"(add "params": {{"{}": ...}}, since {} has no default for it)", parameter.name,
                            udop_.name)));
        node_.parameters.push_back({parameter.name, setting});
    }

    void bind_dimension(const std::string& name) {
        Dimension& dimension = node_.dimensions.emplace_back(Dimension{name});
        int setting = draft_.setting_of(index_, name);
        if (std::ranges::find(known_, name) == known_.end())
            if (const std::optional<Given> given = take(name)) setting = table.add(*given, integer_from(0));
        if (setting == none) return;
        fix_setting(draft_.flow.settings, setting, "it decides a shape of " + node_.name);
        if (draft_.nodes[index_].given.contains(name))
            dimension.extent = as_integer(draft_.flow.settings[setting].value);
    }

    void bind_type(const TypeVariable& variable) {
        std::map<std::string, ElementType>& types = draft_.nodes[index_].origin.types;
        if (variable.choices.size() == 1) types[variable.name] = variable.choices.front();
        const std::optional<Given> given = take(variable.name);
        const std::optional<std::string> text = given ? table.constant_text(*given) : std::nullopt;
        if (!text) return;
        const std::optional<ElementType> type = parse_element_type(*text);
        if (type && std::ranges::count(variable.choices, *type) > 0) {
            types[variable.name] = *type;
            return;
        }
        std::vector<std::string> choices;
        for (const ElementType choice : variable.choices) choices.emplace_back(to_string(choice));
        diagnostics.add(given->fault(fmt::format("{} does not take the type '{}'", udop_.name, *text),
                                     spelling_hint(*text, choices, "it takes")));
    }

    void report_unknown(const Name& name) {
        const bool is_key =
            name.text == "count" || name.text == "parallel" || name.text == "tiling" || name.text == "kernel";
        diagnostics.add({.place = name.place,
                         .message = fmt::format("{} has no parameter '{}'", udop_.name, name.text),
                         .hint = is_key ? fmt::format(R"(write "{}" beside "params", not in it)", name.text)
                                        : spelling_hint(name.text, known_, "its parameters are"),
                         .node = node_.name});
    }

    Draft& draft_;
    int index_;
    const NodeEntry& entry_;
    ScopeId scope_;
    Node& node_ = draft_.flow.nodes[index_];
    const Udop& udop_ = draft_.nodes[index_].udop;
    std::vector<std::string> known_;
};

}  // namespace

void bind_parameters(Draft& draft, int node, const NodeEntry& entry, ScopeId scope,
                     const Evaluator& evaluator) {
    Binder(draft, node, entry, scope, evaluator).run();
}

}  // namespace udop
