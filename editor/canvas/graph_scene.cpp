#include "editor/canvas/graph_scene.hpp"

#include <QGraphicsSceneHelpEvent>
#include <QToolTip>
#include <algorithm>

#include "editor/canvas/geometry.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {

/// The stages of a node, or of all the nodes in a subgraph, as one.
struct Total {
    const StageRecord* widest = nullptr;
    int stages = 0;
    double seconds = 0;
    bool has_bottleneck = false;
};

std::map<std::string, Total> totals_of(const RunRecord& record, const std::string& prefix) {
    std::map<std::string, Total> totals;
    for (const auto& [name, stage] : record.stages) {
        if (!name.starts_with(prefix)) continue;
        Total& total = totals[name.substr(prefix.size(), name.find('.', prefix.size()) - prefix.size())];
        if (total.widest == nullptr || stage.workers.size() > total.widest->workers.size())
            total.widest = &stage;
        total.stages++;
        total.seconds += stage.seconds;
        total.has_bottleneck = total.has_bottleneck || name == record.bottleneck;
    }
    return totals;
}

QString workers_text(const StageRecord& stage) {
    const long gpus =
        std::ranges::count_if(stage.workers, [](const Seat& seat) { return seat.gpu.has_value(); });
    const long cores = std::ssize(stage.workers) - gpus;
    if (gpus == 0) return counted(cores, "worker");
    return counted(gpus, stage.target == "opencl" ? "OpenCL device" : "GPU") +
           (cores == 0 ? "" : " + " + counted(cores, "core"));
}

BlockResult result_of(const Total& total, const Block& block, double longest) {
    const StageRecord& stage = *total.widest;
    return {.kernel = block.kind == Block::Kind::subgraph ? counted(total.stages, "node") : qt(stage.kernel),
            .workers = workers_text(stage),
            .time = stage.ran ? duration_text(total.seconds) : QString(),
            .share = longest > 0 ? total.seconds / longest : 0,
            .is_bottleneck = total.has_bottleneck};
}

}  // namespace

GraphScene::GraphScene(Session& session, QObject* parent) : QGraphicsScene(parent), session_(session) {
    setItemIndexMethod(NoIndex);  // Long wires defeat the tree, and moving them rebuilds it.
    connect(&session_, &Session::changed, this, &GraphScene::mirror);
    connect(&session_, &Session::scope_changed, this, &GraphScene::clearSelection);
    mirror();
}

GraphScene::~GraphScene() { blockSignals(true); }

void GraphScene::mirror() {
    const Diagram& diagram = session_.diagram();
    const Selection before = selection();
    {
        // No one may look at the selection while items are half gone.
        const QSignalBlocker quiet(this);
        std::set<Connection> wanted;
        for (const Wire& wire : diagram.wires) wanted.insert(wire.ends);
        std::erase_if(wires_, [&](const auto& wire) { return !wanted.contains(wire.first); });
        mirror_blocks(diagram);
        for (const Wire& wire : diagram.wires) {
            std::unique_ptr<WireItem>& item = wires_[wire.ends];
            if (!item)
                item = make_item<WireItem>(wire, *blocks_.at(wire.ends.from.node),
                                           *blocks_.at(wire.ends.to.node));
            item->set_wire(wire);
        }
        mirror_notes(diagram);
        place_labels();
        mirror_loop();
    }
    if (selection() != before) Q_EMIT selectionChanged();
    Q_EMIT mirrored();
}

void GraphScene::mirror_blocks(const Diagram& diagram) {
    std::erase_if(blocks_, [&](const auto& block) { return !diagram.spots.contains(block.first); });
    for (const Block& block : diagram.blocks) {
        std::unique_ptr<BlockItem>& item = blocks_[block.name];
        if (!item) item = make_item<BlockItem>(block);
        item->set_block(block);
        item->setPos(to_point(diagram.spots.at(block.name)));
    }
    mirror_results();
}

void GraphScene::mirror_notes(const Diagram& diagram) {
    notes_.resize(diagram.notes.size());
    for (int index = 0; index < std::ssize(notes_); index++) {
        if (!notes_[index]) notes_[index] = make_item<NoteItem>(index);
        notes_[index]->set_note(diagram.notes[index]);
    }
}

void GraphScene::place_labels() {
    LabelPlacer placer;
    for (const auto& [name, item] : blocks_) placer.reserve(item->outline());
    for (const auto& [ends, item] : wires_) item->place_label(placer);
}

