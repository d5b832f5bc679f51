#include "udopc/profile.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "base/files.hpp"
#include "profiler/database_file.hpp"
#include "profiler/feedback.hpp"
#include "profiler/listing.hpp"
#include "profiler/profiler.hpp"
#include "toolchain/targets.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

std::string counted_rows(long count) { return fmt::format("{} row{}", count, count == 1 ? "" : "s"); }

std::vector<std::size_t> chosen_groups(const Cluster& cluster, const std::vector<std::string>& kinds) {
    std::vector<std::string> names;
    for (const HostGroup& group : cluster.groups) names.push_back(name_of(group));
    for (const std::string& kind : kinds)
        if (std::ranges::count(names, kind) == 0)
            throw DiagnosticError({.message = fmt::format("the cluster has no hosts of kind '{}'", kind),
                                   .hint = spelling_hint(kind, names, "its kinds are")});
    std::vector<std::size_t> groups;
    for (std::size_t group = 0; group < names.size(); group++)
        if (kinds.empty() || std::ranges::count(kinds, names[group]) > 0) groups.push_back(group);
    return groups;
}

int measure(const ProfileCommand& command) {
    Toolchain own = start_building();
    const CompileOptions& options = command.compiling;
    Diagnostics diagnostics;
    std::optional<Input> input = load_input(options.input, own, true, diagnostics);
    if (!report(diagnostics)) return EXIT_FAILURE;
    auto& [app, cluster, candidates] = input.value();
    const std::vector<std::size_t> groups = chosen_groups(cluster, command.kinds);
    const Toolchain toolchain = aimed_at(cluster, own);
    Profiler(app, candidates, cluster, toolchain, {options.database, options.output, tell})
        .measure(groups, command.again);
    return EXIT_SUCCESS;
}

/// Looking at a database does not create it.
std::vector<StoredTime> rows_in(const DatabaseFile& database) {
    return fs::exists(database.path) ? database.open(tell).all() : std::vector<StoredTime>();
}

void list_rows(const DatabaseFile& database, bool json) {
    const std::vector<StoredTime> rows = rows_in(database);
    if (json)
        fmt::print("{}", export_times(rows).dump());
    else if (rows.empty())
        tell(fmt::format("'{}' holds no times", database.path.string()));
    else
        fmt::print("{}", table_of(rows));
}

bool may_replace(const fs::path& file) try {
    if (fs::is_regular_file(file) && !fs::is_empty(file)) import_times(file);
    return true;
} catch (const Error&) {
    return false;
}

void export_rows(const DatabaseFile& database, const fs::path& file) {
    if (std::error_code missing; fs::equivalent(database.path, file, missing))
        throw Error(
            fmt::format("'{}' is the database itself: name another file to export to", file.string()));
    if (!fs::exists(database.path))
        throw Error(fmt::format("there is no database '{}' to export", database.path.string()));
    if (!may_replace(file))
        throw Error(
            fmt::format("'{}' exists and is no export: name another file to export to", file.string()));
    const std::vector<StoredTime> rows = rows_in(database);
    write_file(file, export_times(rows).dump());
    tell(fmt::format("exported {}", counted_rows(std::ssize(rows))));
}

void import_rows(const DatabaseFile& database, const fs::path& file) {
    const std::vector<StoredTime> rows = import_times(file);
    const long stored = database.open(tell).store(rows, ProfileDatabase::Keep::newer);
    const long kept = std::ssize(rows) - stored;
    tell(fmt::format("imported {}{}", counted_rows(stored),
                     kept == 0 ? "" : fmt::format(", and kept {} that were as new", kept)));
}

void forget_rows(const DatabaseFile& database, const std::vector<std::string>& words) {
    const std::vector<std::string> keys = keys_matching(rows_in(database), words);
    database.open(tell).forget(keys);
    tell(fmt::format("forgot {}", counted_rows(std::ssize(keys))));
}

void learn_rows(const DatabaseFile& database, const fs::path& folder) {
    const Lesson lesson = read_lesson(folder);
    if (!lesson.obstacle.empty())
        throw Error(fmt::format("there is nothing to learn from '{}': {}", folder.string(), lesson.obstacle));
    ProfileDatabase opened = database.open(tell);
    const long changed = learn(lesson, opened);
    tell(fmt::format("the run gave {}, of which {} changed the database",
                     counted_rows(std::ssize(lesson.rows)), changed));
}

}  // namespace

int profile(const ProfileCommand& command) {
    if (!command.compiling.input.graph.empty()) return measure(command);

    const DatabaseFile database(command.compiling.database, find_toolchain().cache_folder);
    if (!command.import_from.empty()) import_rows(database, command.import_from);
    if (!command.learn_from.empty()) learn_rows(database, command.learn_from);
    if (!command.forget.empty()) forget_rows(database, command.forget);
    if (!command.export_to.empty()) export_rows(database, command.export_to);
    if (command.list) list_rows(database, command.json);
    return EXIT_SUCCESS;
}

}  // namespace udop
