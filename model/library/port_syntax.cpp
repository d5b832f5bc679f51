#include "model/library/port_syntax.hpp"

#include <fmt/format.h>

#include <map>

#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;

constexpr std::string_view ellipsis = "...";
constexpr const char* port_example = "a port is written as in '+ float[H][W] u halo(1)'";

std::vector<std::string> attribute_names() { return {"halo", "from", "border", "reduce"}; }

std::vector<std::string> element_type_names() {
    std::vector<std::string> names = {"int"};
    for (const ElementType type : all_element_types()) names.emplace_back(to_string(type));
    return names;
}

PortSyntax::Attribute parse_attribute(const AnnotationBlock& block, std::string_view& rest,
                                      const PortSyntax& port) {
    const std::string_view name = take_name(rest);
    if (name.empty() && rest.starts_with('['))
        block.fail(rest, "the dimensions go after the type, not after the name", port_example);
    if (name.empty())
        block.fail(rest, fmt::format("unexpected '{}' after the port's name", rest), port_example);
    if (!is_port_attribute(name))
        block.fail(
            name, fmt::format("unknown attribute '{}'", name),
            spelling_hint(name, attribute_names(), "a description goes after '//'; the attributes are"));
    if (port.find(name) != nullptr) block.fail(name, fmt::format("'{}' has a second '{}'", port.name, name));
    const bool is_for_input = name == "halo" || name == "from";
    if (is_for_input != port.is_input)
        block.fail(name,
                   fmt::format("'{}' is for {}, and '{}' is an {}", name, is_for_input ? "inputs" : "outputs",
                               port.name, port.is_input ? "input" : "output"));
    const std::optional<std::string_view> arguments = take_group(rest, '(');
    if (!arguments || arguments->empty())
        block.fail(name, fmt::format("expected '{}(…)', with arguments", name));
    return {name, *arguments};
}

Expression read_extent(const AnnotationBlock& block, std::string_view extent) {
    if (extent.empty())
        block.fail(extent, "a dimension needs a number or a name", "a name such as N takes any extent");
    if (split(extent, ',').size() > 1)
        block.fail(extent, "each dimension needs brackets of its own", "write [H][W], not [H, W]");
    Expression expression = block.expression(extent);
    for (const std::string& name : expression.names())
        if (!is_name(name)) block.fail(extent, fmt::format("'{}' cannot name a dimension", name));
    if (!expression.names().empty()) return expression;
    const Value value = block.constant(extent);
    if (!std::holds_alternative<std::int64_t>(value) || as_integer(value) < 0)
        block.fail(extent,
                   fmt::format("an extent must be a whole number from 0 up, not {}", to_string(value)));
    return expression;
}

void add_axis(PortDeclaration& port, const AnnotationBlock& block, std::string_view extent) {
    if (extent.ends_with(ellipsis)) {
        extent = trim(extent.substr(0, extent.size() - ellipsis.size()));
        if (!is_name(extent)) block.fail(extent, "expected a name before '...'", "write it as in [shape...]");
        if (port.any_shape) block.fail(extent, "a port may have one name for any number of axes");
        port.any_shape = true;
        port.pack_axis = static_cast<int>(port.axes.size());
    }
    port.axes.push_back({read_extent(block, extent)});
}

}  // namespace

const PortSyntax::Attribute* PortSyntax::find(std::string_view attribute) const {
    const int index = index_of(attributes, attribute);
    return index == none ? nullptr : &attributes[index];
}

PortSyntax parse_port(const AnnotationBlock& block, const Directive& directive) {
    std::string_view rest = directive.text;
    PortSyntax port{.is_input = directive.keyword == "+", .type = take_name(rest)};
    while (const std::optional<std::string_view> extent = take_group(rest, '['))
        port.extents.push_back(*extent);
    if (rest.starts_with('[')) block.fail(rest.substr(0, 1), "this '[' is never closed");
    port.name = take_name(rest);
    if (port.name.empty() || rest.starts_with('('))
        block.fail(port.name.empty() ? rest : port.name, "expected the port's name", port_example);
    port.has_default = rest.starts_with('=');
    if (port.has_default && (!port.is_input || !port.extents.empty()))
        block.fail(rest, "only a scalar input can have a default");
    while (!rest.empty() && !port.has_default) port.attributes.push_back(parse_attribute(block, rest, port));
    return port;
}

