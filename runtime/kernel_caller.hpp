#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/program.hpp"
#include "runtime/firing.hpp"
#include "runtime/kernel_code.hpp"
#include "runtime/tracer.hpp"

namespace udop {

/// Calls a node's kernel for one worker: it holds that worker's state, fills in the `udop_call`, times the
/// call, and turns the status into a kind of token or an Error.
class KernelCaller {
public:
    KernelCaller(const Program& program, int node, const KernelCode& code, Device* device,
                 Tracer::Track* track = nullptr);

    void setup();
    /// `stopped` says that the run was interrupted.
    void finish(bool stopped = false);

    /// Must come before `choose_shape` and `fire`. The blocks and shapes must stay until those return.
    void set_input(int input, const Block& block, const Point& shape);
    void set_output(int output, const Block& block, const Point& shape);

    /// Afterwards `extents` and `label` have what the SHAPE function chose.
    Token::Kind choose_shape(const Firing& firing);
    Token::Kind fire(const Firing& firing, const Box& box);

    [[nodiscard]] const std::vector<long>& extents() const { return extents_; }
    [[nodiscard]] std::string label() const;
    /// On a GPU, this is up to date after the device's `synchronize`.
    [[nodiscard]] double seconds() const { return seconds_; }

    /// For one who makes the calls itself: their arguments, and what a status means. It throws Error for a failure.
    [[nodiscard]] udop_call common_arguments(const Box& box);
    [[nodiscard]] Token::Kind outcome_of(int status) const;

private:
    void call_once_at_a_time(const KernelCode::Function& function, const char* phase, bool stopped);
    [[nodiscard]] Token::Kind kind_of(int status) const;
    void throw_any_message(int status) const;
    int call_for(const Firing& firing, const KernelCode::Function& function, const Box& box);
    int call(const KernelCode::Function& function, udop_call& arguments, Device::Timed timed);
    [[nodiscard]] Device::Timed timer_for(const Firing& firing);

    int index_;
    const Node& node_;
    const std::string& kernel_name_;
    const KernelCode& code_;
    Device* device_;
    Tracer::Track* track_;

    std::vector<udop_parameter> parameters_;
    std::vector<udop_array> inputs_;
    std::vector<udop_array> outputs_;
    std::vector<long> extents_;
    std::array<char, UDOP_LABEL_SIZE> label_{};
    std::array<char, UDOP_MESSAGE_SIZE> message_{};
    void* state_ = nullptr;
    double seconds_ = 0;
};

/// For a node whose code is not in the program.
Error lack_of_kernel(const Node& node, const Stage& stage);

}  // namespace udop
