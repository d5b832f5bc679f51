#include "editor/canvas/canvas.hpp"

#include <QApplication>
#include <QDropEvent>
#include <QMimeData>
#include <algorithm>

#include "editor/canvas/geometry.hpp"
#include "editor/canvas/picker.hpp"
#include "editor/document/matching.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {
namespace {

constexpr double grab_reach = 11;

QPointF arrow_direction(int key) {
    return {key == Qt::Key_Right  ? 1.0
            : key == Qt::Key_Left ? -1.0
                                  : 0.0,
            key == Qt::Key_Down ? 1.0
            : key == Qt::Key_Up ? -1.0
                                : 0.0};
}

}  // namespace

Canvas::Canvas(Session& session, GraphScene& scene, Commands& commands, QWidget* parent)
    : NavigableView(scene, parent), session_(session), scene_(scene), commands_(commands) {
    setObjectName("canvas");
    setAcceptDrops(true);
    connect(&scene_, &GraphScene::mirrored, this, [this] {
        wire_drag_.reset();
        make_room();
        if (std::exchange(was_empty_, scene_.blocks().empty()) || was_empty_) viewport()->update();
    });
    connect(&session_, &Session::scope_changed, this, [this] {
        fit_all();
        setFocus();
    });
    // The advice on an empty canvas stays in the middle.
    connect(this, &Canvas::moved, this, [this] {
        if (was_empty_) viewport()->update();
    });
    edge_timer_.setInterval(16);
    connect(&edge_timer_, &QTimer::timeout, this, &Canvas::follow_pointer_at_edge);
}

void Canvas::anchor_to(QMenu& menu, const QPoint& on_screen) {
    menu_ = &menu;
    menu_spot_ = mapToScene(viewport()->mapFromGlobal(on_screen));
}

QPointF Canvas::spot_for_new() const {
    if (menu_) return menu_spot_;
    if (const QPoint pointer = viewport()->mapFromGlobal(QCursor::pos());
        viewport()->rect().contains(pointer))
        return mapToScene(pointer);
    QRectF room(visible_area().center() - QPointF(80, 60), QSizeF(180, 120));
    const auto is_taken = [&](const auto& block) { return block.second->outline().intersects(room); };
    while (std::ranges::any_of(scene_.blocks(), is_taken)) room.translate(0, 4 * grid_pitch);
    return room.topLeft();
}

void Canvas::pick_udop(const QPointF& spot, const QString& typed, const std::optional<PinRef>& pin) {
    std::vector<Picker::Choice> choices;
    std::vector<Picker::Choice> standard;
    std::vector<Picker::Choice> fit_anything;
    const Pin* anchor =
        pin ? session_.diagram().block(pin->end.node)->pin(pin->is_input, pin->end.port) : nullptr;
    for (const auto& entry : session_.survey().library) {
        const std::shared_ptr<const Component>& component = entry.second;
        const Udop& udop = component->udop;
        const Block block = block_for(udop);
        const Pin* port = anchor != nullptr ? best_pin(block, !pin->is_input, *anchor) : nullptr;
        if (component->faulty || (anchor != nullptr && port == nullptr)) continue;
        const auto take = [this, component, spot, pin] {
            pin ? commands_.add_udop_at_pin(component->udop, spot, *pin)
                : commands_.add_udop(component->udop, spot);
        };
        const std::string detail = port != nullptr ? port->name + ": " + describe(port->form) : udop.category;
        (udop.builtin             ? fit_anything
         : component->is_standard ? standard
                                  : choices)
            .push_back({qt(udop.name), qt(detail), qt(udop.description), take});
    }
    for (const auto* later : {&standard, &fit_anything})
        choices.insert(choices.end(), later->begin(), later->end());
    (new Picker(pin ? "Add a node that fits" : "Add a node", std::move(choices), this))
        ->pop_up(viewport()->mapToGlobal(mapFromScene(spot)), typed);
}

