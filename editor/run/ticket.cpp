#include "editor/run/ticket.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

constexpr const char* file_name = "job.json";

}  // namespace

std::optional<Ticket> read_ticket(const fs::path& folder) try {
    const Json json = Json::parse(read_file(folder / file_name));
    Ticket ticket{.number = json.at("number").string(),
                  .graph = json.at("graph").string(),
                  .cluster = json.at("cluster").string(),
                  .cancelled = json.at("cancelled").boolean()};
    for (const Json& probe : json.at("probes").array()) ticket.probes.push_back(probe.string());
    return is_job_number(ticket.number) ? std::optional(ticket) : std::nullopt;
} catch (const Error&) {
    return std::nullopt;
}

void write_ticket(const fs::path& folder, const Ticket& ticket) {
    const Json json = Json::Object{{"number", ticket.number},
                                   {"graph", ticket.graph.string()},
                                   {"cluster", ticket.cluster.string()},
                                   {"probes", Json::Array(ticket.probes.begin(), ticket.probes.end())},
                                   {"cancelled", ticket.cancelled}};
    write_file(folder / file_name, json.dump());
}

void remove_ticket(const fs::path& folder) {
    std::error_code ignored;
    fs::remove(folder / file_name, ignored);
}

bool is_job_number(const std::string& text) {
    return !text.empty() && std::ranges::all_of(text, text::is_digit);
}

}  // namespace udop::editor
