#pragma once

#include "udopc/driver.hpp"
#include "verifier/verifier.hpp"

namespace udop {

/// `udopc verify`.
int verify(const InputOptions& input_options, const VerifyOptions& options);

}  // namespace udop
