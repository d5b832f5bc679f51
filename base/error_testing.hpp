#pragma once

#include <string>

#include "base/error.hpp"

namespace udop {

/// The message of the Error that the action throws, after "<offset>: " for a TextError.
template <class Action>
std::string fault_of(const Action& action) {
    try {
        static_cast<void>(action());
    } catch (const TextError& error) {
        return std::to_string(error.offset()) + ": " + error.what();
    } catch (const Error& error) {
        return error.what();
    }
    return "no fault";
}

}  // namespace udop
