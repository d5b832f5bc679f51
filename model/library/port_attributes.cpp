#include "model/library/port_attributes.hpp"

#include <fmt/format.h>

#include "model/library/scale.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;
using Attribute = PortSyntax::Attribute;

int axis_cut_along(const PortDeclaration& port, int split_axis) {
    const auto found = std::ranges::find(port.axes, split_axis, &AxisDeclaration::split_axis);
    return found == port.axes.end() ? none : static_cast<int>(found - port.axes.begin());
}

/// The halo along a split dimension; of width 0 where none is declared.
Expression halo_width(const PortDeclaration& port, int split_axis) {
    const int axis = axis_cut_along(port, split_axis);
    return axis == none ? Expression() : port.axes[axis].halo.value_or(HaloDeclaration()).width;
}

class PortRules {
public:
    PortRules(PortDeclaration& port, const PortSyntax& syntax, const Udop& udop, const AnnotationBlock& block)
        : port_(port), syntax_(syntax), udop_(udop), block_(block), split_(split_names(udop)) {}

    void apply() {
        for (const Attribute& attribute : syntax_.attributes)
            if (split_.empty() && attribute.name != "reduce")
                block_.fail(attribute.name, fmt::format("'{}' needs SPLIT", attribute.name),
                            "without SPLIT the kernel gets whole arrays; add a line such as 'SPLIT H W'");
        if (const Attribute* reduce = syntax_.find("reduce")) read_reduction(*reduce);
        if (const Attribute* from = syntax_.find("from")) read_scales(*from);
        cut_carrying_axes();
        if (const Attribute* halo = syntax_.find("halo")) read_halo(*halo);
        if (!syntax_.is_input && !port_.reduction) check_carries_all();
        if (const Attribute* border = syntax_.find("border")) read_border(*border);
    }

private:
    void read_reduction(const Attribute& reduce) {
        const int index = index_of(reduction_names(), reduce.arguments);
        if (index == none)
            block_.fail(reduce.arguments, fmt::format("unknown reduction '{}'", reduce.arguments),
                        spelling_hint(reduce.arguments, reduction_names(), "the reductions are"));
        port_.reduction = static_cast<Reduction>(index);
        if (port_.reduction != Reduction::sum &&
            std::ranges::any_of(possible_types(port_, udop_), is_complex))
            block_.fail(reduce.arguments, fmt::format("complex numbers have no {}", reduce.arguments));
    }

    void cut(AxisDeclaration& axis, int split_axis, std::string_view where) {
        if (axis_cut_along(port_, split_axis) != none)
            block_.fail(where,
                        fmt::format("'{}' would be cut along {} on two axes", port_.name, split_[split_axis]),
                        "give the other axis a name of its own");
        if (axis.split_axis != none)
            block_.fail(where, fmt::format("the axis [{}] would be cut along both {} and {}",
                                           axis.extent.text(), split_[axis.split_axis], split_[split_axis]));
        axis.split_axis = split_axis;
    }

    void read_scales(const Attribute& from) {
        std::vector<std::pair<ScaledDimension, std::string_view>> unplaced;
        for (const std::string_view formula : split(from.arguments, ',')) {
            const ScaledDimension scaled = read_scale(block_, formula, split_);
            bool placed = false;
            for (AxisDeclaration& axis : port_.axes) {
                if (!contains(axis.extent.names(), split_[scaled.split_axis])) continue;
                cut(axis, scaled.split_axis, formula);
                axis.scale = scaled.scale;
                placed = true;
            }
            if (!placed) unplaced.emplace_back(scaled, formula);
        }
        const std::vector<AxisDeclaration*> axes = axes_to_scale(unplaced.size(), from);
        for (std::size_t i = 0; i < axes.size(); i++) {
            cut(*axes[i], unplaced[i].first.split_axis, unplaced[i].second);
            axes[i]->scale = unplaced[i].first.scale;
        }
    }

    /// The axes for scales whose dimension no extent mentions. While there are more than needed, those go that
    /// are likelier to be batches or channels; of the rest it takes the last.
    std::vector<AxisDeclaration*> axes_to_scale(std::size_t count, const Attribute& from) {
        std::vector<AxisDeclaration*> axes;
        for (AxisDeclaration& axis : port_.axes)
            if (axis.split_axis == none && !split_name_in(axis)) axes.push_back(&axis);
        if (axes.size() < count)
            block_.fail(from.arguments, fmt::format("'{}' has too few axes for these scales", port_.name));
        const auto pass_over = [&](auto is_unlikely) {
            if (axes.size() >= count + std::ranges::count_if(axes, is_unlikely))
                std::erase_if(axes, is_unlikely);
        };
        pass_over([&](const AxisDeclaration* axis) { return is_in_an_output(axis->extent); });
        pass_over(
            [&](const AxisDeclaration* axis) { return !is_split_in_outputs(axis - port_.axes.data()); });
        pass_over([](const AxisDeclaration* axis) { return axis->extent.names().empty(); });
        axes.erase(axes.begin(), axes.end() - static_cast<std::ptrdiff_t>(count));
        return axes;
    }

