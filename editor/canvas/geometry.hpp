#pragma once

#include <QFont>
#include <QPainterPath>
#include <QRectF>

#include "editor/document/diagram.hpp"

// Sizes on the canvas, in its own units: pixels at 100%.
namespace udop::editor {

inline constexpr double header_height = 26;
inline constexpr double title_height = 20;
inline constexpr double pin_pitch = 20;
inline constexpr double fact_height = 16;
inline constexpr double result_height = 40;
inline constexpr double text_margin = 12;
inline constexpr double grid_pitch = 10;

/// Below these scales, small text and then all detail is left out.
inline constexpr double small_text_scale = 0.45;
inline constexpr double detail_scale = 0.16;

enum class Lettering { name, port, small };
const QFont& canvas_font(Lettering lettering);
double text_width(const QString& text, Lettering lettering);

inline QPointF to_point(const Spot& spot) { return {spot.x, spot.y}; }
inline Spot to_spot(const QPointF& point) { return {point.x(), point.y()}; }
QPointF snapped(const QPointF& point);

/// What its header says: its name, or "Inputs" and "Outputs".
QString heading_of(const Block& block);
/// A block's position is its body's top left corner.
QRectF body_of(const Block& block, bool with_result);
double pin_y(const Block& block, std::size_t index);
double facts_y(const Block& block);
/// The frame of a loop around `content`, with a lane below for each carried value.
QRectF frame_around(const QRectF& content, const LoopFrame& loop);
QRectF note_rect(const QString& text);

/// Straight lines with rounded corners.
QPainterPath rounded_line(const QList<QPointF>& points);
/// A wire between two pins. One that runs backwards goes round the blocks at its ends.
QPainterPath wire_path(const QPointF& from, const QPointF& to, const QRectF& producer = {},
                       const QRectF& consumer = {});

/// Spots for the blocks that have none, below those that have one.
Spots arrange_unplaced(const Diagram& diagram);

}  // namespace udop::editor
