#pragma once

#include <gmock/gmock.h>

#include <QTemporaryDir>

#include "editor/scenarios/robot.hpp"
#include "editor/window/main_window.hpp"

namespace udop::editor {

/// A test in which the robot works a real window. It may look at the window's state, but changes it only by
/// mouse and keys. Points are on the screen.
class Scenario : public testing::Test {
protected:
    /// Opens a window, on `file` if there is one, and runs the script in an empty working folder.
    void play(const std::function<void(Robot&)>& script, const std::string& file = {});

    [[nodiscard]] std::filesystem::path path(const std::string& name) const;
    void write(const std::string& name, const std::string& text) const;

    /// Each of these waits until what it looks for is there.
    void use_newest_window();
    static QWidget* widget(const QString& name);
    static QPoint centre_of(const QString& name);
    static QPoint button(const QString& text);
    static QPoint row(const QString& list, const QString& text);
    static QPoint tab(const QString& text);
    static void wait_for_dialog();
    void wait_for_main_window() const;
    [[nodiscard]] QPoint on_canvas(double across, double down) const;
    [[nodiscard]] QPoint header_of(const std::string& node) const;
    void see_node(const std::string& node) const { static_cast<void>(header_of(node)); }
    [[nodiscard]] QPoint input(const std::string& port) const { return pin(port, true); }
    [[nodiscard]] QPoint output(const std::string& port) const { return pin(port, false); }
    [[nodiscard]] QPoint wire_into(const std::string& port) const;

    static void fill(Robot& robot, const QString& field, const QString& text);
    static void choose(Robot& robot, const QString& box, const QString& text);
    /// By typing its name on the canvas.
    static void add_node(Robot& robot, const QPoint& at, const QString& udop);
    /// Gives the log.
    std::string run(Robot& robot) const;

    [[nodiscard]] Json graph() const;
    [[nodiscard]] std::vector<std::string> problems() const;
    /// Saves the screen in both themes, if UDOP_SCREENSHOTS names a folder.
    static void shoot(const QString& name);

    [[nodiscard]] Core& core() const { return window_->core(); }
    [[nodiscard]] MainWindow& window() const { return *window_; }

private:
    [[nodiscard]] QPoint pin(const std::string& port, bool is_input) const;
    [[nodiscard]] QPoint on_screen(const QString& what,
                                   const std::function<std::optional<QPointF>()>& find) const;

    QTemporaryDir folder_;
    MainWindow* window_ = nullptr;
};

}  // namespace udop::editor
