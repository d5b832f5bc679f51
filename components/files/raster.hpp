// An image as its file stores it, and its conversion to one plane of numbers.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace components {

// Memory that only grows. It is not touched, so a damaged header's huge sizes cost nothing.
class ByteBuffer {
public:
    std::uint8_t* reserve(std::size_t count) {
        if (count > capacity_) {
            capacity_ = 0;
            bytes_.reset();
            bytes_.reset(new std::uint8_t[count]);
            capacity_ = count;
        }
        return data();
    }

    [[nodiscard]] std::uint8_t* data() const { return bytes_.get(); }

private:
    std::unique_ptr<std::uint8_t[]> bytes_;
    std::size_t capacity_ = 0;
};

enum class SampleType { uint8, uint16, uint32, int8, int16, int32, float32, float64 };

// Calls `visit` with a zero of the type.
template <class Visit>
auto visit_sample_type(SampleType type, Visit visit) {
    // clang-format off
    switch (type) {
        case SampleType::uint8: return visit(std::uint8_t{});
        case SampleType::uint16: return visit(std::uint16_t{});
        case SampleType::uint32: return visit(std::uint32_t{});
        case SampleType::int8: return visit(std::int8_t{});
        case SampleType::int16: return visit(std::int16_t{});
        case SampleType::int32: return visit(std::int32_t{});
        case SampleType::float32: return visit(float{});
        default: return visit(double{});
    }
    // clang-format on
}

// Dense [height][width][channels], in this machine's byte order.
struct Raster {
    // What the first channels mean. Any that follow grey or rgb are alpha, or unknown.
    enum class Colours { grey, rgb, unrelated };

    long height = 0;
    long width = 0;
    long channels = 1;
    SampleType type = SampleType::uint8;
    Colours colours = Colours::grey;
    ByteBuffer memory;

    [[nodiscard]] long sample_bytes() const {
        return visit_sample_type(type, [](auto sample) { return static_cast<long>(sizeof sample); });
    }

    [[nodiscard]] long row_bytes() const { return width * channels * sample_bytes(); }

    // Call it once the fields above are set.
    std::uint8_t* allocate() {
        if (height > 0 && row_bytes() > std::numeric_limits<long>::max() / height) throw std::bad_alloc();
        return memory.reserve(height * row_bytes());
    }

    template <class Sample>
    [[nodiscard]] Sample* samples() const {
        return reinterpret_cast<Sample*>(memory.data());
    }
};

constexpr int all_channels = -1;

// A real type takes any samples. An integer type takes those whose every value it holds.
template <class T, class Sample>
constexpr bool holds_samples =
    std::is_floating_point_v<T> ||
    (std::is_integral_v<Sample> && std::numeric_limits<T>::digits >= std::numeric_limits<Sample>::digits &&
     (std::is_signed_v<T> || std::is_unsigned_v<Sample>));

// Throws unless `extract_plane` can do this.
template <class T>
void check_plane(const Raster& raster, int channel) {
    const std::string has =
        "it has " + std::to_string(raster.channels) + " channel" + (raster.channels > 1 ? "s" : "");
    if (channel >= raster.channels) throw std::runtime_error(has + ", and they are numbered from 0");
    if (channel == all_channels && raster.colours == Raster::Colours::unrelated)
        throw std::runtime_error(has + ", which are no colours; set channel to one of them");
    if (!visit_sample_type(raster.type, [](auto sample) { return holds_samples<T, decltype(sample)>; }))
        throw std::runtime_error("its pixels of " + std::to_string(8 * raster.sample_bytes()) +
                                 " bits do not fit the type T; set T to float");
}

// The luma of ITU-R BT.709, in a form that leaves a grey exactly as it is.
template <class T>
T luma_of(double red, double green, double blue) {
    const double luma = green + 0.2126 * (red - green) + 0.0722 * (blue - green);
    return static_cast<T>(std::is_integral_v<T> ? std::nearbyint(luma) : luma);
}

// One channel, or the brightness for `all_channels`. Values are not scaled.
template <class T>
void extract_plane(const Raster& raster, int channel, T* plane) {
    visit_sample_type(raster.type, [&]<class Sample>(Sample) {
        if constexpr (holds_samples<T, Sample>) {
            const long count = raster.height * raster.width;
            const long step = raster.channels;
            const Sample* samples = raster.samples<Sample>() + (channel == all_channels ? 0 : channel);
            if (step == 1) {
#pragma omp simd
                for (long i = 0; i < count; i++) plane[i] = static_cast<T>(samples[i]);
            } else if (channel == all_channels && raster.colours == Raster::Colours::rgb) {
                for (long i = 0; i < count; i++, samples += step)
                    plane[i] = luma_of<T>(samples[0], samples[1], samples[2]);
            } else {
                for (long i = 0; i < count; i++) plane[i] = static_cast<T>(samples[i * step]);
            }
        }
    });
}

}  // namespace components
