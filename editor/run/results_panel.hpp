#pragma once

#include <QStackedWidget>
#include <deque>
#include <string>

#include "editor/run/runner.hpp"

class QComboBox;
class QLabel;
class QListWidget;

namespace udop::editor {

class StageChart;

/// The last ten runs that completed, and where the time went in one or two of them.
class ResultsPanel : public QStackedWidget {
    Q_OBJECT
public:
    explicit ResultsPanel(Runner& runner, QWidget* parent = nullptr);

Q_SIGNALS:
    /// The user chose it. A new run is shown without this signal.
    void run_chosen(const udop::editor::RunRecord& record);
    void node_chosen(const std::string& full_name);

private:
    struct Run {
        QString name;
        RunRecord record;
    };

    QWidget* make_content();
    void add_run(const RunRecord& record);
    void list_runs();
    void offer_comparisons(const QString& preferred);
    void show_chart();

    std::deque<Run> runs_;  // The newest first.
    int count_ = 0;
    QListWidget* list_ = nullptr;
    QLabel* summary_ = nullptr;
    QComboBox* comparison_ = nullptr;
    StageChart* chart_ = nullptr;
};

}  // namespace udop::editor
