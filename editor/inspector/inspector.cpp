#include "editor/inspector/inspector.hpp"

#include <QApplication>
#include <QScrollBar>

#include "editor/inspector/pages.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/widgets.hpp"

namespace udop::editor {
namespace {

/// Two forms with the same signature have the same rows, with the same choices.
QString signature_of(const Form& form) {
    QString signature;
    for (const QWidget* widget : form.findChildren<QWidget*>()) {
        signature += widget->objectName() + '\n';
        if (const auto* label = qobject_cast<const QLabel*>(widget)) signature += label->text();
        if (const auto* line = qobject_cast<const QLineEdit*>(widget)) signature += line->placeholderText();
        if (const auto* box = qobject_cast<const QComboBox*>(widget))
            for (int index = 0; index < box->count(); index++) signature += box->itemText(index);
    }
    return signature;
}

QString subject_of(const Scope& scope, const Selection& selection) {
    std::string subject = scope.file.string() + scope.prefix;
    if (selection.size() != 1) return qt(subject);
    for (const std::string& node : selection.nodes) subject += node;
    for (const Connection& wire : selection.wires) subject += wire.from.text() + wire.to.text();
    for (const int note : selection.notes) subject += std::to_string(note);
    return qt(subject);
}

}  // namespace

Inspector::Inspector(Session& session, GraphScene& scene, Commands& commands, QWidget* parent)
    : QScrollArea(parent), session_(session), scene_(scene), commands_(commands) {
    setObjectName("inspector");
    setFrameShape(NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // Later, since the field that caused a change is still handling its event, and the focus is on its way.
    follow_soon_.setSingleShot(true);
    connect(&follow_soon_, &QTimer::timeout, this, &Inspector::follow);
    connect(&scene_, &GraphScene::mirrored, this, [this] { follow_soon_.start(); });
    connect(&scene_, &GraphScene::selectionChanged, this, [this] { follow_soon_.start(); });
    follow();
}

Inspector::~Inspector() { form_->retire(); }

Form* Inspector::make_form(const Selection& selection) const {
    auto* form = new Form(session_);
    if (selection.size() == 0) {
        fill_graph_page(*form);
    } else if (selection.size() > 1) {
        form->add_row(make_label(counted(static_cast<long>(selection.size()), "item"), "title"));
        form->add_remark([] {
            return "Drag to move them. Right-click to copy them, fold them into a subgraph or put a loop "
                   "around them.";
        });
    } else if (!selection.wires.empty()) {
        fill_wire_page(*form, *selection.wires.begin());
    } else if (!selection.notes.empty()) {
        fill_note_page(*form, *selection.notes.begin());
    } else if (const std::string& node = *selection.nodes.begin(); node == inlet || node == outlet) {
        fill_ports_page(*form, node == inlet);
    } else {
        fill_node_page(*form, commands_, node);
    }
    return form;
}

void Inspector::follow() {
    follow_soon_.stop();
    const Selection selection = scene_.selection();
    std::unique_ptr<Form> form(make_form(selection));
    const QString subject = subject_of(session_.scope(), selection) + '\n';
    const QString shown = subject + signature_of(*form);
    if (shown == shown_) return form_->refresh();

    const bool is_same_subject = std::exchange(shown_, shown).startsWith(subject);
    const int position = verticalScrollBar()->value();
    const QWidget* focused = QApplication::focusWidget();
    const QString field =
        form_ != nullptr && form_->isAncestorOf(focused) ? focused->objectName() : QString();
    if (form_ != nullptr) {
        form_->retire();
        takeWidget()->deleteLater();
    }
    form_ = form.release();
    form_->refresh();
    setWidget(form_);
    if (is_same_subject) verticalScrollBar()->setValue(position);
    if (QWidget* again = field.isEmpty() ? nullptr : form_->findChild<QWidget*>(field))
        again->setFocus(Qt::TabFocusReason);
}

void Inspector::start_typing() {
    follow();
    for (const char* name : {"name", "note", "delay"})
        if (auto* field = form_->findChild<QWidget*>(name)) return field->setFocus(Qt::TabFocusReason);
}

void Inspector::finish_typing() {
    QWidget* focused = QApplication::focusWidget();
    if (!form_->isAncestorOf(focused)) return;
    focused->clearFocus();
    focused->setFocus();
}

}  // namespace udop::editor
