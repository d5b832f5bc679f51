#include "editor/style/form_table.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>
#include <algorithm>

#include "editor/style/widgets.hpp"

namespace udop::editor {
namespace {

constexpr int remove_width = 26;

QHBoxLayout* line_layout(QWidget* line) {
    auto* const layout = new QHBoxLayout(line);
    layout->setContentsMargins({});
    layout->setSpacing(6);
    return layout;
}

/// Widths follow from the stretch alone, so that the columns of all lines agree.
void add_cell(QHBoxLayout* layout, QWidget* cell, const FormColumn& column) {
    cell->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    cell->setToolTip(column.tip);
    cell->setAccessibleName(column.title);
    layout->addWidget(cell, column.stretch);
}

}  // namespace

FormTable::FormTable(std::vector<FormColumn> columns, const QString& add_text)
    : columns_(std::move(columns)),
      header_(new QWidget),
      lines_(new QVBoxLayout(this)),
      add_(new QPushButton(icon("add"), add_text)) {
    QHBoxLayout* const titles = line_layout(header_);
    for (const FormColumn& column : columns_) add_cell(titles, make_label(column.title, "faint"), column);
    titles->addSpacing(remove_width + titles->spacing());
    lines_->setContentsMargins({});
    lines_->setSpacing(4);
    lines_->addWidget(header_);
    lines_->addWidget(add_, 0, Qt::AlignLeft);
    header_->hide();
    add_->setAutoDefault(false);
    connect(add_, &QPushButton::clicked, this, [this] {
        Q_EMIT row_wanted();
        if (!rows_.empty()) rows_.back().cells.front()->setFocus(Qt::TabFocusReason);
    });
}

void FormTable::add_row(const QStringList& texts) {
    Row row{new QWidget, {}};
    lines_->insertWidget(lines_->indexOf(add_), row.line);
    QHBoxLayout* const layout = line_layout(row.line);
    for (int column = 0; column < std::ssize(columns_); column++) {
        row.cells.push_back(make_cell(row.line, column, texts.value(column)));
        add_cell(layout, row.cells.back(), columns_[column]);
    }
    auto* const remove = new QToolButton;
    remove->setIcon(icon("remove"));
    remove->setToolTip("Remove this row");
    remove->setFixedWidth(remove_width);
    layout->addWidget(remove);
    connect(remove, &QToolButton::clicked, this, [this, line = row.line] {
        const int index = index_of(line);
        remove_row(index);
        Q_EMIT row_removed(index);
    });

    // New widgets would come last in the window's tab order. They go behind the button, which then moves on.
    QWidget* previous = add_;
    for (QWidget* cell : row.cells) setTabOrder(std::exchange(previous, cell), cell);
    setTabOrder(previous, remove);
    setTabOrder(remove, add_);
    rows_.push_back(std::move(row));
    header_->show();
}

QWidget* FormTable::make_cell(QWidget* line, int column, const QString& text) {
    const FormColumn& form = columns_[column];
    const auto report = [this, line, column] { Q_EMIT edited(index_of(line), column); };
    if (form.choices.isEmpty()) {
        auto* const field = new QLineEdit(text);
        field->setPlaceholderText(form.placeholder);
        field->setCursorPosition(0);
        connect(field, &QLineEdit::textChanged, this, report);
        return field;
    }
    auto* const list = new QComboBox;
    list->addItems(form.choices);
    list->setEditable(form.editable);
    list->setInsertPolicy(QComboBox::NoInsert);
    list->setCurrentIndex(std::max(list->findText(text), 0));
    if (!text.isEmpty()) list->setCurrentText(text);
    connect(list, &QComboBox::currentTextChanged, this, report);
    return list;
}

void FormTable::clear() {
    while (!rows_.empty()) remove_row(row_count() - 1);
}

QStringList FormTable::texts(int row) const {
    QStringList texts;
    for (QWidget* cell : rows_.at(row).cells) {
        const auto* const list = qobject_cast<QComboBox*>(cell);
        texts << (list != nullptr ? list->currentText() : qobject_cast<QLineEdit*>(cell)->text()).trimmed();
    }
    return texts;
}

int FormTable::index_of(const QWidget* line) const {
    return static_cast<int>(std::ranges::find(rows_, line, &Row::line) - rows_.begin());
}

void FormTable::remove_row(int row) {
    QWidget* const line = rows_.at(row).line;
    rows_.erase(rows_.begin() + row);
    line->hide();
    line->deleteLater();
    header_->setVisible(!rows_.empty());
}

}  // namespace udop::editor
