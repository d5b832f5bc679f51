#include "runtime/kernel_caller.hpp"

#include <cstring>
#include <mutex>

#include "runtime/activity.hpp"
#include "runtime/stopwatch.hpp"

namespace udop {
namespace {

udop_parameter parameter_of(const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) return {.text = text->c_str()};
    if (const auto* flag = std::get_if<bool>(&value)) return {.integer = *flag ? 1 : 0};
    if (const auto* real = std::get_if<double>(&value)) return {.real = *real};
    const std::int64_t integer = std::get<std::int64_t>(value);
    return {.integer = integer, .real = static_cast<double>(integer)};
}

udop_array array_of(const Block& block, const Point& shape) {
    return {.origin = block.address(Point::filled(shape.rank(), 0)),
            .stride = block.strides().begin(),
            .extent = shape.begin(),
            .begin = block.box().begin.begin(),
            .end = block.box().end.begin()};
}

const std::string& kernel_name(const Stage& stage, const Device* device) {
    return device == nullptr && !stage.cpu_kernel.empty() ? stage.cpu_kernel : stage.kernel;
}

template <std::size_t Size>
std::string text_in(const std::array<char, Size>& buffer) {
    return {buffer.data(), strnlen(buffer.data(), Size)};
}

}  // namespace

KernelCaller::KernelCaller(const Program& program, int node, const KernelCode& code, Device* device,
                           Tracer::Track* track)
    : index_(node),
      node_(program.flow.nodes[node]),
      kernel_name_(kernel_name(program.stages[node], device)),
      code_(code),
      device_(device),
      track_(track),
      inputs_(node_.inputs.size()),
      outputs_(node_.outputs.size()) {
    for (const Parameter& parameter : node_.parameters)
        parameters_.push_back(parameter_of(program.flow.settings[parameter.setting].value));
}

void KernelCaller::setup() { call_once_at_a_time(code_.setup, "SETUP", false); }

void KernelCaller::finish(bool stopped) { call_once_at_a_time(code_.finish, "FINISH", stopped); }

void KernelCaller::set_input(int input, const Block& block, const Point& shape) {
    inputs_[input] = array_of(block, shape);
}

void KernelCaller::set_output(int output, const Block& block, const Point& shape) {
    outputs_[output] = array_of(block, shape);
}

Token::Kind KernelCaller::choose_shape(const Firing& firing) {
    return kind_of(call_for(firing, code_.shape, {}));
}

Token::Kind KernelCaller::fire(const Firing& firing, const Box& box) {
    return outcome_of(call_for(firing, code_.fire, box));
}

Token::Kind KernelCaller::outcome_of(int status) const {
    if (status == UDOP_SKIP && !node_.split.empty())
        throw Error("kernel " + kernel_name_ + " returned UDOP_SKIP, which a SPLIT kernel may not");
    return kind_of(status);
}

std::string KernelCaller::label() const { return text_in(label_); }

void KernelCaller::call_once_at_a_time(const KernelCode::Function& function, const char* phase,
                                       bool stopped) {
    if (!function) return;
    // Libraries' planning and clean-up calls, such as FFTW's, are seldom safe on two threads.
    // The lock is recursive for a KernelCode that stands for several kernels and sets each of them up.
    static std::recursive_mutex process_wide;
    const std::scoped_lock lock(process_wide);
    const ActivityScope activity(node_.name.c_str(), phase, -1);
    extents_ = fixed_extents(node_);
    const Box no_box;
    udop_call arguments = common_arguments(no_box);
    arguments.stopped = stopped ? 1 : 0;
    try {
        const int status = call(function, arguments, nullptr);
        throw_any_message(status);
        if (status != 0) throw Error("it returned " + std::to_string(status));
        if (device_ != nullptr) device_->synchronize();
    } catch (const Error& error) {
        const std::string where = node_.builtin ? "" : std::string(" in ") + phase;
        throw Error("node '" + node_.name + "' failed" + where + ": " + error.what());
    }
}

int KernelCaller::call_for(const Firing& firing, const KernelCode::Function& function, const Box& box) {
    const ActivityScope activity(node_.name.c_str(), "firing", firing.index);
    extents_ = firing.extents;
    label_[firing.label.copy(label_.data(), label_.size() - 1)] = '\0';
    udop_call arguments = common_arguments(box);
    arguments.firing = firing.index;
    arguments.iteration = firing.iteration;
    arguments.steps = firing.steps;

    return call(function, arguments, timer_for(firing));
}

Token::Kind KernelCaller::kind_of(int status) const {
    if (status == 0) return Token::Kind::data;
    if (status == UDOP_SKIP) return Token::Kind::gap;
    if (status == UDOP_END && node_.inputs.empty()) return Token::Kind::end;
    throw_any_message(status);
    throw Error("kernel " + kernel_name_ + " returned " + std::to_string(status) +
                (status == UDOP_END ? " (UDOP_END), which only a source may" : ""));
}

void KernelCaller::throw_any_message(int status) const {
    if (status < 0 && message_[0] != '\0') throw Error(text_in(message_));
}

Device::Timed KernelCaller::timer_for(const Firing& firing) {
    using Time = Tracer::Clock::time_point;
    if (track_ == nullptr) return [this](Time, double seconds) { seconds_ += seconds; };
    const TraceSpan span{.node = index_, .firing = firing.index, .iteration = firing.iteration};
    return [this, span](Time begin, double seconds) {
        seconds_ += seconds;
        track_->add(span, begin, seconds);
    };
}

int KernelCaller::call(const KernelCode::Function& function, udop_call& arguments, Device::Timed timed) {
    message_[0] = '\0';
    int status = 0;
    if (device_ != nullptr) {
        const auto enqueue = [&](void* queue) {
            arguments.stream = queue;
            status = function(&arguments);
        };
        device_->launch(enqueue, std::move(timed));
    } else {
        const Stopwatch stopwatch;
        status = function(&arguments);
        if (timed) timed(stopwatch.start(), stopwatch.seconds());
    }
    return status;
}

udop_call KernelCaller::common_arguments(const Box& box) {
    return {.inputs = inputs_.data(),
            .outputs = outputs_.data(),
            .parameters = parameters_.data(),
            .dimensions = extents_.data(),
            .begin = box.begin.begin(),
            .end = box.end.begin(),
            .label = label_.data(),
            .state = &state_,
            .message = message_.data(),
            .steps = 1};
}

Error lack_of_kernel(const Node& node, const Stage& stage) {
    return Error("this program lacks kernel " + stage.kernel + " of node '" + node.name + "'");
}

}  // namespace udop
