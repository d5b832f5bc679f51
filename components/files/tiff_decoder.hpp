// Decodes a page of a TIFF file: strips or tiles, interleaved or in planes, in any compression that libtiff has.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

#include "raster.hpp"
#include "tiff_file.hpp"

namespace components {

class TiffDecoder {
public:
    // Without a mapping, which would crash on a file that shrinks.
    explicit TiffDecoder(int descriptor) : file_(descriptor, "rm") {
        const std::string_view description = file_.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
        is_from_imagej_ = description.starts_with("ImageJ=");
        is_imagej_stack_ = is_from_imagej_ && description.find("\nimages=") != std::string_view::npos &&
                           description.find("\nimages=1\n") == std::string_view::npos;
    }

    // ImageJ lists only the first page of a stack of over 4 GB.
    [[nodiscard]] bool is_imagej_stack() const { return is_imagej_stack_; }

    // Moves on to the next page, passing over thumbnails. Returns whether there is one.
    bool turn_page() {
        while (TIFFLastDirectory(tiff_) == 0 && TIFFReadDirectory(tiff_) == 1)
            if ((file_.field<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0) & FILETYPE_REDUCEDIMAGE) == 0)
                return true;
        return false;
    }

    void decode(Raster& raster, ByteBuffer& scratch) {
        bits_ = file_.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
        const int photometric = choose_photometric();
        raster.height = file_.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0);
        raster.width = file_.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0);
        raster.channels = file_.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
        raster.type = sample_type();
        raster.colours = colours_of(photometric, raster.channels);
        read_blocks(raster, scratch);
        // ImageJ keeps measured values, and saves the way that it shows them as a palette or an inversion.
        if (is_from_imagej_) return;
        if (photometric == PHOTOMETRIC_MINISWHITE) invert(raster);
        if (photometric == PHOTOMETRIC_PALETTE) apply_palette(raster, scratch);
    }

