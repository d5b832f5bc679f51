#pragma once

#include "model/graph/balance.hpp"

namespace udop {

/// Sets the capacity of each stream of a block so that no buffer can cause a deadlock, and reports the cycles
/// that have too little delay.
///
/// Whether a run ends does not depend on the order in which actors fire. So it is enough to find one
/// timetable that works, and to give each stream the most tokens that it holds in that timetable. In ours each
/// actor steps at its steady rate, from the earliest start that its inputs allow. Where one input of a join
/// can fall behind without limit, the others are `unbounded`.
void size_buffers(const ActorNetwork& block, const Timing& timing, Draft& draft, Diagnostics& diagnostics);

}  // namespace udop
