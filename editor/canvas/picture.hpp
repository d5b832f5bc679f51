#pragma once

#include <QGraphicsScene>
#include <filesystem>

namespace udop::editor {

/// Draws the whole scene into a file that ends in .svg or .png. Throws Error, and then leaves the file as it was.
void export_picture(QGraphicsScene& scene, const std::filesystem::path& file);

bool is_picture_name(const std::filesystem::path& file);

}  // namespace udop::editor
