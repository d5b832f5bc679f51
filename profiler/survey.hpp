#pragma once

#include "profiler/database.hpp"
#include "profiler/keys.hpp"
#include "profiler/rehearsal.hpp"

namespace udop {

/// An application's probes on one kind of host, with the times that are known. It refers to its arguments.
class KindSurvey {
public:
    /// `builder` is the machine that compiles.
    KindSurvey(const Application& app, const Keys& keys, const HostKind& kind, Patterns patterns,
               const Machine& builder);

    [[nodiscard]] const HostKind& kind() const { return kind_; }
    [[nodiscard]] const Probes& probes() const { return probes_; }

    void recall(const ProfileDatabase& database);
    /// Has `measure` drop the stored times of the probes, and the real runs of these patterns, once a trial works.
    void supersede(const Patterns& patterns);
    /// Whether every probe that is worth its time has been tried.
    [[nodiscard]] bool is_complete();
    /// Each trial times one more probe of every node and stores the times, until the survey is complete.
    void measure(Venue& venue, ProfileDatabase& database, const Progress& progress);

private:
    Cast next_round();
    std::vector<std::vector<double>> time(const Cast& round, Venue& venue);

    const Application& app_;
    const Keys& keys_;
    const HostKind& kind_;
    Probes probes_;
    std::optional<Trial> trial_;
    std::vector<std::string> superseded_;
};

}  // namespace udop
