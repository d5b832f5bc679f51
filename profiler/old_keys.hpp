#pragma once

#include "profiler/database.hpp"
#include "profiler/keys.hpp"

namespace udop {

/// Moves this machine's rows of format 1 to the keys that these probes have now, and describes them.
/// Their keys hold a hash of the runtime that measured them, which is gone after an upgrade. So that of
/// `earlier_output`, a folder that the old udopc may have written, is tried besides the installed one.
void adopt_old_rows(const Application& app, const Keys& keys, const HostKind& here, const Probes& probes,
                    Toolchain toolchain, const std::filesystem::path& earlier_output,
                    ProfileDatabase& database);

}  // namespace udop
