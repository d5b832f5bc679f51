#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "starter/udop_form.hpp"

// `udopc new`. Each command prints the files that it wrote, and replaces none.
namespace udop {

/// For a command that writes one source file.
struct NewFileOptions {
    std::string language;
    std::vector<std::string> sources;  ///< Where the UDOPs are; see `load_sources`.
    std::filesystem::path output;
};

/// What is wrong with these options as a command line, if anything.
std::optional<std::string> find_misuse(const NewFileOptions& options);

int create_project(const std::filesystem::path& folder, const std::string& language);
int create_kernel(const std::string& udop, const NewFileOptions& options);
int create_udop(const UdopForm& form, const NewFileOptions& options);

}  // namespace udop
