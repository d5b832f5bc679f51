#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct sqlite3;

namespace udop {

struct StoredTime {
    std::string key;  ///< A hash of all that the time depends on.
    std::string kernel;
    long workers = 1;
    std::optional<double> seconds;  ///< For one iteration. Nothing if no token reached the kernel.
};

/// The times that earlier compilations measured. Several processes may use one file at once.
/// Each function throws DiagnosticError.
class ProfileDatabase {
public:
    /// Creates the file if need be. It leaves alone, and refuses, one that is newer or not ours.
    explicit ProfileDatabase(std::filesystem::path path);

    [[nodiscard]] std::optional<StoredTime> find(const std::string& key) const;
    /// The first time stored under a key stays, so that all who use the file make the same plan.
    void store(const std::vector<StoredTime>& times);

private:
    class Statement;

    void execute(const std::string& sql) const;
    [[nodiscard]] long number(const char* sql) const;
    [[nodiscard]] bool is_blank() const;
    void create_tables() const;
    void check(int status) const;
    [[noreturn]] void refuse(const std::string& cause, const std::string& remedy) const;

    std::filesystem::path path_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace udop
