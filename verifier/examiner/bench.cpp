#include "verifier/examiner/bench.hpp"

#include "verifier/examiner/tripwire.hpp"

namespace udop::examiner {

Arena& Bench::add_arena(const Port& port, const Point& shape, const Box& present) {
    const auto ordinal = static_cast<int>(arenas_.size());
    const Staging& staging = ordinal == conditions_.odd_port ? conditions_.odd_staging : conditions_.staging;
    return arenas_.emplace_back(port, shape, present, staging, ordinal, examinee_.host, examinee_.memory);
}

void Bench::stage_input(const Block& source, const Point& shape, const Box& present) {
    const auto input = static_cast<int>(arenas_.size());
    Arena& arena = add_arena(examinee_.node.inputs[input], shape, present);
    arena.put(source);
    caller_.set_input(input, arena.hand_over(true), shape);
}

void Bench::stage_output(const Block& blank, const Point& shape) {
    const int output = static_cast<int>(arenas_.size()) - inputs_;
    const Port& port = examinee_.node.outputs[output];
    Arena& arena = add_arena(port, shape, blank.box());
    if (port.reduction) arena.put(conditions_.starts.empty() ? blank : *conditions_.starts[output]);
    caller_.set_output(output, arena.hand_over(false), shape);
}

void Bench::run(const std::function<void()>& call) {
    std::vector<std::span<std::byte>> regions;
    for (const Arena& arena : arenas_) regions.push_back(arena.region());
    const Tripwire tripwire(regions);
    call();
    if (Device* device = examinee_.memory.device()) device->synchronize();

    for (const Touch& touch : tripwire.touches()) {
        const auto arena = std::ranges::find_if(
            arenas_, [&](const Arena& candidate) { return is_within(touch.address, candidate.region()); });
        note(static_cast<int>(arena - arenas_.begin()), arena->point_at(touch.address), touch.is_write);
    }
}

void Bench::collect(Result& result) {
    for (int port = 0; port < std::ssize(arenas_); port++) {
        Arena& arena = arenas_[port];
        const std::optional<Point> written =
            port < inputs_ ? arena.altered_point() : arena.take(*result.outputs[port - inputs_]);
        if (written) note(port, *written, true);
    }
    result.strays = std::move(strays_);
}

void Bench::note(int port, const Point& at, bool is_write) {
    const bool is_input = port < inputs_;
    strays_.push_back({is_input, is_input ? port : port - inputs_, at, is_write, box_});
}

}  // namespace udop::examiner
