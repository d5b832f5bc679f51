#pragma once

#include "model/planning/fusable.hpp"
#include "profiler/survey.hpp"

namespace udop {

/// Sets `Cost::fused` for the range's patterns that have a tiling to offer: the stored one of the first survey that has
/// any, or else the model's. `surveys` has one for each kind of host.
void offer_tilings(const Application& app, const Fusable& range, const Cluster& cluster,
                   const HostKinds& kinds, const std::vector<const KindSurvey*>& surveys,
                   const ProfileDatabase& database, Costs& costs);

}  // namespace udop
