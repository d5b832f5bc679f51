#pragma once

#include <string>
#include <utility>
#include <vector>

#include "model/library/library.hpp"
#include "model/model_testing.hpp"

namespace udop {

/// The library of some files. Those under standard/ are the standard components.
struct TestLibrary {
    explicit TestLibrary(const TestFolder::Files& files, const std::vector<std::string>& includes = {"."});
    TestLibrary(const std::string& file, const std::string& text)
        : TestLibrary(TestFolder::Files{{file, text}}) {}

    [[nodiscard]] const Component& operator[](const std::string& name) const { return *library.at(name); }
    /// The first kernel of the UDOP named U.
    [[nodiscard]] const Kernel& kernel() const { return (*this)["U"].kernels.at(0); }

    TestFolder folder;
    Library library;
    std::vector<std::string> messages;
};

/// Makes annotation lines of pieces that end in "; ".
std::string annotate(std::string_view pieces, std::string_view slashes = "///");

/// "u: const float *, N: long".
std::string list_arguments(const Function& function);

/// A file's text, and the one finding in it without the file's name.
using Finding = std::pair<std::string, std::string>;
void expect_findings(const std::string& file, const std::vector<Finding>& findings);

}  // namespace udop
