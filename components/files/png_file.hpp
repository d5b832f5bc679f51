// Encodes PNG files. A kernel that includes this needs `LINK libpng`.
#pragma once

#include <png.h>

#include <bit>
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <new>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace components {

// Takes libpng's errors, which it would print, and keeps its warnings quiet.
class PngErrors {
public:
    [[noreturn]] static void on_error(png_structp png, png_const_charp message) {
        auto& errors = *static_cast<PngErrors*>(png_get_error_ptr(png));
        std::snprintf(errors.message_, sizeof errors.message_, "%s", message);
        png_longjmp(png, 1);
    }

    static void on_warning(png_structp, png_const_charp) {}

    // Throws if a call in `calls` fails. libpng leaves by longjmp, so `calls` may hold nothing with a destructor.
    template <class Calls>
    void guard(png_structp png, Calls calls) const {
        if (setjmp(png_jmpbuf(png)) != 0) throw std::runtime_error(message_);
        calls();
    }

private:
    char message_[200] = "";
};

class PngEncoder {
public:
    PngEncoder()
        : png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, &errors_, PngErrors::on_error,
                                       PngErrors::on_warning)),
          info_(png_create_info_struct(png_)) {
        if (info_ == nullptr) throw std::bad_alloc();
    }
    PngEncoder(const PngEncoder&) = delete;
    PngEncoder& operator=(const PngEncoder&) = delete;
    ~PngEncoder() { png_destroy_write_struct(&png_, &info_); }

    template <class Sample>
    std::string encode(const Sample* pixels, long height, long width, int channels) && {
        static_assert(std::is_same_v<Sample, std::uint8_t> || std::is_same_v<Sample, std::uint16_t>);
        constexpr int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                        PNG_COLOR_TYPE_RGB_ALPHA};
        if (channels < 1 || channels > 4) throw std::runtime_error("a PNG has 1 to 4 channels");
        if (height < 1 || width < 1 || height > PNG_UINT_31_MAX || width > PNG_UINT_31_MAX)
            throw std::runtime_error("a PNG cannot have " + std::to_string(height) + " rows of " +
                                     std::to_string(width) + " pixels");
        errors_.guard(png_, [&] {
            png_set_write_fn(png_, &bytes_, append, [](png_structp) {});
            png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
            png_set_IHDR(png_, info_, width, height, 8 * sizeof(Sample), colour_types[channels - 1],
                         PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
            png_write_info(png_, info_);
            if (std::endian::native == std::endian::little) png_set_swap(png_);
            for (long y = 0; y < height; y++)
                png_write_row(png_, reinterpret_cast<png_const_bytep>(pixels + y * width * channels));
            png_write_end(png_, nullptr);
        });
        return std::move(bytes_);
    }

private:
    static void append(png_structp png, png_bytep data, std::size_t size) {
        try {
            static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(data), size);
            return;
        } catch (const std::bad_alloc&) {  // No exception may pass through libpng.
        }
        png_error(png, "out of memory");
    }

    PngErrors errors_;
    png_structp png_;
    png_infop info_;
    std::string bytes_;
};

// The bytes of a PNG file. `pixels` is a dense [height][width][channels] array of uint8_t or uint16_t, whose
// 1 to 4 channels are grey, grey and alpha, RGB, or RGB and alpha.
template <class Sample>
std::string encode_png(const Sample* pixels, long height, long width, int channels) {
    return PngEncoder().encode(pixels, height, width, channels);
}

}  // namespace components
