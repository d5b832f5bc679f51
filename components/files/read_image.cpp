#include "../support/extent.hpp"
#include "png_decoder.hpp"
#include "png_inflater.hpp"
#include "sample_nuclei.hpp"
#include "text.hpp"
#include "tiff_decoder.hpp"

/// UDOP ReadImage
/// Reads the PNG or TIFF file at each path that ListFiles gives. Values are not scaled, so 16 bits stay 16 bits.
/// Colours become their brightness, unless `channel` picks one, from 0. `page` picks one of a TIFF stack, from 0.
/// With `skip_unreadable`, a bad file is named and passed over. With `sample`, an empty path gives made-up nuclei.
/// TYPE T = float|double|uint8|uint16|int32 default(float)
/// + char[N] in
/// - T[H][W] out
/// PARAM int channel = -1
/// PARAM int page = -1
/// PARAM bool skip_unreadable = false
/// PARAM bool sample = false
/// PURE
/// CATEGORY Files

namespace components {

constexpr int only_page = -1;

class ImageReader {
public:
    // The file's first bytes decide its format, whatever its name.
    void read(const std::string& path, int page) {
        const File file(std::fopen(path.c_str(), "rbe"), std::fclose);
        char start[4] = {};
        const long size = file ? pread(fileno(file.get()), start, sizeof start, 0) : -1;
        if (size < 0) throw std::runtime_error(std::strerror(errno));
        if (size == 0) throw std::runtime_error("the file is empty");
        const std::string_view signature(start, size);
        if (signature == "\x89PNG") {
            if (page > 0) throw lack_of_pages(1);
            read_png(file.get());
        } else if (signature.starts_with("II") || signature.starts_with("MM")) {
            read_tiff(fileno(file.get()), path, page);
        } else {
            throw std::runtime_error("it is neither a PNG nor a TIFF file");
        }
    }

    Raster raster;

private:
    using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

    static std::runtime_error lack_of_pages(int pages) {
        return std::runtime_error("it has " + std::to_string(pages) + (pages == 1 ? " page" : " pages") +
                                  ", and they are numbered from 0");
    }

    void read_png(std::FILE* file) {
        const std::string_view bytes = inflater_.uncompressed(fileno(file));
        const File inflated(
            bytes.empty() ? nullptr : fmemopen(const_cast<char*>(bytes.data()), bytes.size(), "r"),
            std::fclose);
        PngDecoder().decode(inflated ? inflated.get() : file, raster, inflated != nullptr);
    }

    void read_tiff(int descriptor, const std::string& path, int page) {
        TiffDecoder decoder(descriptor);
        for (int pages = 1; pages <= page; pages++)
            if (!decoder.turn_page()) throw lack_of_pages(pages);
        decoder.decode(raster, scratch_);
        if (page == only_page && (decoder.is_imagej_stack() || decoder.turn_page()))
            std::fprintf(stderr, "warning: only the first page of %s is read; set page to choose one\n",
                         as_one_line(path).c_str());
    }

    PngInflater inflater_;
    ByteBuffer scratch_;
};

void read_image_setup(ImageReader** state, int channel, int page) {
    if (channel < all_channels || page < only_page)
        throw std::runtime_error("channel and page are numbered from 0, and -1 chooses none");
    *state = new ImageReader;
}

void read_image_finish(ImageReader* state) { delete state; }

// The whole file is decoded here, so that only a sound one gets room for its token.
template <class T>
int read_image_shape(ImageReader* state, const char* in, long N, long* H, long* W, int channel, int page,
                     bool skip_unreadable, bool sample, long firing) {
    const std::string path(in, N);
    std::string fault;
    try {
        if (path.empty() && sample) {
            draw_sample_nuclei(firing, state->raster);
        } else {
            state->read(path, page);
        }
        check_plane<T>(state->raster, channel);
        set_extent(H, state->raster.height, "H", "it");
        set_extent(W, state->raster.width, "W", "it");
        return 0;
    } catch (const std::bad_alloc&) {
        fault = "it is damaged, or too large for the memory";
    } catch (const std::runtime_error& error) {
        fault = error.what();
    }
    const std::string message = as_one_line(path + ": " + fault);
    if (!skip_unreadable) throw std::runtime_error("cannot read " + message);
    std::fprintf(stderr, "warning: skipped %s\n", message.c_str());
    return UDOP_SKIP;
}

/// KERNEL read_image
/// > ReadImage
/// @cpu
/// SETUP read_image_setup
/// SHAPE read_image_shape
/// FINISH read_image_finish
/// LINK libpng libtiff-4 libdeflate
template <class T>
void read_image(const ImageReader* state, T* out, int channel) {
    extract_plane(state->raster, channel, out);
}

}  // namespace components
