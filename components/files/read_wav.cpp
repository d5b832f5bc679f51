#include <sndfile.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <numeric>
#include <vector>

#include "../signals/samples.hpp"
#include "../support/extent.hpp"
#include "../support/random.hpp"
#include "../support/require.hpp"
#include "text.hpp"

namespace components {

/// UDOP ReadWav
/// Streams a WAV file, or another sound file such as FLAC, in blocks, with its samples for each second as rate.
/// Integers are scaled to lie from -1 to 1. It gives one channel, counted from 0, or with -1 the mean of all.
/// A complex type takes two channels as I and Q. With sample and no path, it makes up six seconds of sound.
/// TYPE T = float|double|complex64|complex128 default(float)
/// - T[N] out
/// - double rate
/// PARAM path path = ""
/// PARAM int channel = -1
/// PARAM int64 block = 16384
/// PARAM bool sample = false
/// STREAM
/// CATEGORY Files

// Gives frames, each with a sample of every channel.
class Sound {
public:
    explicit Sound(const char* path) : path_(path) {
        if (*path == '\0') return;
        struct stat status {};
        const bool exists = stat(path, &status) == 0;
        require(exists, "cannot read %s: %s", path, std::strerror(errno));
        require(!S_ISDIR(status.st_mode), "cannot read %s: it is a folder; name a sound file in it", path);
        require(!S_ISREG(status.st_mode) || status.st_size > 0,
                "cannot read %s: it has 0 bytes, not even a header", path);
        info_ = {};
        file_.reset(sf_open(path, SFM_READ, &info_));
        require(file_ || sf_error(nullptr) != SF_ERR_UNRECOGNISED_FORMAT,
                "cannot read %s: it is no WAV or other sound file; raw samples take ReadIq", path);
        require(file_ != nullptr, "cannot read %s: %s", path, sf_strerror(nullptr));
        compare_with_header(status.st_size);
    }

    [[nodiscard]] int channels() const { return info_.channels; }
    [[nodiscard]] int rate() const { return info_.samplerate; }

    // Returns fewer than `count` only at the end.
    template <class Real>
    long read(Real* frames, long count) {
        if (!file_) return make_up(frames, count);
        if constexpr (std::is_same_v<Real, float>)
            count = sf_readf_float(file_.get(), frames, count);
        else
            count = sf_readf_double(file_.get(), frames, count);
        require(sf_error(file_.get()) == SF_ERR_NO_ERROR, "cannot read %s: %s", path_,
                sf_strerror(file_.get()));
        return count;
    }

private:
    // A recorder that crashed, or ran past 4 GiB, leaves wrong lengths. libsndfile tells of them only in its log.
    void compare_with_header(long file_bytes) const {
        char log[4096] = "";
        sf_command(file_.get(), SFC_GET_LOG_INFO, log, sizeof log);
        const auto logged = [&](const char* key) {
            const char* line = std::strstr(log, key);
            return line == nullptr ? -1 : std::atol(line + std::strlen(key));
        };
        const long promised = logged("\ndata : ");
        if (promised < 0) return;
        if (const long present = logged((" " + std::to_string(promised) + " (should be ").c_str());
            present >= 0)
            std::fprintf(stderr,
                         "warning: %s: its header promises %ld bytes of samples, but it has only %ld\n",
                         path_, promised, present);

        constexpr long room_for_tags = 1024;
        const long covered = logged("\nRIFF : ") + 8;
        const bool was_mended = promised == 0 && info_.frames > 0;
        if (covered < 8 || was_mended) return;
        require(info_.frames > 0 || file_bytes <= room_for_tags,
                "cannot read %s: it has %ld bytes, but its header says that it has no samples; "
                "mend it, as by sox --ignore-length",
                path_, file_bytes);
        if (file_bytes <= covered + room_for_tags) return;
        std::fprintf(stderr,
                     "warning: %s: its header covers only %ld of its %ld bytes, and the rest is not read\n",
                     path_, covered, file_bytes);
    }

