#pragma once

#include <QLabel>
#include <QWidget>

#include "editor/run/token_file.hpp"

namespace udop::editor {

// Each reads a bounded number of values, however large the slice is. It writes their range into the caption,
// and while the pointer is on a point, that point's value.

QWidget* make_number_table(const Slice& slice, QLabel& caption);
/// For a slice that is a line.
QWidget* make_line_plot(const Slice& slice, bool logarithmic, QLabel& caption);
QWidget* make_heat_map(const Slice& slice, bool logarithmic, QLabel& caption);

}  // namespace udop::editor
