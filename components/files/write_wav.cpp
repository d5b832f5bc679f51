#include <sndfile.h>

#include <memory>
#include <string>
#include <vector>

#include "../signals/samples.hpp"
#include "../support/choice.hpp"
#include "../support/output_file.hpp"
#include "../support/require.hpp"
#include "quantiser.hpp"

namespace components {

/// UDOP WriteWav
/// Writes a stream of blocks as a WAV file: one channel, or for a complex type I and Q.
/// The encoding is float32, float64, pcm16, pcm24 or pcm32; the integer ones clip at -1 and 1.
/// Set rate, or feed it by an edge.
/// TYPE T = float|double|complex64|complex128
/// + T[N] in
/// + double rate = 0
/// PARAM path path
/// PARAM string encoding = float32
/// EFFECTS
/// CATEGORY Files

struct WavEncoding {
    int format;
    int bits;

    [[nodiscard]] bool is_integer() const { return format != SF_FORMAT_FLOAT && format != SF_FORMAT_DOUBLE; }
};

inline WavEncoding wav_encoding(const char* name) {
    constexpr WavEncoding encodings[] = {{SF_FORMAT_FLOAT, 32},
                                         {SF_FORMAT_DOUBLE, 64},
                                         {SF_FORMAT_PCM_16, 16},
                                         {SF_FORMAT_PCM_24, 24},
                                         {SF_FORMAT_PCM_32, 32}};
    return encodings[choose<int>("encoding", name, {"float32", "float64", "pcm16", "pcm24", "pcm32"})];
}

// A file that might have grown into RF64 starts with a spare chunk and an extensible format, which many readers
// refuse. This puts the plain format first, and leaves the rest of their room spare.
inline void make_header_plain(const OutputFile& file) {
    using namespace std::string_literals;
    constexpr std::size_t chunks_at = 12, format_at = 44, fields_at = 54, tag_at = 76, end = 92;
    std::string old(end, '\0');
    if (pread(file.descriptor(), old.data(), end, 0) != end || !old.starts_with("RIFF") ||
        !old.substr(format_at).starts_with("fmt \x28\0\0\0\xFE\xFF"s))
        return;
    std::string chunks = "fmt \x12\0\0\0"s + old.substr(tag_at, 2) + old.substr(fields_at, 14) + "\0\0"s;
    chunks += "JUNK\x2E\0\0\0"s;
    chunks.resize(end - chunks_at);
    if (pwrite(file.descriptor(), chunks.data(), chunks.size(), chunks_at) != std::ssize(chunks))
        file.fail(std::strerror(errno));
}

class WavWriter {
public:
    WavWriter(const char* path, const char* encoding, int channels)
        : encoding_(wav_encoding(encoding)), quantise_(encoding_.bits), output_(path), channels_(channels) {
        if (lseek(output_.descriptor(), 0, SEEK_CUR) < 0)
            output_.fail("a WAV's header is written last, which a pipe does not allow");
    }

    template <class Real>
    void write(const Real* values, long count, double rate) {
        if (!sound_) begin(rate);
        require(rate == rate_, "cannot write %s: the rate changed from %g to %g", path(), rate_, rate);
        long written = 0;
        if (encoding_.is_integer()) {
            // libsndfile's own scale for writing is not the one that it reads with.
            integers_.resize(count);
            for (long i = 0; i < count; i++) integers_[i] = quantise_(values[i]) << (32 - encoding_.bits);
            written = sf_write_int(sound_.get(), integers_.data(), count);
        } else if constexpr (std::is_same_v<Real, float>) {
            written = sf_write_float(sound_.get(), values, count);
        } else {
            written = sf_write_double(sound_.get(), values, count);
        }
        if (written != count) output_.fail(sf_strerror(sound_.get()));
    }

    void finish(bool stopped) {
        constexpr double rate_of_no_tokens = 48000;
        if (!sound_) begin(rate_of_no_tokens);
        if (const int error = sf_close(sound_.release())) output_.fail(sf_error_number(error));
        make_header_plain(output_);
        output_.commit(stopped);
        quantise_.warn_of_clipping(path());
    }

private:
    [[nodiscard]] const char* path() const { return output_.path().c_str(); }

    void begin(double rate) {
        require(
            rate >= 1 && rate <= INT_MAX,
            "cannot write %s: the rate is %g; set it to the samples for each second, or feed it by an edge",
            path(), rate);
        rate_ = rate;
        SF_INFO info{.samplerate = static_cast<int>(std::lround(rate)),
                     .channels = channels_,
                     .format = SF_FORMAT_RF64 | encoding_.format};
        if (std::fabs(info.samplerate - rate) > 1e-9 * rate)
            std::fprintf(stderr, "warning: %s: a WAV's rate is whole, so %.10g is stored as %d\n", path(),
                         rate, info.samplerate);
        sound_.reset(sf_open_fd(output_.descriptor(), SFM_WRITE, &info, SF_FALSE));
        if (!sound_) output_.fail(sf_strerror(nullptr));
        // It stays RF64 only past the 4 GiB that WAV can hold.
        sf_command(sound_.get(), SFC_RF64_AUTO_DOWNGRADE, nullptr, SF_TRUE);
        // Without this, the header of a file that gets no samples understates its length.
        sf_command(sound_.get(), SFC_UPDATE_HEADER_NOW, nullptr, 0);
    }

    WavEncoding encoding_;
    Quantiser quantise_;
    OutputFile output_;
    int channels_;
    double rate_ = 0;
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> sound_{nullptr, sf_close};
    std::vector<int> integers_;
};

template <class T>
void start_wav(WavWriter** state, const char* path, const char* encoding) {
    *state = new WavWriter(path, encoding, parts_in<T>);
}

void finish_wav(WavWriter* state, bool stopped) { std::unique_ptr<WavWriter>(state)->finish(stopped); }

/// KERNEL write_wav
/// > WriteWav
/// @cpu
/// SETUP start_wav
/// FINISH finish_wav
/// LINK sndfile
template <class T>
void write_wav(const T* in, double rate, long N, WavWriter* state) {
    state->write(reinterpret_cast<const Part<T>*>(in), parts_in<T> * N, rate);
}

}  // namespace components
