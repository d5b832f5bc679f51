#pragma once

#include <cstdarg>
#include <cstdio>
#include <stdexcept>

namespace components {

// Stops the run unless the condition holds. The message is formatted as by printf.
__attribute__((format(printf, 2, 3))) inline void require(bool condition, const char* format, ...) {
    if (condition) return;
    char message[1024];
    std::va_list values;
    va_start(values, format);
    std::vsnprintf(message, sizeof message, format, values);
    va_end(values);
    throw std::runtime_error(message);
}

}  // namespace components
