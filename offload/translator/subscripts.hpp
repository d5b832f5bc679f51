#pragma once

#include "offload/translator/work.hpp"

namespace udop::translator {

/// The numbers of its factors, sorted.
using Product = std::vector<int>;
/// With no term whose coefficient is 0.
using Polynomial = std::map<Product, long>;

Polynomial operator-(Polynomial a, const Polynomial& b);
/// Takes the terms with that atom out of the polynomial, and gives their sum without it.
Polynomial extract(Polynomial& polynomial, int atom);
std::optional<long> as_constant(const Polynomial& polynomial);

/// A place as an array and a subscript for each of its dimensions.
struct Address {
    int base = -1;
    std::vector<Polynomial> subscripts;
};

/// Reads the addresses in one loop's body as polynomials in atoms, which are the expressions that it cannot take apart.
class Subscripts {
public:
    Subscripts(const Work& work, const Header& loop, const ASTContext& context);

    Address address_of(const Expr* place);
    int atom_of(const VarDecl* variable);
    [[nodiscard]] const Expr* expression_of(int atom) const { return atoms_[atom].expression; }
    /// Whether it has one value all through the loop.
    [[nodiscard]] bool is_fixed(int atom) const { return atoms_[atom].is_fixed; }
    [[nodiscard]] bool is_fixed(const Expr* expression) const;

private:
    struct Atom {
        const Expr* expression;
        const VarDecl* variable;
        bool is_fixed;
    };

    int atom_of(const Expr* expression);
    [[nodiscard]] const Expr* definition_of(const Expr* expression) const;
    Polynomial expand(const Expr* expression);
    Address target_of(const Expr* pointer);

    Memory& memory_;
    const ASTContext& context_;
    Variables varying_;
    Objects written_;
    /// Of the variables that an iteration sets just once.
    std::map<const VarDecl*, const Expr*> definitions_;
    std::vector<Atom> atoms_;
};

bool is_fixed(const Polynomial& polynomial, const Subscripts& subscripts);

}  // namespace udop::translator
