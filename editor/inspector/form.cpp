#include "editor/inspector/form.hpp"

#include <QAction>
#include <QFileDialog>
#include <QPlainTextEdit>
#include <QToolButton>
#include <QWheelEvent>

#include <limits>
#include "editor/document/paths.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/widgets.hpp"

namespace udop::editor {
namespace {

Json as_text(std::string_view text) { return text.empty() ? Json() : Json(text); }

class Paragraph : public QPlainTextEdit {
public:
    std::function<void()> finish;

protected:
    void focusOutEvent(QFocusEvent* event) override {
        QPlainTextEdit::focusOutEvent(event);
        if (document()->isModified()) finish();
    }
};

/// Leaves undo and redo to the graph, unless something has just been typed.
class Line : public QLineEdit {
protected:
    bool event(QEvent* event) override {
        if (event->type() == QEvent::ShortcutOverride && !isModified()) {
            const auto* key = static_cast<QKeyEvent*>(event);
            if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) return false;
        }
        return QLineEdit::event(event);
    }
};

/// Scrolling the form must not change a value.
class SteadyComboBox : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

}  // namespace

Form::Form(Session& session) : session_(session) {
    rows_->setContentsMargins(12, 10, 12, 12);
    rows_->setVerticalSpacing(6);
    rows_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    rows_->setLabelAlignment(Qt::AlignLeft);
}

Binding Form::bind(const KeyPath& path) const {
    const bool is_in_node = path.size() > 2 && path.front() == "nodes";
    QStringList name;
    for (std::size_t i = is_in_node ? 2 : 0; i < path.size(); i++) name << qt(path[i]);
    Session& session = session_;
    return {name.join('.'), [&session, path] { return get_at(session.graph(), path); },
            [&session, path, is_in_node](const Json& value) {
                session.edit_values("Set " + path.back(), [&](Json& graph) {
                    // A node, or a loop, stays even if this was its last key.
                    const std::size_t kept = !is_in_node ? 0 : path[2] == "loop" ? 3 : 2;
                    Json* owner = &graph;
                    for (std::size_t i = 0; i < kept; i++) owner = &object_in(*owner, path[i]);
                    assign(*owner, std::span(path).subspan(kept), value);
                });
            }};
}

void Form::write(const Binding& binding, const Json& value) {
    if (is_retired_ || value == binding.get()) return;
    binding.set(value);
    refresh();  // In case it was refused.
}

void Form::refresh() {
    if (is_retired_) return;
    for (const auto& show : refreshers_) show();
}

void Form::add_heading(const QString& text) { add_row(make_label(text, "heading")); }

void Form::add_row(const QString& label, QWidget* field) {
    constexpr int widest_label = 110;
    QLabel* name = make_label(fontMetrics().elidedText(label, Qt::ElideRight, widest_label));
    name->setToolTip("<p>" + label.toHtmlEscaped() + "</p>");
    name->setMinimumWidth(76);
    name->setFixedHeight(fontMetrics().height() + 10);
    rows_->addRow(name, field);
}

void Form::add_remark(const std::function<QString()>& text, const char* role) {
    QLabel* label = make_paragraph({}, role);
    label->setMinimumWidth(1);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    add_row(label);
    on_refresh([this, label, text] {
        label->setText(text());
        rows_->setRowVisible(label, !label->text().isEmpty());
    });
}

QLineEdit* Form::line(const Binding& binding, const QString& placeholder, Json (*read)(std::string_view)) {
    auto* field = new Line;
    field->setMaxLength(std::numeric_limits<int>::max());  // Or an edit would cut a long text short.
    field->setObjectName(binding.name);
    field->setPlaceholderText(placeholder);
    connect(field, &QLineEdit::editingFinished, this, [this, field, binding, read] {
        if (!field->isModified()) return;
        field->setModified(false);
        write(binding, read(field->text().trimmed().toStdString()));
    });
    on_refresh([field, binding] {
        const QString stored = qt(shown(binding.get()));
        if (field->isModified() || field->text() == stored) return;
        field->setText(stored);
        field->setCursorPosition(0);
    });
    return field;
}

QString Form::value_of(const Json& written, const std::string& setting) const try {
    const std::map<std::string, Value>& values = session_.survey().values;
    const std::string& prefix = session_.scope().prefix;
    const Lookup lookup = [&](std::string_view name) {
        const auto found = values.find(prefix + std::string(name));
        return found == values.end() ? std::nullopt : std::optional(found->second);
    };
    if (!is_text(written)) return {};
    const std::optional<Value> known = lookup(setting);
    const Value value = known ? *known : Expression::parse(written.string()).evaluate(lookup);
    if (to_string(value) == written.string()) return {};
    // With all its digits, a real's exponent would be cut off.
    const double* real = std::get_if<double>(&value);
    return "= " + (real != nullptr ? QString::number(*real) : qt(to_string(value)));
} catch (const Error&) {
    return {};  // The compiler's own message is on view.
}

