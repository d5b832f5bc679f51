#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>

// Checked calls and owned handles.
namespace udop::opencl {

/// Throws Error, with the status by its name.
void check(cl_int status, const char* call);

template <auto Release>
struct Releaser {
    void operator()(auto* handle) const { Release(handle); }
};

template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

using OwnedContext = Owned<cl_context, clReleaseContext>;
using OwnedQueue = Owned<cl_command_queue, clReleaseCommandQueue>;
using OwnedBuffer = Owned<cl_mem, clReleaseMemObject>;
using OwnedProgram = Owned<cl_program, clReleaseProgram>;
using OwnedKernel = Owned<cl_kernel, clReleaseKernel>;
using OwnedEvent = Owned<cl_event, clReleaseEvent>;

/// With a copy of the `contents`, if there are any. Throws Error.
OwnedBuffer make_buffer(cl_context context, std::size_t bytes, const void* contents = nullptr);

/// What a function such as clGetDeviceInfo answers when it is given these first arguments.
template <class Answer>
Answer ask(auto function, auto... arguments) {
    Answer answer{};
    if constexpr (std::is_same_v<Answer, std::string>) {
        std::size_t size = 0;
        check(function(arguments..., 0, nullptr, &size), "a query");
        answer.resize(size);
        check(function(arguments..., size, answer.data(), nullptr), "a query");
        answer.erase(answer.find_last_not_of(std::string_view("\0 \n", 3)) + 1);
    } else {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): some answers are handles.
        check(function(arguments..., sizeof(Answer), static_cast<void*>(&answer), nullptr), "a query");
    }
    return answer;
}

}  // namespace udop::opencl
