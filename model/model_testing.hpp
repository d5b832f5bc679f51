#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/diagnostic.hpp"

namespace udop {

/// A temporary folder of files written inline. It is removed with the object.
class TestFolder {
public:
    /// The text of each file, by its path in the folder.
    using Files = std::map<std::string, std::string>;

    explicit TestFolder(const Files& files = {});
    TestFolder(const TestFolder&) = delete;
    TestFolder& operator=(const TestFolder&) = delete;
    ~TestFolder();

    /// Absolute and free of links.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

    /// Makes the folders on the way. Gives the file's full path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const;

    /// The text without this folder's path, so that it can be compared exactly.
    [[nodiscard]] std::string relative(std::string text) const;
    /// One line for each finding: "a.c:3:5: error: message", then " [hint]" if it has one.
    [[nodiscard]] std::vector<std::string> messages(const Diagnostics& diagnostics) const;

private:
    std::filesystem::path path_;
};

}  // namespace udop
