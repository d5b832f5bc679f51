#include "editor/hardware/cluster_fields.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <algorithm>
#include <limits>

#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {

void ClusterFields::add_line(QFormLayout& form, const Row& row) {
    auto* const line = new QLineEdit;
    line->setMaxLength(std::numeric_limits<int>::max());  // A list of names may be long.
    line->setPlaceholderText(row.placeholder);
    QObject::connect(line, &QLineEdit::textChanged, line,
                     [this, key = row.key](const QString& text) { write(key, text); });
    add(form, row, {line, [line](const QString& text) {
                        line->setText(text);
                        line->setCursorPosition(0);
                    }});
}

void ClusterFields::add_lines(QFormLayout& form, const Row& row) {
    auto* const lines = new QPlainTextEdit;
    lines->setProperty("role", "field");
    lines->setFont(code_font());
    lines->setPlaceholderText(row.placeholder);
    lines->setTabChangesFocus(true);
    lines->setLineWrapMode(QPlainTextEdit::NoWrap);
    QObject::connect(lines, &QPlainTextEdit::textChanged, lines,
                     [this, lines, key = row.key] { write(key, lines->toPlainText()); });
    add(form, row, {lines, [lines](const QString& text) { lines->setPlainText(text); }});
}

void ClusterFields::add_choice(QFormLayout& form, const Row& row, const QStringList& choices) {
    auto* const list = new QComboBox;
    list->addItems(choices);
    QObject::connect(list, &QComboBox::textActivated, list,
                     [this, key = row.key](const QString& text) { write(key, text); });
    add(form, row, {list, [list](const QString& text) {
                        if (!text.isEmpty() && list->findText(text) < 0) list->addItem(text);
                        list->setCurrentIndex(std::max(list->findText(text), 0));
                    }});
}

void ClusterFields::add_flag(QFormLayout& form, const Row& row) {
    auto* const box = new QCheckBox(row.placeholder);
    QObject::connect(box, &QCheckBox::toggled, box,
                     [this, key = row.key](bool is_on) { write(key, is_on ? "" : "false"); });
    add(form, row, {box, [box](const QString& text) { box->setChecked(text != "false"); }});
}

void ClusterFields::add(QFormLayout& form, const Row& row, Entry entry) {
    entry.widget->setObjectName(qt(row.key));
    entry.widget->setToolTip(row.tip);
    form.addRow(row.title, entry.widget);
    entries_.emplace(row.key, std::move(entry));
}

void ClusterFields::write(const std::string& key, const QString& text) {
    const std::optional<ClusterField> field = locate_(key);
    if (!field) return;
    draft_.set(*field, text.toStdString());
    edited_(key);
}

void ClusterFields::show() const {
    for (const auto& [key, entry] : entries_) {
        const QSignalBlocker quiet(entry.widget);
        const std::optional<ClusterField> field = locate_(key);
        entry.show(field ? qt(draft_.value(*field)) : "");
    }
}

QWidget* ClusterFields::widget(const std::string& key) const {
    return entries_.contains(key) ? entries_.at(key).widget : nullptr;
}

}  // namespace udop::editor
