#include "model/graph/ports.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/graph/builtin_nodes.hpp"
#include "model/graph/limits.hpp"
#include "model/graph/setting_table.hpp"
#include "model/library/specialise.hpp"

namespace udop {
namespace {

/// A TYPE or a dimension that nothing fixes.
struct Unknown {
    std::string name;
    bool is_type = false;
    bool has_input = false;  ///< An input carries it, so the cause may lie upstream.
};

std::vector<Unknown> unknowns_of(const NodeDraft& node, const std::vector<long>& extents) {
    std::vector<Unknown> unknowns;
    for (const TypeVariable& variable : node.udop.types)
        if (!variable.derivation && (!node.origin.types.contains(variable.name) || lacks_axes(node.udop)))
            unknowns.push_back({variable.name, true,
                                node.udop.builtin || node.udop.formula || node.lacks_formula ||
                                    std::ranges::count(node.udop.inputs, variable.name,
                                                       &PortDeclaration::type_variable) > 0});
    for (std::size_t i = 0; i < extents.size(); i++)
        if (extents[i] == unknown_extent) unknowns.push_back({node.udop.dimensions[i], false, true});
    return unknowns;
}

Diagnostic about_unknown(const Unknown& unknown, const Draft& draft, int node) {
    const std::string& name = draft.flow.nodes[node].name;
    if (draft.flow.nodes[node].builtin)
        return draft.about_node(node,
                                fmt::format("nothing fixes the type and shape of the tokens at {}", name),
                                "they only go round a cycle; fix them in the params of a node on it");
    if (is_implied(unknown.name))
        return draft.about_node(node, fmt::format("nothing fixes the {} at {}", unknown.name, name),
                                "it only goes round a cycle; fix it in the params of a node on it");
    return draft.about_node(
        node,
        fmt::format("nothing fixes the {} {} of {}", unknown.is_type ? "TYPE" : "dimension", unknown.name,
                    name),
        fmt::format(R"({}add "params": {{"{}": ...}})",
                    unknown.has_input ? "a delay takes its type and shape from elsewhere; " : "",
                    unknown.name));
}

class PortResolver {
public:
    PortResolver(Draft& draft, int index, const Extents& extents)
        : draft_(draft), index_(index), extents_(extents) {}

    /// Throws Error.
    void run() {
        for (int i = 0; i < std::ssize(node_.dimensions); i++) resolve_dimension(i);
        for (const PortDeclaration& port : udop_.inputs) node_.inputs.push_back(resolve(port));
        for (const PortDeclaration& port : udop_.outputs) node_.outputs.push_back(resolve(port));
        check_borders();
        node_.flops = udop_.flops;
        if (node_.flops) check_flops(*node_.flops);
    }

private:
    /// A dimension that is also a parameter has one value as both.
    void resolve_dimension(int position) {
        Dimension& dimension = node_.dimensions[position];
        const long extent = extents_[index_][position];
        const int index = draft_.setting_of(index_, dimension.name);
        if (extent != open_extent) dimension.extent = extent;
        if (index == none) return;
        Setting& setting = draft_.flow.settings[index];
        if (extent != open_extent)
            setting.value =
                in_context("the parameter " + setting.name, [&] { return convert(extent, setting.type); });
        else if (has_input(udop_, position))
            throw Error(
                fmt::format("{} needs a value for its parameter '{}', since the extent of its input varies",
                            node_.name, dimension.name));
    }

    template <class Action>
    static auto in_context(const std::string& what, Action action) -> decltype(action()) try {
        return action();
    } catch (const Error& error) {
        throw Error(fmt::format("{} is not valid: {}", what, error.what()));
    }

    long measure(const Expression& expression, std::string_view what, const PortDeclaration& port) {
        const std::string name = node_.name + '.' + port.name;
        for (const std::string& parameter : expression.names())
            fix_setting(draft_.flow.settings, draft_.setting_of(index_, parameter),
                        fmt::format("it decides the {} of {}", what, name));
        return in_context(fmt::format("the {} {} of {}", what, expression.text(), name),
                          [&] { return extent_of(expression, draft_, index_, extents_); });
    }

