#include "editor/hardware/placement_view.hpp"

#include <QHelpEvent>
#include <QLocale>
#include <QPainter>
#include <QPainterPath>
#include <QScrollBar>
#include <QToolTip>
#include <algorithm>

#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {
namespace {

constexpr int least_named_width = 56;
constexpr std::size_t most_tenants_in_tip = 12;

QColor idle_colour() { return blend(theme().surface, theme().border, theme().dark ? 0.8 : 0.45); }

/// Cores are squarish and GPUs are round.
QPainterPath outline_of(const QRect& rect, bool is_gpu) {
    const double side = std::min(rect.width(), rect.height());
    const double radius = is_gpu ? std::min(side / 2, 14.0) : std::min(side / 7, 4.0);
    QPainterPath path;
    path.addRoundedRect(rect, radius, radius);
    return path;
}

/// The part of `rect` for one of `count` tenants.
QRectF share_of(const QRectF& rect, std::size_t index, std::size_t count, bool stacked) {
    const double size = (stacked ? rect.height() : rect.width()) / static_cast<double>(count);
    const double start = size * static_cast<double>(index);
    return stacked ? QRectF(rect.x(), rect.y() + start, rect.width(), size)
                   : QRectF(rect.x() + start, rect.y(), size, rect.height());
}

void paint_shares(QPainter& painter, const QRect& rect, const std::vector<QColor>& colours, bool is_gpu,
                  bool stacked) {
    const QPainterPath outline = outline_of(rect, is_gpu);
    if (colours.size() <= 1) return painter.fillPath(outline, colours.empty() ? idle_colour() : colours[0]);
    for (std::size_t index = 0; index < colours.size(); index++) {
        painter.save();
        painter.setClipRect(share_of(rect, index, colours.size(), stacked), Qt::IntersectClip);
        painter.fillPath(outline, colours[index]);
        painter.restore();
    }
}

QString memory_text(const std::optional<long>& bytes) {
    return bytes ? ", " + QLocale::c().formattedDataSize(*bytes, 1) : "";
}

}  // namespace

void paint_seat(QPainter& painter, const QRect& rect, const std::vector<QColor>& colours, bool is_gpu) {
    paint_shares(painter, rect, colours, is_gpu, false);
}

PlacementView::PlacementView(const Placement& placement) : placement_(placement) {
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalScrollBar()->setSingleStep(20);
    viewport()->setMouseTracking(true);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    setFont(small);
}

void PlacementView::lay_out() {
    // Room is always left for the scroll bar, or its coming would change the layout that called for it.
    const QSize room(width() - verticalScrollBar()->sizeHint().width(), height());
    layout_ = lay_out_cards(placement_.cluster, placement_.cards, room, fontMetrics());
    verticalScrollBar()->setPageStep(room.height());
    verticalScrollBar()->setRange(0, std::max(layout_.height - room.height(), 0));
    viewport()->update();
}

void PlacementView::reveal() {
    viewport()->update();
    const auto stands_out = [&](const Tenant& tenant) { return !placement_.stages[tenant.stage].faded; };
    std::optional<int> first;
    for (std::size_t card = 0; card < layout_.places.size(); card++)
        for (const auto& [core, tenants] : placement_.cards[card].cores) {
            if (std::ranges::none_of(tenants, stands_out)) continue;
            const QRect rect = layout_.places[card].core(core);
            if (viewport()->rect().contains(rect.translated(-scrolled()))) return;
            if (!first) first = rect.center().y();
        }
    if (first) verticalScrollBar()->setValue(*first - height() / 2);
}

QPoint PlacementView::scrolled() const { return {0, verticalScrollBar()->value()}; }

QRect PlacementView::core_rect(int card, int core) const {
    return layout_.places.at(card).core(core).translated(-scrolled());
}

std::vector<PlacementView::Cell> PlacementView::cells_in(std::size_t card, const QRect& area) const {
    const HostCard& host = placement_.cards[card];
    const HostGroup& group = placement_.cluster.groups[host.group];
    const CardPlace& place = layout_.places[card];
    std::vector<Cell> cells;
    const auto add = [&](const QRect& rect, bool is_gpu, int number, const Tenants& tenants) {
        if (rect.intersects(area))
            cells.push_back({rect, is_gpu, number, tenants.contains(number) ? &tenants.at(number) : nullptr,
                             QString(!is_gpu                       ? "core %1"
                                     : group.gpus[number].has_cuda ? "GPU %1"
                                                                   : "OpenCL %1")
                                 .arg(number)});
    };
    for (int core = 0; core < group.cores; core++) add(place.core(core), false, core, host.cores);
    const int gpus = static_cast<int>(group.gpus.size());
    for (int gpu = 0; gpu < gpus; gpu++) add(place.gpu(gpu, gpus), true, gpu, host.gpus);
    return cells;
}

bool PlacementView::names_fit(const Cell& cell) const {
    return cell.rect.width() >= least_named_width &&
           cell.rect.height() >= fontMetrics().height() * (cell.tenants ? std::ssize(*cell.tenants) : 1);
}

std::optional<PlacementView::Hit> PlacementView::hit_at(QPoint point) const {
    point += scrolled();
    const auto place = std::ranges::find_if(
        layout_.places, [&](const CardPlace& candidate) { return candidate.frame.contains(point); });
    if (place == layout_.places.end()) return std::nullopt;
    Hit hit{.card = static_cast<std::size_t>(place - layout_.places.begin())};
    for (const Cell& cell : cells_in(hit.card, {point, point})) {
        hit.cell = cell;
        for (std::size_t index = 0; cell.tenants != nullptr && index < cell.tenants->size(); index++)
            if (share_of(cell.rect, index, cell.tenants->size(), names_fit(cell)).contains(point))
                hit.stage = (*cell.tenants)[index].stage;
    }
    return hit;
}

