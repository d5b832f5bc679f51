#pragma once

#include <vector>

#include "model/planning/traffic.hpp"

namespace udop {

/// How good a placed schedule is. Less is better.
struct Score {
    double excess_bytes = 0;  ///< By which memories overflow.
    /// Of the run, and a trifle for each host and worker, which settles ties. They count 1.5 to 2 times if a source
    /// that blocks would hold tokens back.
    double seconds = 0;
    int hosts = 0;

    /// Whether it is less by more than rounding, or than this fraction of the other's seconds.
    [[nodiscard]] bool beats(const Score& other, double margin = 1e-10) const;
};

/// A placed schedule that can be changed on trial. Only the links of the changed nodes are looked at again.
class Scorer {
public:
    Scorer(const Problem& problem, Schedule schedule);
    Scorer(const Scorer&) = delete;
    Scorer& operator=(const Scorer&) = delete;
    ~Scorer() = default;

    /// With the changes on trial.
    [[nodiscard]] const Schedule& schedule() const { return schedule_; }
    /// Without them.
    [[nodiscard]] const Score& score() const { return score_; }
    [[nodiscard]] double period() const;
    /// Roughly the nanoseconds that scoring has taken, by a count that is the same on every machine.
    [[nodiscard]] long effort() const { return effort_; }

    void change(int node, const Cost& cost, std::vector<Worker> workers);
    /// Keeps the changes on trial if they make a score that beats `bar`, and otherwise undoes them.
    bool keep_if_beats(const Score& bar);
    void undo();

private:
    struct Former {
        int node = none;
        Cost cost;
        std::vector<Worker> workers;
        NodeLayout layout;
    };

    Score measure(const Score* bar);
    void recross(int link);
    void end_trial();

    const Problem& problem_;
    Schedule schedule_;
    std::vector<NodeLayout> layouts_;
    std::vector<Crossing> crossings_;
    long trial_ = 0;
    std::vector<long> last_trial_;  ///< In which each node was changed.
    std::vector<Former> former_nodes_;
    std::vector<std::pair<int, Crossing>> former_crossings_;
    std::vector<char> in_use_;
    long effort_ = 0;
    Score score_;
};

/// A placed schedule with its score.
struct Scored {
    Schedule schedule;
    Score score;
};

}  // namespace udop
