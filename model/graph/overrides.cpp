#include "model/graph/overrides.hpp"

#include <fmt/format.h>

namespace udop {
namespace {

std::string_view owner_of(std::string_view name) { return name.substr(0, name.rfind('.') + 1); }

}  // namespace

Given Given::element(const Json& value) const {
    return {name, node, {value, {term.place.file, value.span()}}, scope};
}

Diagnostic Given::fault(std::string_view reason, std::string hint) const {
    return {.place = term.place,
            .message = fmt::format("bad value for {}{}: {}", term.place.file ? "" : "--set ", name, reason),
            .hint = std::move(hint),
            .node = node};
}

Overrides::Overrides(const std::vector<Assignment>& assignments) {
    for (const auto& [name, value] : assignments) values_[name] = value;
}

std::string Overrides::claim(const std::string& node, std::string_view key) {
    std::string name = node.empty() ? std::string(key) : fmt::format("{}.{}", node, key);
    if (claimed_.contains(name)) name = fmt::format("{}.key.{}", node, key);
    claimed_.insert(name);
    return name;
}

std::optional<Given> Overrides::find(const std::string& name, const std::string& node,
                                     const std::optional<Term>& written, ScopeId scope) const {
    if (const auto found = values_.find(name); found != values_.end())
        return Given{.name = name, .node = node, .term = {.value = found->second}};
    if (written) return Given{name, node, *written, scope};
    return std::nullopt;
}

std::optional<Given> Overrides::take(const std::string& node, std::string_view key,
                                     const std::optional<Term>& written, ScopeId scope) {
    return find(claim(node, key), node, written, scope);
}

void Overrides::excuse(const std::string& node) {
    std::erase_if(values_, [&](const auto& entry) { return entry.first.starts_with(node + '.'); });
}

std::string Overrides::hint_for(const std::string& name) const {
    if (const auto closest = closest_spelling(name, {claimed_.begin(), claimed_.end()}))
        return fmt::format("did you mean '{}'?", *closest);
    std::vector<std::string> siblings;
    std::vector<std::string> namesakes;
    for (const std::string& claimed : claimed_) {
        if (owner_of(claimed) == owner_of(name)) siblings.push_back(claimed);
        if (claimed.ends_with('.' + name)) namesakes.push_back(claimed);
    }
    if (!namesakes.empty()) return fmt::format("did you mean '{}'?", namesakes.front());
    if (siblings.empty()) return "name one of the graph's params, or node.key, or node.parameter";
    return fmt::format("these can be set: {}", fmt::join(siblings, ", "));
}

void Overrides::report_unclaimed(Diagnostics& diagnostics) const {
    for (const auto& [name, value] : values_)
        if (!claimed_.contains(name))
            diagnostics.error({}, fmt::format("--set {}: the graph has nothing of this name", name),
                              hint_for(name));
}

}  // namespace udop
