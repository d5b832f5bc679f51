#pragma once

namespace udop {

/// Parses the command line, runs its command and prints any failure. Returns 0, 1 for a fault in the input or
/// the run, or 2 for a wrong command line.
int run_command_line(int argc, const char* const* argv);

}  // namespace udop
