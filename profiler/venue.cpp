#include "profiler/venue.hpp"

#include <fmt/format.h>

#include "base/error.hpp"

namespace udop {

void check_room(const std::filesystem::path& folder) {
    constexpr std::uintmax_t least_bytes = 1 << 20;
    std::error_code unknown;
    const std::filesystem::space_info space = std::filesystem::space(folder, unknown);
    if (!unknown && space.capacity > 0 && space.available < least_bytes)
        throw Error(fmt::format("a trial failed in {}, whose disk is full", folder.string()));
}

}  // namespace udop
