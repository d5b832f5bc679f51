#include <fmt/format.h>
#include <fmt/ranges.h>

#include "codegen/text.hpp"
#include "model/library/fortran_type.hpp"
#include "model/library/port_attributes.hpp"
#include "model/library/text.hpp"
#include "starter/skeletons.hpp"

namespace udop {
namespace {
using text::contains, text::names_of;
using Strings = std::vector<std::string>;

std::string line(std::size_t depth, const std::string& statement) {
    return fmt::format("{:{}}{}\n", "", 8 + 4 * depth, statement);
}

/// A Fortran kernel implements one choice of a TYPE.
ElementType element_of(const PortDeclaration& port, const Udop& udop) {
    return possible_types(port, udop).front();
}

/// The dummy arguments, with their declarations.
class Arguments {
public:
    explicit Arguments(const Udop& udop) : udop_(udop) {
        for (const PortDeclaration& port : udop.inputs) add_port(port, "intent(in)");
        for (const PortDeclaration& port : udop.outputs)
            add_port(port, port.reduction ? "intent(inout)" : "intent(out)");
        for (const ParameterDeclaration& parameter : udop.parameters)
            add(type_of(parameter.type) + ", intent(in)", parameter.name);
        for (const std::string& dimension : udop.dimensions)
            if (namesakes(dimension).size() == 1 && !contains(names, dimension))
                add("integer(8), intent(in)", dimension);
        for (const std::string& dimension : split_names(udop)) {
            add("integer(8), intent(in)", dimension + "_first");
            add("integer(8), intent(in)", dimension + "_last");
        }
    }

    void add(const std::string& type, const std::string& name, const std::string& bounds = {}) {
        if (const std::set<std::string> alike = namesakes(name); alike.size() > 1)
            throw Error(
                fmt::format("Fortran ignores case, so it cannot tell {} apart; rename one of them in {}",
                            fmt::join(alike, " and "), udop_.name));
        names.push_back(name);
        declarations += line(0, fmt::format("{} :: {}{}", type, name, bounds));
    }

    /// The UDOP's names that differ from this one in case at most.
    [[nodiscard]] std::set<std::string> namesakes(const std::string& name) const {
        std::set<std::string> alike;
        for (const Strings& others :
             {names_of(udop_.inputs), names_of(udop_.outputs), names_of(udop_.parameters), udop_.dimensions})
            for (const std::string& other : others)
                if (text::lower(other) == text::lower(name)) alike.insert(other);
        return alike;
    }

    Strings names;
    std::string declarations;

private:
    static std::string type_of(const ParameterType& type) {
        if (type.is_text()) return "character(len=*)";
        return type.kind == ParameterType::Kind::boolean ? "logical" : fortran_spelling(type.number);
    }

    // The intent of a pointer is about where it points.
    void add_port(const PortDeclaration& port, std::string_view intent) {
        add(fmt::format("{}, {}", fortran_spelling(element_of(port, udop_)),
                        is_cut(port) ? "pointer, intent(in)" : intent),
            port.name,
            port.axes.empty() ? "" : fmt::format("({})", fmt::join(Strings(port.axes.size(), ":"), ",")));
    }

    const Udop& udop_;
};

std::string statement_for(const PortDeclaration& port, const Udop& udop, const Strings& indices) {
    if (port.reduction) return "! " + reduction_advice(port, udop);
    Strings subscripts;
    for (const AxisDeclaration& axis : port.axes)
        subscripts.insert(subscripts.begin(), axis.split_axis == none ? ":" : indices[axis.split_axis]);
    return fmt::format("{}{} = {}", port.name,
                       subscripts.empty() ? "" : fmt::format("({})", fmt::join(subscripts, ", ")),
                       element_of(port, udop) == ElementType::character ? "achar(0)" : "0");
}

std::string loops_over_box(const Udop& udop, const Strings& indices) {
    const Strings split = split_names(udop);
    std::string text;
    for (std::size_t axis = 0; axis < split.size(); axis++)
        text += line(axis, fmt::format("do {0} = {1}_first, {1}_last", indices[axis], split[axis]));
    for (const PortDeclaration& port : udop.outputs)
        text += line(split.size(), statement_for(port, udop, indices));
    for (std::size_t axis = split.size(); axis-- > 0;) text += line(axis, "end do");
    return text;
}

}  // namespace

std::string fortran_skeleton(const Sketch& sketch, const std::filesystem::path& prefix) {
    const Udop& udop = sketch.udop;
    FreshNames names = sketch.names;
    const std::string& name = sketch.name;
    const Strings indices = names.for_split(udop);
    Arguments arguments(udop);

    std::string body = loops_over_box(udop, indices);
    if (udop.stream) {
        const bool counts_firings = arguments.namesakes("firing").empty();
        if (counts_firings) arguments.add("integer(8), intent(in)", "firing");
        body += line(0, fmt::format("{} = {}  ! 1 ends the stream.", name,
                                    counts_firings ? "merge(1, 0, firing > 0)" : "1"));
    }
    if (!indices.empty())
        arguments.declarations += line(0, fmt::format("integer(8) :: {}", fmt::join(indices, ", ")));
    const std::string head = (udop.stream ? "    integer function " : "    subroutine ") + name;
    return fill_template(prefix, "new/kernel.f90.in",
                         {{"DECLARATION", sketch.heading},
                          {"NAME", name},
                          {"UDOP", udop.name},
                          {"SIGNATURE", call_text(head, arguments.names, " &")},
                          {"ARGUMENTS", arguments.declarations},
                          {"BODY", body},
                          {"PROCEDURE", udop.stream ? "function" : "subroutine"}});
}

}  // namespace udop
