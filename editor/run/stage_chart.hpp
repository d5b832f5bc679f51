#pragma once

#include <QListWidget>
#include <QStyleOptionViewItem>
#include <string>
#include <vector>

#include "editor/run/run_record.hpp"

namespace udop::editor {

/// A row for each node, the slowest first, whose bar splits its time into kernel time and other time.
class StageChart : public QListWidget {
public:
    struct Series {
        QString name;
        const RunRecord* record = nullptr;  ///< Must last until the next `show_runs`.
    };

    explicit StageChart(QWidget* parent = nullptr);

    /// One run, or that and one to compare it with.
    void show_runs(std::vector<Series> runs);
    [[nodiscard]] const std::string& node_in(int row) const { return nodes_.at(row); }

private:
    class Delegate;

    void paint_row(QPainter& painter, const QStyleOptionViewItem& option, const std::string& node) const;
    void paint_stage(QPainter& painter, QRect line, const StageRecord& stage, const QColor& colour) const;
    [[nodiscard]] QString describe(const std::string& node) const;

    std::vector<Series> runs_;
    std::vector<std::string> nodes_;
    double longest_ = 0;
    int name_width_ = 0;
    int pattern_width_ = 0;
    bool has_rates_ = false;
};

/// Says what the bars' two shades mean.
QWidget* make_chart_legend();

}  // namespace udop::editor
