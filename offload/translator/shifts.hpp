#pragma once

#include "offload/translator/ast.hpp"

namespace udop::translator {

/// The element types of the pointers that host code moves back and then keeps, as in `return v - first`. Such a pointer seems to
/// belong to another array.
std::set<const Type*> find_shifted_types(const std::vector<const FunctionDecl*>& functions);

}  // namespace udop::translator
