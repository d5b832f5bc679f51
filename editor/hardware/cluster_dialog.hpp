#pragma once

#include <QDialog>
#include <QTimer>
#include <filesystem>
#include <optional>
#include <string>

#include "editor/hardware/cluster_draft.hpp"

class QLabel;
class QListWidget;
class QPushButton;
class QStackedWidget;

namespace udop::editor {

class ClusterForm;

/// Edits a cluster file, and saves it when accepted.
class ClusterDialog : public QDialog {
    Q_OBJECT

public:
    /// Without a `file` it starts a new one, and Save suggests cluster.json in `folder`.
    ClusterDialog(std::filesystem::path file, std::filesystem::path folder, QWidget* parent = nullptr);

    /// Where it was saved.
    [[nodiscard]] std::filesystem::path file() const { return file_; }

    void accept() override;

private:
    QWidget* make_form_page();
    QWidget* make_broken_page();
    QLayout* make_buttons();

    void load();
    void check();
    void choose_file();
    void save(const std::filesystem::path& file);
    void complain(const QString& message);

    std::filesystem::path file_;
    std::filesystem::path folder_;
    std::optional<std::string> bytes_;  ///< The file as it was read, if there was one.
    bool broken_ = false;
    ClusterDraft draft_;
    std::vector<ClusterProblem> problems_;
    QTimer check_timer_;

    QStackedWidget* pages_ = nullptr;
    ClusterForm* form_ = nullptr;
    QLabel* summary_ = nullptr;
    QListWidget* problem_list_ = nullptr;
    QPushButton* remove_unknown_ = nullptr;
    QLabel* breakage_ = nullptr;
    QLabel* complaint_ = nullptr;
    QPushButton* save_ = nullptr;
    QPushButton* save_as_ = nullptr;
};

}  // namespace udop::editor
