#include <algorithm>
#include <cstring>

#include "cltrace/layer/hooks.hpp"

namespace udop::cltrace {

cl_icd_dispatch next;

namespace {

cl_icd_dispatch ours;

void hook_any_device(cl_icd_dispatch& table) {
    table.clGetDeviceIDs = [](cl_platform_id platform, cl_device_type type, cl_uint room,
                              cl_device_id* devices, cl_uint* count) {
        const cl_int status = next.clGetDeviceIDs(platform, type, room, devices, count);
        return status != CL_DEVICE_NOT_FOUND
                   ? status
                   : next.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, devices, count);
    };
    table.clCreateContextFromType = [](const cl_context_properties* properties, cl_device_type type,
                                       auto notify, void* data, cl_int* status) {
        auto* const context = next.clCreateContextFromType(properties, type, notify, data, status);
        return context != nullptr
                   ? context
                   : next.clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, notify, data, status);
    };
}

}  // namespace
}  // namespace udop::cltrace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info name, std::size_t room, void* value,
                                                     std::size_t* size) {
    constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value != nullptr && room < sizeof version)) return CL_INVALID_VALUE;
    if (value != nullptr) std::memcpy(value, &version, sizeof version);
    if (size != nullptr) *size = sizeof version;
    return CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target,
                                                  cl_uint* own_entries, const cl_icd_dispatch** own) {
    using namespace udop::cltrace;
    constexpr std::size_t known = sizeof(cl_icd_dispatch) / sizeof(void*);
    std::memcpy(&next, target, std::min<std::size_t>(entries, known) * sizeof(void*));
    ours = next;
    if (std::getenv("UDOP_CLTRACE_ANY_DEVICE") != nullptr) hook_any_device(ours);
    if (open_journal()) {
        hook_objects(ours);
        hook_commands(ours);
        hook_events(ours);
    }
    *own_entries = known;
    *own = &ours;
    return CL_SUCCESS;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