void GraphScene::mirror_loop() {
    loop_.reset();
    const std::optional<LoopFrame> loop =
        loop_frame(session_.caller(), session_.caller_name(), session_.survey());
    if (!loop) return;
    const BlockItem& inputs = *block(std::string(inlet));
    const BlockItem& outputs = *block(std::string(outlet));
    QList<QLineF> lines;
    for (const auto& [output, input] : loop->carries) {
        const bool is_whole =
            outputs.block().pin(true, output) != nullptr && inputs.block().pin(false, input) != nullptr;
        lines << (is_whole ? QLineF(outputs.body().right(), outputs.pin_position(true, output).y(),
                                    inputs.body().left(), inputs.pin_position(false, input).y())
                           : QLineF());
    }
    loop_ = make_item<LoopItem>(itemsBoundingRect(), *loop, lines);
}

void GraphScene::mirror_results() {
    const std::map<std::string, Total> totals = totals_of(record_, session_.scope().prefix);
    double longest = 0;
    for (const auto& [name, total] : totals) longest = std::max(longest, total.seconds);
    for (const auto& [name, item] : blocks_) {
        const auto total = totals.find(name);
        item->set_result(total == totals.end()
                             ? std::nullopt
                             : std::optional(result_of(total->second, item->block(), longest)));
    }
}

void GraphScene::set_record(RunRecord record) {
    record_ = std::move(record);
    mirror();
}

void GraphScene::mark_probes(const std::function<bool(const Connection&)>& is_probed) {
    for (const auto& [ends, item] : wires_) item->set_probed(is_probed(ends));
}

BlockItem* GraphScene::block(const std::string& name) const {
    const auto found = blocks_.find(name);
    return found == blocks_.end() ? nullptr : found->second.get();
}

WireItem* GraphScene::wire(const Connection& ends) const {
    const auto found = wires_.find(ends);
    return found == wires_.end() ? nullptr : found->second.get();
}

BlockItem* GraphScene::block_at(const QPointF& point) const {
    for (QGraphicsItem* item : items(point, Qt::IntersectsItemBoundingRect))
        if (auto* found = dynamic_cast<BlockItem*>(item); found != nullptr && found->body().contains(point))
            return found;
    return nullptr;
}

std::optional<PinRef> GraphScene::pin_at(const QPointF& point, double reach) const {
    for (QGraphicsItem* item :
         items(QRectF(point, point).adjusted(-reach, -1, reach, 1), Qt::IntersectsItemBoundingRect)) {
        const auto* near = dynamic_cast<BlockItem*>(item);
        if (near == nullptr) continue;
        if (std::optional<PinRef> pin = near->pin_near(point, reach)) return pin;
        if (near->body().contains(point)) break;  // It hides those below it.
    }
    return std::nullopt;
}

Selection GraphScene::selection() const {
    Selection selection;
    for (const QGraphicsItem* item : selectedItems()) {
        if (const auto* node = dynamic_cast<const BlockItem*>(item))
            selection.nodes.insert(node->block().name);
        if (const auto* line = dynamic_cast<const WireItem*>(item)) selection.wires.insert(line->wire().ends);
        if (const auto* note = dynamic_cast<const NoteItem*>(item)) selection.notes.insert(note->index());
    }
    return selection;
}

void GraphScene::select(const Selection& selection) {
    {
        const QSignalBlocker once_for_all(this);
        for (const auto& [name, item] : blocks_) item->setSelected(selection.nodes.contains(name));
        for (const auto& [ends, item] : wires_) item->setSelected(selection.wires.contains(ends));
        for (const auto& item : notes_) item->setSelected(selection.notes.contains(item->index()));
    }
    Q_EMIT selectionChanged();
}

void GraphScene::select_all() {
    Selection all;
    for (const auto& [name, item] : blocks_) all.nodes.insert(name);
    for (const auto& item : notes_) all.notes.insert(item->index());
    select(all);
}

QRectF GraphScene::bounds_of(const Selection& selection) const {
    QRectF bounds;
    for (const std::string& name : selection.nodes)
        if (const BlockItem* item = block(name)) bounds |= item->outline();
    for (const Connection& ends : selection.wires)
        if (const WireItem* item = wire(ends))
            bounds |= QRectF(item->middle() - QPointF(60, 20), QSizeF(120, 40));
    for (const int index : selection.notes) bounds |= notes_.at(index)->sceneBoundingRect();
    return bounds;
}

void GraphScene::helpEvent(QGraphicsSceneHelpEvent* event) {
    const QGraphicsItem* item = itemAt(event->scenePos(), {});
    QString tip;
    if (const auto* node = dynamic_cast<const BlockItem*>(item)) tip = node->tool_tip(event->scenePos());
    if (const auto* line = dynamic_cast<const WireItem*>(item)) tip = line->tool_tip();
    QToolTip::showText(event->screenPos(), tip, event->widget());
    event->setAccepted(!tip.isEmpty());
}

}  // namespace udop::editor
