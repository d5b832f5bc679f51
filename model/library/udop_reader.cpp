#include "model/library/udop_reader.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "model/library/pack_reader.hpp"
#include "model/library/parameter_reader.hpp"
#include "model/library/port_attributes.hpp"
#include "model/library/text.hpp"
#include "model/library/type_reader.hpp"

namespace udop {
namespace {

using namespace text;

class UdopReader {
public:
    UdopReader(const AnnotationBlock& block, Diagnostics& diagnostics)
        : block_(block),
          diagnostics_(diagnostics),
          errors_before_(diagnostics.error_count()),
          udop_{.name = std::string(block.name),
                .place = block.place(block.name),
                .description = block.description} {}

    /// A step runs only if those that it builds on found no error, so that one slip gives one message.
    Udop read() && {
        if (!is_name(block_.name))
            diagnostics_.error(udop_.place, fmt::format("'{}' cannot name a UDOP", block_.name),
                               "a name has letters, digits and '_', and starts with no digit");
        each({"TYPE"}, &UdopReader::read_type);
        each({"PARAM"}, &UdopReader::add_parameter);
        each({"+", "-"}, &UdopReader::read_port);
        each({"PURE", "STREAM", "EFFECTS"}, &UdopReader::read_property);
        each({"CATEGORY"}, &UdopReader::read_category);
        if (is_sound()) collect_dimensions();
        if (is_sound()) attempt(diagnostics_, [&] { find_pack(udop_); });
        if (!is_sound()) return std::move(udop_);
        each({"SPLIT"}, &UdopReader::read_split);
        const bool split_is_known = is_sound();
        each({"FLOPS"}, &UdopReader::read_flops);
        each({"STREAM"}, &UdopReader::check_stream);
        if (split_is_known) apply_all_attributes();
        if (is_sound()) attempt(diagnostics_, [&] { check_pack(udop_); });
        return std::move(udop_);
    }

private:
    [[nodiscard]] bool is_sound() const {
        return !block_.faulty && diagnostics_.error_count() == errors_before_;
    }

    void each(std::initializer_list<std::string_view> keywords, void (UdopReader::*step)(const Directive&)) {
        block_.for_each(keywords, diagnostics_,
                        [&](const Directive& directive) { (this->*step)(directive); });
    }

    void once(const Directive& directive) {
        if (!seen_.insert(directive.keyword).second)
            block_.fail(directive.keyword, fmt::format("{} is given twice", directive.keyword));
    }

    /// Kernels ask by name, so a name may mean only one thing.
    void claim(std::string_view name, std::string_view meaning) {
        const auto [known, is_new] = meanings_.emplace(name, meaning);
        if (!is_new)
            block_.fail(name, fmt::format("'{}' is already {} of {}", name, known->second, udop_.name));
    }

    void read_type(const Directive& directive) {
        TypeVariable variable = read_type_variable(block_, directive, udop_.types);
        claim(directive.text.substr(0, variable.name.size()), "a TYPE");
        udop_.types.push_back(std::move(variable));
    }

    void add_parameter(const Directive& directive) {
        ParameterDeclaration parameter = read_parameter(block_, directive);
        claim(std::string_view(block_.file->text).substr(parameter.place.span.offset, parameter.name.size()),
              "a parameter");
        udop_.parameters.push_back(std::move(parameter));
    }

    void read_port(const Directive& directive) {
        PortSyntax syntax = parse_port(block_, directive);
        if (syntax.has_default) return add_parameter(directive);
        PortDeclaration port = declare_port(block_, syntax, udop_.types);
        claim(syntax.name, syntax.is_input ? "an input" : "an output");
        (syntax.is_input ? udop_.inputs : udop_.outputs).push_back(std::move(port));
        ports_.push_back(std::move(syntax));
    }

    void read_property(const Directive& directive) {
        once(directive);
        if (!directive.text.empty())
            block_.fail(directive.text, fmt::format("{} stands alone on its line", directive.keyword));
        udop_.pure |= directive.keyword == "PURE";
        udop_.stream |= directive.keyword == "STREAM";
        udop_.effects |= directive.keyword == "EFFECTS";
    }

    void check_stream(const Directive& directive) {
        if (!udop_.inputs.empty() || std::ranges::any_of(udop_.parameters, &ParameterDeclaration::takes_edge))
            block_.fail(directive.keyword,
                        fmt::format("STREAM is for sources, and {} has inputs", udop_.name),
                        "a node with inputs fires for as long as they last");
    }

