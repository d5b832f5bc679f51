#include "verifier/examiner/replay.hpp"

#include <barrier>
#include <ranges>
#include <thread>

#include "runtime/stopwatch.hpp"
#include "verifier/examiner/boxes.hpp"
#include "verifier/examiner/instance.hpp"

namespace udop::examiner {
namespace {

/// Long enough for a busy machine to switch between two threads several times.
constexpr double race_seconds = 0.04;

/// One box of one sample, to be computed as fast as can be.
class Drill {
public:
    /// `half` picks the first or the last part of a domain that can be cut.
    Drill(Examinee& examinee, Instance& instance, const Specimen& specimen, int half)
        : examinee_(examinee), specimen_(specimen) {
        Box box = specimen.domain;
        if (box.rank() > 0) box = half == 0 ? slabs_of(box, 0, 2).front() : slabs_of(box, 0, 2).back();
        expected_ = instance.compute(specimen, instance.pieces_of(specimen, box).front());
        firing_ = specimen.firing;
        firing_.extents = expected_.extents;
        if (is_usable()) firing_.shapes = resolve_shapes(examinee.node, firing_.extents);
    }

    [[nodiscard]] bool is_usable() const { return expected_.kind == Token::Kind::data; }
    [[nodiscard]] Finding context() const {
        return examinee_.finding(Fault::fails, specimen_, expected_.box);
    }

    /// Repeats it while `go_on` says so, and gives a finding if its result ever changes.
    std::optional<Finding> repeat(Instance& instance, Fault fault, const std::function<bool()>& go_on) const {
        Yardstick yardstick = Yardstick::exact(examinee_.node, expected_);
        do {
            Result result = blank_result(examinee_, firing_, expected_.box);
            instance.compute_unguarded(specimen_, result);
            if (const std::optional<Difference> difference = yardstick.check(result))
                return examinee_.finding(fault, specimen_, expected_.box, *difference);
        } while (go_on());
        return std::nullopt;
    }

private:
    Examinee& examinee_;
    const Specimen& specimen_;
    Firing firing_;
    Result expected_;
};

void replay_backwards(Examinee& examinee, Instance& instance, const std::vector<Sample>& samples) {
    for (const auto& [specimen, result] : std::views::reverse(samples)) {
        const Box& box = specimen.domain;
        if (const auto difference =
                Yardstick::exact(examinee.node, result).check(instance.compute(specimen, box)))
            return examinee.report(examinee.finding(Fault::depends_on_order, specimen, box, *difference));
    }
}

void repeat_alone(Examinee& examinee, Instance& instance, const Drill& drill) {
    constexpr int most_calls = 5000;
    const Stopwatch stopwatch;
    int calls = 0;
    examinee.watch(drill.context(), [&] {
        const auto go_on = [&] { return ++calls < most_calls && stopwatch.seconds() < race_seconds; };
        if (const auto finding = drill.repeat(instance, Fault::keeps_state, go_on)) examinee.report(*finding);
    });
}

void race(Examinee& examinee, Instance& instance, const std::array<Drill, 2>& drills) {
    std::barrier meet(2);
    std::array<std::optional<Finding>, 2> findings;
    std::array<std::atomic<bool>, 2> has_had_enough{};
    const auto run = [&](Instance& runner, int index) {
        meet.arrive_and_wait();
        const Stopwatch stopwatch;
        const auto go_on = [&] {
            has_had_enough.at(index) = stopwatch.seconds() > race_seconds;
            return !has_had_enough[0] || !has_had_enough[1];
        };
        try {
            findings.at(index) = drills.at(index).repeat(runner, Fault::races, go_on);
        } catch (const Error& error) {
            findings.at(index) = drills.at(index).context();
            findings.at(index)->found = error.what();
            findings.at(index)->concurrent = true;
        }
        has_had_enough.at(index) = true;
        meet.arrive_and_wait();
    };

    // The meetings also keep the two threads from using the journal at once.
    std::jthread rival([&] {
        Instance second(examinee, 1);
        meet.arrive_and_wait();
        run(second, 1);
        meet.arrive_and_wait();
        second.finish();
    });
    meet.arrive_and_wait();
    Finding context = drills[1].context();
    context.concurrent = true;
    examinee.watch(context, [&] { run(instance, 0); });
    meet.arrive_and_wait();
    rival.join();
    for (const std::optional<Finding>& finding : findings)
        if (finding) examinee.report(*finding);
}

}  // namespace

void replay(Examinee& examinee, const std::vector<Sample>& samples) {
    if (samples.empty() || examinee.has_findings()) return;
    Instance instance(examinee, 1);
    replay_backwards(examinee, instance, samples);

    std::vector<const Sample*> with_data;
    for (const Sample& sample : samples)
        if (sample.result.kind == Token::Kind::data) with_data.push_back(&sample);
    // A GPU runs its workers' calls one after another.
    if (!with_data.empty() && !examinee.has_findings() && !examinee.subject.on_gpu) {
        const std::array drills{Drill(examinee, instance, with_data.front()->specimen, 0),
                                Drill(examinee, instance, with_data.back()->specimen, 1)};
        if (drills[0].is_usable()) repeat_alone(examinee, instance, drills[0]);
        if (drills[0].is_usable() && drills[1].is_usable() && !examinee.has_findings())
            race(examinee, instance, drills);
    }
    instance.finish();
}

}  // namespace udop::examiner
