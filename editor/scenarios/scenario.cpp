#include "editor/scenarios/scenario.hpp"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QDir>
#include <QScreen>
#include <QTabBar>
#include <QThread>
#include <QTreeWidget>
#include <thread>

#include "base/files.hpp"
#include "editor/canvas/canvas.hpp"
#include "editor/run/log_panel.hpp"
#include "editor/scenarios/virtual_screen.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"
#include "editor/window/file_actions.hpp"

namespace udop::editor {
namespace {

/// Of the pop-up or dialog if there is one, else of the active window.
QWidget* find_widget(const QString& what, const std::function<bool(QWidget&)>& is_it) {
    QWidget* found = nullptr;
    Robot::wait_for(what, [&] {
        QWidget* top = QApplication::activePopupWidget();
        if (top == nullptr) top = QApplication::activeWindow();
        if (top == nullptr) return false;
        for (QWidget* candidate : top->findChildren<QWidget*>() + QList{top})
            if (found == nullptr && candidate->isVisible() && is_it(*candidate)) found = candidate;
        return found != nullptr;
    });
    return found;
}

QPoint centre(const QWidget* widget) {
    return Robot::ask([&] { return widget->mapToGlobal(widget->rect().center()); });
}

}  // namespace

void Scenario::play(const std::function<void(Robot&)>& script, const std::string& file) {
    QDir::setCurrent(folder_.path());
    window_ = show_new_window();
    window_->showMaximized();
    if (!file.empty()) window_->files().open(path(file));
    window_->files().offer_recovery();
    std::thread user([&] {
        try {
            Robot robot;
            wait_for_main_window();
            script(robot);
        } catch (const std::exception& error) {
            ADD_FAILURE() << error.what();
            shoot("failure");
        }
        Robot::on_gui_thread([] { QApplication::exit(); });
    });
    QApplication::exec();
    user.join();
    for (QWidget* top : QApplication::topLevelWidgets())
        if (qobject_cast<MainWindow*>(top) != nullptr) top->deleteLater();
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

std::filesystem::path Scenario::path(const std::string& name) const { return to_path(folder_.path()) / name; }

void Scenario::write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories(path(name).parent_path());
    write_file(path(name), text);
}

void Scenario::use_newest_window() {
    Robot::wait_for("another window", [this] {
        auto* active = qobject_cast<MainWindow*>(QApplication::activeWindow());
        return active != nullptr && std::exchange(window_, active) != active;
    });
}

void Scenario::wait_for_main_window() const {
    Robot::wait_for("the main window", [this] { return QApplication::activeWindow() == window_; });
}

void Scenario::wait_for_dialog() {
    Robot::wait_for("a dialog",
                    [] { return qobject_cast<QDialog*>(QApplication::activeWindow()) != nullptr; });
}

QWidget* Scenario::widget(const QString& name) {
    return find_widget(name, [&](QWidget& candidate) { return candidate.objectName() == name; });
}

QPoint Scenario::centre_of(const QString& name) { return centre(widget(name)); }

QPoint Scenario::button(const QString& text) {
    return centre(find_widget(text, [&](QWidget& candidate) {
        const auto* pressable = qobject_cast<QAbstractButton*>(&candidate);
        return pressable != nullptr && pressable->text().remove('&').trimmed() == text;
    }));
}

QPoint Scenario::row(const QString& list, const QString& text) {
    const auto* tree = qobject_cast<QTreeWidget*>(widget(list));
    QPoint point;
    Robot::wait_for(text, [&] {
        const QList<QTreeWidgetItem*> rows = tree->findItems(text, Qt::MatchStartsWith | Qt::MatchRecursive);
        if (!rows.empty()) point = tree->viewport()->mapToGlobal(tree->visualItemRect(rows.front()).center());
        return !rows.empty();
    });
    return point;
}

QPoint Scenario::tab(const QString& text) {
    const QWidget* tabs = widget("tabs");
    return Robot::ask([&] {
        const QTabBar* bar = qobject_cast<const QTabWidget*>(tabs)->tabBar();
        int index = 0;
        while (index < bar->count() && !bar->tabText(index).startsWith(text)) index++;
        return bar->mapToGlobal(bar->tabRect(index).center());
    });
}

QPoint Scenario::on_canvas(double across, double down) const {
    const QWidget* canvas = widget("canvas");
    return Robot::ask([&] {
        return canvas->mapToGlobal(QPointF(across * canvas->width(), down * canvas->height()).toPoint());
    });
}

QPoint Scenario::on_screen(const QString& what, const std::function<std::optional<QPointF>()>& find) const {
    QPoint point;
    Robot::wait_for(what + " on view", [&] {
        const Canvas& canvas = window_->workbench().canvas();
        const std::optional<QPointF> found = find();
        if (found) point = canvas.viewport()->mapToGlobal(canvas.mapFromScene(*found));
        return found && canvas.visible_area().contains(*found);
    });
    return point;
}

QPoint Scenario::header_of(const std::string& node) const {
    return on_screen(qt(node), [&]() -> std::optional<QPointF> {
        const BlockItem* item = core().scene.block(node);
        if (item == nullptr) return std::nullopt;
        return item->pos() + QPointF(item->body().width() / 2, 12);
    });
}

QPoint Scenario::pin(const std::string& port, bool is_input) const {
    const End end{port.substr(0, port.rfind('.')), port.substr(port.rfind('.') + 1)};
    return on_screen(qt(port), [&]() -> std::optional<QPointF> {
        const BlockItem* item = core().scene.block(end.node);
        if (item == nullptr || item->block().pin(is_input, end.port) == nullptr) return std::nullopt;
        return item->pin_position(is_input, end.port);
    });
}

QPoint Scenario::wire_into(const std::string& port) const {
    return on_screen("a wire into " + qt(port), [&]() -> std::optional<QPointF> {
        const Wire* wire = core().session.diagram().wire_into(end_of(port).value());
        if (wire == nullptr) return std::nullopt;
        return core().scene.wire(wire->ends)->middle();
    });
}

void Scenario::fill(Robot& robot, const QString& field, const QString& text) {
    robot.click(centre_of(field));
    Robot::wait_for("the cursor in " + field, [&] {
        return QApplication::focusWidget() != nullptr && QApplication::focusWidget()->objectName() == field;
    });
    robot.press("Control_L+a");
    robot.type(text + '\n');
}

void Scenario::choose(Robot& robot, const QString& box, const QString& text) {
    robot.click(centre_of(box));
    Robot::wait_for("the list of " + box, [] { return QApplication::activePopupWidget() != nullptr; });
    robot.type(text + '\n');
}

void Scenario::add_node(Robot& robot, const QPoint& at, const QString& udop) {
    robot.click(at);
    robot.type(udop.left(1));
    widget("picker");
    robot.type(udop.mid(1) + '\n');
}

std::string Scenario::run(Robot& robot) const {
    EXPECT_THAT(problems(), testing::IsEmpty());
    bool is_finished = false;
    const auto listener = Robot::ask(
        [&] { return QObject::connect(&core().runner, &Runner::finished, [&] { is_finished = true; }); });
    robot.click(button("Run"));
    Robot::wait_for(
        "the run's end", [&] { return is_finished; }, 100);
    QObject::disconnect(listener);
    return Robot::ask([&] { return window_->findChild<LogPanel*>()->text().toStdString(); });
}

Json Scenario::graph() const {
    return Robot::ask([this] { return core().session.graph(); });
}

std::vector<std::string> Scenario::problems() const {
    return Robot::ask([this] {
        std::vector<std::string> messages;
        for (const Diagnostic& diagnostic : core().session.survey().diagnostics)
            messages.push_back(diagnostic.message);
        return messages;
    });
}

void Scenario::shoot(const QString& name) {
    const QString folder = qEnvironmentVariable("UDOP_SCREENSHOTS");
    if (folder.isEmpty()) return;
    for (const bool is_dark : {true, false}) {
        Robot::on_gui_thread([&] { use_theme(is_dark); });
        QThread::msleep(300);
        Robot::on_gui_thread([&] {
            QApplication::primaryScreen()->grabWindow().save(folder + '/' + name +
                                                             (is_dark ? "-dark.png" : "-light.png"));
        });
    }
}

}  // namespace udop::editor

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();
    const udop::editor::VirtualScreen screen;
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("udop");
    QApplication::setQuitOnLastWindowClosed(false);
    udop::editor::use_theme(false);
    return RUN_ALL_TESTS();
}
