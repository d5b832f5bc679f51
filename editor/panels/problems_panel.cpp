#include "editor/panels/problems_panel.hpp"

#include <QHeaderView>
#include <algorithm>

#include "editor/style/strings.hpp"
#include "editor/style/widgets.hpp"

namespace udop::editor {
namespace {

constexpr std::size_t most_rows = 300;

QString place_text(const Diagnostic& problem) {
    if (!problem.place.file) return qt(problem.node);
    const bool is_in_graph = problem.place.file->path.extension() == ".json" && !problem.node.empty();
    return is_in_graph
               ? qt(problem.node)
               : qt(problem.place.file->path.filename()) + ':' + QString::number(problem.place.line());
}

}  // namespace

ProblemsPanel::ProblemsPanel(QWidget* parent) : QStackedWidget(parent) {
    QLabel* all_clear = make_label("No problems.", "faint");
    all_clear->setAlignment(Qt::AlignCenter);
    addWidget(all_clear);
    addWidget(list_);
    list_->setObjectName("problems");
    list_->setHeaderLabels({"Where", "Problem"});
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    list_->header()->setMaximumSectionSize(220);
    list_->header()->setResizeContentsPrecision(30);
    const auto choose = [this](QTreeWidgetItem* row) {
        // A copy, since going there may check the graph again.
        if (const int index = list_->indexOfTopLevelItem(row); index >= 0 && index < std::ssize(problems_))
            Q_EMIT chosen(Diagnostic(problems_[index]));
    };
    connect(list_, &QTreeWidget::itemClicked, this, choose);
    connect(list_, &QTreeWidget::itemActivated, this, choose);
}

void ProblemsPanel::show_problems(std::vector<Diagnostic> problems) {
    std::ranges::stable_sort(problems, {}, &Diagnostic::severity);
    const std::size_t hidden = problems.size() - std::min(problems.size(), most_rows);
    problems.resize(problems.size() - hidden);
    problems_ = std::move(problems);
    const int rows = static_cast<int>(problems_.size()) + (hidden > 0 ? 1 : 0);
    // Rows are reused, so that the list keeps its place.
    while (list_->topLevelItemCount() > rows) delete list_->takeTopLevelItem(rows);
    while (list_->topLevelItemCount() < rows) new QTreeWidgetItem(list_);
    for (int index = 0; index < rows; index++) {
        const Diagnostic problem = index < std::ssize(problems_)
                                       ? problems_[index]
                                       : Diagnostic{.message = "and " + std::to_string(hidden) + " more"};
        const std::string text = problem.message + (problem.hint.empty() ? "" : "  —  " + problem.hint);
        QTreeWidgetItem& row = *list_->topLevelItem(index);
        row.setIcon(0, icon(problem.severity == Severity::error ? "error" : "warning"));
        row.setText(0, place_text(problem) + "   ");
        row.setText(1, qt(text).replace('\n', ' '));
        row.setToolTip(1, "<p>" + escaped(text) + "</p>");
    }
    setCurrentIndex(rows > 0 ? 1 : 0);
}

}  // namespace udop::editor
