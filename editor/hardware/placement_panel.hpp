#pragma once

#include <QWidget>
#include <optional>
#include <string>

#include "editor/hardware/placement_view.hpp"
#include "editor/run/run_record.hpp"
#include "model/cluster.hpp"

class QCheckBox;
class QLabel;
class QTreeWidget;

namespace udop::editor {

/// A picture of which worker sits on which host, core and GPU, with its legend.
class PlacementPanel : public QWidget {
    Q_OBJECT

public:
    explicit PlacementPanel(QWidget* parent = nullptr);

    void set_cluster(const Cluster& cluster);
    void set_plan(const RunRecord& plan);
    void clear_plan();
    /// Fades all but this node, or the nodes inside this subgraph. An empty name fades none.
    void highlight(const std::string& full_node_name);

Q_SIGNALS:
    void node_chosen(const std::string& full_node_name);

protected:
    void changeEvent(QEvent* event) override;

private:
    void rebuild();
    void show_cards();
    void show_legend();
    void choose(int stage);
    [[nodiscard]] QString status() const;

    std::optional<RunRecord> plan_;
    bool plan_fits_ = false;
    std::string highlighted_;
    Placement placement_;

    QLabel* summary_;
    QLabel* status_;
    QCheckBox* fold_;
    PlacementView* view_;
    QTreeWidget* legend_;
};

}  // namespace udop::editor
