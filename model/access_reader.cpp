#include "model/access_reader.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "model/units.hpp"

namespace udop {
namespace {

using Kind = Json::Kind;

/// The index of the member's value among the choices, which are in their enum's order.
template <class Enum>
Enum read_choice(const JsonReader& json, const Json& object, const char* key,
                 const std::vector<std::string>& choices) {
    const Json* value = json.optional(object, key, Kind::string);
    if (value == nullptr) return {};
    const auto found = std::ranges::find(choices, value->string());
    if (found != choices.end()) return static_cast<Enum>(found - choices.begin());
    json.error(*value, fmt::format("unknown {} '{}'", key, value->string()),
               spelling_hint(value->string(), choices, "use"));
    return {};
}

std::string checked_line(const JsonReader& json, const Json& value, const char* key) {
    if (!json.expect(value, Kind::string, fmt::format("'{}'", key))) return {};
    if (std::ranges::any_of(value.string(), text::is_control))
        json.error(value, fmt::format("'{}' must be one line, without control characters", key));
    return value.string();
}

std::optional<double> read_time_limit(const JsonReader& json, const Json& slurm) {
    const Json* value = slurm.find("time");
    if (value == nullptr) return std::nullopt;
    try {
        if (value->kind() != Kind::string) throw Error("this time needs a unit");
        constexpr double year = 365 * 86400;
        const double seconds = parse_duration(value->string());
        if (seconds < 1 || seconds > year) throw Error("'time' must be between a second and a year");
        return seconds;
    } catch (const Error& error) {
        json.error(*value, error.what(), R"(write it as in "30min", "2h" or "1-12:00:00")");
        return std::nullopt;
    }
}

SlurmSettings read_slurm(const JsonReader& json, const Json& slurm) {
    if (!json.expect_object(slurm, "'slurm'", {"partition", "account", "time", "mpi", "setup", "options"}))
        return {};
    SlurmSettings settings{.partition = read_line(json, slurm, "partition"),
                           .account = read_line(json, slurm, "account"),
                           .seconds = read_time_limit(json, slurm),
                           .mpi = read_line(json, slurm, "mpi"),
                           .setup = read_lines(json, slurm, "setup"),
                           .options = read_lines(json, slurm, "options")};
    for (const std::string& option : settings.options)
        if (!option.starts_with("--"))
            json.error(slurm.at("options"), fmt::format("'{}' is no long option of sbatch", option),
                       R"(write each as in "--qos=high")");
    return settings;
}

}  // namespace

std::string read_line(const JsonReader& json, const Json& object, const char* key) {
    const Json* value = object.find(key);
    return value == nullptr ? "" : checked_line(json, *value, key);
}

std::vector<std::string> read_lines(const JsonReader& json, const Json& object, const char* key) {
    const Json* value = object.find(key);
    if (value == nullptr) return {};
    if (value->kind() != Kind::array) return {checked_line(json, *value, key)};
    std::vector<std::string> lines;
    for (const Json& line : value->array()) lines.push_back(checked_line(json, line, key));
    return lines;
}

Access read_access(const JsonReader& json) {
    const Json& root = json.root();
    Access access{.launcher = read_choice<Launcher>(json, root, "launcher", {"mpirun", "slurm"})};
    if (const Json* shared = json.optional(root, "shared_files", Kind::boolean))
        access.shared_files = shared->boolean();
    if (const Json* slurm = root.find("slurm")) {
        access.slurm = read_slurm(json, *slurm);
        if (root.find("launcher") == nullptr)
            json.diagnostics().warning(json.place(*slurm),
                                       "these settings go unused, since the launcher is mpirun",
                                       R"(add "launcher": "slurm")");
    }
    if (const Json* network = root.find("network"); network != nullptr && network->kind() == Kind::object) {
        access.transport = read_choice<TransportKind>(json, *network, "transport", {"mpi", "tcp"});
        access.interface = read_line(json, *network, "interface");
    }
    return access;
}

}  // namespace udop
