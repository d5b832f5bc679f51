#include "editor/style/legend.hpp"

#include <QHeaderView>
#include <QStyledItemDelegate>

#include "editor/style/theme.hpp"

namespace udop::editor {
namespace {

class AmountDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        option->palette.setColor(QPalette::Text, theme().faint_text);
        option->displayAlignment = Qt::AlignRight | Qt::AlignVCenter;
    }
};

}  // namespace

QTreeWidget* make_legend(int width) {
    auto* const legend = new QTreeWidget;
    legend->setColumnCount(2);
    legend->setHeaderHidden(true);
    legend->setRootIsDecorated(false);
    legend->setUniformRowHeights(true);
    legend->setSelectionMode(QTreeWidget::NoSelection);
    legend->setTextElideMode(Qt::ElideMiddle);
    legend->setFixedWidth(width);
    legend->setStyleSheet("QTreeView { padding: 0 4px } QTreeView::item { padding: 1px 0 }");
    legend->setItemDelegateForColumn(1, new AmountDelegate(legend));
    legend->header()->setStretchLastSection(false);
    legend->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    legend->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    return legend;
}

QTreeWidgetItem* add_to_legend(QTreeWidget& legend, const QPixmap& swatch, const QString& name,
                               const QString& amount) {
    QIcon untinted(swatch);
    untinted.addPixmap(swatch, QIcon::Selected);
    untinted.addPixmap(swatch, QIcon::Disabled);
    auto* const item = new QTreeWidgetItem(&legend, {name, amount});
    item->setIcon(0, untinted);
    return item;
}

}  // namespace udop::editor
