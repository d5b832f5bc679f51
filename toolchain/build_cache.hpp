#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace udop {

/// What a rule made, and from what.
struct Product {
    std::string contents;
    std::vector<std::string> files_read;  ///< Absolute, or relative to the project's folder.
    std::string sources_hash;             ///< Of the rule's key and those files' contents.
};

/// Keeps each rule's latest product for as long as the files that it read stay the same. An entry is one file
/// that is replaced in one step, so any number of threads and compilers may share the cache.
class BuildCache {
public:
    static constexpr std::uintmax_t default_capacity = 512UL << 20;

    BuildCache(std::filesystem::path folder, std::filesystem::path project_folder);

    [[nodiscard]] std::optional<Product> find(const std::string& key) const;
    /// Sets the product's `sources_hash`. It keeps nothing if a file outside the project has changed since
    /// `started`. Throws Error if the cache cannot be written.
    void store(const std::string& key, Product& product, std::chrono::system_clock::time_point started) const;
    /// Drops the entries that were used longest ago, until the rest fit.
    void trim(std::uintmax_t capacity = default_capacity) const;

private:
    std::filesystem::path folder_;
    std::filesystem::path project_folder_;
};

}  // namespace udop
