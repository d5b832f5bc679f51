#pragma once

#include <QGraphicsScene>
#include <map>
#include <memory>

#include "editor/canvas/backdrop_items.hpp"
#include "editor/canvas/block_item.hpp"
#include "editor/canvas/wire_item.hpp"
#include "editor/document/nodes.hpp"
#include "editor/run/run_record.hpp"
#include "editor/session/session.hpp"

namespace udop::editor {

/// Mirrors a session's diagram as items, and touches only those that an edit has changed.
class GraphScene : public QGraphicsScene {
    Q_OBJECT

public:
    explicit GraphScene(Session& session, QObject* parent = nullptr);
    ~GraphScene() override;

    /// Each is null if there is none.
    [[nodiscard]] BlockItem* block(const std::string& name) const;
    [[nodiscard]] WireItem* wire(const Connection& ends) const;
    [[nodiscard]] BlockItem* block_at(const QPointF& point) const;
    [[nodiscard]] std::optional<PinRef> pin_at(const QPointF& point, double reach) const;
    [[nodiscard]] const auto& blocks() const { return blocks_; }
    [[nodiscard]] const auto& notes() const { return notes_; }

    [[nodiscard]] Selection selection() const;
    void select(const Selection& selection);
    void select_all();
    [[nodiscard]] QRectF bounds_of(const Selection& selection) const;

    void set_record(RunRecord record);
    void mark_probes(const std::function<bool(const Connection&)>& is_probed);

Q_SIGNALS:
    /// The items follow the diagram again.
    void mirrored();

protected:
    void helpEvent(QGraphicsSceneHelpEvent* event) override;

private:
    void mirror();
    void mirror_blocks(const Diagram& diagram);
    void mirror_notes(const Diagram& diagram);
    void place_labels();
    void mirror_loop();
    void mirror_results();

    template <class Item, class... Arguments>
    std::unique_ptr<Item> make_item(Arguments&&... arguments) {
        auto item = std::make_unique<Item>(std::forward<Arguments>(arguments)...);
        addItem(item.get());
        return item;
    }

    Session& session_;
    RunRecord record_;
    std::map<std::string, std::unique_ptr<BlockItem>> blocks_;
    std::map<Connection, std::unique_ptr<WireItem>> wires_;  ///< After the blocks, so destroyed before them.
    std::vector<std::unique_ptr<NoteItem>> notes_;
    std::unique_ptr<LoopItem> loop_;
};

}  // namespace udop::editor