    void read_category(const Directive& directive) {
        once(directive);
        if (directive.text.empty()) block_.fail(directive.keyword, "CATEGORY needs a name");
        udop_.category = directive.text;
    }

    PortDeclaration& port_of(const PortSyntax& syntax) {
        std::vector<PortDeclaration>& ports = syntax.is_input ? udop_.inputs : udop_.outputs;
        return ports[index_of(ports, syntax.name)];
    }

    void collect_dimensions() {
        for (const PortSyntax& syntax : ports_)
            for (std::size_t axis = 0; axis < syntax.extents.size(); axis++)
                attempt(diagnostics_,
                        [&] { add_dimensions(port_of(syntax).axes[axis].extent, syntax.extents[axis]); });
    }

    void add_dimensions(const Expression& extent, std::string_view where) {
        for (const std::string& name : extent.names()) {
            const int parameter = index_of(udop_.parameters, name);
            if (parameter != none) {
                const ParameterType type = udop_.parameters[parameter].type;
                if (udop_.parameters[parameter].takes_edge())
                    block_.fail(where, fmt::format("'{}' is an input, so it cannot be in a shape", name));
                if (type.kind != ParameterType::Kind::number || !is_integer(type.number))
                    block_.fail(
                        where,
                        fmt::format("the parameter '{}' is in a shape, so it must be an integer", name));
                if (!extent.as_name()) continue;
            } else if (const auto known = meanings_.find(name); known != meanings_.end()) {
                block_.fail(where,
                            fmt::format("'{}' is {}, so it cannot be a dimension too", name, known->second));
            }
            if (!contains(udop_.dimensions, name)) udop_.dimensions.push_back(name);
        }
    }

    void read_split(const Directive& directive) {
        once(directive);
        const std::vector<std::string_view> names = words(directive.text, ",");
        if (names.empty())
            block_.fail(directive.keyword, "SPLIT needs the dimensions to cut",
                        spelling_hint({}, udop_.dimensions, "the dimensions are"));
        if (std::ssize(names) > max_split_rank)
            block_.fail(names[max_split_rank],
                        fmt::format("at most {} dimensions can be split", max_split_rank));
        for (const std::string_view name : names) {
            const int dimension = index_of(udop_.dimensions, name);
            if (dimension == none)
                block_.fail(name, fmt::format("'{}' is not a dimension of {}", name, udop_.name),
                            spelling_hint(name, udop_.dimensions, "the dimensions are"));
            if (contains(udop_.split, dimension)) block_.fail(name, fmt::format("{} is split twice", name));
            udop_.split.push_back(dimension);
        }
        udop_.pure = true;
    }

    void read_flops(const Directive& directive) {
        once(directive);
        udop_.flops = block_.expression_over(directive.text, dimensions_and_parameters(udop_),
                                             "a dimension or a parameter");
    }

    void apply_all_attributes() {
        const std::size_t errors = diagnostics_.error_count();
        for (const bool inputs : {true, false}) {
            for (const PortSyntax& syntax : ports_)
                if (syntax.is_input == inputs)
                    attempt(diagnostics_, [&] { apply_attributes(port_of(syntax), syntax, udop_, block_); });
            if (diagnostics_.error_count() > errors) return;
        }
        attempt(diagnostics_, [&] { check_borders(udop_); });
    }

    const AnnotationBlock& block_;
    Diagnostics& diagnostics_;
    std::size_t errors_before_;
    Udop udop_;
    std::vector<PortSyntax> ports_;
    std::set<std::string_view> seen_;
    std::map<std::string_view, std::string_view> meanings_;
};

}  // namespace

Udop read_udop(const AnnotationBlock& block, Diagnostics& diagnostics) {
    return UdopReader(block, diagnostics).read();
}

std::vector<std::string> dimensions_and_parameters(const Udop& udop) {
    std::vector<std::string> names = udop.dimensions;
    if (udop.pack) std::erase(names, udop.pack->name);
    for (const ParameterDeclaration& parameter : udop.parameters)
        if (!parameter.takes_edge() && !contains(names, parameter.name)) names.push_back(parameter.name);
    return names;
}

}  // namespace udop
