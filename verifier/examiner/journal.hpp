#pragma once

#include <filesystem>
#include <functional>

#include "verifier/examiner/protocol.hpp"

namespace udop::examiner {

/// Keeps the report on disk, so that it outlives a kernel that crashes, hangs or ends the process.
class Journal {
public:
    /// Throws Error.
    Journal(const std::filesystem::path& folder, std::size_t subjects);
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    ~Journal();

    [[nodiscard]] Report& report() { return report_; }
    void save() const;

    /// Runs a user's code. If that throws Error or outlasts the limit, the process ends, since neither a
    /// kernel's state nor a GPU's can be trusted then, and `context` is left as its last words.
    void watch(const Finding& context, long seconds, const std::function<void()>& work) const;
    [[noreturn]] void die(Finding context, const std::string& reason) const;

private:
    void set_pending(const std::string& text) const;

    std::filesystem::path path_;
    int pending_;
    Report report_;
};

}  // namespace udop::examiner
