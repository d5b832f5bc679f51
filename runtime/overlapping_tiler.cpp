#include <list>

#include "runtime/assemble.hpp"
#include "runtime/footprint.hpp"
#include "runtime/tiler.hpp"

namespace udop {
namespace {

/// One worker's small arrays. One that is no longer read leaves its buffer, still in the cache, to the next.
class Scratch {
public:
    explicit Scratch(Memory& memory) : memory_(memory) {}

    /// A block that stays as it is until `last_reader` has been computed.
    Block& take(const Port& port, const Box& box, int last_reader) {
        auto slot = std::ranges::find_if(slots_, [&](const Slot& some) { return some.last_reader < level_; });
        if (slot == slots_.end()) slot = slots_.emplace(slot);
        const BlockLayout layout = lay_out_block(port.type, box, packing_of(port, memory_, true));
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

class OverlappingTiler final : public Tiler {
public:
    OverlappingTiler(const TeamPass& pass, const Box& interior)
        : pass_(pass), geometry_(pass.geometry), interior_(interior) {
        for (int level = 0; level < geometry_.level_count(); level++) {
            std::vector<BlockPtr>& results = results_.emplace_back(geometry_.node(level).outputs.size());
            for (int output = 0; output < std::ssize(results); output++) {
                const Product& made = geometry_.product({level, output});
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
        Targets targets;
    };

    // Tiles lie at multiples of their size, which keeps vectors aligned.
    void walk_over(const Box& region, Walk& walk) const {
        if (region.empty()) return;
        Point size = pass_.tile;
        Box tiles = region;
        for (int axis = 0; axis < size.rank(); axis++) {
            if (size[axis] == 0) size[axis] = geometry_.grid()[axis];
            tiles.begin[axis] = region.begin[axis] / size[axis];
            tiles.end[axis] = divide_up(region.end[axis], size[axis]);
        }
        for_each_point(tiles, [&](const Point& position) {
            Box tile{position, position};
            for (int axis = 0; axis < size.rank(); axis++) {
                tile.begin[axis] *= size[axis];
                tile.end[axis] = tile.begin[axis] + size[axis];
            }
            tile = intersect(tile, region);
            for (int level = 0; level < geometry_.level_count(); level++) compute_level(level, tile, walk);
        });
    }

    void compute_level(int level, const Box& tile, Walk& walk) const {
        const Box domain = geometry_.domain(level, tile);
        std::vector<Target>& targets = walk.targets[level];
        walk.scratch.begin_level(level);
        for (int output = 0; output < std::ssize(targets); output++) {
            const Product& made = geometry_.product({level, output});
            if (made.port.reduction) {
                targets[output].block = pass_.team(level).members()[walk.worker].partials[output].get();
                continue;
            }
            // What lies outside the tile is another worker's to write.
            const Box room = geometry_.room({level, output}, tile);
            const bool in_place = made.is_kept && room == project(tile, made.port, made.shape);
            targets[output].block = in_place ? results_[level][output].get()
                                             : &walk.scratch.take(made.port, room, made.last_reader);
        }
        walk.caller.compute(level, domain, walk.targets, tile);

        for (int output = 0; output < std::ssize(targets); output++) {
            const Product& made = geometry_.product({level, output});
            Block* const result = results_[level][output].get();
            if (result != nullptr && result != targets[output].block)
                copy_box(*targets[output].block, *result, project(tile, made.port, made.shape));
        }
    }

    const TeamPass& pass_;
    const PassGeometry& geometry_;
    Box interior_;
    std::vector<std::vector<BlockPtr>> results_;  // By level and output. Null for what is not kept.
};

}  // namespace

std::unique_ptr<Tiler> make_overlapping_tiler(const TeamPass& pass, const Box& interior) {
    return std::make_unique<OverlappingTiler>(pass, interior);
}

}  // namespace udop
