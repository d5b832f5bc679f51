#include "base/files.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/error.hpp"

namespace udop {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

Error failure(const std::string& verb, const fs::path& path, int reason) {
    return Error("cannot " + verb + " " + path.string() + ": " + std::generic_category().message(reason));
}

/// False, with errno set, on a failure. A full disk may show only when the file is closed.
bool write_and_close(File file, std::string_view contents) {
    if (!file) return false;
    if (!contents.empty() && std::fwrite(contents.data(), contents.size(), 1, file.get()) != 1) return false;
    return std::fclose(file.release()) == 0;
}

/// Creates a file beside `target` under a name that nobody has, on any host that shares the folder.
File create_draft(const fs::path& target, fs::path& draft) {
    static std::atomic<unsigned> serial = 0;
    for (;;) {
        draft = target.parent_path() / (".udop-" + std::to_string(getpid()) + "-" + std::to_string(serial++));
        File file(std::fopen(draft.c_str(), "wxe"));
        if (file || errno != EEXIST) return file;
    }
}

}  // namespace

std::string read_file(const fs::path& path) {
    const File file(std::fopen(path.c_str(), "re"));
    if (!file) throw failure("read", path, errno);
    std::string contents;
    std::array<char, 16384> block{};
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get()))
        contents.append(block.data(), count);
    if (std::ferror(file.get()) != 0) throw failure("read", path, errno);
    return contents;
}

void write_file(const fs::path& path, std::string_view contents) {
    std::error_code ignored;
    const fs::file_status old = fs::status(path, ignored);
    if (fs::is_other(old)) {  // A device or a pipe, such as /dev/null, must not be replaced.
        if (write_and_close(File(std::fopen(path.c_str(), "we")), contents)) return;
        throw failure("write", path, errno);
    }

    const fs::path target = fs::exists(old) ? fs::canonical(path, ignored) : path;  // A link stays a link.
    fs::path draft;
    if (write_and_close(create_draft(target, draft), contents)) {
        if (fs::is_regular_file(old)) fs::permissions(draft, old.permissions(), ignored);
        if (std::rename(draft.c_str(), target.c_str()) == 0) return;
    }
    const int reason = errno;
    fs::remove(draft, ignored);
    throw failure("write", path, reason);
}

}  // namespace udop
