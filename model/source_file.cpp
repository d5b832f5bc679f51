#include "model/source_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <system_error>

#include "base/error.hpp"
#include "base/socket.hpp"
#include "base/text.hpp"
#include "model/unicode.hpp"

namespace udop {
namespace {

constexpr std::size_t milestone_bytes = 1024;

TextIndex::Position advanced(TextIndex::Position position, std::string_view bytes) {
    for (const char byte : bytes) {
        if (byte == '\n')
            position = {position.line + 1, 1};
        else if (!text::continues_utf8(byte))
            position.column++;
    }
    return position;
}

Error system_failure() { return Error(std::generic_category().message(errno)); }

/// A pipe's writer may start a moment after us. One that is there is waited for as long as it takes.
void await_writer(const Descriptor& pipe) {
    constexpr int patience_milliseconds = 1000;
    pollfd watched{pipe.get(), POLLIN};
    poll(&watched, 1, patience_milliseconds);
}

std::string read_bytes(const std::filesystem::path& path) {
    // Without O_NONBLOCK, opening a pipe that nobody writes to would never return.
    const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    if (!file || fcntl(file.get(), F_SETFL, 0) != 0) throw system_failure();
    std::error_code ignored;
    const bool is_pipe = std::filesystem::is_fifo(path, ignored);
    if (is_pipe) await_writer(file);

    std::string bytes;
    std::array<char, 65536> block;
    while (const ssize_t count = read(file.get(), block.data(), block.size())) {
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) throw system_failure();
        if (bytes.size() + count > max_source_mebibytes << 20)
            throw Error(fmt::format("it is larger than the limit of {} MiB", max_source_mebibytes));
        bytes.append(block.data(), count);
    }
    if (is_pipe && bytes.empty()) throw Error("it is a pipe, and nothing was written to it");
    return bytes;
}

}  // namespace

TextIndex::TextIndex(std::string_view text) : milestones_(1) {
    for (; text.size() >= milestone_bytes; text.remove_prefix(milestone_bytes))
        milestones_.push_back(advanced(milestones_.back(), text.substr(0, milestone_bytes)));
}

TextIndex::Position TextIndex::position(std::string_view text, std::size_t offset) const {
    const std::size_t milestone = std::min(offset / milestone_bytes, milestones_.size() - 1);
    return advanced(milestones_[milestone], text.substr(0, offset).substr(milestone * milestone_bytes));
}

std::string read_source_bytes(const std::filesystem::path& path) try {
    return read_bytes(path);
} catch (const Error& error) {
    throw Error(fmt::format("cannot read {}: {}", path.string(), error.what()));
}

SourcePtr read_source(const std::filesystem::path& path) {
    return std::make_shared<const SourceFile>(SourceFile{path, to_plain_utf8(read_source_bytes(path))});
}

int Place::line() const { return file ? file->index.position(file->text, span.offset).line : 1; }

int Place::column() const { return file ? file->index.position(file->text, span.offset).column : 1; }

std::string to_string(const Place& place) {
    if (!place.file) return {};
    return fmt::format("{}:{}:{}", place.file->path.string(), place.line(), place.column());
}

}  // namespace udop
