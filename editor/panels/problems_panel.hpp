#pragma once

#include <QLabel>
#include <QStackedWidget>
#include <QTreeWidget>
#include <vector>

#include "model/diagnostic.hpp"

namespace udop::editor {

class ProblemsPanel : public QStackedWidget {
    Q_OBJECT

public:
    explicit ProblemsPanel(QWidget* parent = nullptr);

    void show_problems(std::vector<Diagnostic> problems);

Q_SIGNALS:
    void chosen(const Diagnostic& problem);

private:
    QTreeWidget* list_ = new QTreeWidget;
    std::vector<Diagnostic> problems_;
};

}  // namespace udop::editor
