#pragma once

#include <deque>

#include "runtime/kernel_caller.hpp"
#include "verifier/examiner/arena.hpp"
#include "verifier/examiner/examinee.hpp"

namespace udop::examiner {

/// How a call's arrays are staged. Ports are numbered through the inputs and on through the outputs.
struct Conditions {
    Staging staging;
    int odd_port = none;  ///< It gets `odd_staging` instead.
    Staging odd_staging;
    /// By output: what a reduction starts from, in place of its identity.
    std::vector<BlockPtr> starts;
};

/// The guarded arrays of one call, and the accesses that strayed from them.
class Bench {
public:
    Bench(const Examinee& examinee, KernelCaller& caller, const Conditions& conditions, const Box& box)
        : examinee_(examinee), caller_(caller), conditions_(conditions), box_(box) {}

    /// Ports must be staged in order, and the shapes must stay.
    void stage_input(const Block& source, const Point& shape, const Box& present);
    /// `blank` gives the box, and the start of a reduction.
    void stage_output(const Block& blank, const Point& shape);

    /// Runs a call of the kernel's code to its end.
    void run(const std::function<void()>& call);
    /// Fills in the outputs that were staged, and the strays.
    void collect(Result& result);

private:
    Arena& add_arena(const Port& port, const Point& shape, const Box& present);
    void note(int port, const Point& at, bool is_write);

    const Examinee& examinee_;
    KernelCaller& caller_;
    const Conditions& conditions_;
    Box box_;
    int inputs_ = static_cast<int>(examinee_.node.inputs.size());
    std::deque<Arena> arenas_;
    std::vector<Stray> strays_;
};

}  // namespace udop::examiner
