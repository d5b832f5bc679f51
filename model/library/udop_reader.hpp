#pragma once

#include "model/library/block.hpp"
#include "model/library/udop.hpp"

namespace udop {

/// Reads a `UDOP` block and checks it against itself. After an error the result holds what could be read.
Udop read_udop(const AnnotationBlock& block, Diagnostics& diagnostics);

/// The names that FLOPS and REQUIRE may use.
std::vector<std::string> dimensions_and_parameters(const Udop& udop);

}  // namespace udop
