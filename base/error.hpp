#pragma once

#include <stdexcept>
#include <string>

namespace udop {

/// A fault in what the user gave us or in their run, as opposed to a bug of ours (std::logic_error).
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A fault at a known byte of some text. The caller knows which file that text came from.
class TextError : public Error {
public:
    TextError(const std::string& message, std::size_t offset) : Error(message), offset_(offset) {}
    [[nodiscard]] std::size_t offset() const { return offset_; }

private:
    std::size_t offset_;
};

}  // namespace udop
