#pragma once

#include "offload/translator/ast.hpp"
#include "offload/translator/translate.hpp"

namespace udop::translator {

struct Unit {
    const ASTContext& context;
    std::vector<const FunctionDecl*> functions;  ///< Those with a body, outside the system's headers.
    std::string error;                           ///< Clang's first in the program's own code.
};

void parse(const Source& source, const std::function<void(const Unit&)>& use);

/// Clang drops a statement that uses something that it could not read in a header. Throws Refusal if the function lacks one.
void check_whole(const FunctionDecl* function);

}  // namespace udop::translator
