// Opens and writes TIFF files. A kernel that includes this needs `LINK libtiff-4`, of version 4.5 or later.
#pragma once

#include <fcntl.h>
#include <tiffio.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <vector>

namespace components {

// Takes libtiff's errors, which it would print, and keeps its warnings quiet.
class TiffFile {
public:
    // The descriptor stays the caller's.
    TiffFile(int descriptor, const char* mode) {
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
        if (!options) throw std::bad_alloc();
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, nullptr);
        if (lseek(descriptor, 0, SEEK_SET) != 0) throw std::runtime_error("a TIFF cannot go through a pipe");
        errno = 0;
        tiff_ = TIFFFdOpenExt(descriptor, "TIFF", mode, options.get());
        require(tiff_ != nullptr);
    }
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile() { TIFFCleanup(tiff_); }

    [[nodiscard]] TIFF* get() const { return tiff_; }

    // Throws libtiff's reason unless a call has succeeded.
    void require(bool success) const {
        if (!success) throw std::runtime_error(message_);
    }

    template <class Value>
    [[nodiscard]] Value field(std::uint32_t tag, Value fallback) const {
        TIFFGetField(tiff_, tag, &fallback);
        return fallback;
    }

private:
    static int on_error(TIFF*, void* self, const char*, const char* format, va_list arguments) {
        auto& file = *static_cast<TiffFile*>(self);
        // libtiff says where a write has failed, but not why.
        if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO)
            std::snprintf(file.message_, sizeof file.message_, "%s", std::strerror(errno));
        else
            std::vsnprintf(file.message_, sizeof file.message_, format, arguments);
        return 1;
    }

    static int on_warning(TIFF*, void*, const char*, const char*, va_list) { return 1; }

    TIFF* tiff_ = nullptr;
    char message_[200] = "the file is damaged";
};

// One grey page without compression, as a BigTIFF if it needs that.
template <class Sample>
void write_tiff(int descriptor, const Sample* pixels, long height, long width) {
    constexpr double most_classic_bytes = 4e9;
    if (height > UINT32_MAX || width > UINT32_MAX)
        throw std::runtime_error("the image is too large for a TIFF");
    const TiffFile file(descriptor, 1.0 * height * width * sizeof(Sample) > most_classic_bytes ? "w8" : "w");
    const auto set = [&](std::uint32_t tag, std::uint32_t value) {
        file.require(TIFFSetField(file.get(), tag, value) == 1);
    };
    set(TIFFTAG_IMAGELENGTH, height);
    set(TIFFTAG_IMAGEWIDTH, width);
    set(TIFFTAG_SAMPLESPERPIXEL, 1);
    set(TIFFTAG_BITSPERSAMPLE, 8 * sizeof(Sample));
    set(TIFFTAG_SAMPLEFORMAT, std::is_floating_point_v<Sample> ? SAMPLEFORMAT_IEEEFP
                              : std::is_signed_v<Sample>       ? SAMPLEFORMAT_INT
                                                               : SAMPLEFORMAT_UINT);
    set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_ROWSPERSTRIP, 64);
    std::vector<Sample> row;  // libtiff may change what it is given.
    for (long y = 0; y < height; y++) {
        row.assign(pixels + y * width, pixels + (y + 1) * width);
        file.require(TIFFWriteScanline(file.get(), row.data(), y, 0) == 1);
    }
    file.require(TIFFFlush(file.get()) == 1);
}

}  // namespace components
