#pragma once

#include <memory>
#include <optional>

#include "runtime/level_caller.hpp"

namespace udop {

/// Long rows are cut only at multiples of this, which keeps vectors aligned.
inline constexpr long row_grain = 16;

/// Takes one team through one pass, a tile at a time.
class Tiler {
public:
    /// Where other hosts wait for a part of the results, the `shell` gives those, and the `rest` follows.
    enum class Part { shell, rest };

    virtual ~Tiler() = default;

    /// Where the pass leaves an array that is kept.
    [[nodiscard]] virtual BlockPtr result(LevelPort output) const = 0;
    /// Runs on each worker's core. A part begins once all workers have finished the one before.
    virtual void compute(int worker, Part part) = 0;
};

/// Each worker cuts its share into tiles, and computes the margins of each again. So arrays that only the pass reads
/// exist only for one tile, and never leave the cache. `interior` is what the shell leaves of the team's share.
std::unique_ptr<Tiler> make_overlapping_tiler(const TeamPass& pass, const Box& interior);

/// A first level's input that nothing reads after the pass, and the output that replaces it.
struct Spare {
    LevelPort input;
    PortRef output;
};

/// Each level follows the one before it at the distance of its halo, so no point is computed twice however deep the
/// pass.
std::unique_ptr<Tiler> make_skewed_tiler(const TeamPass& pass, const Box& interior,
                                         const std::vector<Spare>& spares);

}  // namespace udop