    Port resolve(const PortDeclaration& declared) {
        Port port{.name = declared.name,
                  .type = *type_of(declared, draft_.nodes[index_]),
                  .border = declared.border,
                  .reduction = declared.reduction};
        const std::string name = node_.name + '.' + port.name;
        if (declared.axes.size() > max_rank)
            throw Error(fmt::format("{} has more than {} axes", name, max_rank));
        Point shape;
        Point padded;
        for (const AxisDeclaration& axis : declared.axes) {
            const long extent = measure(axis.extent, "extent", declared);
            const long halo = axis.halo ? measure(axis.halo->width, "halo", declared) : 0;
            if (halo < 0) throw Error(fmt::format("the halo of {} must be known when compiling", name));
            if (halo > max_halo) throw Error(fmt::format("the halo of {} is wider than {}", name, max_halo));
            port.axes.push_back({over_dimensions(axis.extent, draft_, index_), axis.split_axis, axis.scale,
                                 halo, axis.halo ? axis.halo->boundary : Boundary::closed});
            shape.push_back(extent < 0 ? 1 : extent);
            padded.push_back(std::clamp(extent, 1L, std::numeric_limits<long>::max() - 2 * halo) + 2 * halo);
        }
        const std::optional<long> bytes = checked_bytes(padded, size_of(port.type));
        if (!bytes || *bytes > max_array_pebibytes << 50)
            throw Error(fmt::format("{} is too large: {}{} has more than the {} PiB that an array may have",
                                    name, to_string(port.type), to_string(shape), max_array_pebibytes));
        return port;
    }

    void check_flops(const Expression& flops) const {
        in_context(fmt::format("the FLOPS {} of {}", flops.text(), node_.name), [&] {
            return as_real(evaluate_over(flops, draft_.flow, node_, fixed_extents(node_)).value_or(0L));
        });
    }

    /// Widths over different parameters can be compared only now.
    void check_borders() const {
        std::map<int, long> widths;
        for (const Port& output : node_.outputs) {
            if (output.border == none) continue;
            for (const Axis& axis : node_.inputs[output.border].axes)
                if (axis.split_axis != none &&
                    widths.emplace(axis.split_axis, axis.halo).first->second != axis.halo)
                    throw Error(fmt::format("the borders of {} must be equally wide, but are {} and {}",
                                            node_.name, widths[axis.split_axis], axis.halo));
        }
    }

    Draft& draft_;
    int index_;
    const Extents& extents_;
    Node& node_ = draft_.flow.nodes[index_];
    const Udop& udop_ = draft_.nodes[index_].udop;
};

}  // namespace

void resolve_ports(Draft& draft, const Extents& extents, Diagnostics& diagnostics) {
    std::vector<Diagnostic> maybe_caused;
    for (int node = 0; node < std::ssize(draft.nodes); node++) {
        NodeDraft& self = draft.nodes[node];
        const std::vector<Unknown> unknowns = unknowns_of(self, extents[node]);
        for (const Unknown& unknown : unknowns) {
            if (unknown.has_input)
                maybe_caused.push_back(about_unknown(unknown, draft, node));
            else if (!self.given.contains(unknown.name))
                diagnostics.add(about_unknown(unknown, draft, node));
        }
        const bool lacks_value =
            std::ranges::count(draft.flow.nodes[node].parameters, none, &Parameter::setting) > 0;
        if (!self.origin.component || !unknowns.empty() || lacks_value) continue;
        try {
            PortResolver(draft, node, extents).run();
            self.resolved = true;
        } catch (const Error& error) {
            diagnostics.add(draft.about_node(node, error.what()));
        }
    }
    if (!diagnostics.has_errors() && !maybe_caused.empty()) diagnostics.add(maybe_caused.front());
}

}  // namespace udop
