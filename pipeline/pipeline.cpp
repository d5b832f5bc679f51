#include "udop/pipeline.hpp"

#include <utility>

#include "base/error.hpp"
#include "model/diagnostic.hpp"
#include "pipeline/execution.hpp"

namespace udop {
using namespace pipeline;

class Pipeline::State {
public:
    /// Any plan is then out of date.
    Graph& edit() {
        if (!first_.empty())
            throw udop::Error(
                "the pipeline cannot change between reading its first block and the end of execute()");
        preparation_.reset();
        return graph_;
    }

    /// Null if the inputs are empty.
    const Preparation* prepare() {
        if (preparation_) return &*preparation_;
        Dependences dependences = find_dependences(graph_);
        Workshop workshop(graph_);
        Wiring wiring = wire(graph_, workshop);
        if (!read_first_blocks(graph_, dependences, wiring, first_)) return nullptr;
        Rehearsal rehearsal = rehearse(graph_, dependences, wiring, workshop, first_);
        const Mapping mapping = map_to_devices(graph_, dependences, wiring, rehearsal.times);
        const std::vector<StagePlan> stages = cut_stages(dependences, wiring, rehearsal.times, mapping);
        Blueprint blueprint = draw_blueprint(graph_, wiring, rehearsal.times, mapping, stages);
        return &preparation_.emplace(Preparation{std::move(dependences), std::move(wiring),
                                                 std::move(workshop), std::move(rehearsal.needs_zeros),
                                                 std::move(blueprint)});
    }

    void execute() {
        if (const Preparation* preparation = prepare()) run(graph_, *preparation, std::exchange(first_, {}));
    }

private:
    Graph graph_;
    FirstBlocks first_;
    std::optional<Preparation> preparation_;
};

namespace {

/// Our own exceptions are not part of the interface.
auto in_public(const auto& work) try { return work(); } catch (const Error& error) {
    throw Pipeline::Error(error.what());
} catch (const std::bad_alloc&) {
    throw Pipeline::Error("there is too little memory for the pipeline's blocks");
}

}  // namespace

Pipeline::Pipeline() : state_(std::make_unique<State>()) {}
Pipeline::Pipeline(Pipeline&& other) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&& other) noexcept = default;
Pipeline::~Pipeline() = default;

std::vector<Pipeline::DeviceInfo> Pipeline::devices() {
    std::vector<DeviceInfo> devices;
    for (const opencl::DeviceInfo& device : in_public(opencl::list_devices))
        devices.push_back({device.model, device.type});
    return devices;
}

Pipeline& Pipeline::addProgram(std::string source, std::string options) {
    in_public([&] { state_->edit().add_program(std::move(source), std::move(options), {}); });
    return *this;
}

Pipeline& Pipeline::addProgramFile(const std::string& path, std::string options) {
    in_public([&] { state_->edit().add_program(read_source(path)->text, std::move(options), path); });
    return *this;
}

Pipeline& Pipeline::addInputStream(std::string name, int descriptor) {
    in_public([&] { state_->edit().add({std::move(name), InputStream{descriptor}}); });
    return *this;
}

Pipeline& Pipeline::addInputStream(std::string name, Reader reader) {
    in_public([&] { state_->edit().add({std::move(name), InputStream{std::move(reader)}}); });
    return *this;
}

Pipeline& Pipeline::addOutputStream(std::string name, int descriptor, Tail tail) {
    in_public([&] { state_->edit().add({std::move(name), OutputStream{descriptor, tail}}); });
    return *this;
}

Pipeline& Pipeline::addOutputStream(std::string name, Writer writer, Tail tail) {
    in_public([&] { state_->edit().add({std::move(name), OutputStream{std::move(writer), tail}}); });
    return *this;
}

Pipeline& Pipeline::addConstant(std::string name, const void* data, std::size_t bytes) {
    const auto* const first = static_cast<const std::byte*>(data);
    in_public([&] { state_->edit().add({std::move(name), Constant{{first, first + bytes}}}); });
    return *this;
}

Pipeline& Pipeline::addKernel(const std::string& name, Range range, std::vector<Parameter> parameters) {
    return addKernel(name, name, std::move(range), std::move(parameters));
}

Pipeline& Pipeline::addKernel(std::string name, std::string_view function, Range range,
                              std::vector<Parameter> parameters) {
    in_public([&] {
        state_->edit().add(
            {std::move(name), DeviceKernel{std::string(function), std::move(range), std::move(parameters)}});
    });
    return *this;
}

Pipeline& Pipeline::addKernel(std::string name, Function function) {
    in_public([&] { state_->edit().add({std::move(name), HostKernel{std::move(function)}}); });
    return *this;
}

Pipeline& Pipeline::connect(std::string_view from, std::string_view to, std::size_t bytes, long delay) {
    in_public([&] { state_->edit().connect(from, to, bytes, delay); });
    return *this;
}

Pipeline& Pipeline::place(std::string_view kernel, int device) {
    if (device < 0) throw Error("devices are numbered from 0");
    in_public([&] { state_->edit().device_kernel(kernel).device = device; });
    return *this;
}

Pipeline& Pipeline::zeroOutputs(std::string_view kernel) {
    in_public([&] { state_->edit().device_kernel(kernel).zeroes_outputs = true; });
    return *this;
}

std::string Pipeline::plan() {
    const Preparation* preparation = in_public([&] { return state_->prepare(); });
    return preparation != nullptr ? describe(preparation->blueprint, preparation->workshop)
                                  : "the inputs are empty, so there is nothing to run\n";
}

void Pipeline::execute() {
    in_public([&] { state_->execute(); });
}

}  // namespace udop
