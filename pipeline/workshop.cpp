#include "pipeline/workshop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/error.hpp"
#include "model/library/text.hpp"
#include "pipeline/launcher.hpp"
#include "pipeline/values.hpp"

namespace udop::pipeline {
using opencl::ask;

Workshop::Workshop(const Graph& graph) {
    const auto first = std::ranges::find_if(graph.parts, &Part::as<DeviceKernel>);
    if (first == graph.parts.end()) return;
    devices_ = opencl::list_devices();
    if (devices_.empty())
        throw Error(fmt::format("{} needs an OpenCL device, and no platform has one: {}", describe(*first),
                                opencl::advice_on_no_devices()));
    for (const opencl::DeviceInfo& device : devices_) contexts_.push_back(opencl::make_context(device.id));
    for (const opencl::Source& source : graph.programs) build(source);
    for (const Part& part : graph.parts)
        if (const auto* kernel = part.as<DeviceKernel>()) check(part, *kernel);
}

void Workshop::build(const opencl::Source& source) {
    const std::size_t earlier = failures_.size();
    for (int device = 0; device < std::ssize(devices_); device++) {
        try {
            const opencl::OwnedProgram& program = programs_.emplace_back(
                build_program(contexts_[device].get(), devices_[device].id,
                              opencl::Source{source.text, source.options + " -cl-kernel-arg-info"}));
            const auto names = ask<std::string>(clGetProgramInfo, program.get(), CL_PROGRAM_KERNEL_NAMES);
            for (const std::string_view name : text::words(names, ";")) {
                homes_[std::string(name)].emplace(device, program.get());
                sources_.emplace(name, source);
            }
        } catch (const Error& error) {
            failures_.emplace_back(error.what());
        }
    }
    if (failures_.size() - earlier == devices_.size()) throw Error(failures_[earlier]);
}

void Workshop::check(const Part& part, const DeviceKernel& kernel) const {
    const auto homes = homes_.find(kernel.function);
    if (homes == homes_.end()) {
        std::vector<std::string> known;
        for (const auto& entry : homes_) known.push_back(entry.first);
        throw Error(fmt::format("no program has a __kernel function '{}'{}", kernel.function,
                                programs_.empty() ? ": add one with addProgram or addProgramFile"
                                                  : suggestion(kernel.function, known)));
    }
    if (homes->second.count(homes->second.begin()->first) > 1)
        throw Error(fmt::format("several programs have a __kernel function '{}'", kernel.function));
    if (kernel.device >= std::ssize(devices_))
        throw Error(fmt::format("{} is placed on device {}, but the last is {}", describe(part),
                                kernel.device, devices_.size() - 1));
    if (devices_for(kernel).empty())
        throw Error(fmt::format("{} is placed on device {}, which it is not built for. {}", describe(part),
                                kernel.device, fmt::join(failures_, "\n")));
}

std::unique_ptr<Device> Workshop::open(int device) const {
    return make_device(contexts_[device].get(), devices_[device], opencl::Queues::one_for_each_thread);
}

std::vector<int> Workshop::devices_for(const DeviceKernel& kernel) const {
    std::vector<int> devices;
    for (const auto& [device, program] : homes_.at(kernel.function))
        if (kernel.device == none || kernel.device == device) devices.push_back(device);
    return devices;
}

opencl::OwnedKernel Workshop::make_kernel(const DeviceKernel& kernel, int device) const {
    return opencl::make_kernel(homes_.at(kernel.function).find(device)->second, kernel.function);
}

std::vector<Formal> Workshop::formals_of(const DeviceKernel& kernel) const {
    const opencl::OwnedKernel built = make_kernel(kernel, devices_for(kernel).front());
    std::vector<Formal> formals(ask<cl_uint>(clGetKernelInfo, built.get(), CL_KERNEL_NUM_ARGS));
    auto parameter = kernel.parameters.begin();
    for (cl_uint index = 0; index < formals.size(); index++) {
        const auto space = ask<cl_kernel_arg_address_qualifier>(clGetKernelArgInfo, built.get(), index,
                                                                CL_KERNEL_ARG_ADDRESS_QUALIFIER);
        const auto qualifiers = ask<cl_kernel_arg_type_qualifier>(clGetKernelArgInfo, built.get(), index,
                                                                  CL_KERNEL_ARG_TYPE_QUALIFIER);
        const auto type = ask<std::string>(clGetKernelArgInfo, built.get(), index, CL_KERNEL_ARG_TYPE_NAME);
        Formal& formal = formals[index];
        formal = {.name = ask<std::string>(clGetKernelArgInfo, built.get(), index, CL_KERNEL_ARG_NAME),
                  .type = type.substr(0, type.find_last_not_of("* ") + 1),
                  .kind = space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? Formal::Kind::value
                          : space == CL_KERNEL_ARG_ADDRESS_LOCAL ? Formal::Kind::local_memory
                                                                 : Formal::Kind::buffer,
                  .is_const = space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                              (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0};
        if (type == "sampler_t" || (type.starts_with("image") && type.ends_with("_t")))
            throw Error(fmt::format("'{}' takes the {} '{}', but a pipeline passes only buffers and values",
                                    kernel.function, type, formal.name));
        if (formal.kind == Formal::Kind::buffer || parameter == kernel.parameters.end()) continue;
        if (parameter++->number && formal.kind == Formal::Kind::value && !size_of_type(formal.type))
            formal.type = number_type_behind(formal.type, kernel);
    }
    return formals;
}

// Drivers report a typedef by its name, so a kernel is asked.
std::string Workshop::number_type_behind(const std::string& alias, const DeviceKernel& kernel) const {
    opencl::Source source = sources_.at(kernel.function);
    source.text += fmt::format(
        "\n__kernel void udop_probe(__global int* t) {{ t[0] = sizeof({0}); t[1] = ({0})0.5f != 0; t[2] = "
        "({0})-1 < 0; }}\n",
        alias);
    const int index = devices_for(kernel).front();
    std::array<cl_int, 3> traits{};
    try {
        const opencl::OwnedProgram program =
            build_program(contexts_[index].get(), devices_[index].id, source);
        const opencl::OwnedKernel probe = opencl::make_kernel(program.get(), "udop_probe");
        const std::unique_ptr<Device> device = open(index);
        const std::shared_ptr<std::byte> answer = allocate_on(*device, sizeof traits);
        device->launch(
            [&](void* native) {
                auto& queue = *static_cast<opencl::Queue*>(native);
                cl_mem buffer = queue.locate(answer.get()).buffer;
                opencl::check(
                    clSetKernelArg(probe.get(), 0, sizeof(cl_mem), static_cast<const void*>(&buffer)),
                    "clSetKernelArg");
                queue.run(probe.get(), {});
            },
            nullptr);
        device->copy({reinterpret_cast<std::byte*>(traits.data()), answer.get(), sizeof traits});
        device->synchronize();
    } catch (const Error&) {
        throw Error(
            fmt::format("'{}' takes a {}, which is no number, but is given one", kernel.function, alias));
    }
    const auto [bytes, has_fractions, is_signed] = traits;
    if (has_fractions != 0)
        return bytes == sizeof(double) ? "double" : bytes == sizeof(float) ? "float" : "half";
    constexpr std::array integers{"char", "short", "int", "long"};
    return fmt::format("{}{}", is_signed != 0 ? "" : "u",
                       integers.at(std::countr_zero(static_cast<unsigned>(bytes))));
}

}  // namespace udop::pipeline
