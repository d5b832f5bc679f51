#include <cstring>
#include <set>

#include "cltrace/layer/watch.hpp"

namespace udop::cltrace {
namespace {

std::mutex queues_mutex;
auto& unprofiled_queues = *new std::set<cl_command_queue>;

cl_command_queue noted(cl_command_queue queue, cl_device_id device, cl_command_queue_properties asked) {
    if (queue == nullptr) return queue;
    write(QueueRecord{handle_of(queue), ask<std::string>(next.clGetDeviceInfo, device, CL_DEVICE_NAME),
                      (asked & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0});
    const std::scoped_lock lock(queues_mutex);
    unprofiled_queues.erase(queue);
    if ((asked & CL_QUEUE_PROFILING_ENABLE) == 0) unprofiled_queues.insert(queue);
    return queue;
}

void hook_queues(cl_icd_dispatch& table) {
    table.clCreateCommandQueue = [](cl_context context, cl_device_id device,
                                    cl_command_queue_properties properties, cl_int* status) {
        return noted(
            next.clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE, status),
            device, properties);
    };
    table.clCreateCommandQueueWithProperties = [](cl_context context, cl_device_id device,
                                                  const cl_queue_properties* given, cl_int* status) {
        std::vector<cl_queue_properties> list;
        cl_command_queue_properties asked = 0;
        for (; given != nullptr && given[0] != 0; given += 2) {
            if (given[0] == CL_QUEUE_PROPERTIES) asked = given[1];
            if (given[0] != CL_QUEUE_PROPERTIES) list.insert(list.end(), given, given + 2);
        }
        list.insert(list.end(), {CL_QUEUE_PROPERTIES, asked | CL_QUEUE_PROFILING_ENABLE, 0});
        return noted(next.clCreateCommandQueueWithProperties(context, device, list.data(), status), device,
                     asked);
    };
    table.clGetCommandQueueInfo = [](cl_command_queue queue, cl_command_queue_info name, std::size_t room,
                                     void* value, std::size_t* size) {
        const cl_int status = next.clGetCommandQueueInfo(queue, name, room, value, size);
        if (status == CL_SUCCESS && name == CL_QUEUE_PROPERTIES && value != nullptr &&
            !is_profiled_by_program(queue))
            *static_cast<cl_command_queue_properties*>(value) &= ~CL_QUEUE_PROFILING_ENABLE;
        return status;
    };
}

cl_mem noted(cl_mem memory, const void* host) {
    if (memory == nullptr) return memory;
    const auto flags = ask<cl_mem_flags>(next.clGetMemObjectInfo, memory, CL_MEM_FLAGS);
    const auto bytes = ask<std::size_t>(next.clGetMemObjectInfo, memory, CL_MEM_SIZE);
    const bool is_image =
        ask<cl_mem_object_type>(next.clGetMemObjectInfo, memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER;
    write(MemoryRecord{handle_of(memory),
                       handle_of(ask<cl_mem>(next.clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT)),
                       ask<std::size_t>(next.clGetMemObjectInfo, memory, CL_MEM_OFFSET), bytes, flags,
                       is_image});
    // A driver may count padding in an image's size, which the host's memory does not have.
    if (host != nullptr) {
        CallRecord call = watch.begin(Operation::create);
        call.to = {handle_of(memory)};
        call.host = is_image ? HostRange{handle_of(host), bytes} : look_at({handle_of(host), bytes});
        watch.end(call);
    }
    if ((flags & CL_MEM_USE_HOST_PTR) != 0 && !is_image)
        if (const void* backing = ask<void*>(next.clGetMemObjectInfo, memory, CL_MEM_HOST_PTR))
            watch.add_host_backed(memory, backing, bytes);
    return memory;
}

/// For a function whose last two arguments are the host's pointer and a status.
template <auto Member, class... Arguments>
void hook_creation(cl_mem (*&hook)(Arguments...)) {
    hook = [](Arguments... arguments) {
        return noted((next.*Member)(arguments...),
                     std::get<sizeof...(Arguments) - 2>(std::tie(arguments...)));
    };
}

void hook_memory(cl_icd_dispatch& table) {
    hook_creation<&cl_icd_dispatch::clCreateBuffer>(table.clCreateBuffer);
    hook_creation<&cl_icd_dispatch::clCreateBufferWithProperties>(table.clCreateBufferWithProperties);
    hook_creation<&cl_icd_dispatch::clCreateImage>(table.clCreateImage);
    hook_creation<&cl_icd_dispatch::clCreateImageWithProperties>(table.clCreateImageWithProperties);
    hook_creation<&cl_icd_dispatch::clCreateImage2D>(table.clCreateImage2D);
    hook_creation<&cl_icd_dispatch::clCreateImage3D>(table.clCreateImage3D);
    table.clCreateSubBuffer = [](auto... arguments) -> cl_mem {
        return noted(next.clCreateSubBuffer(arguments...), nullptr);
    };
    table.clRetainMemObject = [](cl_mem memory) {
        watch.count_reference(memory, 1);
        return next.clRetainMemObject(memory);
    };
    table.clReleaseMemObject = [](cl_mem memory) {
        watch.count_reference(memory, -1);
        return next.clReleaseMemObject(memory);
    };
    table.clSVMAlloc = [](auto... arguments) -> void* {
        write(WarningRecord{"the program uses shared virtual memory, whose dependencies are not followed"});
        return next.clSVMAlloc(arguments...);
    };
}

cl_program noted(cl_program program, bool has_source) {
    if (program != nullptr)
        write(ProgramRecord{
            handle_of(program),
            has_source ? ask<std::string>(next.clGetProgramInfo, program, CL_PROGRAM_SOURCE) : ""});
    return program;
}

cl_kernel noted(cl_kernel kernel, cl_kernel original = nullptr) {
    if (kernel == nullptr) return kernel;
    write(KernelRecord{
        handle_of(kernel), handle_of(ask<cl_program>(next.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM)),
        ask<std::string>(next.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME), handle_of(original)});
    watch.forget_arguments(kernel, original);
    return kernel;
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* given, const char* options,
                     void (*notify)(cl_program, void*), void* data) {
    std::vector<cl_device_id> devices(
        std::max(ask<cl_uint>(next.clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES), 1U));
    next.clGetProgramInfo(program, CL_PROGRAM_DEVICES, devices.size() * sizeof(cl_device_id),
                          static_cast<void*>(devices.data()), nullptr);
    auto* const device = count > 0 && given != nullptr ? given[0] : devices[0];
    write(BuildRecord{handle_of(program), options == nullptr ? "" : options, working_folder(),
                      ask<std::string>(next.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS),
                      ask<std::string>(next.clGetDeviceInfo, device, CL_DEVICE_VERSION)});
    return next.clBuildProgram(program, count, given, options, notify, data);
}

void hook_programs(cl_icd_dispatch& table) {
    table.clCreateProgramWithSource = [](auto... arguments) -> cl_program {
        return noted(next.clCreateProgramWithSource(arguments...), true);
    };
    table.clCreateProgramWithBinary = [](auto... arguments) -> cl_program {
        return noted(next.clCreateProgramWithBinary(arguments...), false);
    };
    table.clCreateProgramWithIL = [](auto... arguments) -> cl_program {
        return noted(next.clCreateProgramWithIL(arguments...), false);
    };
    table.clCreateProgramWithBuiltInKernels = [](auto... arguments) -> cl_program {
        return noted(next.clCreateProgramWithBuiltInKernels(arguments...), false);
    };
    table.clLinkProgram = [](auto... arguments) -> cl_program {
        return noted(next.clLinkProgram(arguments...), false);
    };
    table.clBuildProgram = build_program;
    table.clCreateKernel = [](auto... arguments) -> cl_kernel {
        return noted(next.clCreateKernel(arguments...));
    };
    table.clCloneKernel = [](cl_kernel original, cl_int* status) {
        return noted(next.clCloneKernel(original, status), original);
    };
    table.clCreateKernelsInProgram = [](cl_program program, cl_uint room, cl_kernel* kernels,
                                        cl_uint* count) {
        cl_uint made = 0;
        const cl_int status = next.clCreateKernelsInProgram(program, room, kernels, &made);
        for (cl_uint index = 0; status == CL_SUCCESS && kernels != nullptr && index < made; index++)
            noted(kernels[index]);
        if (count != nullptr && status == CL_SUCCESS) *count = made;
        return status;
    };
    table.clSetKernelArg = [](cl_kernel kernel, cl_uint index, std::size_t bytes, const void* value) {
        const cl_int status = next.clSetKernelArg(kernel, index, bytes, value);
        if (status != CL_SUCCESS) return status;
        ArgumentRecord argument{handle_of(kernel), index, 0, look_at({handle_of(value), bytes})};
        if (value != nullptr) std::memcpy(&argument.word, value, std::min(bytes, sizeof argument.word));
        watch.set_argument(kernel, index, argument.word);
        write(argument);
        return status;
    };
    table.clSetKernelArgSVMPointer = [](cl_kernel kernel, cl_uint index, const void* pointer) {
        write(ArgumentRecord{handle_of(kernel), index});
        return next.clSetKernelArgSVMPointer(kernel, index, pointer);
    };
}

}  // namespace

bool is_profiled_by_program(cl_command_queue queue) {
    const std::scoped_lock lock(queues_mutex);
    return !unprofiled_queues.contains(queue);
}

void hook_objects(cl_icd_dispatch& table) {
    hook_queues(table);
    hook_memory(table);
    hook_programs(table);
}

}  // namespace udop::cltrace