private:
    int choose_photometric() {
        const int photometric = file_.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        if (photometric == PHOTOMETRIC_YCBCR && !has_planes() &&
            file_.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_JPEG) {
            file_.require(TIFFSetField(tiff_, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) == 1);
            return PHOTOMETRIC_RGB;
        }
        if (photometric > PHOTOMETRIC_PALETTE)
            throw std::runtime_error("its colours are neither grey nor RGB; save it as one of those");
        return photometric;
    }

    [[nodiscard]] bool has_planes() const {
        return file_.field<std::uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    }

    [[nodiscard]] SampleType sample_type() const {
        const int format = file_.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
        if (format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID) {
            if (bits_ >= 1 && bits_ <= 16) return bits_ <= 8 ? SampleType::uint8 : SampleType::uint16;
            if (bits_ == 32) return SampleType::uint32;
        } else if (format == SAMPLEFORMAT_INT) {
            if (bits_ == 8 || bits_ == 16) return bits_ == 8 ? SampleType::int8 : SampleType::int16;
            if (bits_ == 32) return SampleType::int32;
        } else if (format == SAMPLEFORMAT_IEEEFP && (bits_ == 32 || bits_ == 64)) {
            return bits_ == 32 ? SampleType::float32 : SampleType::float64;
        }
        throw std::runtime_error(
            "its kind of " + std::to_string(bits_) +
            "-bit pixel is not supported; save it with 8 or 16 bits, or as 32-bit floats");
    }

    [[nodiscard]] Raster::Colours colours_of(int photometric, long channels) const {
        if (photometric == PHOTOMETRIC_RGB && channels >= 3) return Raster::Colours::rgb;
        std::uint16_t count = 0;
        const std::uint16_t* extras = nullptr;
        TIFFGetField(tiff_, TIFFTAG_EXTRASAMPLES, &count, &extras);
        const bool has_alpha = count == 1 && extras[0] != EXTRASAMPLE_UNSPECIFIED;
        return channels == (has_alpha ? 2 : 1) ? Raster::Colours::grey : Raster::Colours::unrelated;
    }

    // A strip is a tile that is as wide as the image.
    void read_blocks(Raster& raster, ByteBuffer& scratch) const {
        const bool is_tiled = TIFFIsTiled(tiff_) != 0;
        const long tall =
            file_.field<std::uint32_t>(is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, UINT32_MAX);
        const long wide = is_tiled ? file_.field<std::uint32_t>(TIFFTAG_TILEWIDTH, 0) : raster.width;
        const long planes = has_planes() ? raster.channels : 1;
        const long block_bytes = is_tiled ? TIFFTileSize(tiff_) : TIFFStripSize(tiff_);
        const long line_bytes = (wide * (raster.channels / planes) * bits_ + 7) / 8;
        file_.require(tall > 0 && line_bytes > 0 && block_bytes > 0 && raster.height > 0 && raster.width > 0);
        std::uint8_t* pixels = raster.allocate();
        std::uint8_t* block = scratch.reserve(block_bytes);
        const long sample_bytes = raster.sample_bytes();

        for (long plane = 0; plane < planes; plane++) {
            for (long y = 0; y < raster.height; y += tall) {
                for (long x = 0; x < raster.width; x += wide) {
                    const long size =
                        is_tiled
                            ? TIFFReadEncodedTile(tiff_, TIFFComputeTile(tiff_, x, y, 0, plane), block, -1)
                            : TIFFReadEncodedStrip(tiff_, TIFFComputeStrip(tiff_, y, plane), block, -1);
                    const long lines = std::min(tall, raster.height - y);
                    file_.require(size / line_bytes >= lines);
                    const long count = std::min(wide, raster.width - x) * (raster.channels / planes);
                    for (long line = 0; line < lines; line++) {
                        const long first = ((y + line) * raster.width + x) * raster.channels + plane;
                        place(block + line * line_bytes, count, pixels + first * sample_bytes, sample_bytes,
                              planes);
                    }
                }
            }
        }
    }

    // Puts a line's samples `step` apart. Those that fill no whole bytes come with their high bits first.
    void place(const std::uint8_t* line, long count, std::uint8_t* target, long sample_bytes,
               long step) const {
        if (bits_ % 8 == 0 && step == 1) {
            std::memcpy(target, line, count * sample_bytes);
            return;
        }
        std::uint32_t waiting = 0;
        int waiting_bits = 0;
        for (long i = 0; i < count; i++, target += step * sample_bytes) {
            if (bits_ % 8 == 0) {
                std::memcpy(target, line + i * sample_bytes, sample_bytes);
                continue;
            }
            for (; waiting_bits < bits_; waiting_bits += 8) waiting = waiting << 8 | *line++;
            waiting_bits -= bits_;
            const std::uint16_t sample = (waiting >> waiting_bits) & ((1U << bits_) - 1);
            if (sample_bytes == 1) {
                *target = sample;
            } else {
                std::memcpy(target, &sample, sizeof sample);
            }
        }
    }

    void invert(const Raster& raster) const {
        visit_sample_type(raster.type, [&]<class Sample>(Sample) {
            if constexpr (std::is_unsigned_v<Sample>) {
                const auto white = static_cast<Sample>((std::uint64_t{1} << bits_) - 1);
                Sample* grey = raster.samples<Sample>();
                for (long i = 0; i < raster.height * raster.width; i++) grey[i * raster.channels] ^= white;
            }
        });
    }

    // The palette has 16 bits, but its colours are meant as 8.
    void apply_palette(Raster& raster, ByteBuffer& scratch) const {
        const std::uint16_t* palette[3] = {};
        if (raster.type != SampleType::uint8 ||
            TIFFGetField(tiff_, TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2]) != 1)
            throw std::runtime_error(
                "its palette is missing, or has over 256 colours; save it as grey or RGB");
        std::swap(raster.memory, scratch);
        const long step = std::exchange(raster.channels, 3);
        raster.colours = Raster::Colours::rgb;
        std::uint8_t* colours = raster.allocate();
        for (long i = 0; i < raster.height * raster.width; i++)
            for (const std::uint16_t* primary : palette) *colours++ = primary[scratch.data()[i * step]] >> 8;
    }

    TiffFile file_;
    TIFF* tiff_ = file_.get();
    bool is_from_imagej_ = false;
    bool is_imagej_stack_ = false;
    int bits_ = 0;
};

}  // namespace components
