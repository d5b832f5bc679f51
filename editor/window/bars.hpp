#pragma once

#include <QFrame>
#include <QHBoxLayout>
#include <functional>
#include <vector>

#include "editor/session/session.hpp"

// The strips above the canvas.
namespace udop::editor {

/// Messages that stay until the user answers them.
class Banners : public QWidget {
public:
    explicit Banners(QWidget* parent = nullptr);

    struct Answer {
        QString label;
        std::function<void()> take;
    };
    /// Any answer removes it.
    void post(const QString& topic, const QString& text, const std::vector<Answer>& answers);
    void withdraw(const QString& topic);
};

/// The way from the top graph to the subgraph on view. A click goes back up.
class Breadcrumbs : public QWidget {
public:
    explicit Breadcrumbs(Session& session, QWidget* parent = nullptr);

private:
    void follow();
    void add_crumb(const QString& text, const std::string& prefix);

    Session& session_;
    Scope shown_;
    QHBoxLayout* row_ = new QHBoxLayout(this);
};

}  // namespace udop::editor
