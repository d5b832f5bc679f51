#pragma once

#include "offload/translator/ast.hpp"

namespace udop::translator {

/// Gives declarations names that C++ and CUDA accept.
class Names {
public:
    explicit Names(const ASTContext& context) : context_(context) {}

    /// Its own, if it may.
    std::string of(const NamedDecl* declaration);
    /// One that the program does not have.
    std::string fresh(const std::string& stem);

private:
    const ASTContext& context_;
    std::map<const Decl*, std::string> given_;
    std::set<std::string> made_;
    std::set<std::string> far_reaching_;  ///< Of functions and static variables.
};

/// Spells types without their typedefs and qualifiers. Its functions throw Refusal.
class TypeWriter {
public:
    TypeWriter(const ASTContext& context, Names& names) : context_(context), names_(names) {}

    /// An array whose rows vary in length counts as a flat one.
    std::string declare(QualType type, const std::string& name);
    std::string spell(QualType type) { return declare(type, ""); }
    /// For a type that must be complete.
    void require(QualType type);

    /// Of the structs that were named.
    [[nodiscard]] std::string definitions() const { return declarations_ + definitions_; }

private:
    std::string name_of(const RecordDecl* record);
    std::string spell_simple(QualType type);
    std::string member(const FieldDecl* field);

    const ASTContext& context_;
    Names& names_;
    std::map<const Decl*, std::string> records_;
    std::set<const Decl*> defined_;
    std::string declarations_;
    std::string definitions_;
};

std::string indented(const std::string& lines);

}  // namespace udop::translator