void Canvas::pick_node() {
    std::map<std::string, std::string> titles;
    for (const auto& [name, node] : session_.survey().nodes)
        titles[name] =
            node.component ? node.component->udop.name : node.subgraph->file->path.filename().string();
    for (const Block& block : session_.diagram().blocks)
        if (block.kind == Block::Kind::unknown) titles[session_.scope().prefix + block.name] = block.title;
    std::vector<Picker::Choice> choices;
    for (const auto& entry : titles)
        choices.push_back(
            {qt(entry.first), qt(entry.second), {}, [this, name = entry.first] { go_to(name); }});
    auto* picker = new Picker("Find a node by its name or UDOP", std::move(choices), this);
    picker->pop_up(mapToGlobal(QPoint((width() - picker->width()) / 2, 12)));
}

void Canvas::go_to(const std::string& full_name) {
    session_.enter(session_.scope_around(full_name).prefix);
    scene_.select({.nodes = {full_name.substr(session_.scope().prefix.size())}});
    if (scene_.selection().size() > 0) reveal(scene_.bounds_of(scene_.selection()));
    setFocus();
}

void Canvas::drawForeground(QPainter* painter, const QRectF& /*area*/) {
    if (!scene_.blocks().empty()) return;
    painter->save();
    painter->resetTransform();
    painter->setPen(theme().faint_text);
    painter->setFont(font());
    painter->drawText(viewport()->rect(), Qt::AlignCenter,
                      "Drag a UDOP here from the palette, or just type its name.\n\n"
                      "To use your own kernels, drop their folder here.");
    painter->restore();
}

void Canvas::showEvent(QShowEvent* event) {
    NavigableView::showEvent(event);
    if (!event->spontaneous()) QTimer::singleShot(0, this, &Canvas::fit_all);  // Once it has its size.
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    pressed_at_ = event->pos();
    if (wire_drag_ || event->button() == Qt::RightButton) return wire_drag_.reset();
    if (event->button() == Qt::LeftButton && !starts_panning(*event) && zoom() >= detail_scale)
        if (const std::optional<PinRef> pin = scene_.pin_at(mapToScene(event->pos()), grab_reach)) {
            wire_drag_ = std::make_unique<WireDrag>(session_, scene_, *this, *pin);
            wire_drag_->move_to(event->pos());
            return edge_timer_.start();
        }
    // Qt extends a selection only with Ctrl, and people try Shift as often.
    if (event->modifiers().testFlag(Qt::ShiftModifier)) event->setModifiers(Qt::ControlModifier);
    NavigableView::mousePressEvent(event);
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    if (wire_drag_) {
        wire_drag_->move_to(event->pos());
        return;
    }
    const bool is_twitch = (event->pos() - pressed_at_).manhattanLength() < 4;
    if (scene_.mouseGrabberItem() != nullptr && is_twitch) return;
    NavigableView::mouseMoveEvent(event);
    const auto* moved = dynamic_cast<BlockItem*>(scene_.mouseGrabberItem());
    if (moved != nullptr && !moved->has_wires() && scene_.selectedItems().size() == 1)
        offer_splice(moved->body(), &moved->block());
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    if (wire_drag_) return end_wire_drag(event->pos());
    const bool was_moving = scene_.mouseGrabberItem() != nullptr && !is_panning();
    if (event->modifiers().testFlag(Qt::ShiftModifier)) event->setModifiers(Qt::ControlModifier);
    NavigableView::mouseReleaseEvent(event);
    const std::optional<Connection> wire = offered_;
    offer_splice({}, nullptr);
    if (was_moving) commands_.finish_move(wire);
}

void Canvas::end_wire_drag(const QPoint& pointer) {
    const WireDrag::Landing landing = wire_drag_->move_to(pointer);
    const PinRef anchor = wire_drag_->anchor();
    const std::optional<Connection> lifted = wire_drag_->lifted();
    wire_drag_.reset();
    if ((pointer - pressed_at_).manhattanLength() < QApplication::startDragDistance()) return;
    if (landing.refusal) {
        Q_EMIT session_.refused(qt(*landing.refusal));
    } else if (!landing.wires.empty() || (lifted && landing.is_on_canvas)) {
        if (!lifted || landing.wires != std::vector{*lifted})
            land_wires(session_, landing.wires, lifted, *this, viewport()->mapToGlobal(pointer));
    } else if (landing.is_on_canvas) {
        pick_udop(mapToScene(pointer), {}, anchor);
    }
}

