#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/library/block.hpp"
#include "model/library/udop.hpp"

namespace udop {

/// A port line taken apart. Its views lie in the block's file.
struct PortSyntax {
    struct Attribute {
        std::string_view name;
        std::string_view arguments;
    };

    bool is_input = false;
    std::string_view type;
    std::vector<std::string_view> extents;
    std::string_view name;
    std::vector<Attribute> attributes;
    bool has_default = false;  ///< As in `+ double rate = 1`, which reads as a parameter does.

    [[nodiscard]] const Attribute* find(std::string_view attribute) const;
};

/// Reads a `+` or `-` directive. Throws DiagnosticError.
PortSyntax parse_port(const AnnotationBlock& block, const Directive& directive);
/// The port's name, type and extents, without its attributes. Throws DiagnosticError.
PortDeclaration declare_port(const AnnotationBlock& block, const PortSyntax& syntax,
                             const std::vector<TypeVariable>& types);
/// Throws DiagnosticError, with a hint that offers `others` too.
ElementType read_element_type(const AnnotationBlock& block, std::string_view word,
                              std::vector<std::string> others = {});

std::vector<ElementType> all_element_types();
bool is_port_attribute(std::string_view word);
/// The element type that a misspelling, or a name from C, Fortran or NumPy, most likely stands for.
std::optional<std::string> element_type_near(std::string_view word);

/// Whether the two are one formula, or have one constant value.
bool are_equivalent(const Expression& a, const Expression& b);
bool have_one_shape(const PortDeclaration& a, const PortDeclaration& b);
/// "N/2", "shape...".
std::vector<std::string> axis_texts(const PortDeclaration& port);
/// "float[H][W]".
std::string describe(const PortDeclaration& port);

}  // namespace udop
