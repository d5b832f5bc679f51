// A string parameter that picks one of a few ways.
#pragma once

#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

namespace components {

// `names` are in the order of the enumeration. Throws a message that lists them.
template <class Enum>
Enum choose(std::string_view parameter, std::string_view value,
            std::initializer_list<std::string_view> names) {
    for (const std::string_view& name : names)
        if (name == value) return static_cast<Enum>(&name - names.begin());
    std::string message = "unknown ";
    message.append(parameter).append(" '").append(value).append("'; use ");
    for (const std::string_view& name : names) {
        if (&name != names.begin()) message += &name + 1 == names.end() ? " or " : ", ";
        message += name;
    }
    throw std::invalid_argument(message);
}

}  // namespace components
