#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/diagnostic.hpp"
#include "profiler/progress.hpp"
#include "profiler/stored_time.hpp"

struct sqlite3;

namespace udop {

/// SQLite finds the file corrupt, or no database at all.
class DamagedDatabase : public DiagnosticError {
public:
    using DiagnosticError::DiagnosticError;
};

/// What to do while another program has locked the file.
struct LockPatience {
    Progress tell;  ///< Gets a line once the wait is long enough to notice.
    std::chrono::milliseconds limit = std::chrono::seconds(30);
};

/// The times that trials and runs measured. Several processes may use one file at once.
/// Each function throws DiagnosticError, and then has changed nothing.
class ProfileDatabase {
public:
    /// Which row stays where two have one key.
    enum class Keep { first, newer, last };

    /// Creates the file if need be, and brings an older one up to date. It leaves alone, and refuses, one that is
    /// newer, damaged or not ours.
    explicit ProfileDatabase(std::filesystem::path path, LockPatience patience = {});

    /// The rows of a damaged file that can still be read.
    static std::vector<StoredTime> salvage(const std::filesystem::path& path);

    [[nodiscard]] std::optional<StoredTime> find(const std::string& key) const;
    /// By UDOP, kernel, hardware, shapes and workers.
    [[nodiscard]] std::vector<StoredTime> all() const;
    [[nodiscard]] std::vector<StoredTime> from_runs() const;
    [[nodiscard]] bool is_writable() const;

    /// Returns how many rows that added or replaced. With `first`, all who use the file make the same plan.
    /// The rows with the `superseded` keys go in the same step.
    long store(const std::vector<StoredTime>& times, Keep keep = Keep::first,
               const std::vector<std::string>& superseded = {});
    void forget(const std::vector<std::string>& keys) { store({}, Keep::first, keys); }

private:
    class Statement;
    class Transaction;

    struct Wait {
        LockPatience patience;
        std::string notice;
        std::chrono::steady_clock::time_point start;
    };

    ProfileDatabase(std::filesystem::path path, LockPatience patience, int open_flags);
    static int wait_for_lock(void* wait, int tries);

    [[nodiscard]] std::vector<StoredTime> select(const std::string& clause,
                                                 const std::string& value = {}) const;
    void execute(const std::string& sql) const;
    [[nodiscard]] long number(const char* sql) const;
    [[nodiscard]] bool is_blank() const;
    void check_integrity() const;
    void create_tables() const;
    void migrate() const;
    void check(int status) const;
    [[nodiscard]] Diagnostic refusal(const std::string& cause, const std::string& remedy) const;

    std::filesystem::path path_;
    std::unique_ptr<Wait> wait_;  ///< SQLite keeps its address.
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace udop
