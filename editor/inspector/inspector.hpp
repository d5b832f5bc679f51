#pragma once

#include <QScrollArea>
#include <QTimer>

#include "editor/canvas/commands.hpp"
#include "editor/inspector/form.hpp"

namespace udop::editor {

/// Shows the settings of the one selected item, or else those of the graph.
class Inspector : public QScrollArea {
public:
    Inspector(Session& session, GraphScene& scene, Commands& commands, QWidget* parent = nullptr);
    ~Inspector() override;

    /// Puts the cursor in a node's name or a note's text.
    void start_typing();
    /// Stores what is typed but not yet entered.
    void finish_typing();

private:
    void follow();
    [[nodiscard]] Form* make_form(const Selection& selection) const;

    Session& session_;
    GraphScene& scene_;
    Commands& commands_;
    Form* form_ = nullptr;
    QString shown_;  ///< Tells whether the form's rows still fit.
    QTimer follow_soon_;
};

}  // namespace udop::editor
