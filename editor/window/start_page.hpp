#pragma once

#include <QStringList>
#include <QWidget>
#include <filesystem>

namespace udop::editor {

/// What a window shows before it has a graph: ways to start one, the examples, and the recent files.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage(QAction& create, QAction& open, const QStringList& recent_files, QWidget* parent = nullptr);

Q_SIGNALS:
    void file_chosen(const std::filesystem::path& file);

private:
    QLayout* make_examples();
    QWidget* make_recent(const QString& file);
};

}  // namespace udop::editor