    [[nodiscard]] bool is_in_an_output(const Expression& extent) const {
        return std::ranges::any_of(udop_.outputs, [&](const PortDeclaration& output) {
            return std::ranges::count(output.axes, extent, &AxisDeclaration::extent) > 0;
        });
    }

    /// Whether an output of this port's rank has a split dimension at this position.
    [[nodiscard]] bool is_split_in_outputs(std::ptrdiff_t position) const {
        return std::ranges::any_of(udop_.outputs, [&](const PortDeclaration& output) {
            return output.axes.size() == port_.axes.size() && split_name_in(output.axes[position]);
        });
    }

    /// A split dimension in the axis's extent, other than the one that it is cut along.
    [[nodiscard]] std::optional<int> split_name_in(const AxisDeclaration& axis) const {
        for (const std::string& name : axis.extent.names())
            if (const int index = index_of(split_, name); index != none && index != axis.split_axis)
                return index;
        return std::nullopt;
    }

    void cut_carrying_axes() {
        for (std::size_t i = 0; i < port_.axes.size(); i++) {
            AxisDeclaration& axis = port_.axes[i];
            const std::optional<int> split_axis = split_name_in(axis);
            if (!split_axis) continue;
            if (!axis.extent.as_name())
                block_.fail(
                    syntax_.extents[i],
                    fmt::format("the split dimension {} stands inside an expression", split_[*split_axis]),
                    syntax_.is_input ? "say how the input is cut, as in 'from(h*2)'"
                                     : "split the output's own dimensions, and give the inputs 'from(…)'");
            if (!port_.reduction) cut(axis, *split_axis, syntax_.extents[i]);
        }
    }

    void check_carries_all() const {
        for (int split_axis = 0; split_axis < std::ssize(split_); split_axis++)
            if (axis_cut_along(port_, split_axis) == none)
                block_.fail(
                    syntax_.name,
                    fmt::format("the output '{}' does not carry the split dimension {}", port_.name,
                                split_[split_axis]),
                    "under SPLIT an output carries every split dimension, or is a reduce(sum|min|max)");
    }

    [[nodiscard]] Boundary read_boundary(std::string_view word) const {
        const int index = index_of(boundary_names(), word);
        if (index == none)
            block_.fail(word, fmt::format("unknown boundary mode '{}'", word),
                        spelling_hint(word, boundary_names(), "the modes are"));
        return static_cast<Boundary>(index + 1);
    }

    /// Reads "2" or "2 clamp".
    [[nodiscard]] HaloDeclaration read_width(std::string_view width, Boundary boundary) const {
        const std::vector<std::string_view> parts = words(width);
        if (parts.size() > 1 && is_name(parts.back())) {
            const std::string_view front = trim(width.substr(0, width.size() - parts.back().size()));
            if (is_name_part(front.back()) || front.ends_with(')')) {
                boundary = read_boundary(parts.back());
                width = front;
            }
        }
        const Expression formula =
            block_.expression_over(width, numeric_parameters(udop_), "a numeric parameter");
        if (formula.names().empty()) {
            const Value value = block_.constant(width);
            if (!std::holds_alternative<std::int64_t>(value) || as_integer(value) < 0)
                block_.fail(width,
                            fmt::format("a halo must be a whole number from 0 up, not {}", to_string(value)));
        }
        return {formula, boundary};
    }

    void read_halo(const Attribute& halo) {
        if (!is_cut(port_))
            block_.fail(halo.name,
                        fmt::format("'{}' carries no split dimension, so it can have no halo", port_.name),
                        "the kernel gets all of such an input; for one on another grid, add 'from(…)'");
        std::vector<std::string_view> entries = split(halo.arguments, ',');
        Boundary boundary = Boundary::closed;
        if (entries.size() > 1 && is_name(entries.back())) {
            boundary = read_boundary(entries.back());
            entries.pop_back();
        }
        for (const std::string_view entry : entries) {
            std::string_view width = entry;
            const std::string_view dimension = take_name(width);
            if (!dimension.empty() && take(width, ":")) {
                axis_for_halo(dimension).halo = read_width(width, boundary);
                continue;
            }
            if (entries.size() > 1)
                block_.fail(entry, "several widths need the name of each one's dimension",
                            "write 'halo(H: 1 periodic, W: 2 clamp)', or 'halo(1, clamp)' for all");
            for (AxisDeclaration& axis : port_.axes)
                if (axis.split_axis != none) axis.halo = read_width(entry, boundary);
        }
    }

