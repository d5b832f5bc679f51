#pragma once

#include <QPainter>

#include "editor/canvas/geometry.hpp"

// What several kinds of item draw alike.
namespace udop::editor {

/// How far the canvas is zoomed where this painter draws.
double scale_of(const QPainter& painter);

QColor colour_of(const PortForm& form);
QColor colour_of(Severity severity);
QColor header_colour(const Block& block);

/// One line, centred on the rectangle's height.
void draw_text(QPainter& painter, const QRectF& line, Qt::Alignment side, const QString& text,
               Lettering lettering, const QColor& colour);
QRectF label_rect(const QPointF& centre, const QString& text);
/// Small text on a patch that hides the line behind it.
void draw_label(QPainter& painter, const QPointF& centre, const QString& text, const QColor& colour,
                const QColor& patch);
void draw_badge(QPainter& painter, const QPointF& centre, Severity severity);

/// `lines` go from each carried output to its input. A null one is for a carry that names no port.
void draw_loop(QPainter& painter, const QRectF& content, const LoopFrame& loop, const QList<QLineF>& lines);

QString tool_tip_of(const Findings& findings);

}  // namespace udop::editor
