#pragma once

#include <QMainWindow>
#include <QStackedWidget>
#include <memory>

#include "editor/window/bars.hpp"
#include "editor/window/workbench.hpp"

namespace udop::editor {

class FileActions;

/// One application. It shows the start page until it gets a graph, and then keeps that graph.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    [[nodiscard]] Core& core() { return core_; }
    [[nodiscard]] Workbench& workbench() const { return *workbench_; }
    [[nodiscard]] Banners& banners() const { return *banners_; }
    [[nodiscard]] FileActions& files() const { return *files_; }
    [[nodiscard]] bool has_graph() const { return pages_->currentWidget() == workbench_; }

    struct ActionForm {
        const char* name;
        QString text;
        const char* icon = nullptr;
        QList<QKeySequence> keys;
        /// By default, whenever the window has a graph.
        std::function<bool()> is_possible;
        /// Its keys count only while the canvas has the focus, since text fields use them too.
        bool is_on_canvas = false;
    };
    /// What is typed in the inspector is stored before the action runs.
    QAction* add_action(QMenu* menu, const ActionForm& form, const std::function<void()>& run);
    [[nodiscard]] QAction* action(const char* name) const;
    void enable_actions();
    void say(const QString& text);

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void add_tool_bar();
    void add_status_bar();
    void show_title();
    void show_context_menu(const QPoint& on_screen);

    Core core_;
    Banners* banners_ = new Banners;
    QStackedWidget* pages_ = new QStackedWidget;
    Workbench* workbench_ = nullptr;
    std::unique_ptr<FileActions> files_;
    std::vector<std::pair<QAction*, ActionForm>> actions_;
};

/// It deletes itself when it closes.
MainWindow* show_new_window();

}  // namespace udop::editor
