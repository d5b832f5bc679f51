#include <strings.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "../support/output_file.hpp"
#include "png_file.hpp"
#include "tiff_file.hpp"

/// UDOP WriteImage
/// Writes each image as a grey PNG or TIFF file, as `path` ends. In it, {name} stands for the token's label without
/// its extension, and {index} for its number. With `bits` at 0 the values are kept. With 8 or 16, `black` to `white`
/// is spread over that range; where those two are equal, as by default, each image's own range is.
/// TYPE T = uint8|uint16|int32|float|double
/// + T[H][W] in
/// PARAM path path
/// PARAM int bits = 0
/// PARAM double black = 0
/// PARAM double white = 0
/// EFFECTS
/// CATEGORY Files

namespace components {

template <class T>
constexpr bool fits_png = std::is_same_v<T, std::uint8_t> || std::is_same_v<T, std::uint16_t>;

// A NaN becomes black, and so does a blank image that is spread over its own range.
template <class Sample, class T>
std::vector<Sample> spread(const T* pixels, long count, double black, double white) {
    if (black == white) {
        black = HUGE_VAL;
        white = -HUGE_VAL;
        for (long i = 0; i < count; i++) {
            if (!std::isfinite(pixels[i])) continue;
            black = std::min<double>(black, pixels[i]);
            white = std::max<double>(white, pixels[i]);
        }
    }
    constexpr double top = std::numeric_limits<Sample>::max();
    const double gain = top / (white - black);
    std::vector<Sample> samples(count);
    for (long i = 0; i < count; i++) {
        const double level = (pixels[i] - black) * gain;
        samples[i] = static_cast<Sample>(std::nearbyint(level > 0 ? std::min(level, top) : 0));
    }
    return samples;
}

class ImageWriter {
public:
    explicit ImageWriter(std::string pattern) : pattern_(std::move(pattern)), is_png_(ends_in(".png")) {
        if (!is_png_ && !ends_in(".tif") && !ends_in(".tiff"))
            throw std::runtime_error("the path '" + pattern_ + "' must end in .png, .tif or .tiff");
    }

    [[nodiscard]] bool is_png() const { return is_png_; }

    // Throws if an earlier token has had it.
    std::string take_path(const std::string& label, long firing) {
        std::string path;
        for (std::string_view rest = pattern_; !rest.empty();) {
            if (take_prefix(rest, "{name}")) {
                path += name_of(label);
            } else if (take_prefix(rest, "{index}")) {
                char digits[24];
                std::snprintf(digits, sizeof digits, "%06ld", firing);
                path += digits;
            } else {
                path += rest.front();
                rest.remove_prefix(1);
            }
        }
        if (!taken_.insert(path).second)
            throw std::runtime_error("a second image would replace " + path + "; put {index} in the path");
        return path;
    }

    template <class Sample>
    void write(const std::string& path, const Sample* pixels, long height, long width) const {
        OutputFile file(path);
        if (height == 0 || width == 0) file.fail("the image has no pixels");
        std::string png;
        try {
            if (!is_png_) {
                write_tiff(file.descriptor(), pixels, height, width);
            } else if constexpr (fits_png<Sample>) {
                png = encode_png(pixels, height, width, 1);
            }
        } catch (const std::runtime_error& error) {
            file.fail(error.what());
        }
        file.write(png);
        file.commit();
    }

private:
    [[nodiscard]] bool ends_in(const std::string& end) const {
        return pattern_.size() >= end.size() &&
               strcasecmp(&pattern_[pattern_.size() - end.size()], end.c_str()) == 0;
    }

    static bool take_prefix(std::string_view& text, std::string_view prefix) {
        if (!text.starts_with(prefix)) return false;
        text.remove_prefix(prefix.size());
        return true;
    }

    // The label's folders are kept, but may not lead out of the path's. One dot could, beside a dot of the path.
    static std::string name_of(const std::string& label) {
        const std::size_t dot = label.find_last_of("./");
        std::string name = dot != std::string::npos && label[dot] == '.' ? label.substr(0, dot) : label;
        const std::string parts = '/' + name + '/';
        if (name.empty() || parts.find("/../") != std::string::npos || parts.starts_with("/./") ||
            parts.ends_with("/./"))
            throw std::runtime_error("the label '" + label + "' cannot name a file; use {index} in the path");
        return name;
    }

    std::string pattern_;
    bool is_png_;
    std::unordered_set<std::string> taken_;
};

template <class T>
void write_image_setup(ImageWriter** state, const char* path, int bits, double black, double white) {
    ImageWriter writer(path);
    if (bits != 0 && bits != 8 && bits != 16) throw std::runtime_error("bits must be 0, 8 or 16");
    if (bits == 0 && black != white) throw std::runtime_error("black and white need bits to be 8 or 16");
    if (bits == 0 && writer.is_png() && !fits_png<T>)
        throw std::runtime_error(std::string("cannot write ") + path +
                                 ": a PNG holds only uint8 or uint16; set bits to 8 or 16, or write a .tif");
    *state = new ImageWriter(std::move(writer));
}

void write_image_finish(ImageWriter* state) { delete state; }

/// KERNEL write_image
/// > WriteImage
/// @cpu
/// SETUP write_image_setup
/// FINISH write_image_finish
/// LINK libpng libtiff-4
template <class T>
void write_image(ImageWriter* state, const T* in, long H, long W, int bits, double black, double white,
                 const char* label, long firing) {
    const std::string path = state->take_path(label, firing);
    if (bits == 0) {
        state->write(path, in, H, W);
    } else if (bits == 8) {
        state->write(path, spread<std::uint8_t>(in, H * W, black, white).data(), H, W);
    } else {
        state->write(path, spread<std::uint16_t>(in, H * W, black, white).data(), H, W);
    }
}

}  // namespace components
