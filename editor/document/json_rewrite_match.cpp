#include "editor/document/json_rewrite_match.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

namespace udop::editor::rewriting {
namespace {

/// How many neighbours are tried for the item that another came from. It keeps the search linear.
constexpr std::size_t reach = 16;

std::size_t hash_of(const Json& json) {
    if (json.kind() == Json::Kind::string) return std::hash<std::string>{}(json.string());
    if (json.kind() == Json::Kind::integer) return std::hash<std::int64_t>{}(json.integer());
    if (json.kind() == Json::Kind::real) return std::hash<double>{}(json.real()) + 1;
    std::size_t hash = 0x9E3779B97F4A7C15 * (1 + static_cast<std::size_t>(json.kind()));
    if (!is_container(json)) return hash + static_cast<std::size_t>(json == Json(true));
    for (std::size_t i = 0; i < count_of(json); i++) {
        if (is_object(json)) hash += std::hash<std::string>{}(json.object()[i].key);
        hash = (hash ^ hash >> 29 ^ hash_of(value_of(json, i))) * 0x100000001B3;
    }
    return hash;
}

/// How many of their first items two values share.
std::size_t likeness(const Json& a, const Json& b) {
    if (a.kind() != b.kind() || !is_container(a)) return 0;
    std::size_t shared = 0;
    for (std::size_t i = 0; i < std::min({count_of(a), count_of(b), reach}); i++)
        if (same(value_of(a, i), value_of(b, i))) shared++;
    return shared;
}

class Matcher {
public:
    Matcher(const Json& old, const Json& wanted)
        : old_(old), wanted_(wanted), origins_(count_of(wanted), no_origin), taken_(count_of(old)) {}

    std::vector<std::size_t> origins() && {
        match_identical();
        match_between();
        return std::move(origins_);
    }

private:
    struct Range {
        std::size_t begin = 0;
        std::size_t end = 0;

        [[nodiscard]] std::size_t size() const { return end - begin; }
    };

    /// A member is known by its key, and an element by its value.
    static std::size_t identity(const Json& container, std::size_t index) {
        if (is_object(container)) return std::hash<std::string>{}(container.object()[index].key);
        return hash_of(container.array()[index]);
    }

    bool match_if_identical(std::size_t from, std::size_t to) {
        const bool identical = is_object(old_) ? old_.object()[from].key == wanted_.object()[to].key
                                               : same(old_.array()[from], wanted_.array()[to]);
        if (identical) match(from, to);
        return identical;
    }

    void match(std::size_t from, std::size_t to) {
        origins_[to] = from;
        taken_[from] = true;
    }

    void match_identical() {
        Range from{0, taken_.size()};
        Range to{0, origins_.size()};
        const auto both_have_more = [&] { return from.size() > 0 && to.size() > 0; };
        for (; both_have_more() && match_if_identical(from.begin, to.begin); to.begin++) from.begin++;
        for (; both_have_more() && match_if_identical(from.end - 1, to.end - 1); to.end--) from.end--;
        if (!both_have_more()) return;

        std::unordered_map<std::size_t, std::vector<std::size_t>> waiting;  // Each with the first one last.
        for (std::size_t i = from.end; i-- > from.begin;) waiting[identity(old_, i)].push_back(i);
        for (std::size_t i = to.begin; i < to.end; i++) {
            std::vector<std::size_t>& twins = waiting[identity(wanted_, i)];
            if (!twins.empty() && match_if_identical(twins.back(), i)) twins.pop_back();
        }
    }

    /// Pairs each run of unmatched items with the run that followed the same item before the edit.
    void match_between() {
        for (std::size_t i = 0; i < origins_.size(); i++) {
            if (origins_[i] != no_origin) continue;
            const std::size_t first = i == 0 ? 0 : origins_[i - 1] + 1;
            Range from{first, first};
            while (from.end < taken_.size() && !taken_[from.end]) from.end++;
            Range to{i, i};
            while (to.end < origins_.size() && origins_[to.end] == no_origin) to.end++;
            match_runs(from, to);
            i = to.end;
        }
    }

    /// Goes in order, and skips the surplus of the longer run where that gives a closer pair.
    void match_runs(Range from, Range to) {
        for (; from.size() > 0 && to.size() > 0; from.begin++, to.begin++) {
            const bool shrinks = from.size() > to.size();
            const std::size_t surplus = shrinks ? from.size() - to.size() : to.size() - from.size();
            std::size_t& cursor = shrinks ? from.begin : to.begin;
            const std::size_t last = cursor + std::min(surplus, reach);
            std::size_t best = cursor;
            std::size_t best_score = 0;
            for (; cursor <= last; cursor++) {
                const std::size_t score = closeness(from.begin, to.begin);
                if (score <= best_score) continue;
                best = cursor;
                best_score = score;
            }
            cursor = best;
            if (best_score > 0) match(from.begin, to.begin);
        }
    }

    /// Zero rules the pair out: a member with another key and another value is not the same member.
    [[nodiscard]] std::size_t closeness(std::size_t from, std::size_t to) const {
        const Json& before = value_of(old_, from);
        const Json& after = value_of(wanted_, to);
        return is_object(old_) ? static_cast<std::size_t>(same(before, after)) : 1 + likeness(before, after);
    }

    const Json& old_;
    const Json& wanted_;
    std::vector<std::size_t> origins_;
    std::vector<bool> taken_;
};

}  // namespace

bool same(const Json& a, const Json& b) {
    if (a.kind() != b.kind() || !is_container(a)) return a == b;
    if (!is_object(a)) return std::ranges::equal(a.array(), b.array(), same);
    return std::ranges::equal(a.object(), b.object(), [](const Json::Member& x, const Json::Member& y) {
        return x.key == y.key && same(x.value, y.value);
    });
}

std::vector<std::size_t> find_origins(const Json& old, const Json& wanted) {
    return Matcher(old, wanted).origins();
}

}  // namespace udop::editor::rewriting
