#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <string>
#include <vector>

#include "../signals/samples.hpp"
#include "../support/extent.hpp"
#include "iq_format.hpp"
#include "text.hpp"

namespace components {

/// UDOP ReadIq
/// Streams a software radio's raw recording in blocks. Integers are scaled to lie from -1 to 1.
/// The format is cu8, cs8, cs16, cf32 or cf64. Without one, the file's ending tells it.
/// TYPE T = complex64|complex128 default(complex64)
/// - T[N] out
/// PARAM path path
/// PARAM string format = ""
/// PARAM int64 block = 16384
/// STREAM
/// CATEGORY Files

// A block's length must be known before there is room for it. A regular file tells it by its size, and can then be
// read straight into the token. A pipe must be read ahead.
class IqReader {
public:
    IqReader(const char* path, const char* format)
        : path_(path), descriptor_(open(path, O_RDONLY | O_CLOEXEC)) {
        struct stat status {};
        if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) fail(std::strerror(errno));
        if (S_ISDIR(status.st_mode)) fail("it is a folder; name a recording in it");
        format_ = choose_iq_format(format, path);
        sample_bytes_ = iq_sample_bytes(format_);
        is_pipe_ = !S_ISREG(status.st_mode);
        unread_bytes_ = status.st_size;
    }

    IqReader(const IqReader&) = delete;
    IqReader& operator=(const IqReader&) = delete;
    ~IqReader() { close(descriptor_); }

    // The number of samples in the next block, which is less than `block` only at the end.
    long announce(long block) {
        if (has_ended_) return 0;
        const long wanted = std::min(block, LONG_MAX / sample_bytes_) * sample_bytes_;
        const long found = is_pipe_ ? fill_buffer(wanted) : std::min(wanted, unread_bytes_);
        has_ended_ = found < wanted;
        if (found % sample_bytes_ != 0)
            std::fprintf(stderr,
                         "warning: %s ends with no whole sample: it is cut short, or has another format\n",
                         path_);
        return found / sample_bytes_;
    }

    template <class Real>
    void take(Real* out, long samples) {
        visit_iq_part(format_, [&]<class Stored>(Stored) {
            constexpr bool is_as_stored = std::is_same_v<Stored, Real>;
            if (!is_pipe_) {
                const long bytes = samples * sample_bytes_;
                const long found =
                    is_as_stored ? read_up_to(reinterpret_cast<char*>(out), bytes) : fill_buffer(bytes);
                if (found != bytes) fail("it became shorter while it was read");
                unread_bytes_ -= bytes;
            }
            if (is_pipe_ || !is_as_stored)
                convert(reinterpret_cast<const Stored*>(buffer_.data()), 2 * samples, out);
        });
    }

private:
    template <class Stored, class Real>
    static void convert(const Stored* stored, long parts, Real* out) {
        if constexpr (std::is_floating_point_v<Stored>) {
            std::copy_n(stored, parts, out);
        } else {
            constexpr Real middle = std::is_unsigned_v<Stored> ? 127.5 : 0;
            constexpr Real full_scale = 1 << (8 * sizeof(Stored) - 1);
            for (long i = 0; i < parts; i++) out[i] = (stored[i] - middle) / full_scale;
        }
    }

    long fill_buffer(long bytes) {
        buffer_.resize(bytes);
        return read_up_to(buffer_.data(), bytes);
    }

    long read_up_to(char* target, long bytes) const {
        long filled = 0;
        while (filled < bytes) {
            const long found = read(descriptor_, target + filled, bytes - filled);
            if (found == 0) break;
            if (found < 0 && errno != EINTR) fail(std::strerror(errno));
            filled += std::max(found, 0L);
        }
        return filled;
    }

    [[noreturn]] void fail(const char* reason) const {
        throw std::runtime_error(std::string("cannot read ") + path_ + ": " + reason);
    }

    const char* path_;
    int descriptor_;
    IqFormat format_;
    long sample_bytes_;
    bool is_pipe_;
    long unread_bytes_;
    bool has_ended_ = false;
    std::vector<char> buffer_;
};

void open_iq(IqReader** state, const char* path, const char* format, long block) {
    require(*path != '\0', "the path is empty: name a recording");
    require(block >= 1, "the block is %ld, but must be 1 or more", block);
    *state = new IqReader(path, format);
}

void close_iq(IqReader* state) { delete state; }

int shape_iq_block(long* N, const char* path, long block, IqReader* state) {
    const long length = state->announce(block);
    if (length == 0) return UDOP_END;
    set_extent(N, length, "N", path);
    return 0;
}

/// KERNEL read_iq
/// > ReadIq
/// @cpu
/// SETUP open_iq
/// SHAPE shape_iq_block
/// FINISH close_iq
template <class T>
void read_iq(T* out, long N, const char* path, char* label, IqReader* state) {
    state->take(reinterpret_cast<Part<T>*>(out), N);
    std::snprintf(label, UDOP_LABEL_SIZE, "%s", file_name_of(path));
}

}  // namespace components
