#pragma once

#include <QTreeWidget>

namespace udop::editor {

/// A list of swatches, each with a name and an amount. Only its owner selects in it.
QTreeWidget* make_legend(int width);
QTreeWidgetItem* add_to_legend(QTreeWidget& legend, const QPixmap& swatch, const QString& name,
                               const QString& amount);

}  // namespace udop::editor
