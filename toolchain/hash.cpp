#include "toolchain/hash.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL  // So that no libxxhash is needed at run time.
#include <xxhash.h>

namespace udop {
namespace {

std::string digest(std::string_view text) {
    const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

Hasher& Hasher::add(std::string_view text) {
    digests_ += digest(text);
    return *this;
}

std::string Hasher::hex() const { return digest(digests_); }

}  // namespace udop