    /// The axis that is cut along the named split dimension, or that has that name and is cut by `from`.
    AxisDeclaration& axis_for_halo(std::string_view dimension) {
        std::vector<std::string> choices;
        for (AxisDeclaration& axis : port_.axes) {
            if (axis.split_axis == none) continue;
            choices.push_back(split_[axis.split_axis]);
            if (choices.back() != dimension && axis.extent.as_name() != dimension) continue;
            if (axis.halo) block_.fail(dimension, fmt::format("the halo in {} is given twice", dimension));
            return axis;
        }
        block_.fail(dimension, fmt::format("'{}' is not cut along {}", port_.name, dimension),
                    spelling_hint(dimension, choices, "it is cut along"));
    }

    void read_border(const Attribute& border) {
        const std::string_view name = border.arguments;
        if (port_.reduction) block_.fail(border.name, "an output cannot have both 'border' and 'reduce'");
        const int index = index_of(udop_.inputs, name);
        if (index == none)
            block_.fail(name, fmt::format("'{}' is not an input", name),
                        spelling_hint(name, names_of(udop_.inputs), "the inputs are"));
        const PortDeclaration& input = udop_.inputs[index];
        if (std::ranges::any_of(input.axes, [](const auto& axis) { return axis.scale.has_value(); }))
            block_.fail(name,
                        fmt::format("a rim cannot be copied from '{}', which is on another grid", name));
        if (input.type != port_.type || input.type_variable != port_.type_variable ||
            !have_one_shape(input, port_))
            block_.fail(name, fmt::format("the rim of '{}', a {}, cannot be copied from '{}', a {}",
                                          port_.name, describe(port_), name, describe(input)));
        if (std::ranges::none_of(input.axes, [](const auto& axis) { return axis.halo.has_value(); }))
            block_.fail(name, fmt::format("'{}' has no halo to give the rim its width", name),
                        fmt::format("add 'halo(n)' to '{}', or drop the border", name));
        port_.border = index;
    }

    PortDeclaration& port_;
    const PortSyntax& syntax_;
    const Udop& udop_;
    const AnnotationBlock& block_;
    std::vector<std::string> split_;
};

}  // namespace

std::vector<std::string> boundary_names() { return {"zero", "clamp", "mirror", "periodic"}; }
std::vector<std::string> reduction_names() { return {"sum", "min", "max"}; }

void apply_attributes(PortDeclaration& port, const PortSyntax& syntax, const Udop& udop,
                      const AnnotationBlock& block) {
    PortRules(port, syntax, udop, block).apply();
}

void check_borders(const Udop& udop) {
    const auto first =
        std::ranges::find_if(udop.outputs, [](const auto& port) { return port.border != none; });
    if (first == udop.outputs.end()) return;
    for (const PortDeclaration& output : udop.outputs) {
        if (output.reduction) continue;
        if (output.border == none)
            fail(output.place,
                 fmt::format("'{}' needs a border, since '{}' has one", output.name, first->name),
                 "the kernel is called on the interior only, so nothing would write this output's rim");
        for (int axis = 0; axis < std::ssize(udop.split); axis++) {
            const Expression width = halo_width(udop.inputs[output.border], axis);
            const Expression first_width = halo_width(udop.inputs[first->border], axis);
            if (!are_equivalent(width, first_width))
                fail(output.place,
                     fmt::format("the border of '{}' is {} wide in {}, but that of '{}' is {}", output.name,
                                 width.text(), split_names(udop)[axis], first->name, first_width.text()),
                     "give both inputs the same halo");
        }
    }
}

std::vector<std::string> split_names(const Udop& udop) {
    std::vector<std::string> names;
    names.reserve(udop.split.size());
    for (const int dimension : udop.split) names.push_back(udop.dimensions[dimension]);
    return names;
}

std::vector<std::string> numeric_parameters(const Udop& udop) {
    std::vector<std::string> names;
    for (const ParameterDeclaration& parameter : udop.parameters)
        if (parameter.type.kind == ParameterType::Kind::number && !parameter.takes_edge())
            names.push_back(parameter.name);
    return names;
}

std::vector<ElementType> possible_types(const PortDeclaration& port, const Udop& udop) {
    return port.type ? std::vector{*port.type} : udop.types[index_of(udop.types, port.type_variable)].choices;
}

bool is_cut(const PortDeclaration& port) {
    return std::ranges::any_of(port.axes,
                               [](const AxisDeclaration& axis) { return axis.split_axis != none; });
}

}  // namespace udop