    // A sweep to 6 kHz, a wavering note with an overtone, beeps and hiss.
    template <class Real>
    long make_up(Real* frames, long count) {
        count = std::min(count, info_.frames - made_);
        const RandomSequence hiss(1, 0);
        const auto wave = [](double turns) { return std::sin(2 * M_PI * turns); };
        for (long i = 0; i < count; i++, made_++) {
            const double t = static_cast<double>(made_) / rate();
            const double note = 600 * t + 20 * wave(0.8 * t);
            const double beeps = std::pow(std::max(wave(t), 0.0), 2) * wave(2200 * t);
            frames[i] = 0.3 * wave(500 * t * t) + 0.2 * wave(note) + 0.05 * wave(2 * note) + 0.1 * beeps +
                        0.01 * hiss.normal(made_);
        }
        return count;
    }

    const char* path_;
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file_{nullptr, sf_close};
    SF_INFO info_{.frames = 6 * 48000, .samplerate = 48000, .channels = 1};
    long made_ = 0;
};

template <class T>
struct WavReader {
    Sound sound;
    std::vector<Part<T>> frames;
};

template <class T>
void open_wav(WavReader<T>** state, const char* path, int channel, long block, bool sample) {
    require(*path != '\0' || sample, "the path is empty: name a sound file");
    require(block >= 1, "the block is %ld, but must be 1 or more", block);
    *state = new WavReader<T>{Sound(path), {}};
    const int channels = (*state)->sound.channels();
    const char* name = *path == '\0' ? "the sample" : path;
    require(channel >= -1 && channel < channels,
            "%s has no channel %d: choose from 0 to %d, or -1 for their mean", name, channel, channels - 1);
    if (is_complex<T>)
        require(channel == -1 ? channels == 2 : channel + 1 < channels,
                "complex samples need two channels for I and Q, and %s has %d; with more, set channel to "
                "that of I",
                name, channels);
}

template <class T>
void close_wav(WavReader<T>* state) {
    delete state;
}

// A file without samples gives one empty block, so that its rate is known.
template <class T>
int read_wav_block(long* N, const char* path, long block, long firing, WavReader<T>* state) {
    // The buffer grows by steps, since a block may be far longer than the file.
    constexpr long step = 1 << 16;
    const long channels = state->sound.channels();
    long length = 0;
    while (length < block) {
        const long wanted = std::min(step, block - length);
        state->frames.resize(std::max(std::ssize(state->frames), (length + wanted) * channels));
        const long found = state->sound.read(&state->frames[length * channels], wanted);
        length += found;
        if (found < wanted) break;
    }
    if (length == 0 && firing > 0) return UDOP_END;
    set_extent(N, length, "N", *path == '\0' ? "the sample" : path);
    return 0;
}

/// KERNEL read_wav
/// > ReadWav
/// @cpu
/// SETUP open_wav
/// SHAPE read_wav_block
/// FINISH close_wav
/// LINK sndfile
template <class T>
void read_wav(T* out, double* rate, long N, const char* path, int channel, char* label, WavReader<T>* state) {
    const long channels = state->sound.channels();
    const Part<T>* frames = state->frames.data();
    auto* parts = reinterpret_cast<Part<T>*>(out);
    if (channels == parts_in<T>) {
        std::copy_n(frames, N * channels, parts);
    } else if (channel >= 0) {
        for (long i = 0; i < N; i++)
            std::copy_n(frames + i * channels + channel, parts_in<T>, parts + i * parts_in<T>);
    } else {
        for (long i = 0; i < N; i++)
            parts[i] = std::accumulate(frames + i * channels, frames + (i + 1) * channels, 0.0) / channels;
    }
    *rate = state->sound.rate();
    std::snprintf(label, UDOP_LABEL_SIZE, "%s", *path == '\0' ? "sample" : file_name_of(path));
}

}  // namespace components
