#include "opencl/calls.hpp"

#include <map>

#include "base/error.hpp"

namespace udop::opencl {

void check(cl_int status, const char* call) {
    if (status == CL_SUCCESS) return;
    static const std::map<cl_int, const char*> reasons{
        {CL_DEVICE_NOT_AVAILABLE, "the device is not available"},
        {CL_COMPILER_NOT_AVAILABLE, "the driver has no compiler"},
        {CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device is out of memory"},
        {CL_OUT_OF_RESOURCES, "the device is out of resources, or a kernel went outside its buffers"},
        {CL_OUT_OF_HOST_MEMORY, "the host is out of memory"},
        {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "earlier work on the device failed"},
        {CL_INVALID_COMMAND_QUEUE, "the queue is broken, as when a kernel has gone outside its buffers"},
        {CL_INVALID_BUILD_OPTIONS, "the compiler does not take those options"},
        {CL_INVALID_KERNEL_NAME, "the program has no __kernel function of that name"},
        {CL_INVALID_ARG_SIZE, "an argument has another size than its declaration"},
        {CL_INVALID_WORK_GROUP_SIZE, "the device or the kernel cannot have work-groups of that size"},
        {CL_INVALID_WORK_ITEM_SIZE, "a work-group is too long for the device"},
        {CL_INVALID_GLOBAL_WORK_SIZE, "the range is too large for the device"}};
    const auto reason = reasons.find(status);
    throw Error(std::string("OpenCL: ") + call + " failed with status " + std::to_string(status) +
                (reason == reasons.end() ? "" : std::string(": ") + reason->second));
}

OwnedBuffer make_buffer(cl_context context, std::size_t bytes, const void* contents) {
    cl_int status = CL_SUCCESS;
    OwnedBuffer buffer(clCreateBuffer(context, contents != nullptr ? CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE,
                                      bytes, const_cast<void*>(contents), &status));
    check(status, "clCreateBuffer");
    return buffer;
}

}  // namespace udop::opencl
