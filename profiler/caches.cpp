#include "profiler/caches.hpp"

#include <fmt/format.h>

#include <fstream>

namespace udop {

// sysconf would give the sum of all a socket's last-level caches, of which a core may reach only one.
Caches caches_of(const HostKind& kind) {
    constexpr double kibibyte = 1024;
    Caches caches;
    for (int index = 0; kind.is_here; index++) {
        const std::string folder = fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/", index);
        int level = 0;
        double kibibytes = 0;
        if (!(std::ifstream(folder + "level") >> level) || !(std::ifstream(folder + "size") >> kibibytes))
            break;
        if (level == 2) caches.own = kibibytes * kibibyte;
        if (level >= 2) caches.shared = kibibytes * kibibyte;
    }
    return caches;
}

}  // namespace udop
