#pragma once

#include "offload/translator/ast.hpp"

// What is known of the C library's functions.
namespace udop::translator {

enum class Library {
    unknown,
    /// The device has these too.
    mathematics,
    fills_arguments,  ///< Mathematics with results through pointers, and memset.
    copies,           ///< memcpy.
    /// These are for the host only.
    harmless,  ///< It touches none of the program's memory.
    reads_arguments,
    uses_arguments,
};

Library library_of(const CallExpr* call);
/// Without "__builtin_".
std::string library_name(const CallExpr* call);
bool does_input_or_output(const CallExpr* call);

/// Whether it calls nothing but mathematics, and functions that use only their own scalars.
bool calls_only_pure(const Stmt* statement);

}  // namespace udop::translator
