#include "model/graph/node_parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/graph/builtin_nodes.hpp"
#include "model/graph/inference.hpp"
#include "model/graph/open_nodes.hpp"
#include "model/graph/shape_parameter.hpp"
#include "model/library/specialise.hpp"

namespace udop {
namespace {

using Use = ParameterDeclaration::Use;

class ParameterBinder : Evaluator {
public:
    ParameterBinder(Draft& draft, int index, const NodeEntry& entry, const std::vector<std::string>& fed,
                    ScopeId scope, const Evaluator& evaluator)
        : Evaluator(evaluator), draft_(draft), index_(index), entry_(entry), fed_(fed), scope_(scope) {}

    void run() {
        for (const ParameterDeclaration& parameter : udop_.parameters) bind_parameter(parameter);
        if (!bind_formula()) return give_up();
        if (!wired_.empty()) give_edges(draft_, index_, wired_);
        for (const std::string& name : udop_.dimensions) {
            if (udop_.pack && name == udop_.pack->name)
                bind_pack(*udop_.pack);
            else
                bind_dimension(name);
        }
        for (const TypeVariable& variable : udop_.types)
            if (!is_implied(variable.name) && !variable.derivation) bind_type(variable);
        take_own_rank(draft_, index_);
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
        const bool is_operand = parameter.use == Use::operand;
        const std::optional<Given> given = take(parameter.name);
        if (parameter.takes_edge() && text::contains(fed_, parameter.name))
            setting = leave_to_edge(parameter, given.has_value());
        else if (given)
            setting = table.add(*given, type);
        else if (is_operand && table.has(scope_, parameter.name))
            setting = table.add({name, node_.name, {Json(parameter.name), entry_.name.place}, scope_}, type);
        else if (parameter.default_value || is_dimension)  // An input may yet fix a dimension.
            setting = table.add_default(name, type, parameter.default_value.value_or(0L));
        else if (is_operand)
            diagnostics.add({entry_.name.place, fmt::format("{} has no edge and no value", name),
                             "a name in a formula is an input, or a parameter of the node or the graph",
                             node_.name, parameter.name});
        else
            diagnostics.add(draft_.about_node(
                index_, fmt::format("{} needs a value for its parameter '{}'", node_.name, parameter.name),
                fmt::format(R"(add "params": {{"{}": ...}}, since {} has no default for it)", parameter.name,
                            udop_.name)));
        node_.parameters.push_back({parameter.name, setting});
    }

    int leave_to_edge(const ParameterDeclaration& parameter, bool is_given) {
        const std::string name = node_.name + '.' + parameter.name;
        if (is_given)
            diagnostics.add(as_warning(draft_.about_parameter(
                index_, parameter.name, fmt::format("{} has an edge, so its value is not used", name))));
        wired_.push_back(parameter.name);
        const int setting = table.add_default(name, parameter.type, convert(0L, parameter.type));
        fix_setting(draft_.flow.settings, setting, "an edge feeds it");
        return setting;
    }

    /// Binds the operands of the UDOP's formula. False if it has one that is faulty.
    bool bind_formula() {
        const ParameterDeclaration* declared = udop_.formula_parameter();
        if (declared == nullptr) return true;
        const std::string name = declared->name;
        const std::optional<Value> text = draft_.value_of(index_, name);
        if (!text) return false;
        fix_setting(draft_.flow.settings, draft_.setting_of(index_, name), "it is compiled into the kernel");
        try {
            give_formula(draft_, index_, Expression::parse(to_string(*text)));
        } catch (const Error& error) {
            diagnostics.add(draft_.about_parameter(
                index_, name, fmt::format("bad value for {}.{}: {}", node_.name, name, error.what())));
            return false;
        }
        for (const ParameterDeclaration& parameter : udop_.parameters)
            if (parameter.use == Use::operand) bind_parameter(parameter);
        return true;
    }

    /// Without its formula, the node's other names mean nothing.
    void give_up() {
        NodeDraft& self = draft_.nodes[index_];
        self.lacks_formula = true;
        for (const std::string& name : udop_.dimensions) {
            node_.dimensions.push_back({name});
            self.given[name];
        }
    }

    void bind_pack(const Pack& pack) {
        NodeDraft& self = draft_.nodes[index_];
        node_.dimensions.push_back({pack.name});
        const std::optional<Given> shape = take(pack.name);
        const std::optional<Given> rank = take(pack.rank_name());
        self.given[pack.name];  // Until it has a rank, it is not open but unknown.
        if (shape || rank) return read_shape(self, shape, rank, *this);
        const bool lacks_value = std::ranges::count(node_.parameters, none, &Parameter::setting) > 0;
        if (has_input(udop_, pack.first_dimension) || lacks_value) return;
        self.given_rank = udop_.formula ? pack.default_rank.value_or(0) : pack.default_rank;
        if (!self.given_rank)
            diagnostics.add(draft_.about_node(
                index_, fmt::format("nothing fixes the axes [{}...] of {}", pack.name, node_.name),
                fmt::format(R"(add "params": {{"{}": [64, 64]}}, with an extent for each axis)", pack.name)));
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
        NodeDraft& self = draft_.nodes[index_];
        if (variable.choices.size() == 1) fix_type(self, variable.name, variable.choices.front());
        const std::optional<Given> given = take(variable.name);
        const std::optional<std::string> text = given ? table.constant_text(*given) : std::nullopt;
        const bool has_input =
            std::ranges::count(udop_.inputs, variable.name, &PortDeclaration::type_variable) > 0;
        if (!given && !has_input && variable.fallback) fix_type(self, variable.name, *variable.fallback);
        if (!text) return;
        const std::optional<ElementType> type = parse_element_type(*text);
        if (type && std::ranges::count(variable.choices, *type) > 0) {
            fix_type(self, variable.name, *type);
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
    const std::vector<std::string>& fed_;
    ScopeId scope_;
    Node& node_ = draft_.flow.nodes[index_];
    const Udop& udop_ = draft_.nodes[index_].udop;
    std::vector<std::string> known_;
    std::vector<std::string> wired_;
};

}  // namespace

void bind_parameters(Draft& draft, int node, const NodeEntry& entry, const std::vector<std::string>& fed,
                     ScopeId scope, const Evaluator& evaluator) {
    ParameterBinder(draft, node, entry, fed, scope, evaluator).run();
}

}  // namespace udop
