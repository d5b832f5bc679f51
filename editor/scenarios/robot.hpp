#pragma once

#include <QPoint>
#include <QString>
#include <functional>
#include <memory>

namespace udop::editor {

/// A user at the X server's mouse and keyboard. It lives on its own thread, since a drag, a menu or a dialog
/// holds the GUI thread until it ends.
class Robot {
public:
    Robot();
    Robot(const Robot&) = delete;
    Robot& operator=(const Robot&) = delete;
    ~Robot();

    /// Runs on the GUI thread.
    template <class Question>
    static auto ask(Question question) {
        decltype(question()) answer{};
        on_gui_thread([&] { answer = question(); });
        return answer;
    }
    static void on_gui_thread(const std::function<void()>& action);
    /// Throws Error, saying what it waited for, if that does not come.
    static void wait_for(const QString& what, const std::function<bool()>& condition, int seconds = 15);

    enum Button { left = 1, middle = 2, right = 3, wheel_up = 4, wheel_down = 5 };
    void move(const QPoint& to);
    void click(const QPoint& at, Button button = left);
    void double_click(const QPoint& at);
    /// Presses and moves, but does not let go.
    void pull(const QPoint& from, const QPoint& to, Button button = left);
    void release(Button button = left);
    void drag(const QPoint& from, const QPoint& to, Button button = left);
    /// X's names of keys: "Return", "Control_L+z".
    void press(const QString& chord);
    void type(const QString& text);

private:
    void settle();

    struct Connection;
    std::unique_ptr<Connection> x_;
};

}  // namespace udop::editor
