#pragma once

#include <QStringList>
#include <QWidget>
#include <vector>

class QPushButton;
class QVBoxLayout;

namespace udop::editor {

struct FormColumn {
    QString title;
    QString tip;
    QString placeholder;
    QStringList choices;   ///< With any, the cell is a drop-down list.
    bool editable = true;  ///< Whether that list takes other texts too.
    int stretch = 2;
};

/// Rows of fields that the user adds and removes. Unlike a QTableWidget's cells, they show what they take,
/// and need no double click.
class FormTable : public QWidget {
    Q_OBJECT

public:
    FormTable(std::vector<FormColumn> columns, const QString& add_text);

    void add_row(const QStringList& texts);
    void clear();

    [[nodiscard]] int row_count() const { return static_cast<int>(rows_.size()); }
    [[nodiscard]] QStringList texts(int row) const;
    [[nodiscard]] QWidget* cell(int row, int column) const { return rows_.at(row).cells.at(column); }

Q_SIGNALS:
    /// The owner answers with `add_row`, as it knows what a new row should hold.
    void row_wanted();
    void row_removed(int row);
    void edited(int row, int column);

private:
    struct Row {
        QWidget* line;
        std::vector<QWidget*> cells;
    };

    QWidget* make_cell(QWidget* line, int column, const QString& text);
    [[nodiscard]] int index_of(const QWidget* line) const;
    void remove_row(int row);

    std::vector<FormColumn> columns_;
    std::vector<Row> rows_;
    QWidget* header_;
    QVBoxLayout* lines_;
    QPushButton* add_;
};

}  // namespace udop::editor
