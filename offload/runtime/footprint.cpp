#include "offload/runtime/footprint.hpp"

#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <set>
#include <string>

namespace udop::offload {
namespace {

constexpr std::size_t largest_scalar = 16;

Address pointer_at(Address place) {
    Address pointer = 0;
    std::memcpy(&pointer, bytes_at(place), sizeof pointer);
    return pointer;
}

/// The process's readable memory.
std::vector<Extent> read_mappings() {
    std::vector<Extent> mappings;
    std::ifstream file("/proc/self/maps");
    bool follows_data = false;
    for (std::string line; std::getline(file, line);) {
        Extent extent;
        char modes[5] = {};
        if (std::sscanf(line.c_str(), "%" SCNxPTR "-%" SCNxPTR " %4s", &extent.begin, &extent.end, modes) !=
            3)
            continue;
        const bool has_file = line.find('/') != std::string::npos,
                   has_name = line.find('[') != std::string::npos;
        if (modes[0] != 'r' || line.find("[v") != std::string::npos ||
            line.find("/dev/nvidia") != std::string::npos)
            continue;
        // A static array may start in a program's data and go on in its zeroed memory.
        if (follows_data && !has_file && !has_name && mappings.back().end == extent.begin)
            mappings.back().end = extent.end;
        else
            mappings.push_back(extent);
        follows_data = has_file && modes[1] == 'w';
    }
    return mappings;
}

class Surveyor {
public:
    explicit Surveyor(const Site& site) : site_(site) {}

    void add_root(const Root& root) {
        const Address place = address_of(root.pointer), pointer = pointer_at(place);
        if (pointer == 0) return;
        const std::optional<Found> found =
            root.bytes > 0 ? variable_at(pointer, root.bytes) : resolve(pointer, site_.objects[root.object]);
        if (!found) {
            footprint_.failure = "a pointer leads to no memory";
            return;
        }
        footprint_.roots.push_back({place, found->extent.begin});
        add(*found, pointer, root.object, false);
        while (!open_.empty()) {
            const auto [slot, object] = open_.back();
            open_.pop_back();
            follow(slot, object);
        }
    }

    Footprint finish(bool may_last) && {
        std::ranges::sort(reached_, {}, [](const Reached& reached) { return reached.span.extent.begin; });
        int first_object = 0;
        bool has_several = false;
        for (const auto& [span, object] : reached_) {
            if (footprint_.spans.empty() || footprint_.spans.back().extent.end <= span.extent.begin) {
                footprint_.spans.push_back(span);
                first_object = object;
                has_several = false;
            }
            Span& merged = footprint_.spans.back();
            merged.is_lasting &= may_last && span.is_lasting && span.extent == merged.extent;
            merged.is_written |= span.is_written;
            merged.is_foreign |= span.is_foreign || !merged.is_lasting;
            merged.extent.end = std::max(merged.extent.end, span.extent.end);
            has_several |= object != first_object;
            footprint_.is_apart &= !has_several || !merged.is_written;
        }
        std::ranges::sort(footprint_.stored, {}, &Pointer::place);
        return std::move(footprint_);
    }

private:
    struct Found {
        Extent extent;
        bool is_lasting = false;
        bool is_guess = false;  ///< It holds the array, and much else.
    };

    struct Reached {
        Span span;
        int object;
    };

    std::optional<Found> find_array(Address address) {
        // Rows often lie in one block.
        if (last_ && last_->extent.holds(address)) return last_;
        std::optional<Extent> named = find_local(address);
        if (!named) named = find_symbol(address);
        // The host reads scalars without a word to us.
        if (named) return last_ = Found{*named, named->size() > largest_scalar};
        if (const std::optional<Extent> block = find_heap_block(address)) return last_ = Found{*block, true};
        return std::nullopt;
    }

    std::optional<Found> find_mapping(Address address) {
        if (mappings_.empty()) mappings_ = read_mappings();
        const auto found = std::ranges::upper_bound(mappings_, address, {}, &Extent::end);
        if (found == mappings_.end() || !found->holds(address)) return std::nullopt;
        return Found{.extent = *found, .is_guess = true};
    }

    static Found variable_at(Address address, std::size_t bytes) {
        std::optional<Extent> known = find_local(address);
        if (!known && bytes > largest_scalar) known = find_symbol(address);
        const Extent extent{address, address + bytes};
        return {extent, known == extent && bytes > largest_scalar};
    }

    std::optional<Found> resolve(Address pointer, const Object& object) {
        if (pointer < first_page || static_cast<std::intptr_t>(pointer) < 0) return std::nullopt;
        std::optional<Found> found = find_array(pointer);
        const Address next = pointer + std::min<Address>(object.element_bytes, widest_offset);
        if ((object.use & indexes) == 0) {
            if (found) return found;
            return find_mapping(pointer) ? std::optional(Found{{pointer, pointer + object.element_bytes}})
                                         : std::nullopt;
        }
        // Arrays that count from 1 are often passed as the address before their start.
        if (!found) {
            const std::optional<Extent> block = find_heap_block(next);
            return block && block->begin > pointer ? Found{*block, true} : find_mapping(pointer);
        }
        if (!found->extent.holds(next))
            if (const std::optional<Found> after = find_array(next))
                found = Found{{found->extent.begin, after->extent.end}};
        if ((object.use & looks_back) != 0 && pointer == found->extent.begin && !find_heap_block(pointer)) {
            const std::optional<Found> before = find_array(pointer - 1);
            return before ? Found{{before->extent.begin, found->extent.end}} : find_mapping(pointer);
        }
        return found;
    }

    void add(const Found& found, Address pointer, int index, bool is_foreign) {
        const Object& object = site_.objects[index];
        const bool is_single = (object.use & indexes) == 0;
        const Extent& extent = found.extent;
        const Address first =
            is_single ? pointer
                      : extent.begin + (pointer + object.element_bytes - extent.begin) % object.element_bytes;
        if (!seen_.emplace(first, index).second) return;
        reached_.push_back({{extent, found.is_lasting, (object.use & writes) != 0, is_foreign}, index});
        for (const Link& link : site_.links) {
            if (link.from != index) continue;
            if (found.is_guess) {
                footprint_.failure = "the size of an array of pointers is not known";
                return;
            }
            const Address end =
                is_single ? std::min<Address>(pointer + object.element_bytes, extent.end) : extent.end;
            for (Address slot = first + link.offset; slot + sizeof slot <= end; slot += object.element_bytes)
                open_.emplace_back(slot, link.to);
        }
    }

    /// What leads nowhere was never set, or is no pointer. What does lead somewhere may be left over too.
    void follow(Address slot, int object) {
        const Address pointer = pointer_at(slot);
        const std::optional<Found> found = resolve(pointer, site_.objects[object]);
        if (!found) return;
        footprint_.stored.push_back({slot, found->extent.begin});
        add(*found, pointer, object, true);
    }

    const Site& site_;
    Footprint footprint_;
    std::vector<Reached> reached_;
    std::set<std::pair<Address, int>> seen_;
    std::vector<std::pair<Address, int>> open_;
    std::optional<Found> last_;
    std::vector<Extent> mappings_;
};

}  // namespace

Footprint find_footprint(const Site& site, const std::vector<Root>& roots, bool may_last) {
    Surveyor surveyor(site);
    for (const Root& root : roots) surveyor.add_root(root);
    return std::move(surveyor).finish(may_last);
}

}  // namespace udop::offload
