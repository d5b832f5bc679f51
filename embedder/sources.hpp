#pragma once

#include <vector>

#include "model/planning/layout.hpp"

namespace udop {

/// One of a producer's workers, and the bytes that it supplies for each token of the application.
struct Supplier {
    long worker = 0;
    double bytes = 0;
};

/// Replaces `sources` by the workers that make what one of a link's consumer's sites needs, halos included.
/// If those are many more than `most`, a regular sample stands for them.
void find_sources(const Problem& problem, int link, const Pattern& producer, const Pattern& consumer,
                  const NodeSite& site, long most, std::vector<Supplier>& sources);

}  // namespace udop
