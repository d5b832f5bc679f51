#include "profiler/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "model/diagnostic.hpp"

namespace udop {
namespace {
using Strings = std::vector<std::string>;

std::string id_of(const StoredTime& row) {
    constexpr std::size_t digits = 8;
    return row.key.substr(0, digits);
}

std::string source_of(const StoredTime& row) { return row.from_run ? "run" : "trial"; }

Strings cells_of(const StoredTime& row) {
    const std::string figure = row.length    ? fmt::format("{:.6g} times", *row.length)
                               : row.seconds ? fmt::format("{:.3g}", *row.seconds)
                                             : "";
    Strings cells{id_of(row),
                  row.udop,
                  row.kernel,
                  row.shapes,
                  row.kernel.empty() ? "" : std::to_string(row.workers),
                  row.hardware,
                  figure,
                  source_of(row),
                  row.measured};
    for (std::string& cell : cells) {
        if (cell.empty()) cell.push_back('-');
        std::ranges::replace_if(cell, text::is_control, '?');
    }
    return cells;
}

Strings names_of(const StoredTime& row) {
    Strings names{row.udop, row.kernel, row.hardware, row.hardware.substr(0, row.hardware.find(", ")),
                  source_of(row)};
    std::erase(names, "");
    return names;
}

}  // namespace

std::string table_of(const std::vector<StoredTime>& rows) {
    std::vector<Strings> lines{
        {"ID", "UDOP", "KERNEL", "SHAPES", "WORKERS", "HARDWARE", "SECONDS", "SOURCE", "DATE (UTC)"}};
    std::ranges::transform(rows, back_inserter(lines), cells_of);
    std::vector<std::size_t> widths(lines.front().size());
    for (const Strings& cells : lines)
        for (std::size_t column = 0; column < cells.size(); column++)
            widths[column] = std::max(widths[column], cells[column].size());
    std::string table;
    for (const Strings& cells : lines) {
        for (std::size_t column = 0; column + 1 < cells.size(); column++)
            table += fmt::format("{:<{}}  ", cells[column], widths[column]);
        table += cells.back() + '\n';
    }
    return table;
}

Strings keys_matching(const std::vector<StoredTime>& rows, const Strings& words) {
    std::set<std::string> keys;
    for (const std::string& word : words) {
        std::set<std::string> known;
        bool matched = false;
        for (const StoredTime& row : rows) {
            const Strings names = names_of(row);
            known.insert(names.begin(), names.end());
            if (word != row.key && word != id_of(row) && std::ranges::count(names, word) == 0) continue;
            keys.insert(row.key);
            matched = true;
        }
        if (matched) continue;
        const std::optional<std::string> close = closest_spelling(word, {known.begin(), known.end()});
        throw DiagnosticError(
            {.message = fmt::format("no row matches '{}', so none was forgotten", word),
             .hint = close ? fmt::format("did you mean '{}'?", *close)
                           : "name an ID, UDOP, kernel, hardware or source that --list shows"});
    }
    return {keys.begin(), keys.end()};
}

}  // namespace udop
