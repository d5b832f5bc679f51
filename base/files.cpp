#include "base/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <system_error>

#include "base/error.hpp"

namespace udop {
namespace {

namespace fs = std::filesystem;

Error failure(const std::string& verb, const fs::path& path, int reason) {
    return Error("cannot " + verb + " " + path.string() + ": " + std::generic_category().message(reason));
}

/// Calls `create` with names beside `target` until it takes one that nobody has, on any host that shares the
/// folder. Returns that name, or an empty one with errno set.
template <class Create>
fs::path create_beside(const fs::path& target, const Create& create) {
    static std::atomic<unsigned> serial = 0;
    for (;;) {
        fs::path name =
            target.parent_path() / (".udop-" + std::to_string(getpid()) + "-" + std::to_string(serial++));
        if (create(name)) return name;
        if (errno != EEXIST) return {};
    }
}

std::string descriptor_path(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

File open_nameless(const fs::path& folder) {
    const int descriptor = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) return nullptr;
    File file(fdopen(descriptor, "w"));
    return access(descriptor_path(descriptor).c_str(), F_OK) == 0 ? std::move(file) : nullptr;
}

File open_shared(const fs::path& path) {
    const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (descriptor < 0) return nullptr;
    // Unless a part of a file is locked, an NFS client may write whole pages, over what other hosts put there.
    const struct flock one_byte {
        .l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 1
    };
    fcntl(descriptor, F_SETLK, &one_byte);
    return File(fdopen(descriptor, "r+"));
}

}  // namespace

File open_to_read(const fs::path& path) {
    File file(std::fopen(path.c_str(), "re"));
    if (!file) throw failure("read", path, errno);
    return file;
}

std::string read_file(const fs::path& path) {
    const File file = open_to_read(path);
    std::string contents;
    std::array<char, 16384> block{};
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get()))
        contents.append(block.data(), count);
    if (std::ferror(file.get()) != 0) throw failure("read", path, errno);
    return contents;
}

DraftFile::DraftFile(const fs::path& path, const std::string& shared_name) : path_(path) {
    std::error_code ignored;
    const fs::file_status old = fs::status(path, ignored);
    if (!fs::exists(old) || fs::is_regular_file(old))  // A link stays one.
        target_ = fs::exists(old) ? fs::canonical(path, ignored) : fs::absolute(path, ignored);

    if (target_.empty()) {  // Such as /dev/null, which must not be replaced.
        file_.reset(std::fopen(path.c_str(), "we"));
    } else if (!shared_name.empty()) {
        draft_ = target_.parent_path() / (".udop-" + shared_name);
        file_ = open_shared(draft_);
    } else {
        file_ = open_nameless(target_.parent_path());
        const auto create = [&](const fs::path& name) {
            file_.reset(std::fopen(name.c_str(), "wxe"));
            return file_ != nullptr;
        };
        if (!file_) draft_ = create_beside(target_, create);
    }
    if (!file_) fail();
}

DraftFile::~DraftFile() {
    if (!draft_.empty()) std::remove(draft_.c_str());
}

void DraftFile::append(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) != 1) fail();
}

void DraftFile::flush() {
    if (std::fflush(file_.get()) != 0) fail();
}

void DraftFile::write_at(long offset, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = pwrite(fileno(file_.get()), bytes.data(), bytes.size(), offset);
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) fail();
        bytes.remove_prefix(count);
        offset += count;
    }
}

void DraftFile::leave() {
    if (std::fclose(file_.release()) != 0) fail();
    draft_.clear();
}

fs::path DraftFile::commit_as(const fs::path& filename) {
    if (!target_.empty()) path_ = target_.replace_filename(filename);
    commit();
    return path_;
}

void DraftFile::commit() {
    if (!target_.empty() && draft_.empty()) {
        const std::string nameless = descriptor_path(fileno(file_.get()));
        draft_ = create_beside(target_, [&](const fs::path& name) {
            return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
        });
        if (draft_.empty()) fail();
    }
    if (std::fclose(file_.release()) != 0) fail();  // A full disk may show only now.
    if (target_.empty()) return;

    std::error_code ignored;
    const fs::file_status old = fs::status(target_, ignored);
    if (fs::is_regular_file(old)) fs::permissions(draft_, old.permissions(), ignored);
    if (std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
    draft_.clear();
}

void DraftFile::fail() const { throw failure("write", path_, errno); }

void write_file(const fs::path& path, std::string_view contents) {
    DraftFile draft(path);
    draft.append(contents);
    draft.commit();
}

}  // namespace udop
