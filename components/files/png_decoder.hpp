// Decodes PNG files. A kernel that includes this needs `LINK libpng`.
#pragma once

#include <cerrno>
#include <cstring>

#include "png_file.hpp"
#include "raster.hpp"

namespace components {

class PngDecoder {
public:
    PngDecoder()
        : png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, &errors_, PngErrors::on_error,
                                      PngErrors::on_warning)),
          info_(png_create_info_struct(png_)) {
        if (info_ == nullptr) throw std::bad_alloc();
    }
    PngDecoder(const PngDecoder&) = delete;
    PngDecoder& operator=(const PngDecoder&) = delete;
    ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

    // A palette gives its colours. Gamma and colour profiles are not applied.
    void decode(std::FILE* file, Raster& raster, bool pixels_are_checked) && {
        const long file_bytes = size_of(file);
        errors_.guard(png_, [&] {
            png_set_read_fn(png_, file, read);
            png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
            png_read_info(png_, info_);
        });
        check_size(file_bytes);
        int passes = 1;
        errors_.guard(png_, [&] {
            if (pixels_are_checked) {
                png_set_crc_action(png_, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
#ifdef PNG_IGNORE_ADLER32  // Newer builds of libpng lack it.
                png_set_option(png_, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
            }
            if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) png_set_palette_to_rgb(png_);
            png_set_packing(png_);
            passes = png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
        });
        raster.height = png_get_image_height(png_, info_);
        raster.width = png_get_image_width(png_, info_);
        raster.channels = png_get_channels(png_, info_);
        raster.type = png_get_bit_depth(png_, info_) == 16 ? SampleType::uint16 : SampleType::uint8;
        raster.colours = raster.channels >= 3 ? Raster::Colours::rgb : Raster::Colours::grey;
        std::uint8_t* bytes = raster.allocate();
        errors_.guard(png_, [&] {
            for (int pass = 0; pass < passes; pass++)
                for (long y = 0; y < raster.height; y++)
                    png_read_row(png_, bytes + y * raster.row_bytes(), nullptr);
        });
        if (raster.type == SampleType::uint16 && std::endian::native == std::endian::little)
            swap_bytes(raster.samples<std::uint16_t>(), raster.height * raster.width * raster.channels);
    }

private:
    static long size_of(std::FILE* file) {
        const long bytes = std::fseek(file, 0, SEEK_END) == 0 ? std::ftell(file) : -1;
        if (bytes < 0 || std::fseek(file, 0, SEEK_SET) != 0) throw std::runtime_error(std::strerror(errno));
        return bytes;
    }

    // libpng clears rows before it reads any, which for a damaged header can take gigabytes.
    void check_size(long file_bytes) const {
        constexpr double best_compression = 1032;  // That deflate can reach.
        const png_uint_32 height = png_get_image_height(png_, info_);
        if (1.0 * height * png_get_rowbytes(png_, info_) <= best_compression * file_bytes) return;
        throw std::runtime_error("it is damaged or cut short: " + std::to_string(height) + " rows of " +
                                 std::to_string(png_get_image_width(png_, info_)) + " pixels cannot be in " +
                                 std::to_string(file_bytes) + " bytes");
    }

    static void read(png_structp png, png_bytep data, std::size_t size) {
        auto* file = static_cast<std::FILE*>(png_get_io_ptr(png));
        if (std::fread(data, 1, size, file) != size)
            png_error(png, std::feof(file) != 0 ? "the file is cut short" : std::strerror(errno));
    }

    // Unlike libpng's, this loop is vectorised.
    static void swap_bytes(std::uint16_t* samples, long count) {
        for (long i = 0; i < count; i++) samples[i] = samples[i] << 8 | samples[i] >> 8;
    }

    PngErrors errors_;
    png_structp png_;
    png_infop info_;
};

}  // namespace components
