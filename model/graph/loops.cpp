#include "model/graph/loops.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/graph/hints.hpp"
#include "model/graph/wiring.hpp"

namespace udop {
namespace {

class LoopReader : Evaluator {
public:
    LoopReader(Draft& draft, const LoopSite& site, const Evaluator& evaluator)
        : Evaluator(evaluator), draft_(draft), site_(site), loop_(draft.flow.loops[site.loop]) {}

    void run(const LoopEntry& entry) {
        loop_.end_node = static_cast<int>(draft_.nodes.size());
        const auto count = overrides.take(loop_.name, "loop.count", entry.count, site_.scope);
        const auto every = overrides.take(loop_.name, "loop.every", entry.every, site_.scope);
        const auto until = overrides.take(loop_.name, "loop.until", entry.until, site_.scope);
        if (count) loop_.count = table.add(*count, integer_from(1));
        if (until) read_until(*until);
        if (!count && !until)
            diagnostics.add({entry.place, fmt::format("the loop of {} never ends", loop_.name),
                             "give it 'count', 'until' or both", loop_.name});
        if (every && loop_.parent == none) loop_.every = table.add(*every, integer_from(1));
        if (every && loop_.parent != none)
            diagnostics.add({every->term.place,
                             fmt::format("{} cannot have 'every', since it is inside the loop of {}",
                                         loop_.name, draft_.flow.loops[loop_.parent].name),
                             "an inner loop emits once in each outer iteration", loop_.name});
        for (const CarryEntry& carry : entry.carries) add_carry(carry);
    }

private:
    void add_carry(const CarryEntry& carry) {
        const Face::Port* output = site_.body.output(carry.output, diagnostics);
        for (const Name& target : carry.inputs) {
            const Face::Port* input = site_.body.input(target, diagnostics);
            if (output == nullptr || input == nullptr) continue;
            if (carried_.insert(input).second)
                add_links(draft_, *output, *input, {.loop = site_.loop, .carry = true},
                          {carry.output.place, target.place});
            else
                diagnostics.add({target.place,
                                 fmt::format("two outputs are carried to {}.{}", loop_.name, input->name), "",
                                 loop_.name, input->name});
        }
    }

    void read_until(const Given& given) try {
        if (given.term.value.kind() != Json::Kind::string)
            throw Error(R"(expected a condition in quotes, such as "change < 1e-9")");
        const std::optional<std::string> text = table.constant_text(given);
        if (!text || !site_.body.is_known) return;
        const Expression until = Expression::parse(*text);
        bool is_whole = true;
        for (const std::string& name : until.names())
            is_whole &= name == "iteration" || add_variable(name, *text, given);
        if (is_whole) loop_.until = as_condition(until);
        draft_.untils[site_.loop] = given.term.place;
    } catch (const Error& error) {
        diagnostics.add(given.fault(error.what()));
    }

    /// As in C, a number is true unless it is zero.
    static Expression as_condition(const Expression& expression) {
        try {
            if (std::holds_alternative<bool>(
                    expression.evaluate([](std::string_view) { return Value(1.0); })))
                return expression;
        } catch (const Error&) {
            // These are not the real values, and a comparison with zero does no harm.
        }
        return Expression::parse(fmt::format("({}) != 0", expression.text()));
    }

    bool add_variable(const std::string& name, std::string_view expression, const Given& given) {
        for (const bool is_input : {false, true}) {
            const Face::Port* port = (is_input ? site_.body.inputs : site_.body.outputs).find(name);
            if (port == nullptr) continue;
            if (!port->ends.empty())
                loop_.variables.push_back({.name = name, .port = port->ends.front(), .is_input = is_input});
            return !port->ends.empty();
        }
        const std::optional<int> setting = find_setting(name, expression);
        if (!setting)
            diagnostics.add(
                given.fault(fmt::format("'{}' is no port of {}, and no parameter", name, loop_.name),
                            hint_among(
                                diagnostics, name, [&] { return known_names(); }, "it may use")));
        if (setting.value_or(none) == none) return false;
        loop_.variables.push_back({.name = name, .setting = *setting});
        return true;
    }

    /// The graph's parameters come first, since that is what a name means everywhere else in its file.
    std::optional<int> find_setting(const std::string& name, std::string_view expression) {
        if (const auto setting = table.resolve(site_.scope, name, expression)) return setting;
        if (site_.body_scope) return table.resolve(*site_.body_scope, name, expression);
        if (std::ranges::count(own_parameters(), name) == 0) return std::nullopt;
        return draft_.setting_of(loop_.first_node, name);
    }

    [[nodiscard]] std::vector<std::string> own_parameters() const {
        return site_.body_scope ? table.names_in(*site_.body_scope)
                                : names_of(draft_.flow.nodes[loop_.first_node].parameters);
    }

    [[nodiscard]] std::vector<std::string> known_names() const {
        std::set<std::string> names = {"iteration"};
        for (const auto& more : {names_of(site_.body.outputs.all()), names_of(site_.body.inputs.all()),
                                 table.names_in(site_.scope), own_parameters()})
            names.insert(more.begin(), more.end());
        return {names.begin(), names.end()};
    }

    Draft& draft_;
    const LoopSite& site_;
    Loop& loop_;
    std::set<const Face::Port*> carried_;
};

void check_scalar(const LoopVariable& variable, const Draft& draft, int loop, Diagnostics& diagnostics) {
    if (variable.setting != none || !draft.nodes[variable.port.node].resolved) return;
    const Node& node = draft.flow.nodes[variable.port.node];
    const Port& port = (variable.is_input ? node.inputs : node.outputs)[variable.port.port];
    if (port.axes.empty() && !is_complex(port.type)) return;
    const std::string& name = draft.flow.loops[loop].name;
    diagnostics.add({draft.untils[loop],
                     fmt::format("'until' can test real scalars only, but {}.{} is {}", name, variable.name,
                                 port.axes.empty() ? "complex" : "an array"),
                     "test an output that sums it up, such as one with reduce(max)", name, variable.name});
}

}  // namespace

int open_loop(Draft& draft, const std::string& name, int parent) {
    draft.flow.loops.push_back(
        {.name = name, .parent = parent, .first_node = static_cast<int>(draft.nodes.size())});
    draft.untils.emplace_back();
    return static_cast<int>(draft.flow.loops.size()) - 1;
}

void close_loop(Draft& draft, const LoopEntry& entry, const LoopSite& site, const Evaluator& evaluator) {
    LoopReader(draft, site, evaluator).run(entry);
}

void check_loop_bodies(const Draft& draft, Diagnostics& diagnostics) {
    for (int index = 0; index < std::ssize(draft.nodes); index++) {
        const Node& node = draft.flow.nodes[index];
        const bool changes_rate =
            node.builtin && node.builtin != Builtin::read_npy && node.builtin != Builtin::write_npy;
        if (node.loop != none && (changes_rate || node.stream))
            diagnostics.add(draft.about_node(
                index,
                fmt::format("{} {}, so it cannot be in a loop", node.name,
                            node.stream ? "makes a stream" : "changes the number of tokens"),
                fmt::format("each node in the loop of {} fires once in an iteration; move {} out of it",
                            draft.flow.loops[node.loop].name, node.name)));
    }
}

void check_untils(const Draft& draft, Diagnostics& diagnostics) {
    for (int loop = 0; loop < std::ssize(draft.flow.loops); loop++)
        for (const LoopVariable& variable : draft.flow.loops[loop].variables)
            check_scalar(variable, draft, loop, diagnostics);
}

}  // namespace udop
