#include <link.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <vector>

#include "offload/runtime/extent.hpp"

namespace udop::offload {
namespace {

struct Module {
    Address wanted;
    Address base = 0;
    const char* path = nullptr;
};

int find_module(dl_phdr_info* info, std::size_t /*size*/, void* result) {
    Module& module = *static_cast<Module*>(result);
    for (int index = 0; index < info->dlpi_phnum; index++) {
        const ElfW(Phdr)& segment = info->dlpi_phdr[index];
        if (segment.p_type != PT_LOAD ||
            module.wanted - (info->dlpi_addr + segment.p_vaddr) >= segment.p_memsz)
            continue;
        module.base = info->dlpi_addr;
        module.path = info->dlpi_name[0] == '\0' ? "/proc/self/exe" : info->dlpi_name;
        return 1;
    }
    return 0;
}

template <class Record>
std::vector<Record> read_records(std::ifstream& file, std::size_t offset, std::size_t count) {
    std::vector<Record> records(count);
    file.seekg(static_cast<std::streamoff>(offset));
    file.read(reinterpret_cast<char*>(records.data()), static_cast<std::streamsize>(count * sizeof(Record)));
    return file ? records : std::vector<Record>();
}

/// Sorted, with those that overlap made one.
std::vector<Extent> read_variables(const Module& module) {
    std::ifstream file(module.path, std::ios::binary);
    std::vector<Extent> found, merged;
    for (const ElfW(Ehdr) & header : read_records<ElfW(Ehdr)>(file, 0, 1))
        for (const ElfW(Shdr) & section : read_records<ElfW(Shdr)>(file, header.e_shoff, header.e_shnum)) {
            if (section.sh_type != SHT_SYMTAB) continue;
            for (const ElfW(Sym) & symbol :
                 read_records<ElfW(Sym)>(file, section.sh_offset, section.sh_size / sizeof(ElfW(Sym))))
                if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_size > 0)
                    found.push_back(
                        {module.base + symbol.st_value, module.base + symbol.st_value + symbol.st_size});
        }
    std::ranges::sort(found, {}, &Extent::begin);
    for (const Extent& extent : found) {
        if (merged.empty() || merged.back().end <= extent.begin) merged.push_back(extent);
        merged.back().end = std::max(merged.back().end, extent.end);
    }
    return merged;
}

}  // namespace

std::optional<Extent> find_symbol(Address address) {
    // It is never destroyed, since loops may run while statics are.
    static auto& known = *new std::map<Address, std::vector<Extent>>;
    Module module{address};
    if (dl_iterate_phdr(find_module, &module) == 0) return std::nullopt;
    const auto [entry, is_new] = known.try_emplace(module.base);
    if (is_new) entry->second = read_variables(module);
    const auto found = std::ranges::upper_bound(entry->second, address, {}, &Extent::end);
    return found != entry->second.end() && found->holds(address) ? std::optional(*found) : std::nullopt;
}

}  // namespace udop::offload
