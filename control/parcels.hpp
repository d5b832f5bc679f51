#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <list>

#include "base/files.hpp"
#include "control/line.hpp"

// Files that travel over a Line, a piece at a time. Failures throw Error.
namespace udop::control {

struct Parcel {
    std::string name;            ///< Its path in the agent's folder.
    std::filesystem::path path;  ///< On this machine.
};

class ParcelSender {
public:
    explicit ParcelSender(const std::vector<Parcel>& parcels) : parcels_(parcels.begin(), parcels.end()) {}

    /// Posts as much as keeps the line busy.
    void feed(Line& line);

private:
    std::deque<Parcel> parcels_;
    File file_;
    bool has_ended_ = false;
};

/// Keeps what arrives in drafts.
class ParcelReceiver {
public:
    using PathOfName = std::function<std::filesystem::path(const std::string&)>;
    explicit ParcelReceiver(PathOfName path_of) : path_of_(std::move(path_of)) {}

    /// Tells whether the note was a sender's.
    bool receive(const Note& note);
    [[nodiscard]] bool has_all() const { return has_all_; }
    /// Gives the paths that it wrote.
    std::vector<std::filesystem::path> commit();

private:
    PathOfName path_of_;
    std::vector<std::filesystem::path> paths_;
    std::list<DraftFile> drafts_;
    bool has_all_ = false;
};

}  // namespace udop::control
