#include <memory>

#include "cltrace/layer/watch.hpp"

namespace udop::cltrace {
namespace {

using Notify = void (*)(cl_event, cl_int, void*);

struct Callback {
    Notify notify;
    void* data;
};

void note(Operation operation, cl_event event) {
    CallRecord call = watch.begin(operation, nullptr, 1, &event);
    watch.end(call);
}

cl_int wait(Operation operation, cl_command_queue queue, cl_uint count, const cl_event* events) {
    watch.before_waiting();
    CallRecord call = watch.begin(operation, queue, count, events);
    const cl_int status =
        operation == Operation::finish ? next.clFinish(queue) : next.clWaitForEvents(count, events);
    call.is_blocking = true;
    if (status == CL_SUCCESS) watch.end(call);
    watch.after_waiting();
    return status;
}

void call_back(cl_event event, cl_int status, void* data) {
    const std::unique_ptr<Callback> callback(static_cast<Callback*>(data));
    note(Operation::seen, event);
    callback->notify(event, status, callback->data);
}

cl_int set_callback(cl_event event, cl_int when, Notify notify, void* data) {
    if (when != CL_COMPLETE || notify == nullptr) return next.clSetEventCallback(event, when, notify, data);
    auto* const callback = new Callback{notify, data};
    const cl_int status = next.clSetEventCallback(event, when, call_back, callback);
    if (status != CL_SUCCESS) delete callback;
    return status;
}

}  // namespace

void hook_events(cl_icd_dispatch& table) {
    table.clFinish = [](cl_command_queue queue) { return wait(Operation::finish, queue, 0, nullptr); };
    table.clWaitForEvents = [](cl_uint count, const cl_event* events) {
        return wait(Operation::wait, nullptr, count, events);
    };
    table.clSetEventCallback = set_callback;
    table.clCreateUserEvent = [](cl_context context, cl_int* status) {
        CallRecord call = watch.begin(Operation::user_event);
        auto* const event = next.clCreateUserEvent(context, status);
        call.event = handle_of(event);
        watch.end(call);
        return event;
    };
    table.clSetUserEventStatus = [](cl_event event, cl_int status) {
        note(Operation::signal, event);
        return next.clSetUserEventStatus(event, status);
    };
    table.clGetEventInfo = [](cl_event event, cl_event_info name, std::size_t room, void* value,
                              std::size_t* size) {
        const cl_int status = next.clGetEventInfo(event, name, room, value, size);
        if (status == CL_SUCCESS && name == CL_EVENT_COMMAND_EXECUTION_STATUS && value != nullptr &&
            *static_cast<cl_int*>(value) == CL_COMPLETE) {
            note(Operation::seen, event);
            watch.after_waiting();
        }
        return status;
    };
    table.clGetEventProfilingInfo = [](cl_event event, cl_profiling_info name, std::size_t room, void* value,
                                       std::size_t* size) -> cl_int {
        if (!is_profiled_by_program(
                ask<cl_command_queue>(next.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE)))
            return CL_PROFILING_INFO_NOT_AVAILABLE;
        note(Operation::profiled, event);
        return next.clGetEventProfilingInfo(event, name, room, value, size);
    };
}

}  // namespace udop::cltrace
