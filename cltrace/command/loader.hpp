// Arranges OpenCL's loader for the traced program.
#pragma once

#include <filesystem>

namespace udop::cltrace {

/// A temporary folder whose path the loaders' lists can hold.
std::filesystem::path folder_for_loaders();

/// Sets the environment so that programs load the layer, and still see their usual platforms in their usual order.
/// They need what this puts into `scratch`.
void load_layer_in_children(const std::filesystem::path& layer, const std::filesystem::path& scratch);

}  // namespace udop::cltrace
