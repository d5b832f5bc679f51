#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <array>
#include <filesystem>
#include <map>
#include <mutex>

#include "cltrace/layer/journal.hpp"

namespace udop::cltrace {
namespace {

// Enough to get out of a C++ wrapper, and to tell the callers of a helper apart.
using Stack = std::array<void*, 5>;

struct Walk {
    Stack stack{};
    std::size_t depth = 0;
};

const link_map* module_of(const void* address) {
    Dl_info info{};
    void* module = nullptr;
    return dladdr1(address, &info, &module, RTLD_DL_LINKMAP) != 0 ? static_cast<const link_map*>(module)
                                                                  : nullptr;
}

bool is_ours(void* address) {
    static const void* const own_module = module_of(reinterpret_cast<void*>(&is_ours));
    dl_find_object found{};
    return _dl_find_object(address, &found) == 0 && found.dlfo_link_map == own_module;
}

_Unwind_Reason_Code step(_Unwind_Context* context, void* state) {
    Walk& walk = *static_cast<Walk*>(state);
    char* const address =
        reinterpret_cast<char*>(_Unwind_GetIP(context));  // NOLINT(performance-no-int-to-ptr)
    // A return address belongs to the line after the call.
    if (address != nullptr && (walk.depth > 0 || !is_ours(address))) walk.stack[walk.depth++] = address - 1;
    return walk.depth < walk.stack.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

SiteRecord describe(const Stack& stack) {
    SiteRecord site;
    for (const void* address : stack) {
        const link_map* const module = address == nullptr ? nullptr : module_of(address);
        if (module == nullptr) continue;
        std::error_code ignored;
        site.frames.push_back({std::filesystem::canonical(
                                   module->l_name[0] == '\0' ? "/proc/self/exe" : module->l_name, ignored),
                               reinterpret_cast<std::uintptr_t>(address) - module->l_addr});
    }
    return site;
}

}  // namespace

std::uint64_t find_site() {
    static const bool is_wanted = std::getenv("UDOP_CLTRACE_NO_LINES") == nullptr;
    static auto& numbers = *new std::map<Stack, std::uint64_t>;
    static std::mutex mutex;
    if (!is_wanted) return 0;
    Walk walk;
    _Unwind_Backtrace(step, &walk);
    const std::scoped_lock lock(mutex);
    const auto [entry, is_new] = numbers.try_emplace(walk.stack, numbers.size() + 1);
    if (is_new) write(describe(walk.stack));
    return entry->second;
}

}  // namespace udop::cltrace
