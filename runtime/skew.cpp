#include "runtime/skew.hpp"

#include <map>

#include "runtime/footprint.hpp"

namespace udop {
namespace {

/// An array of the pass: a product, or the token at an input of a first level.
struct Version {
    LevelPort at;
    bool is_input = false;

    bool operator==(const Version&) const = default;
};

/// A block that holds the versions of one output in turn.
struct VersionSlot {
    BlockPtr block;
    Version occupant;
    int busy_until = none;  ///< The last level that reads the occupant.
};

class SkewPlanner {
public:
    SkewPlanner(const TeamPass& pass, const Point& grain)
        : pass_(pass), geometry_(pass.geometry), grain_(grain) {}

    void offer(const Spare& spare) {
        const BlockPtr& block = pass_.inputs[spare.input.level][spare.input.port];
        const LevelPort output{spare.output.node - geometry_.level(0).node, spare.output.port};
        if (!block->box().contains(
                pass_.team(output.level).room_for_output(output.port, largest_room(output))))
            return;
        block->forget_contents();
        slots_[spare.output].push_back({block, {spare.input, true}, spare.input.level});
    }

    Skew plan() && {
        for (int level = 0; level < geometry_.level_count(); level++) {
            skew_.lags.push_back(level == 0 ? Point::filled(grain_.rank(), 0) : skew_.lags.back());
            const std::vector<LevelPort>& sources = geometry_.level(level).sources;
            for (int input = 0; input < std::ssize(sources); input++)
                if (!sources[input].is_outside()) stay_behind(sources[input].level, {level, input});

            const std::size_t outputs = geometry_.node(level).outputs.size();
            skew_.blocks.emplace_back(outputs);
            skew_.targets.emplace_back(outputs);
            for (int output = 0; output < static_cast<int>(outputs); output++)
                if (!geometry_.product({level, output}).port.reduction) house({level, output});
        }
        return std::move(skew_);
    }

private:
    [[nodiscard]] Version read_by(LevelPort input) const {
        const LevelPort source = geometry_.level(input.level).sources[input.port];
        return source.is_outside() ? Version{{geometry_.member(input.level), input.port}, true}
                                   : Version{source};
    }

    /// The earliest array that is known to have the rim that this level's `border` would copy from `version`.
    [[nodiscard]] Version origin_of_rim(Version version, int level) const {
        while (!version.is_input) {
            const int border = geometry_.product(version.at).port.border;
            if (border == none ||
                rim_widths(geometry_.node(version.at.level)) != rim_widths(geometry_.node(level)))
                break;
            version = read_by({version.at.level, border});
        }
        return version;
    }

    /// Holds all versions of the output.
    [[nodiscard]] Box largest_room(LevelPort output) const {
        Box room = geometry_.room(output, pass_.share);
        for (int level = 0; level < geometry_.level_count(); level++)
            if (geometry_.member(level) == geometry_.member(output.level))
                room = hull(room, geometry_.room({level, output.port}, pass_.share));
        return room;
    }

    /// Keeps the newest level behind another by the halo of an input.
    void stay_behind(int leader, LevelPort input) {
        const Node& reader = geometry_.node(input.level);
        const Point halo = split_halo(reader, reader.inputs[input.port]);
        Point& lag = skew_.lags.back();
        for (int axis = 0; axis < lag.rank(); axis++)
            lag[axis] = std::max(
                lag[axis], skew_.lags[leader][axis] + divide_up(halo[axis], grain_[axis]) * grain_[axis]);
    }

    void house(LevelPort output) {
        const LevelProduct& made = geometry_.product(output);
        std::vector<VersionSlot>& slots = slots_[{geometry_.level(output.level).node, output.port}];
        auto slot = std::ranges::find_if(
            slots, [&](const VersionSlot& some) { return some.busy_until < output.level; });
        bool has_rim = false;
        if (slot == slots.end()) {
            slot = slots.insert(
                slot, {pass_.team(output.level).allocate_output(output.port, largest_room(output))});
        } else {
            for (int reader = 0; reader <= slot->busy_until; reader++)
                for (int input = 0; input < std::ssize(geometry_.level(reader).sources); input++)
                    if (read_by({reader, input}) == slot->occupant) stay_behind(reader, {reader, input});
            has_rim = made.port.border != none &&
                      origin_of_rim(slot->occupant, output.level) == origin_of_rim({output}, output.level);
        }
        slot->occupant = {output};
        slot->busy_until = made.last_reader;
        skew_.blocks.back()[output.port] = slot->block;
        skew_.targets.back()[output.port] = {slot->block.get(), has_rim};
    }

    const TeamPass& pass_;
    const PassGeometry& geometry_;
    Point grain_;
    std::map<PortRef, std::vector<VersionSlot>> slots_;
    Skew skew_;
};

}  // namespace

Skew plan_skew(const TeamPass& pass, const std::vector<Spare>& spares, const Point& grain) {
    SkewPlanner planner(pass, grain);
    for (const Spare& spare : spares) planner.offer(spare);
    return std::move(planner).plan();
}

}  // namespace udop
