#include "model/graph/shape_parameter.hpp"

#include <fmt/format.h>

namespace udop {
namespace {

/// A shell and the editor give a list as text, with or without brackets: "n, 2*n".
Json::Array elements_in(std::string_view list, const Json& written) {
    list = text::trim(list);
    if (list.starts_with('[') && list.ends_with(']')) list = text::trim(list.substr(1, list.size() - 2));
    Json::Array elements;
    if (list.empty()) return elements;
    for (std::string_view element : text::split(list, ',')) {
        if (element.size() > 1 && element.starts_with('"') && element.ends_with('"'))
            element = element.substr(1, element.size() - 2);
        elements.emplace_back(std::string(element)).set_span(written.span());
    }
    return elements;
}

std::optional<std::vector<long>> read_extents(const Given& given, SettingTable& table) {
    const Json& value = given.term.value;
    Json::Array elements = value.kind() == Json::Kind::array ? value.array() : Json::Array{value};
    if (value.kind() == Json::Kind::string) {
        const std::optional<std::string> list = table.constant_text(given);
        if (!list) return std::nullopt;
        elements = elements_in(*list, value);
    }
    std::vector<long> extents;
    for (const Json& element : elements) {
        const std::optional<long> extent = table.constant_integer(given.element(element), 0);
        if (!extent) return std::nullopt;
        extents.push_back(*extent);
    }
    return extents;
}

}  // namespace

void read_shape(NodeDraft& node, const std::optional<Given>& shape, const std::optional<Given>& rank,
                const Evaluator& evaluator) {
    const std::optional<std::vector<long>> extents =
        shape ? read_extents(*shape, evaluator.table) : std::nullopt;
    const long axes = rank ? evaluator.table.constant_integer(*rank, 0).value_or(none) : none;
    if ((shape && !extents) || (rank && axes == none)) return;
    const long count = extents ? std::ssize(*extents) : axes;
    const Pack& pack = node.udop.pack.value();
    if (rank && axes != count)
        return evaluator.diagnostics.add(rank->fault(fmt::format("{} lists {} extents", shape->name, count)));
    if (count < pack.least_rank || count > pack.most_rank)
        return evaluator.diagnostics.add(
            (shape ? *shape : *rank)
                .fault(fmt::format("{} takes {} to {} axes there, not {}", node.udop.name, pack.least_rank,
                                   pack.most_rank, count)));
    node.given_rank = static_cast<int>(count);
    node.given_shape = extents.value_or(std::vector<long>());
}

}  // namespace udop
