#include "editor/scenarios/robot.hpp"

#include <QApplication>
#include <QCursor>
#include <QDeadlineTimer>
#include <QThread>
#include <ranges>

#include "base/error.hpp"

// After Qt, whose names these headers take for macros.
#include <X11/XKBlib.h>
#include <X11/extensions/XTest.h>
#include <X11/keysym.h>

namespace udop::editor {

struct Robot::Connection {
    Display* display = XOpenDisplay(nullptr);

    void key(KeySym symbol, bool is_down) const {
        XTestFakeKeyEvent(display, XKeysymToKeycode(display, symbol), is_down ? True : False, CurrentTime);
    }
    void button(unsigned number, bool is_down) const {
        XTestFakeButtonEvent(display, number, is_down ? True : False, CurrentTime);
    }
};

Robot::Robot() : x_(std::make_unique<Connection>()) {}

Robot::~Robot() { XCloseDisplay(x_->display); }

void Robot::on_gui_thread(const std::function<void()>& action) {
    QMetaObject::invokeMethod(qApp, action, Qt::BlockingQueuedConnection);
}

void Robot::wait_for(const QString& what, const std::function<bool()>& condition, int seconds) {
    for (const QDeadlineTimer deadline{std::chrono::seconds(seconds)}; !ask(condition); QThread::msleep(10))
        if (deadline.hasExpired()) throw Error("waited in vain for " + what.toStdString());
}

void Robot::settle() {
    XSync(x_->display, False);
    // Each round trip to the server lets the events before it through, and then what they set off.
    for (int round = 0; round < 3; round++) {
        QThread::msleep(5);
        ask([] { return QCursor::pos(); });
    }
}

void Robot::move(const QPoint& to) {
    XTestFakeMotionEvent(x_->display, 0, to.x(), to.y(), CurrentTime);
    settle();
}

void Robot::click(const QPoint& at, Button button) {
    pull(at, at, button);
    release(button);
}

void Robot::double_click(const QPoint& at) {
    move(at + QPoint(30, 0));
    move(at);
    for (const bool is_down : {true, false, true, false}) x_->button(left, is_down);
    settle();
}

void Robot::pull(const QPoint& from, const QPoint& to, Button button) {
    constexpr int steps = 8;
    move(from);
    x_->button(button, true);
    settle();
    if (from == to) return;
    // The window manager holds a press for a moment before it passes it on.
    wait_for("the press", [] { return QApplication::mouseButtons() != Qt::NoButton; });
    move(from + QPoint(to.x() > from.x() ? 12 : -12, 0));
    for (int step = 1; step <= steps; step++) move(from + (to - from) * step / steps);
    move(to + QPoint(1, 0));
    move(to);
}

void Robot::release(Button button) {
    x_->button(button, false);
    settle();
    settle();
}

void Robot::drag(const QPoint& from, const QPoint& to, Button button) {
    pull(from, to, button);
    release(button);
}

void Robot::press(const QString& chord) {
    const QStringList keys = chord.split('+');
    for (const QString& key : keys) x_->key(XStringToKeysym(key.toLatin1()), true);
    for (const QString& key : std::views::reverse(keys)) x_->key(XStringToKeysym(key.toLatin1()), false);
    settle();
}

void Robot::type(const QString& text) {
    for (const QChar letter : text) {
        const KeySym symbol = letter == '\n' ? XK_Return : letter == '\t' ? XK_Tab : letter.unicode();
        const bool is_shifted =
            XkbKeycodeToKeysym(x_->display, XKeysymToKeycode(x_->display, symbol), 0, 0) != symbol;
        if (is_shifted) x_->key(XK_Shift_L, true);
        x_->key(symbol, true);
        x_->key(symbol, false);
        if (is_shifted) x_->key(XK_Shift_L, false);
        if (letter < ' ') settle();
    }
    settle();
}

}  // namespace udop::editor
