#include "cltrace/layer/host_memory.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <span>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace udop::cltrace {
namespace {

constexpr std::size_t piece_bytes = 64, most_pieces = 32;
using Gathered = std::array<char, piece_bytes * most_pieces>;

iovec piece_at(std::uint64_t address, std::size_t bytes) {
    return {reinterpret_cast<void*>(address), bytes};  // NOLINT(performance-no-int-to-ptr)
}

/// The kernel does the reading, so that a bad address is an error and not a crash.
bool copy_safely(std::span<const iovec> pieces, char* to, std::size_t bytes) {
    const iovec room{to, bytes};
    return process_vm_readv(getpid(), &room, 1, pieces.data(), pieces.size(), 0) ==
           static_cast<ssize_t>(bytes);
}

bool copy_plainly(std::span<const iovec> pieces, char* to, std::size_t /*bytes*/) {
    for (const iovec& piece : pieces) to = static_cast<char*>(mempcpy(to, piece.iov_base, piece.iov_len));
    return true;
}

std::optional<std::uint64_t> fingerprint(const HostRange& range, decltype(copy_safely)* copy) {
    if (range.address == 0 || range.bytes == 0) return 0;
    Gathered gathered;
    std::array<iovec, most_pieces> pieces{piece_at(range.address, range.bytes)};
    const std::size_t bytes = std::min(range.bytes, gathered.size()),
                      count = bytes < range.bytes ? most_pieces : 1;
    for (std::size_t index = 0; count > 1 && index < count; index++)
        pieces[index] =
            piece_at(range.address + (range.bytes - piece_bytes) * index / (count - 1), piece_bytes);
    if (!copy({pieces.data(), count}, gathered.data(), bytes)) return std::nullopt;
    const bool is_zeros =
        gathered[0] == 0 && std::memcmp(gathered.data(), gathered.data() + 1, bytes - 1) == 0;
    return is_zeros ? 0 : XXH3_64bits_withSeed(gathered.data(), bytes, range.bytes);
}

}  // namespace

HostRange look_at(HostRange range) {
    range.fingerprint = *fingerprint(range, copy_plainly);
    return range;
}

std::optional<std::uint64_t> fingerprint_now(const HostRange& range) {
    return fingerprint(range, copy_safely);
}

std::optional<std::uint64_t> whole_hash_now(const HostRange& range) {
    constexpr std::size_t largest_piece = 256 << 10;
    std::vector<char> room(std::min(range.bytes, largest_piece));
    std::uint64_t hash = 0;
    for (std::size_t done = 0; done < range.bytes; done += room.size()) {
        const iovec piece = piece_at(range.address + done, std::min(room.size(), range.bytes - done));
        if (!copy_safely({&piece, 1}, room.data(), piece.iov_len)) return std::nullopt;
        hash = XXH3_64bits_withSeed(room.data(), piece.iov_len, hash);
    }
    return hash;
}

}  // namespace udop::cltrace
