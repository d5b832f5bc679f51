#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <functional>
#include <vector>

#include "editor/document/json_access.hpp"
#include "editor/session/session.hpp"

namespace udop::editor {

/// Where a field's value lives. Null is no value, which leaves the default.
struct Binding {
    QString name;  ///< The field's object name.
    std::function<Json()> get;
    std::function<void(const Json&)> set;
};

/// Rows of fields, each of which shows one value of the graph and makes one step to undo when it is changed.
class Form : public QWidget {
public:
    explicit Form(Session& session);

    [[nodiscard]] Session& session() const { return session_; }
    [[nodiscard]] Binding bind(const KeyPath& path) const;

    void add_heading(const QString& text);
    void add_row(const QString& label, QWidget* field);
    void add_row(QWidget* widget) { rows_->addRow(widget); }
    /// A paragraph that hides while its text is empty.
    void add_remark(const std::function<QString()>& text, const char* role = "faint");

    /// A number or an expression. Below an expression stands its value: that of `setting`, if there is one.
    QWidget* number(const Binding& binding, const QString& placeholder = {}, const std::string& setting = {});
    QLineEdit* text(const Binding& binding, const QString& placeholder = {});
    QWidget* paragraph(const Binding& binding, const QString& placeholder, int lines);
    QWidget* path(const Binding& binding, bool is_written);
    QCheckBox* flag(const Binding& binding, bool by_default, const QString& text = {});
    /// A value that is not among the choices is shown all the same.
    QComboBox* choice(const Binding& binding, const std::vector<std::pair<QString, Json>>& choices);
    QWidget* removable(QWidget* field, const QString& name, const std::function<void()>& remove);

    void on_refresh(std::function<void()> show) { refreshers_.push_back(std::move(show)); }
    void refresh();
    /// Fields of a form that is being replaced must not write.
    void retire() { is_retired_ = true; }

private:
    QLineEdit* line(const Binding& binding, const QString& placeholder, Json (*read)(std::string_view));
    void write(const Binding& binding, const Json& value);
    [[nodiscard]] QString value_of(const Json& written, const std::string& setting) const;

    Session& session_;
    QFormLayout* rows_ = new QFormLayout(this);
    std::vector<std::function<void()>> refreshers_;
    bool is_retired_ = false;
};

}  // namespace udop::editor
