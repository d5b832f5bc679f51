#pragma once

#include <QWidget>
#include <map>
#include <string>

#include "editor/hardware/cluster_draft.hpp"

class QComboBox;
class QFormLayout;
class QLineEdit;
class QListWidget;
class QPushButton;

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
    QLayout* make_group_list();
    QWidget* make_group_page();
    QLayout* make_network();
    void add_field(QFormLayout* form, const char* key, const QString& title, const QString& placeholder,
                   const QString& tip);
    void add_choice(QFormLayout* form, const char* key, const QString& title, const char* supported);
    void detect();

    [[nodiscard]] int group() const;
    [[nodiscard]] ClusterField field_of(const std::string& key) const;
    [[nodiscard]] QWidget* widget_of(const ClusterField& field) const;
    [[nodiscard]] QString group_title(int group) const;
    void show_groups(int current);
    void show_fields();
    void show_gpus();

    ClusterDraft& draft_;
    QListWidget* groups_ = nullptr;
    QPushButton* remove_group_ = nullptr;
    QPushButton* detect_ = nullptr;
    QWidget* group_page_ = nullptr;
    FormTable* gpus_ = nullptr;
    std::map<std::string, QLineEdit*> fields_;
    std::map<std::string, QComboBox*> choices_;
};

}  // namespace udop::editor
