#include "control/parcels.hpp"

#include <cstring>

#include "base/error.hpp"

namespace udop::control {
namespace {

constexpr const char* next_file = "file";
constexpr const char* piece = "piece";
constexpr const char* no_more_files = "no-more-files";

constexpr std::size_t piece_bytes = 128 << 10;

}  // namespace

void ParcelSender::feed(Line& line) {
    while (!has_ended_ && line.is_open() && line.unsent_bytes() < 2 * piece_bytes) {
        if (parcels_.empty()) {
            line.post(no_more_files);
            has_ended_ = true;
        } else if (!file_) {
            file_ = open_to_read(parcels_.front().path);
            line.post(next_file, parcels_.front().name);
        } else {
            std::string bytes(piece_bytes, '\0');
            bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file_.get()));
            if (std::ferror(file_.get()) != 0)
                throw Error("cannot read " + parcels_.front().path.string() + ": " + std::strerror(errno));
            line.post(piece, std::move(bytes));
            if (std::feof(file_.get()) == 0) continue;
            file_.reset();
            parcels_.pop_front();
        }
    }
}

bool ParcelReceiver::receive(const Note& note) {
    if (note.subject == next_file) {
        drafts_.emplace_back(paths_.emplace_back(path_of_(note.body)));
    } else if (note.subject == piece) {
        // After a failure to open a draft, its pieces still come.
        if (drafts_.size() == paths_.size() && !drafts_.empty()) drafts_.back().append(note.body);
    } else if (note.subject == no_more_files) {
        has_all_ = true;
    } else {
        return false;
    }
    return true;
}

std::vector<std::filesystem::path> ParcelReceiver::commit() {
    for (DraftFile& draft : drafts_) draft.commit();
    drafts_.clear();
    has_all_ = false;
    return std::exchange(paths_, {});
}

}  // namespace udop::control
