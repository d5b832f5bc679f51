#pragma once

#include <QLineEdit>
#include <QSet>
#include <QTextBrowser>
#include <QTreeWidget>

#include "editor/session/session.hpp"

namespace udop::editor {

/// The UDOPs that the graph may use, by category, to search, read about and drag.
class Palette : public QWidget {
    Q_OBJECT

public:
    /// `buttons` go under the list.
    Palette(Session& session, const QList<QAction*>& buttons, QWidget* parent = nullptr);

    void focus_search();

Q_SIGNALS:
    void chosen(const std::shared_ptr<const Component>& component);
    void place_chosen(const std::filesystem::path& file, int line);

protected:
    void changeEvent(QEvent* event) override;

private:
    void fill();
    void describe_current();
    [[nodiscard]] std::shared_ptr<const Component> component_of(const QTreeWidgetItem* row) const;

    Session& session_;
    QLineEdit* search_ = new QLineEdit;
    QTreeWidget* tree_;
    QTextBrowser* details_ = new QTextBrowser;
    QSet<QString> opened_;  ///< The standard categories that the user has unfolded.
    QStringList shown_;     ///< What the tree was filled from.
};

}  // namespace udop::editor
