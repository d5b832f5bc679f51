#include <memory>
#include <vector>

#include "../signals/samples.hpp"
#include "../support/output_file.hpp"
#include "iq_format.hpp"
#include "quantiser.hpp"

namespace components {

/// UDOP WriteIq
/// Writes a stream of complex blocks as a software radio's raw recording.
/// The format is cu8, cs8, cs16, cf32 or cf64; the integer ones clip at -1 and 1. Without one, the file's
/// ending tells it.
/// TYPE T = complex64|complex128
/// + T[N] in
/// PARAM path path
/// PARAM string format = ""
/// EFFECTS
/// CATEGORY Files

class IqWriter {
public:
    IqWriter(const char* path, const char* format)
        : format_(choose_iq_format(format, path)),
          quantise_(4 * iq_sample_bytes(format_), format_ == IqFormat::cu8 ? 0.5 : 0),
          output_(path) {}

    template <class Real>
    void write(const Real* parts, long count) {
        visit_iq_part(format_, [&]<class Stored>(Stored) {
            bytes_.resize(count * sizeof(Stored));
            auto* stored = reinterpret_cast<Stored*>(bytes_.data());
            for (long i = 0; i < count; i++) {
                if constexpr (std::is_floating_point_v<Stored>)
                    stored[i] = parts[i];
                else
                    stored[i] = quantise_(parts[i]) + (std::is_unsigned_v<Stored> ? 128 : 0);
            }
        });
        output_.write(bytes_.data(), bytes_.size());
    }

    void finish(bool stopped) {
        output_.commit(stopped);
        quantise_.warn_of_clipping(output_.path().c_str());
    }

private:
    IqFormat format_;
    Quantiser quantise_;
    OutputFile output_;
    std::vector<char> bytes_;
};

void start_iq(IqWriter** state, const char* path, const char* format) { *state = new IqWriter(path, format); }

void finish_iq(IqWriter* state, bool stopped) { std::unique_ptr<IqWriter>(state)->finish(stopped); }

/// KERNEL write_iq
/// > WriteIq
/// @cpu
/// SETUP start_iq
/// FINISH finish_iq
template <class T>
void write_iq(const T* in, long N, IqWriter* state) {
    state->write(reinterpret_cast<const Part<T>*>(in), 2 * N);
}

}  // namespace components
