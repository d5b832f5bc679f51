#pragma once

#include "offload/driver/job.hpp"

namespace udop::cc {

/// Compiles a translation's host and device code into one object, which replaces `object`. Gives why a compiler
/// does not take it, or nothing. Throws Error, for a full disk too.
std::string build_offloaded_object(const Job& job, const translator::Translation& translation, bool is_cpp,
                                   const std::filesystem::path& object);

}  // namespace udop::cc
