#pragma once

#include <QFrame>
#include <QLineEdit>
#include <QTreeWidget>
#include <functional>
#include <optional>
#include <vector>

namespace udop::editor {

/// Lower is better. Nothing unless each word of the query is in the name or the other text.
std::optional<int> match_rank(const QString& query, const QString& name, const QString& other);

/// A pop-up list that narrows as the user types. It deletes itself when it closes.
class Picker : public QFrame {
public:
    struct Choice {
        QString name;
        QString detail;
        QString description;
        std::function<void()> take;
    };

    Picker(const QString& prompt, std::vector<Choice> choices, QWidget* parent);

    void pop_up(const QPoint& on_screen, const QString& typed = {});

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void narrow();
    void take(const QTreeWidgetItem* row);

    std::vector<Choice> choices_;
    QLineEdit* query_ = new QLineEdit;
    QTreeWidget* list_ = new QTreeWidget;
};

}  // namespace udop::editor