QWidget* Form::number(const Binding& binding, const QString& placeholder, const std::string& setting) {
    auto* both = new QWidget;
    auto* layout = new QVBoxLayout(both);
    layout->setContentsMargins({});
    layout->setSpacing(1);
    QLineEdit* field = line(binding, placeholder, typed);
    field->setToolTip("A number, or an expression over the graph's parameters");
    QLabel* value = make_label({}, "faint");
    value->setObjectName(binding.name + ".value");
    value->setIndent(6);
    value->setMinimumWidth(1);
    layout->addWidget(field);
    layout->addWidget(value);
    on_refresh([this, value, binding, setting] {
        value->setText(value_of(binding.get(), setting));
        value->setVisible(!value->text().isEmpty());
    });
    return both;
}

QLineEdit* Form::text(const Binding& binding, const QString& placeholder) {
    return line(binding, placeholder, as_text);
}

QWidget* Form::paragraph(const Binding& binding, const QString& placeholder, int lines) {
    auto* field = new Paragraph;
    field->setObjectName(binding.name);
    field->setProperty("role", "card");
    field->setPlaceholderText(placeholder);
    field->setTabChangesFocus(true);
    field->setFixedHeight(lines * fontMetrics().lineSpacing() + 14);
    field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    field->finish = [this, field, binding] {
        field->document()->setModified(false);
        write(binding, as_text(field->toPlainText().toStdString()));
    };
    on_refresh([field, binding] {
        const QString stored = qt(shown(binding.get()));
        if (!field->document()->isModified() && field->toPlainText() != stored) field->setPlainText(stored);
    });
    return field;
}

QWidget* Form::path(const Binding& binding, bool is_written) {
    QLineEdit* field = text(binding, "a file");
    QAction* browse = field->addAction(icon("open"), QLineEdit::TrailingPosition);
    browse->setToolTip("Choose a file");
    // The dialog runs its own event loop, which this form may not outlive.
    connect(
        browse, &QAction::triggered, &session_, [&session = session_, window = this, binding, is_written] {
            const QString start = qt(named_path(text_of(binding.get()), session.folder()));
            const QString file = is_written
                                     ? QFileDialog::getSaveFileName(window->window(), "File to write", start)
                                     : QFileDialog::getOpenFileName(window->window(), "File to read", start);
            if (!file.isEmpty()) binding.set(path_text(to_path(file), session.folder()));
        });
    return field;
}

QCheckBox* Form::flag(const Binding& binding, bool by_default, const QString& text) {
    auto* box = new QCheckBox(text);
    box->setObjectName(binding.name);
    box->setMinimumHeight(fontMetrics().height() + 10);
    connect(box, &QCheckBox::clicked, this, [this, binding, by_default](bool is_on) {
        write(binding, is_on == by_default ? Json() : Json(is_on));
    });
    on_refresh([box, binding, by_default] {
        box->setChecked(is_null(binding.get()) ? by_default : binding.get() == Json(true));
    });
    return box;
}

QComboBox* Form::choice(const Binding& binding, const std::vector<std::pair<QString, Json>>& choices) {
    auto* box = new SteadyComboBox;
    box->setObjectName(binding.name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(6);
    for (const auto& [label, value] : choices) box->addItem(label);
    connect(box, &QComboBox::activated, this, [this, binding, choices](int index) {
        if (index < std::ssize(choices)) write(binding, choices[index].second);
    });
    on_refresh([box, binding, choices] {
        const auto found = std::ranges::find(choices, binding.get(), &std::pair<QString, Json>::second);
        box->removeItem(static_cast<int>(choices.size()));
        if (found == choices.end()) box->addItem(qt(shown(binding.get())));
        box->setCurrentIndex(static_cast<int>(found - choices.begin()));
    });
    return box;
}

QWidget* Form::removable(QWidget* field, const QString& name, const std::function<void()>& remove) {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    auto* button = new QToolButton;
    button->setObjectName("remove." + name);
    button->setIcon(icon("remove"));
    button->setIconSize({14, 14});
    button->setToolTip("Remove");
    button->setFocusPolicy(Qt::NoFocus);
    connect(button, &QToolButton::clicked, this, remove);
    layout->addWidget(field, 1);
    layout->addWidget(button, 0, Qt::AlignTop);
    return row;
}

}  // namespace udop::editor
