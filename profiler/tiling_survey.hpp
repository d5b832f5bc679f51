#pragma once

#include "profiler/tiling_probes.hpp"

namespace udop {

/// The searches for tilings on one kind of host, which follow from a survey's times. It refers to its arguments.
class TilingSurvey {
public:
    TilingSurvey(const Application& app, const Keys& keys, const KindSurvey& survey,
                 const std::vector<Fusable>& ranges);

    /// Whether each search that is worth its time is stored.
    [[nodiscard]] bool is_complete(const ProfileDatabase& database) const;
    /// Makes and stores the other searches, or with `again` all. A kernel that fails in them is left untiled.
    void measure(Venue& venue, ProfileDatabase& database, const Progress& progress, bool again) const;

private:
    [[nodiscard]] StoredTime search(const TilingProbe& probe, Venue& venue, double budget,
                                    const Progress& progress) const;
    [[nodiscard]] StoredTime row_of(const TilingProbe& probe, const FoundTiling& found) const;

    const Application& app_;
    const Keys& keys_;
    const KindSurvey& survey_;
    std::vector<TilingProbe> probes_;  ///< Those worth timing. Of like ones, only the first.
};

}  // namespace udop
