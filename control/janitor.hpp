#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

#include "base/socket.hpp"
#include "control/words.hpp"

namespace udop::control {

/// Removes a run's temporary files at its end. A process of its own does that if this one is killed.
class Janitor {
public:
    /// Make a Poller first, so that the process too outlives a signal. Throws Error.
    Janitor();
    ~Janitor();
    Janitor(const Janitor&) = delete;
    Janitor& operator=(const Janitor&) = delete;

    void remove_file_later(const std::string& path);
    /// With all that is in it.
    void remove_folder_later(const std::string& path);
    /// Makes a folder that only this user can enter, and that is removed later. Throws Error.
    std::filesystem::path make_folder(const std::filesystem::path& parent, const std::string& prefix);
    /// A process group to end if this process is killed.
    void guard(pid_t group);

    void sweep();

private:
    void add(const std::string& chore);

    Words chores_;  ///< Each is a letter for its kind, and a path or a number.
    Descriptor socket_;
    pid_t process_ = 0;
};

/// TMPDIR, if that is a folder, or /tmp.
std::filesystem::path temporary_folder();

}  // namespace udop::control