void Canvas::follow_pointer_at_edge() {
    if (!wire_drag_) return edge_timer_.stop();
    const QPoint pointer = viewport()->mapFromGlobal(QCursor::pos());
    const QRect inside = viewport()->rect();
    const QPoint beyond(pointer.x() - std::clamp(pointer.x(), inside.left(), inside.right()),
                        pointer.y() - std::clamp(pointer.y(), inside.top(), inside.bottom()));
    if (beyond.isNull()) return;
    pan_by(-beyond / 3);
    wire_drag_->move_to(pointer);
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    const QPointF point = mapToScene(event->pos());
    if (event->button() != Qt::LeftButton || scene_.pin_at(point, grab_reach)) return mousePressEvent(event);
    if (itemAt(event->pos()) == nullptr) return pick_udop(point);
    if (scene_.selection().size() == 1) Q_EMIT selection_opened();
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    const QPointF direction = arrow_direction(event->key());
    const bool is_typing = !event->text().isEmpty() && event->text().front().isLetter() &&
                           !event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier);
    if (event->key() == Qt::Key_Escape)
        wire_drag_ ? wire_drag_.reset() : scene_.clearSelection();
    else if (is_typing)
        pick_udop(spot_for_new(), event->text());
    else if (!direction.isNull() && scene_.selection().size() > 0)
        commands_.nudge(direction * grid_pitch);
    else if (!direction.isNull())
        pan_by((-40 * direction).toPoint());
    else
        NavigableView::keyPressEvent(event);
}

void Canvas::contextMenuEvent(QContextMenuEvent* event) {
    QGraphicsItem* item = itemAt(event->pos());
    if (event->reason() == QContextMenuEvent::Mouse && (item == nullptr || !item->isSelected())) {
        scene_.clearSelection();
        if (item != nullptr) item->setSelected(true);
    }
    Q_EMIT menu_wanted(event->globalPos());
}

void Canvas::offer_splice(const QRectF& area, const Block* block) {
    if (WireItem* item = offered_ ? scene_.wire(*offered_) : nullptr) item->set_offered(false);
    offered_.reset();
    if (block == nullptr) return;
    WireItem* nearest = nullptr;
    const auto distance = [&](const WireItem* wire) {
        return QLineF(wire->middle(), area.center()).length();
    };
    for (QGraphicsItem* item : scene_.items(area))
        if (auto* wire = dynamic_cast<WireItem*>(item);
            wire != nullptr && find_passage(session_.diagram(), wire->wire().ends, *block))
            if (nearest == nullptr || distance(wire) < distance(nearest)) nearest = wire;
    if (nearest == nullptr) return;
    nearest->set_offered(true);
    offered_ = nearest->wire().ends;
}

std::shared_ptr<const Component> Canvas::dragged_component(const QDropEvent& event) const {
    const auto found = session_.survey().library.find(event.mimeData()->data(udop_mime_type).toStdString());
    return found == session_.survey().library.end() ? nullptr : found->second;
}

void Canvas::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(dragged_component(*event) || event->mimeData()->hasUrls());
}

void Canvas::dragMoveEvent(QDragMoveEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    if (const auto component = dragged_component(*event)) {
        const Block block = block_for(component->udop);
        const QPointF point = mapToScene(event->position().toPoint());
        offer_splice(QRectF(point, point).adjusted(-6, -6, 6, 6), &block);
    }
}

void Canvas::dragLeaveEvent(QDragLeaveEvent* /*event*/) { offer_splice({}, nullptr); }

void Canvas::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    const std::optional<Connection> wire = offered_;
    offer_splice({}, nullptr);
    QPointF point = mapToScene(event->position().toPoint());
    if (const auto component = dragged_component(*event))
        wire ? commands_.add_udop_on_wire(component->udop, point, *wire)
             : commands_.add_udop(component->udop, point - QPointF(40, header_height / 2));
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile()) commands_.add_file(to_path(url.toLocalFile()), point);
        point.ry() += 14 * grid_pitch;
    }
    setFocus();
}

}  // namespace udop::editor
