#include "control/options.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace udop::control {
namespace {

Assignment parse_assignment(const std::string& word) {
    const std::size_t equals = word.find('=');
    if (equals == 0 || equals == std::string::npos)
        throw UsageError("--set takes NAME=VALUE, not '" + word + "'");
    return {word.substr(0, equals), word.substr(equals + 1)};
}

void add_probe(const std::string& word, std::vector<ProbeRequest>& probes) {
    const std::size_t equals = word.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == word.size())
        throw UsageError("--probe takes NODE.PORT=FILE.npy, not '" + word + "'");
    const std::string file = word.substr(equals + 1);
    if (std::ranges::count(probes, file, &ProbeRequest::file) > 0)
        throw UsageError("two probes would write " + file);
    probes.push_back({word.substr(0, equals), file});
}

}  // namespace

Options parse_options(const std::vector<std::string>& words) {
    Options options;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string& option = *word;
        const auto value = [&]() -> const std::string& {
            if (++word == words.end()) throw UsageError(option + " needs a value");
            return *word;
        };
        if (option == "--help" || option == "-h") {
            options.help = true;
        } else if (option == "--set") {
            options.assignments.push_back(parse_assignment(value()));
        } else if (option.starts_with("--set=")) {
            options.assignments.push_back(parse_assignment(option.substr(option.find('=') + 1)));
        } else if (option == "--probe") {
            add_probe(value(), options.probes);
        } else if (option.starts_with("--probe=")) {
            add_probe(option.substr(option.find('=') + 1), options.probes);
        } else if (option == "--gdb") {
            options.gdb = true;
        } else if (option == "--" && options.gdb) {
            options.gdb_words.assign(word + 1, words.end());
            break;
        } else if (option == "--as-host") {
            options.host = text::parse_number<int>(value()).value_or(-1);
        } else if (option == "--timings" && options.host) {
            options.timings = value();
        } else if (option == "--working-folder" && options.host) {
            options.working_folder = value();
        } else if (option == "--wrapper" && options.host) {
            options.wrapper = value();
        } else if (option == "--tap" && options.host) {
            options.taps.push_back(value());
        } else if (option == "--tap-folder" && options.host) {
            options.tap_folder = value();
        } else {
            throw UsageError("unknown option '" + option + "'");
        }
    }
    return options;
}

std::vector<std::string> run_words(const Options& options) {
    std::vector<std::string> words{"--timings", options.timings, "--working-folder", options.working_folder};
    for (const Assignment& assignment : options.assignments)
        words.insert(words.end(), {"--set", assignment.name + "=" + assignment.value});
    for (const std::string& output : options.taps) words.insert(words.end(), {"--tap", output});
    if (!options.taps.empty()) words.insert(words.end(), {"--tap-folder", options.tap_folder});
    return words;
}

std::string usage(const std::vector<Setting>& settings) {
    std::string text =
        "Usage: launch.sh [--set NAME=VALUE]... [--probe NODE.PORT=FILE.npy]... [--gdb [-- GDB-OPTION...]]\n"
        "\n"
        "Runs the application, writes report.json, and prints a table of times to standard error.\n"
        "\n"
        "  --set NAME=VALUE  Change a setting for this run. A path is relative to the working folder.\n"
        "  --probe NODE.PORT=FILE.npy\n"
        "                    Write an output's last token, or all the values of a scalar output.\n"
        "  --gdb             Run a plan for one host under gdb.\n"
        "  -h, --help        Show this text.\n"
        "\n"
        "UDOP_WRAPPER, if it is set, is a command to run each host's program under, such as valgrind.\n";
    std::string changeable;
    for (const Setting& setting : settings)
        if (setting.fixed_because.empty())
            changeable += "  " + setting.name + " = " + to_string(setting.value) + "\n";
    return changeable.empty() ? text : text + "\nSettings:\n" + changeable;
}

}  // namespace udop::control
