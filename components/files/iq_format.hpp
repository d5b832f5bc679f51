// Raw recordings of software radios: I and Q in turn, little-endian, with no header.
#pragma once

#include <strings.h>

#include <bit>
#include <cstdint>
#include <cstring>

#include "../support/require.hpp"

namespace components {

static_assert(std::endian::native == std::endian::little);

enum class IqFormat { none, cu8, cs8, cs16, cf32, cf64 };

// Other programs' names are taken too: SigMF's, UHD's and GNU Radio's.
inline IqFormat iq_format_named(const char* name) {
    using enum IqFormat;
    constexpr struct {
        const char* name;
        IqFormat format;
    } known[] = {{"cu8", cu8},      {"cs8", cs8},   {"ci8", cs8},      {"sc8", cs8},      {"cs16", cs16},
                 {"ci16_le", cs16}, {"sc16", cs16}, {"cf32", cf32},    {"cf32_le", cf32}, {"fc32", cf32},
                 {"cfile", cf32},   {"cf64", cf64}, {"cf64_le", cf64}, {"fc64", cf64}};
    for (const auto& entry : known)
        if (strcasecmp(name, entry.name) == 0) return entry.format;
    return none;
}

// A wrong guess would read as plausible noise, so there is no default.
inline IqFormat choose_iq_format(const char* format, const char* path) {
    const char* choices = "cu8, cs8, cs16, cf32 or cf64";
    const char* dot = std::strrchr(path, '.');
    const IqFormat chosen = iq_format_named(*format == '\0' && dot != nullptr ? dot + 1 : format);
    require(chosen != IqFormat::none || *format == '\0', "there is no format '%s': choose %s", format,
            choices);
    require(chosen != IqFormat::none, "the ending of %s names no format: set format to %s", path, choices);
    return chosen;
}

// Calls `visit` with a value of the type that holds an I or a Q.
template <class Visitor>
void visit_iq_part(IqFormat format, Visitor visit) {
    if (format == IqFormat::cu8) visit(std::uint8_t{});
    if (format == IqFormat::cs8) visit(std::int8_t{});
    if (format == IqFormat::cs16) visit(std::int16_t{});
    if (format == IqFormat::cf32) visit(float{});
    if (format == IqFormat::cf64) visit(double{});
}

inline long iq_sample_bytes(IqFormat format) {
    long bytes = 0;
    visit_iq_part(format, [&](auto part) { bytes = 2 * sizeof part; });
    return bytes;
}

}  // namespace components
