// A result file that appears whole or not at all.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace components {

// With its closing slash, or "./".
inline std::string folder_of(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

// New contents for a file, which keeps its old ones until `commit`. Open it in SETUP, so that a bad path fails
// before the work, and commit it in FINISH. Every failure throws a message that names the path.
//
// - Missing folders are made. A symbolic link stays one, and a replaced file keeps its permissions.
// - The draft has no name, so a run that fails or is killed leaves nothing behind. Only where the file system
//   cannot do that, as on NFS, is it a hidden `.udop-…` file beside the result.
// - A device or a pipe, such as /dev/null or /dev/stdout, is written directly.
class OutputFile {
public:
    explicit OutputFile(std::string path) : path_(std::move(path)) {
        if (path_.empty()) throw std::runtime_error("the path to write to is empty");
        struct stat old {};
        const bool exists = stat(path_.c_str(), &old) == 0;
        int descriptor = -1;
        if (const int standard = exists ? standard_descriptor(old) : -1; standard >= 0) {
            descriptor = fcntl(standard, F_DUPFD_CLOEXEC, 0);
        } else if (exists && !S_ISREG(old.st_mode)) {
            descriptor = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
        } else if (!exists || access(path_.c_str(), W_OK) == 0) {
            descriptor = open_draft();
            if (descriptor >= 0 && exists) fchmod(descriptor, old.st_mode & ACCESSPERMS);
        }
        if (descriptor < 0 || (stream_ = fdopen(descriptor, "w")) == nullptr) fail();
    }

    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    ~OutputFile() {
        if (stream_ != nullptr) std::fclose(stream_);
        if (!draft_.empty()) unlink(draft_.c_str());
    }

    [[nodiscard]] const std::string& path() const { return path_; }

    // Whether it is a device or a pipe, which may not be able to seek, and which gets each byte at once.
    [[nodiscard]] bool is_direct() const { return target_.empty(); }

    // For a library that writes by itself. Both stay this object's; give one that closes its file a `dup`.
    // A draft's descriptor can also be read.
    [[nodiscard]] std::FILE* stream() const { return stream_; }
    [[nodiscard]] int descriptor() const { return fileno(stream_); }

    // Buffered.
    void write(const void* bytes, std::size_t count) {
        if (count > 0 && std::fwrite(bytes, count, 1, stream_) != 1) fail();
    }
    void write(std::string_view text) { write(text.data(), text.size()); }

    void flush() {
        if (std::fflush(stream_) != 0 || std::ferror(stream_) != 0) fail();
    }

    // Where `commit` puts a file that is not direct: for a run that was stopped early, at NAME.partial.EXT.
    [[nodiscard]] std::string destination(bool stopped) const {
        if (!stopped) return target_;
        const std::size_t dot = target_.rfind('.');
        const bool has_extension = dot != std::string::npos && dot > target_.rfind('/') + 1;
        return std::string(target_).insert(has_extension ? dot : target_.size(), ".partial");
    }

    // Puts the file in its place. Nothing may be written afterwards. In FINISH, pass its `stopped` on, so that
    // a part of a result never replaces a whole one.
    void commit(bool stopped = false) {
        flush();
        if (!is_direct() && draft_.empty()) {
            const std::string nameless = name_of(descriptor());
            const int status = take_hidden_name([&](const char* name) {
                return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW);
            });
            if (status != 0) fail();
        }
        if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail();  // NFS reports a full disk only now.
        if (is_direct()) return;
        const std::string place = destination(stopped);
        if (std::rename(draft_.c_str(), place.c_str()) != 0) fail();
        draft_.clear();
        if (stopped)
            std::fprintf(stderr, "warning: the run was stopped, so it wrote %s and not %s\n", place.c_str(),
                         path_.c_str());
    }

    // Throws "cannot write PATH: REASON".
    [[noreturn]] void fail(const std::string& reason) const {
        throw std::runtime_error("cannot write " + path_ + ": " + reason);
    }

private:
    [[noreturn]] void fail() const { fail(std::strerror(errno)); }

    static std::string name_of(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

    // Standard output may be a socket, which cannot be opened again, or a log file, which must not be replaced.
    static int standard_descriptor(const struct stat& file) {
        for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
            struct stat other {};
            if (fstat(descriptor, &other) == 0 && other.st_dev == file.st_dev && other.st_ino == file.st_ino)
                return descriptor;
        }
        return -1;
    }

    // Unlike realpath, this also follows a link to a file that does not exist yet.
    [[nodiscard]] std::string follow_links() const {
        constexpr int most_links = 40;
        std::string path = path_;
        for (int links = 0; links < most_links; links++) {
            char text[PATH_MAX];
            const ssize_t length = readlink(path.c_str(), text, sizeof text);
            if (length <= 0) return path;
            path = (text[0] == '/' ? "" : folder_of(path)).append(text, length);
        }
        fail(std::strerror(ELOOP));
    }

    void make_folders() const {
        for (std::size_t end = target_.find('/', 1); end != std::string::npos;
             end = target_.find('/', end + 1)) {
            const std::string folder = target_.substr(0, end);
            if (access(folder.c_str(), F_OK) != 0 && mkdir(folder.c_str(), ACCESSPERMS) != 0 &&
                errno != EEXIST)
                fail("cannot make the folder " + folder + ": " + std::strerror(errno));
        }
    }

    int open_draft() {
        target_ = follow_links();
        if (target_.back() == '/') fail("it names a folder, not a file");
        make_folders();
        const int nameless = open(folder_of(target_).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, DEFFILEMODE);
        if (nameless >= 0) {
            if (access(name_of(nameless).c_str(), F_OK) == 0) return nameless;
            close(nameless);  // Without /proc it could never be given a name.
        }
        return take_hidden_name(
            [](const char* name) { return open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE); });
    }

    // Calls `create` with names beside the target until it takes one that nobody has, and returns its result.
    template <class Create>
    int take_hidden_name(const Create& create) {
        const std::string stem = folder_of(target_) + ".udop-" + std::to_string(getpid()) + "-draft";
        for (int serial = 0;; serial++) {
            const std::string name = stem + std::to_string(serial);
            const int result = create(name.c_str());
            if (result >= 0) draft_ = name;
            if (result >= 0 || errno != EEXIST) return result;
        }
    }

    std::string path_;
    std::string target_;  // The path with its links followed. Empty for a device or a pipe.
    std::string draft_;   // Empty while the draft has no name.
    std::FILE* stream_ = nullptr;
};

}  // namespace components
