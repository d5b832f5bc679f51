#include "runtime/locality.hpp"

#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <fstream>
#include <string>

namespace udop {

bool has_several_memory_nodes() {
    static const bool several = [] {
        std::string nodes;
        std::ifstream("/sys/devices/system/node/has_cpu") >> nodes;
        return nodes.find_first_of(",-") != std::string::npos;
    }();
    return several;
}

bool move_to_this_processor(std::span<std::byte> range) {
    constexpr std::uintptr_t huge_page = std::uintptr_t{2} << 20;
    const auto first = reinterpret_cast<std::uintptr_t>(range.data());
    const std::uintptr_t begin = (first + huge_page - 1) / huge_page * huge_page;
    const std::uintptr_t end = (first + range.size()) / huge_page * huge_page;
    if (begin >= end) return true;

    constexpr unsigned word_bits = 64;
    std::array<std::uint64_t, 16> nodes{};
    unsigned node = 0;
    if (syscall(SYS_getcpu, nullptr, &node, nullptr) != 0 || node >= nodes.size() * word_bits) return false;
    nodes[node / word_bits] = std::uint64_t{1} << node % word_bits;
    return syscall(SYS_mbind, begin, end - begin, MPOL_PREFERRED, nodes.data(), nodes.size() * word_bits + 1,
                   MPOL_MF_MOVE) == 0;
}

}  // namespace udop