QString PlacementView::tip_at(QPoint point) const {
    const std::optional<Hit> hit = hit_at(point);
    if (!hit) return {};
    const HostCard& card = placement_.cards[hit->card];
    const HostGroup& group = placement_.cluster.groups[card.group];
    QStringList lines{card.title};
    if (const std::optional<Cell>& cell = hit->cell) {
        lines[0] += ", " + cell->name;
        if (cell->is_gpu) {
            const Gpu& gpu = group.gpus[cell->number];
            lines << (gpu.model.empty() ? "Any model" : qt(gpu.model)) + memory_text(gpu.memory);
        }
        const std::size_t count = cell->tenants == nullptr ? 0 : cell->tenants->size();
        if (count == 0 && !placement_.stages.empty()) lines << "Idle";
        if (count > 1) lines << QString("Shared by %1 workers, which take turns").arg(count);
        for (std::size_t index = 0; index < std::min(count, most_tenants_in_tip); index++) {
            const Tenant& tenant = (*cell->tenants)[index];
            const StageLabel& stage = placement_.stages[tenant.stage];
            lines << stage.name + (stage.kernel.isEmpty() ? "" : " (" + stage.kernel + ')');
            if (stage.workers > 1 && card.hosts == 1)
                lines.back() += QString(", worker %1 of %2").arg(tenant.worker + 1).arg(stage.workers);
        }
        if (count > most_tenants_in_tip) lines << QString("and %1 more").arg(count - most_tenants_in_tip);
    } else {
        if (!group.kind.empty()) lines << qt(group.kind);
        lines << counted(group.cores, "core") + memory_text(group.memory);
        if (const long gpus = devices_of(group, Target::cuda); gpus > 0)
            lines.back() += ", " + counted(gpus, "GPU");
        for (const OpenClDevice& device : group.opencl)
            lines << "OpenCL: " + (device.model.empty() ? qt(device.type) : qt(device.model));
    }
    for (QString& line : lines) line = line.toHtmlEscaped();
    lines[0] = "<b>" + lines[0] + "</b>";
    return "<p style='white-space: pre'>" + lines.join("<br>") + "</p>";
}

void PlacementView::paintEvent(QPaintEvent* event) {
    QPainter painter(viewport());
    painter.fillRect(event->rect(), theme().canvas);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(font());
    painter.translate(-scrolled());
    const QRect area = event->rect().translated(scrolled());
    for (std::size_t card = 0; card < layout_.places.size(); card++)
        if (layout_.places[card].frame.adjusted(0, 0, 3, 3).intersects(area)) paint_card(painter, card, area);
}

void PlacementView::paint_card(QPainter& painter, std::size_t card, const QRect& area) const {
    const HostCard& host = placement_.cards[card];
    const CardPlace& place = layout_.places[card];
    const QRectF frame = QRectF(place.frame).adjusted(0.5, 0.5, -0.5, -0.5);
    const double radius = std::min(frame.height() / 8, 6.0);
    painter.setPen(theme().border);
    painter.setBrush(theme().surface);
    if (host.hosts > 1) painter.drawRoundedRect(frame.translated(3, 3), radius, radius);
    painter.drawRoundedRect(frame, radius, radius);
    painter.setPen(host.cores.empty() ? theme().faint_text : theme().text);
    if (!place.title.isEmpty())
        painter.drawText(place.title, Qt::AlignVCenter | Qt::TextDontClip,
                         fontMetrics().elidedText(host.title, Qt::ElideMiddle, place.title.width()));
    for (const Cell& cell : cells_in(card, area)) paint_cell(painter, cell);
}

void PlacementView::paint_cell(QPainter& painter, const Cell& cell) const {
    std::vector<QColor> colours;
    if (cell.tenants != nullptr)
        for (const Tenant& tenant : *cell.tenants)
            colours.push_back(blend(series_colour(tenant.stage), theme().surface,
                                    placement_.stages[tenant.stage].faded ? 0.75 : 0));
    const bool named = names_fit(cell);
    paint_shares(painter, cell.rect, colours, cell.is_gpu, named);
    if (!named) return;
    if (colours.empty()) {
        painter.setPen(theme().faint_text);
        painter.drawText(cell.rect, Qt::AlignCenter, cell.name);
    }
    for (std::size_t index = 0; index < colours.size(); index++) {
        const StageLabel& stage = placement_.stages[(*cell.tenants)[index].stage];
        const QRectF share = share_of(cell.rect, index, colours.size(), true);
        QString text = fontMetrics().elidedText(stage.name, Qt::ElideMiddle, cell.rect.width() - 8);
        if (cell.is_gpu && share.height() >= 2 * fontMetrics().height()) text += '\n' + cell.name;
        painter.setPen(stage.faded ? theme().faint_text : Qt::white);
        painter.drawText(share, Qt::AlignCenter, text);
    }
}

void PlacementView::resizeEvent(QResizeEvent* /*event*/) { lay_out(); }

void PlacementView::mousePressEvent(QMouseEvent* event) {
    const std::optional<Hit> hit = hit_at(event->position().toPoint());
    if (event->button() == Qt::LeftButton && hit && hit->stage) Q_EMIT stage_chosen(*hit->stage);
}

void PlacementView::mouseMoveEvent(QMouseEvent* event) {
    const std::optional<Hit> hit = hit_at(event->position().toPoint());
    viewport()->setCursor(hit && hit->stage ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

bool PlacementView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QAbstractScrollArea::viewportEvent(event);
    const auto* const help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), tip_at(help->pos()), viewport());
    return true;
}

}  // namespace udop::editor
