#include "profiler/stored_time.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "model/diagnostic.hpp"

namespace udop {
namespace {

constexpr int export_version = 1;

void require(bool holds, const Json& value, const std::string& message) {
    if (!holds) throw TextError(message, value.span().offset);
}

void refuse_unknown_keys(const Json& object, const std::vector<std::string>& known) {
    for (const Json::Member& member : object.object())
        if (std::ranges::count(known, member.key) == 0)
            throw TextError(fmt::format("unknown key '{}'; {}", member.key,
                                        spelling_hint(member.key, known, "the keys are")),
                            member.key_span.offset);
}

std::optional<double> read_figure(const Json& row, const char* key) {
    constexpr double most = 1e15;
    const Json* value = row.find(key);
    if (value == nullptr || value->kind() == Json::Kind::null) return std::nullopt;
    require(value->real() >= 0 && value->real() <= most, *value,
            fmt::format("'{}' must be a number from 0 to {:g}", key, most));
    return value->real();
}

std::string read_text(const Json& row, const char* key) {
    const Json& value = row.at(key);
    require(value.string().find('\0') == std::string::npos, value, "this text holds a zero byte");
    return value.string();
}

bool is_date(std::string text) {
    std::ranges::replace_if(text, text::is_digit, '0');
    return text == "0000-00-00 00:00:00";
}

}  // namespace

std::string date_of(std::chrono::system_clock::time_point time) {
    return fmt::format("{:%Y-%m-%d %H:%M:%S}", fmt::gmtime(std::chrono::system_clock::to_time_t(time)));
}

Json to_json(const StoredTiling& stored) {
    const auto& [depth, tile] = stored.tiling;
    return Json::Object{{"kernels", Json::Array(stored.kernels.begin(), stored.kernels.end())},
                        {"depth", depth},
                        {"tile", Json::Array(tile.begin(), tile.end())},
                        {"ratio", stored.ratio}};
}

StoredTiling stored_tiling_from_json(const Json& json) {
    refuse_unknown_keys(json, {"kernels", "depth", "tile", "ratio"});
    StoredTiling stored{.tiling = {.depth = json.at("depth").integer()},
                        .ratio = read_figure(json, "ratio").value_or(0)};
    require(stored.tiling.depth > 0, json.at("depth"), "'depth' must be at least 1");
    require(stored.ratio > 0, json.at("ratio"), "'ratio' must be more than 0");
    for (const Json& kernel : json.at("kernels").array()) stored.kernels.push_back(kernel.string());
    for (const Json& extent : json.at("tile").array()) {
        require(stored.tiling.tile.rank() < max_split_rank, extent, "'tile' has too many extents");
        require(extent.integer() >= 0 && extent.integer() <= unbounded, extent,
                fmt::format("a tile's extent must be from 0 to {}", unbounded));
        stored.tiling.tile.push_back(extent.integer());
    }
    return stored;
}

Json to_json(const StoredTime& time) {
    Json json = Json::Object{{"key", time.key},       {"udop", time.udop},       {"kernel", time.kernel},
                             {"shapes", time.shapes}, {"workers", time.workers}, {"hardware", time.hardware}};
    json.set("seconds", time.seconds ? Json(*time.seconds) : Json());
    if (time.startup) json.set("startup", *time.startup);
    if (time.length) json.set("length", *time.length);
    if (time.tiling) json.set("tiling", to_json(*time.tiling));
    json.set("source", time.from_run ? "run" : "trial");
    json.set("measured", time.measured);
    return json;
}

StoredTime stored_time_from_json(const Json& json) {
    refuse_unknown_keys(json, {"key", "udop", "kernel", "shapes", "workers", "hardware", "seconds", "startup",
                               "length", "tiling", "source", "measured"});
    const std::string source = read_text(json, "source");
    StoredTime time{.key = read_text(json, "key"),
                    .kernel = read_text(json, "kernel"),
                    .workers = json.at("workers").integer(),
                    .seconds = read_figure(json, "seconds"),
                    .startup = read_figure(json, "startup"),
                    .length = read_figure(json, "length"),
                    .udop = read_text(json, "udop"),
                    .shapes = read_text(json, "shapes"),
                    .hardware = read_text(json, "hardware"),
                    .from_run = source == "run",
                    .measured = read_text(json, "measured")};
    if (const Json* tiling = json.find("tiling")) time.tiling = stored_tiling_from_json(*tiling);
    require(!time.key.empty(), json.at("key"), "'key' is empty");
    require(time.workers > 0, json.at("workers"), "'workers' must be at least 1");
    require(time.from_run || source == "trial", json.at("source"), R"('source' must be "trial" or "run")");
    require(time.measured.empty() || is_date(time.measured), json.at("measured"),
            "'measured' must be a date such as 2025-01-31 23:59:59");
    return time;
}

Json export_times(const std::vector<StoredTime>& times) {
    Json::Array rows;
    for (const StoredTime& time : times) rows.push_back(to_json(time));
    return Json::Object{{"version", export_version}, {"times", rows}};
}

std::vector<StoredTime> import_times(const std::filesystem::path& file) {
    const SourcePtr source = read_source(file);
    if (source->text.starts_with("SQLite format"))
        throw DiagnosticError({.message = fmt::format("'{}' is a database, not an export", file.string()),
                               .hint = "write its times to a file with udopc profile --db … --export FILE"});
    try {
        const Json json = Json::parse(source->text);
        const Json& version = json.at("version");
        require(version.integer() == export_version, version,
                fmt::format("this file has version {}, and this udopc knows only version {}",
                            version.integer(), export_version));
        refuse_unknown_keys(json, {"version", "times"});
        std::vector<StoredTime> times;
        for (const Json& row : json.at("times").array()) times.push_back(stored_time_from_json(row));
        return times;
    } catch (const TextError& error) {
        const Place place{source, {error.offset()}};
        throw DiagnosticError({.place = place,
                               .message = error.what(),
                               .hint = "nothing was imported; --import takes what --export wrote"});
    }
}

}  // namespace udop
