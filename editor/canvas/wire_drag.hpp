#pragma once

#include <QGraphicsPathItem>
#include <QGraphicsView>
#include <QLabel>
#include <memory>

#include "editor/canvas/graph_scene.hpp"

namespace udop::editor {

/// A wire that is being drawn. From a wired input it lifts the wire that is there.
class WireDrag {
public:
    WireDrag(Session& session, GraphScene& scene, QGraphicsView& view, const PinRef& pressed);
    WireDrag(const WireDrag&) = delete;
    WireDrag& operator=(const WireDrag&) = delete;
    ~WireDrag();

    /// What letting go at a point of the view would do.
    struct Landing {
        std::vector<Connection> wires;
        std::optional<std::string> refusal;
        bool is_on_canvas = false;
    };
    Landing move_to(const QPoint& pointer);

    /// The end that stays.
    [[nodiscard]] const PinRef& anchor() const { return anchor_; }
    [[nodiscard]] const std::optional<Connection>& lifted() const { return lifted_; }

private:
    [[nodiscard]] std::optional<std::string> why_not(const Block& block, const Pin& pin, bool is_input) const;
    [[nodiscard]] Connection to(const End& end) const;
    [[nodiscard]] Landing landing_at(const QPointF& point) const;
    [[nodiscard]] Landing landing_on(const Block& block) const;
    void show_hint(const Landing& landing, const QPoint& pointer);

    GraphScene& scene_;
    QGraphicsView& view_;
    PinRef anchor_;
    std::optional<Connection> lifted_;
    Block owner_;
    std::unique_ptr<QGraphicsPathItem> preview_ = std::make_unique<QGraphicsPathItem>();
    std::unique_ptr<QLabel> hint_;
};

/// Makes the wires as one step, in place of the lifted one. For one that closes a cycle it first asks how,
/// in a menu at `on_screen`.
void land_wires(Session& session, const std::vector<Connection>& wires,
                const std::optional<Connection>& lifted, QWidget& parent, const QPoint& on_screen);

}  // namespace udop::editor
