#pragma once

#include "offload/translator/ast.hpp"

// Which variables bring a value into some statements.
namespace udop::translator {

enum class Rigour {
    strict,
    /// For variables that have no value before: loops are taken to run, and setting a part sets the whole.
    lenient,
};

struct Flow {
    Variables exposed;  ///< It may read them before it sets them.
    Variables defined;  ///< It surely sets them.
};

Flow flow_of(const Statements& statements, Rigour rigour);

/// Those that code within `scope` may read after `statement` without setting them first.
Variables live_after(const Stmt* statement, const Stmt* scope);

/// Those that a directive gives each thread a new one of, its loops' variables included.
Variables made_private_by(const OMPExecutableDirective* directive);

}  // namespace udop::translator