PortDeclaration declare_port(const AnnotationBlock& block, const PortSyntax& syntax,
                             const std::vector<TypeVariable>& types) {
    PortDeclaration port{.name = std::string(syntax.name), .place = block.place(syntax.name)};
    if (index_of(types, syntax.type) != none)
        port.type_variable = syntax.type;
    else
        port.type = read_element_type(block, syntax.type, names_of(types));
    if (std::ssize(syntax.extents) > max_rank)
        block.fail(syntax.extents[max_rank], fmt::format("a port may have at most {} dimensions", max_rank));
    for (const std::string_view extent : syntax.extents) add_axis(port, block, extent);
    return port;
}

ElementType read_element_type(const AnnotationBlock& block, std::string_view word,
                              std::vector<std::string> others) {
    if (const std::optional<ElementType> type = parse_element_type(word)) return *type;
    std::ranges::copy(element_type_names(), std::back_inserter(others));
    std::string hint = spelling_hint(word, others, "the types are");
    if (const std::optional<std::string> meant = element_type_near(word))
        hint = fmt::format("did you mean '{}'?", *meant);
    else if (word.size() == 1)
        hint = fmt::format("a type variable is declared in its UDOP, as in 'TYPE {} = float|double'", word);
    block.fail(word, fmt::format("unknown type '{}'", word), std::move(hint));
}

std::vector<ElementType> all_element_types() {
    std::vector<ElementType> types;
    for (int type = 0; type <= static_cast<int>(ElementType::complex128); type++)
        types.push_back(static_cast<ElementType>(type));
    return types;
}

bool is_port_attribute(std::string_view word) { return contains(attribute_names(), word); }

std::optional<std::string> element_type_near(std::string_view word) {
    static const std::map<std::string_view, std::string_view> foreign = {
        {"byte", "uint8"},  {"uchar", "uint8"},   {"short", "int16"},     {"long", "int64"},
        {"integer", "int"}, {"uint", "uint32"},   {"unsigned", "uint32"}, {"size_t", "uint64"},
        {"real", "float"},  {"float32", "float"}, {"float64", "double"},  {"complex", "complex64"},
        {"bool", "uint8"}};
    if (const auto found = foreign.find(word); found != foreign.end()) return std::string(found->second);
    if (word.size() < 4) return std::nullopt;  // "in" and "it" are English.
    return closest_spelling(word, element_type_names());
}

bool are_equivalent(const Expression& a, const Expression& b) {
    if (a.names().empty() && b.names().empty()) {
        const Lookup nothing = [](std::string_view) { return std::nullopt; };
        return a.evaluate(nothing) == b.evaluate(nothing);
    }
    return a == b;
}

bool have_one_shape(const PortDeclaration& a, const PortDeclaration& b) {
    return a.pack_axis == b.pack_axis &&
           std::ranges::equal(a.axes, b.axes, are_equivalent, &AxisDeclaration::extent,
                              &AxisDeclaration::extent);
}

std::vector<std::string> axis_texts(const PortDeclaration& port) {
    std::vector<std::string> texts;
    for (const AxisDeclaration& axis : port.axes) texts.push_back(axis.extent.text());
    if (port.any_shape && port.pack_axis != none) texts[port.pack_axis] += ellipsis;
    return texts;
}

std::string describe(const PortDeclaration& port) {
    std::string description = port.type ? std::string(to_string(*port.type)) : port.type_variable;
    for (const std::string& axis : axis_texts(port)) description += fmt::format("[{}]", axis);
    return description;
}

}  // namespace udop
