// Most of the time to read a PNG goes into zlib, which libpng calls row by row. libdeflate inflates a whole
// image several times as fast, so it goes first. A kernel that includes this needs `LINK libdeflate`.
#pragma once

#include <libdeflate.h>
#include <sys/stat.h>
#include <unistd.h>

#include <string_view>

#include "raster.hpp"

namespace components {

class PngInflater {
public:
    // The same PNG without compression, and without a valid CRC on its pixels, which are checked here.
    // It is empty for a file that is very large or in any way odd: libpng then reads or refuses the original.
    std::string_view uncompressed(int descriptor) {
        if (!decompressor_ || !load(descriptor)) return {};
        const std::size_t first_pixels = gather_pixels();
        const std::size_t room = first_pixels == 0 ? 0 : most_inflated_bytes();
        std::size_t size = 0;
        if (room == 0 || room > largest ||
            libdeflate_zlib_decompress(decompressor_.get(), deflated_.data(), deflated_.size(),
                                       inflated_.reserve(room), room, &size) != LIBDEFLATE_SUCCESS)
            return {};
        file_.resize(first_pixels);
        append_stored({reinterpret_cast<const char*>(inflated_.data()), size});
        return file_;
    }

private:
    static constexpr std::size_t largest = std::size_t{1} << 26;
    static constexpr std::size_t signature_bytes = 8;
    static constexpr std::size_t chunk_overhead = 12;  // Its length and type before it, and its CRC after it.

    bool load(int descriptor) {
        struct stat status {};
        if (fstat(descriptor, &status) != 0 || static_cast<std::size_t>(status.st_size) > largest)
            return false;
        file_.resize(status.st_size);
        return pread(descriptor, file_.data(), file_.size(), 0) == status.st_size;
    }

    [[nodiscard]] std::size_t number_at(std::size_t offset) const {
        std::size_t number = 0;
        for (const unsigned char byte : std::string_view(file_).substr(offset, 4))
            number = number << 8 | byte;
        return number;
    }

    void append_number(std::size_t number) {
        for (const int shift : {24, 16, 8, 0}) file_ += static_cast<char>(number >> shift);
    }

    // Joins the IDAT chunks, and gives the offset of the first. It is 0 if one is damaged.
    std::size_t gather_pixels() {
        deflated_.clear();
        std::size_t first = 0;
        for (std::size_t at = signature_bytes; at + chunk_overhead <= file_.size();) {
            const std::size_t length = number_at(at);
            if (length > file_.size() - at - chunk_overhead) return 0;
            const std::string_view chunk = std::string_view(file_).substr(at + 4, length + 4);
            if (chunk.starts_with("IDAT")) {
                if (libdeflate_crc32(0, chunk.data(), chunk.size()) != number_at(at + 8 + length)) return 0;
                if (first == 0) first = at;
                deflated_.append(chunk.substr(4));
            } else if (first != 0) {
                break;
            }
            at += length + chunk_overhead;
        }
        return first;
    }

    // By the header's width, height and depth. It allows for four channels, and for the extra rows of interlacing.
    [[nodiscard]] std::size_t most_inflated_bytes() const {
        constexpr std::size_t header = signature_bytes + 8;
        if (file_.size() <= header + 9) return 0;
        const std::size_t width = number_at(header);
        const std::size_t height = number_at(header + 4);
        if (width > largest || height > largest) return 0;
        const std::size_t sample_bytes = file_[header + 8] == 16 ? 2 : 1;
        const std::size_t channels = file_[header + 9] == 0 ? 1 : 4;
        return (width * channels * sample_bytes + 4) * (height + 8);
    }

    // One IDAT chunk, which holds a zlib stream of stored blocks.
    void append_stored(std::string_view bytes) {
        constexpr std::size_t longest_block = 0xFFFF;
        const std::size_t blocks = bytes.size() / longest_block + 1;
        const std::size_t length = 2 + 5 * blocks + bytes.size() + 4;
        append_number(length);
        file_ += "IDAT\x78\x01";
        for (std::size_t block = 0; block < blocks; block++) {
            const std::string_view part = bytes.substr(block * longest_block, longest_block);
            file_ += static_cast<char>(block + 1 == blocks);
            for (const std::size_t word : {part.size(), ~part.size()})
                file_ += {static_cast<char>(word), static_cast<char>(word >> 8)};
            file_ += part;
        }
        append_number(libdeflate_adler32(1, bytes.data(), bytes.size()));
        append_number(0);  // In place of the CRC.
    }

    std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor_{
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
    std::string file_;
    std::string deflated_;
    ByteBuffer inflated_;
};

}  // namespace components
