#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include "cltrace/layer/journal.hpp"

// The layer's functions stand in a dispatch table, and call those of the next layer or the driver.
namespace udop::cltrace {

extern cl_icd_dispatch next;

void hook_objects(cl_icd_dispatch& table);
void hook_commands(cl_icd_dispatch& table);
void hook_events(cl_icd_dispatch& table);

inline Handle handle_of(const void* object) { return reinterpret_cast<Handle>(object); }

/// What a function such as clGetDeviceInfo answers, or zeros.
template <class Answer>
Answer ask(auto function, auto... arguments) {
    Answer answer{};
    if constexpr (std::is_same_v<Answer, std::string>) {
        std::size_t size = 0;
        function(arguments..., 0, nullptr, &size);
        answer.resize(size);
        function(arguments..., size, answer.data(), nullptr);
        return answer.substr(0, answer.find('\0'));
    } else {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): some answers are handles.
        function(arguments..., sizeof(Answer), static_cast<void*>(&answer), nullptr);
        return answer;
    }
}

/// Whether the program has asked for the times of a queue's commands, which the layer always does.
bool is_profiled_by_program(cl_command_queue queue);

}  // namespace udop::cltrace
