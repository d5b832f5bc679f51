#include "udopc/list.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "model/graph/instance.hpp"
#include "udopc/catalogue.hpp"
#include "udopc/driver.hpp"

namespace udop {
namespace {

/// The graph's nodes and edges need not be right yet.
std::vector<Include> includes_of(const std::filesystem::path& graph, Diagnostics& diagnostics) {
    const std::optional<GraphDocument> document = read_graph(graph, {}, diagnostics);
    if (!document) return {};
    std::vector<Setting> settings;
    SettingTable table(settings, diagnostics);
    Overrides overrides({});
    return instantiate(*document, {table, overrides, diagnostics}).includes;
}

}  // namespace

std::optional<Library> load_sources(const std::vector<std::string>& sources, const Toolchain& toolchain) {
    Diagnostics diagnostics;
    std::vector<Include> includes;
    for (const std::filesystem::path source : sources) {
        if (source.extension() == ".json")
            std::ranges::copy(includes_of(source, diagnostics), back_inserter(includes));
        else
            includes.push_back({source});
    }
    Library library = load_library(includes, standard_components(toolchain), diagnostics);
    return report(diagnostics) ? std::optional(std::move(library)) : std::nullopt;
}

int list(const ListOptions& options) {
    const std::optional<Library> library = load_sources(options.sources, find_toolchain());
    if (!library) return EXIT_FAILURE;
    fmt::print("{}", options.json ? catalogue_json(*library).dump() : catalogue_text(*library));
    return EXIT_SUCCESS;
}

}  // namespace udop
