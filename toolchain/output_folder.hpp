#pragma once

#include <filesystem>
#include <vector>

#include "codegen/project.hpp"

namespace udop {

/// Throws DiagnosticError unless the folder is missing, empty, or an earlier output folder.
void check_output_folder(const std::filesystem::path& folder);

/// Replaces what an earlier compilation wrote by these files, and touches nothing else. If one of them would
/// replace someone else's file, or does not fit the disk, it throws DiagnosticError before changing anything. What
/// is under build/ and bin/ ends up newer than the rest, and in the given order, so that `make` has nothing to do.
void publish(const std::filesystem::path& folder, std::vector<ProjectFile> files);

}  // namespace udop
