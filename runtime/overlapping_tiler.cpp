#include <list>

#include "runtime/footprint.hpp"
#include "runtime/tiler.hpp"

namespace udop {
namespace {

/// One worker's small arrays. One that is no longer read leaves its buffer, still in the cache, to the next.
class Scratch {
public:
    explicit Scratch(Memory& memory) : memory_(memory) {}

    /// A block that stays as it is until `last_reader` has been computed.
    Block& take(const Port& port, const Box& box, const Packing& packing, int last_reader) {
        auto slot = std::ranges::find_if(slots_, [&](const Slot& some) { return some.last_reader < level_; });
        if (slot == slots_.end()) slot = slots_.emplace(slot);
        const BlockLayout layout = lay_out_block(port.type, box, packing);
        if (!slot->buffer || slot->bytes < layout.bytes) {
            slot->buffer = memory_.acquire(layout.bytes);
            slot->bytes = layout.bytes;
        }
        slot->last_reader = std::max(last_reader, level_);
        return slot->block.emplace(memory_, slot->buffer->data() + layout.offset, port.type, box,
                                   layout.strides);
    }

    void begin_level(int level) {
        if (level == 0)
            for (Slot& slot : slots_) slot.last_reader = none;
        level_ = level;
    }

private:
    struct Slot {
        BufferPtr buffer;
        std::size_t bytes = 0;
        int last_reader = none;
        std::optional<Block> block;
    };

    Memory& memory_;
    int level_ = 0;
    std::list<Slot> slots_;
};

/// By level, how much further than it must to compute along the last axis, so that its rows start aligned.
std::vector<long> slack_of_levels(const TeamPass& pass) {
    const PassGeometry& geometry = pass.geometry;
    const int last = pass.tile.rank() - 1;
    std::vector<long> reach(geometry.level_count()), slack(reach.size());
    for (int level = geometry.level_count() - 1; level >= 0; level--) {
        const Node& node = geometry.node(level);
        slack[level] = reach[level] - geometry.level(level).margin[last];
        for (std::size_t input = 0; input < node.inputs.size(); input++) {
            const LevelPort source = geometry.level(level).sources[input];
            if (source.is_outside()) continue;
            const long halo = divide_up(split_halo(node, node.inputs[input])[last], row_grain) * row_grain;
            reach[source.level] = std::max(reach[source.level], reach[level] + halo);
        }
    }
    constexpr long least_tile_over_reach = 16;
    const bool pays = std::ranges::max(reach) * least_tile_over_reach <= pass.tile[last];
    return pays ? slack : std::vector<long>(slack.size());
}

class OverlappingTiler final : public Tiler {
public:
    OverlappingTiler(const TeamPass& pass, const Box& interior)
        : pass_(pass), geometry_(pass.geometry), interior_(interior), slack_(slack_of_levels(pass)) {
        for (int level = 0; level < geometry_.level_count(); level++) {
            std::vector<BlockPtr>& results = results_.emplace_back(geometry_.node(level).outputs.size());
            for (int output = 0; output < std::ssize(results); output++) {
                const LevelProduct& made = geometry_.product({level, output});
                if (made.is_kept && !made.port.reduction)
                    results[output] = pass.team(level).allocate_output(output);
            }
        }
    }

    [[nodiscard]] BlockPtr result(LevelPort output) const override {
        return results_[output.level][output.port];
    }

    void compute(int worker, Part part) override {
        const Box share = pass_.team(0).points_of(pass_.team(0).members()[worker].shares, geometry_.grid());
        const Box rest = intersect(share, interior_);
        Walk walk{worker, {pass_, worker}, Scratch(pass_.memory)};
        for (const std::vector<BlockPtr>& results : results_) walk.targets.emplace_back(results.size());
        if (part == Part::rest) return walk_over(rest, walk);
        for (const Box& slab : subtract(share, rest)) walk_over(slab, walk);
    }

private:
    struct Walk {
        int worker;
        LevelCaller caller;
        Scratch scratch;
        LevelTargets targets;
    };

    // Tiles lie at multiples of their size from the origin, and the first also takes what is before that.
    void walk_over(const Box& region, Walk& walk) const {
        if (region.empty()) return;
        const Point origin = geometry_.tile_origin();
        Point size = pass_.tile;
        Box tiles = region;
        for (int axis = 0; axis < size.rank(); axis++) {
            if (size[axis] == 0) size[axis] = geometry_.grid()[axis];
            tiles.begin[axis] = std::max(region.begin[axis] - origin[axis], 0L) / size[axis];
            tiles.end[axis] = divide_up(std::max(region.end[axis] - origin[axis], 1L), size[axis]);
        }
        for_each_point(tiles, [&](const Point& position) {
            Box tile = region;
            for (int axis = 0; axis < size.rank(); axis++) {
                const long begin = origin[axis] + position[axis] * size[axis];
                if (position[axis] > tiles.begin[axis]) tile.begin[axis] = begin;
                tile.end[axis] = std::min(begin + size[axis], region.end[axis]);
            }
            for (int level = 0; level < geometry_.level_count(); level++) compute_level(level, tile, walk);
        });
    }

    void compute_level(int level, const Box& tile, Walk& walk) const {
        Box wide = tile;
        wide.begin[wide.rank() - 1] -= slack_[level];
        wide.end[wide.rank() - 1] += slack_[level];
        wide = intersect(wide, pass_.share);
        std::vector<LevelTarget>& targets = walk.targets[level];
        walk.scratch.begin_level(level);
        for (int output = 0; output < std::ssize(targets); output++) {
            const LevelProduct& made = geometry_.product({level, output});
            if (made.port.reduction) {
                if (geometry_.reduces(level))
                    targets[output].block = pass_.partials[walk.worker][level][output].get();
                continue;
            }
            // What lies outside the tile is another worker's to write.
            const Box room = geometry_.room({level, output}, wide);
            const bool in_place = made.is_kept && room == project(tile, made.port, made.shape);
            targets[output].block =
                in_place ? results_[level][output].get()
                         : &walk.scratch.take(made.port, room, pass_.team(level).packing(output),
                                              made.last_reader);
        }
        walk.caller.compute(level, geometry_.domain(level, wide), walk.targets, tile);

        for (int output = 0; output < std::ssize(targets); output++) {
            const LevelProduct& made = geometry_.product({level, output});
            Block* const result = results_[level][output].get();
            if (result != nullptr && result != targets[output].block)
                copy_box(*targets[output].block, *result, project(tile, made.port, made.shape));
        }
    }

    const TeamPass& pass_;
    const PassGeometry& geometry_;
    Box interior_;
    std::vector<long> slack_;
    std::vector<std::vector<BlockPtr>> results_;  // By level and output. Null for what is not kept.
};

}  // namespace

std::unique_ptr<Tiler> make_overlapping_tiler(const TeamPass& pass, const Box& interior) {
    return std::make_unique<OverlappingTiler>(pass, interior);
}

}  // namespace udop
