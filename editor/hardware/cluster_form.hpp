#pragma once

#include <QWidget>
#include <string>

#include <map>
#include "editor/hardware/cluster_fields.hpp"

class QFormLayout;
class QListWidget;
class QPushButton;
class QTabWidget;

namespace udop::editor {

class FormTable;

/// The fields of a cluster file. They write to the draft as the user types.
class ClusterForm : public QWidget {
    Q_OBJECT

public:
    explicit ClusterForm(ClusterDraft& draft);

    /// Shows the draft anew, after it was changed from outside.
    void reload();
    /// Outlines the fields that have errors.
    void mark(const std::vector<ClusterProblem>& problems);
    void go_to(const ClusterField& field);

Q_SIGNALS:
    void edited();
    void failed(const QString& reason);

private:
    QWidget* make_hosts_page();
    QLayout* make_group_list();
    QWidget* make_group_page();
    void add_device_table(Devices list, const QString& title);
    void detect();

    [[nodiscard]] int group() const;
    [[nodiscard]] bool is_under_slurm() const;
    [[nodiscard]] QWidget* widget_of(const ClusterField& field) const;
    [[nodiscard]] QString group_title(int group) const;
    void show_groups(int current);
    void show_fields();
    void show_devices(Devices list);

    ClusterDraft& draft_;
    QListWidget* groups_ = nullptr;
    QPushButton* remove_group_ = nullptr;
    QPushButton* detect_ = nullptr;
    QTabWidget* pages_ = nullptr;
    QFormLayout* group_form_ = nullptr;
    std::map<Devices, FormTable*> devices_;
    ClusterFields group_fields_;
    ClusterFields shared_fields_;
};

}  // namespace udop::editor
