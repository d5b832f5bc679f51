#include "editor/canvas/wire_drag.hpp"

#include <QMenu>
#include <algorithm>

#include "editor/canvas/painting.hpp"
#include "editor/document/json_access.hpp"
#include "editor/document/matching.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"
#include "editor/style/widgets.hpp"

namespace udop::editor {
namespace {

constexpr double snap_reach = 22;

void make_wires(Session& session, const std::vector<Connection>& wires,
                const std::optional<Connection>& lifted, bool is_delayed) {
    session.edit(wires.empty() ? "Disconnect" : "Connect", [&](Json& graph) {
        const Json old_edge = lifted ? edge_of(graph, *lifted) : Json();
        for (const Connection& wire : wires) {
            const bool needs_delay = is_delayed && closes_cycle(graph, wire);
            add_wire(graph, wire);
            for (const Json::Member& member : members(old_edge))
                if (member.key != "from" && member.key != "to")
                    set_edge_key(graph, wire, member.key, member.value);
            if (needs_delay) set_edge_key(graph, wire, "delay", 1);
        }
        if (lifted && std::ranges::count(wires, *lifted) == 0) remove_wire(graph, *lifted);
    });
}

}  // namespace

WireDrag::WireDrag(Session& session, GraphScene& scene, QGraphicsView& view, const PinRef& pressed)
    : scene_(scene), view_(view), anchor_(pressed), hint_(make_paragraph({})) {
    if (const Wire* there = pressed.is_input ? session.diagram().wire_into(pressed.end) : nullptr) {
        lifted_ = there->ends;
        anchor_ = {there->ends.from, false};
        scene_.wire(*lifted_)->hide();
    }
    owner_ = scene_.block(anchor_.end.node)->block();
    for (const auto& entry : scene_.blocks()) {
        BlockItem& item = *entry.second;
        item.light_pins([&](const Pin& pin, bool is_input) {
            return PinRef{{entry.first, pin.name}, is_input} == anchor_ ||
                   !why_not(item.block(), pin, is_input);
        });
    }
    preview_->setZValue(2);
    scene_.addItem(preview_.get());
    hint_->setParent(&view_);
    hint_->setObjectName("wire_hint");
    hint_->setProperty("role", "card");
    hint_->setMargin(6);
    hint_->setMaximumWidth(360);
    hint_->setAttribute(Qt::WA_TransparentForMouseEvents);
}

WireDrag::~WireDrag() {
    for (const auto& [name, item] : scene_.blocks()) item->light_pins({});
    if (WireItem* item = lifted_ ? scene_.wire(*lifted_) : nullptr) item->show();
}

std::optional<std::string> WireDrag::why_not(const Block& block, const Pin& pin, bool is_input) const {
    if (is_input == anchor_.is_input) return "a wire runs from an output to an input";
    const Pin& own = *owner_.pin(anchor_.is_input, anchor_.end.port);
    return is_input ? why_unfit(owner_, own, block, pin) : why_unfit(block, pin, owner_, own);
}

Connection WireDrag::to(const End& end) const {
    return anchor_.is_input ? Connection{end, anchor_.end} : Connection{anchor_.end, end};
}

WireDrag::Landing WireDrag::landing_on(const Block& block) const {
    if (block.name == owner_.name) return {};
    const std::vector<Connection> namesakes =
        anchor_.is_input ? same_named(block, owner_) : same_named(owner_, block);
    if (!lifted_ && std::ranges::count(namesakes, to({block.name, anchor_.end.port})) > 0) return {namesakes};
    const Pin* pin =
        block.kind == Block::Kind::ports
            ? block.pin(!anchor_.is_input, "")
            : best_pin(block, !anchor_.is_input, *owner_.pin(anchor_.is_input, anchor_.end.port));
    if (pin != nullptr && !why_not(block, *pin, !anchor_.is_input)) return {{to({block.name, pin->name})}};
    return {.refusal = heading_of(block).toStdString() +
                       (anchor_.is_input ? " has no output that fits" : " has no free input that fits")};
}

WireDrag::Landing WireDrag::landing_at(const QPointF& point) const {
    if (const std::optional<PinRef> near = scene_.pin_at(point, snap_reach)) {
        if (*near == anchor_) return {};
        const Block& block = scene_.block(near->end.node)->block();
        if (lifted_ && near->is_input && near->end == lifted_->to) return {{*lifted_}};
        if (auto refusal = why_not(block, *block.pin(near->is_input, near->end.port), near->is_input))
            return {.refusal = std::move(refusal)};
        return {{to(near->end)}};
    }
    const BlockItem* item = scene_.block_at(point);
    return item != nullptr ? landing_on(item->block()) : Landing{.is_on_canvas = true};
}

WireDrag::Landing WireDrag::move_to(const QPoint& pointer) {
    const QPointF point = view_.mapToScene(pointer);
    Landing landing = landing_at(point);
    const auto position = [&](const End& end, bool is_input) {
        return scene_.block(end.node)->pin_position(is_input, end.port);
    };
    QPainterPath path;
    for (const auto& [output, input] : landing.wires)
        path.addPath(wire_path(position(output, false), position(input, true)));
    const QPointF fixed = position(anchor_.end, anchor_.is_input);
    if (landing.wires.empty()) path = anchor_.is_input ? wire_path(point, fixed) : wire_path(fixed, point);
    preview_->setPath(path);
    preview_->setPen(QPen(landing.refusal         ? theme().error
                          : landing.wires.empty() ? theme().accent
                                                  : theme().success,
                          2.2));
    show_hint(landing, pointer);
    return landing;
}

void WireDrag::show_hint(const Landing& landing, const QPoint& pointer) {
    QString text = qt(landing.refusal.value_or(""));
    if (landing.wires.size() > 1) text = QString("Connect %1 ports by name").arg(landing.wires.size());
    hint_->setText(text);
    hint_->adjustSize();
    hint_->move(std::max(0, std::min(pointer.x() + 16, view_.width() - hint_->width())),
                std::min(pointer.y() + 18, view_.height() - hint_->height()));
    hint_->setVisible(!text.isEmpty());
}

void land_wires(Session& session, const std::vector<Connection>& wires,
                const std::optional<Connection>& lifted, QWidget& parent, const QPoint& on_screen) {
    const bool is_cycle =
        !(lifted && has(edge_of(session.graph(), *lifted), "delay")) &&
        std::ranges::any_of(wires, [&](const auto& wire) { return closes_cycle(session.graph(), wire); });
    if (!is_cycle) return make_wires(session, wires, lifted, false);

    const Connection& wire = wires.front();
    const auto make_carry = [&session, wire] {
        session.edit_values("Carry " + wire.from.port,
                            [&](Json& graph) { carry(graph, wire.to.node, wire.from.port, wire.to.port); });
    };
    const bool is_own_input = wire.from.node == wire.to.node;
    if (is_own_input && session.diagram().block(wire.to.node)->loop &&
        session.diagram().wire_into(wire.to) != nullptr)
        return make_carry();

    auto* menu = new QMenu(&parent);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (is_own_input)
        menu->addAction(
            icon("loop"),
            as_caption(qt("Loop: repeat on each token, and carry " + wire.from.port + " to " + wire.to.port)),
            make_carry);
    menu->addAction(icon("undo"), "Feed back with a delay of one token, starting from 0",
                    [&session, wires, lifted] { make_wires(session, wires, lifted, true); });
    menu->addAction("Connect without a delay; another wire of the cycle will get one",
                    [&session, wires, lifted] { make_wires(session, wires, lifted, false); });
    menu->popup(on_screen);
    menu->setActiveAction(menu->actions().front());
}

}  // namespace udop::editor
