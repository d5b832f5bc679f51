#include "profiler/feedback.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/files.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

/// Whether `make` may have built other code than the sheet's rows are for.
bool has_changed(const Json& files) {
    return std::ranges::any_of(files.object(), [](const Json::Member& file) {
        std::error_code ignored;
        return fs::is_regular_file(file.key, ignored) &&
               Hasher().add(read_file(file.key)).hex() != file.value.string();
    });
}

/// The time inside kernels, and as much of the rest as starting and meeting the workers can explain. Waiting for
/// a shared core or for a link is the scheduler's to count.
double own_seconds(const Json& stage, const Json& timing, double iterations) {
    constexpr double firing_seconds = 1e-6, meeting_seconds = 3e-6, imbalance = 1.15;
    const double shares = stage.at("row").at("workers").real() / stage.at("copies").real();
    const bool meets_here = shares > 1 && stage.at("hosts").integer() == 1;
    const double most = timing.at("calc_seconds").real() * (meets_here ? imbalance : 1) +
                        iterations * (firing_seconds + meeting_seconds * std::log2(shares));
    return std::min(timing.at("seconds").real(), most);
}

std::optional<StoredTime> time_of(const Json& stage, const Json& report) {
    constexpr double least_seconds = 1e-3;
    StoredTime row = stored_time_from_json(stage.at("row"));
    const Json& timing = report.at(stage.at("node").string());
    const double iterations = std::ceil(timing.at("iterations").real() / stage.at("copies").real());
    const double seconds = own_seconds(stage, timing, iterations);
    // A node that takes next to no time, and was not expected to, shows only noise.
    if (!(iterations >= 1 && seconds >= 0) ||
        std::max(seconds, row.seconds.value_or(0) * iterations) < least_seconds)
        return std::nullopt;
    if (has_changed(stage.at("files"))) return std::nullopt;
    row.startup = std::min(row.startup.value_or(0), seconds / 2);
    row.seconds = (seconds - *row.startup) / iterations;
    // Rows hold untiled times, to which the next plan applies the same ratio.
    if (const Json* ratio = stage.find("tiling_ratio"); ratio != nullptr && ratio->real() > 0) {
        *row.seconds /= ratio->real();
        *row.startup /= ratio->real();
    }
    return row;
}

std::optional<StoredTime> length_of(const Json& length, const Json& report) {
    StoredTime row = stored_time_from_json(length.at("row"));
    row.from_run = true;
    const bool is_loop = length.at("loop").boolean();
    double figure = 0;
    for (const Json& node : length.at("nodes").array()) {
        const Json& timing = report.at(node.string());
        const double firings = timing.at("firings").real();
        figure =
            std::max(figure, is_loop ? timing.at("iterations").real() / std::max(firings, 1.0) : firings);
    }
    // A loop that was cut short tells nothing of one with a higher count.
    const Json* most = length.find("most");
    if (is_loop && (figure < 1 || (most != nullptr && figure >= most->real()))) return std::nullopt;
    row.length = figure;
    return row;
}

/// Why the run's figures are not those of the plan as it was compiled.
std::string obstacle_in(const Json& report) {
    const Json* unusual = report.find("launched_with");
    if (unusual == nullptr || unusual->array().empty()) return {};
    return "its last run was launched with " + unusual->array().front().string();
}

bool is_within_noise(const StoredTime& stored, const StoredTime& seen) {
    constexpr double noise = 0.1;
    const auto figure = [](const StoredTime& row) { return row.length.value_or(row.seconds.value_or(0)); };
    return std::abs(figure(seen) - figure(stored)) <= noise * figure(stored);
}

}  // namespace

Lesson read_lesson(const fs::path& folder) try {
    std::error_code ignored;
    if (!fs::exists(folder / "report.json", ignored))
        return {.obstacle = "it has no report.json of a finished run"};
    if (!fs::exists(folder / sheet_file, ignored))
        return {.obstacle = "it was compiled with --costs or --debug, or by an older udopc"};
    const Json sheet = Json::parse(read_file(folder / sheet_file));
    if (sheet.at("version").integer() != 1) return {.obstacle = "it was compiled by a newer udopc"};
    const Json report = Json::parse(read_file(folder / "report.json"));
    Lesson lesson{.obstacle = obstacle_in(report)};
    if (!lesson.obstacle.empty()) return lesson;

    for (const Json& stage : sheet.at("stages").array())
        if (const std::optional<StoredTime> row = time_of(stage, report.at("stages")))
            lesson.rows.push_back(*row);
    for (const Json& length : sheet.at("lengths").array())
        if (const std::optional<StoredTime> row = length_of(length, report.at("stages")))
            lesson.rows.push_back(*row);
    const auto written = std::chrono::file_clock::to_sys(fs::last_write_time(folder / "report.json"));
    for (StoredTime& row : lesson.rows)
        row.measured = date_of(std::min(written, std::chrono::system_clock::now()));
    return lesson;
} catch (const std::runtime_error& error) {
    return {.obstacle = fmt::format("its report.json is damaged, or not of this plan ({})", error.what())};
}

long learn(const Lesson& lesson, ProfileDatabase& database) {
    std::vector<StoredTime> rows;
    long changed = 0;
    for (const StoredTime& seen : lesson.rows) {
        std::optional<StoredTime> stored = database.find(seen.key);
        if (stored && stored->from_run && stored->measured > seen.measured) continue;
        const bool stays = stored && stored->from_run && is_within_noise(*stored, seen);
        rows.push_back(stays ? *stored : seen);
        rows.back().measured = seen.measured;
        changed += stays ? 0 : 1;
    }
    database.store(rows, ProfileDatabase::Keep::last);
    return changed;
}

}  // namespace udop
