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

double parse_seconds(const std::string& option, const std::string& word) {
    const double seconds = text::parse_number<double>(word).value_or(0);
    if (seconds > 0) return seconds;
    throw UsageError(option + " takes a positive number of seconds, not '" + word + "'");
}

}  // namespace

Options parse_options(const std::vector<std::string>& words) {
    Options options;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string& whole = *word;
        const std::string option = whole.substr(0, whole.find('='));
        const auto value = [&] {
            std::string text;
            if (option != whole)
                text = whole.substr(option.size() + 1);
            else if (word + 1 != words.end())
                text = *++word;
            if (text.empty()) throw UsageError(option + " needs a value");
            return text;
        };
        if (whole == "--help" || whole == "-h") {
            options.help = true;
        } else if (option == "--set") {
            options.assignments.push_back(parse_assignment(value()));
        } else if (option == "--probe") {
            add_probe(value(), options.probes);
        } else if (option == "--trace") {
            options.trace = option == whole ? "" : value();
        } else if (option == "--timings") {
            options.timings = value();
        } else if (option == "--stall-after") {
            options.stall_seconds = parse_seconds(option, value());
        } else if (option == "--progress-file") {
            options.progress_file = value();
        } else if (whole == "--no-wait") {
            options.waits_for_job = false;
        } else if (whole == "--gdb") {
            options.gdb = true;
        } else if (whole == "--" && options.gdb) {
            options.gdb_words.assign(word + 1, words.end());
            break;
        } else if (word != words.begin() && word[-1] == "--trace" && !whole.starts_with('-')) {
            throw UsageError("write the trace's file as in --trace=" + whole);
        } else {
            throw UsageError("unknown option '" + whole + "'");
        }
    }
    if (options.gdb && options.trace) throw UsageError("--trace does not work with --gdb");
    return options;
}

std::string usage(const std::vector<Setting>& settings) {
    std::string text = R"(Usage: launch.sh [OPTION]... [--gdb [-- GDB-OPTION...]]

Runs the application, writes report.json, and prints a table of times to standard error.
With Slurm it runs in the present allocation, or else submits job.sbatch and waits for it.

  --set NAME=VALUE       Change a setting for this run. A path is relative to the working folder.
  --probe NODE.PORT=FILE.npy
                         Write an output's last token, or all the values of a scalar output.
  --trace[=FILE]         Write a Chrome/Perfetto timeline, by default trace.json in the output folder.
  --timings FILE         Write each node's raw times as JSON.
  --stall-after SECONDS  Say who waits for whom when nothing advances for so long. By default 60.
  --no-wait              Submit the Slurm job, print its number N and exit. The job writes
                         slurm-N.out, slurm-N.err and slurm-N.status in the output folder.
  --gdb                  Run a plan for this machine alone under gdb.
  -h, --help             Show this text.

On SIGINT, SIGTERM, scancel or a job's near time limit, sources stop and the tokens in flight
drain. A second signal ends the run at once. The status is then 128 plus the signal's number.

  UDOP_WRAPPER           A command to run each host's program under, such as valgrind.
  UDOP_MPIRUN            The mpirun to use, in place of the one that came with the programs' MPI.
  UDOP_SILENCE_SECONDS   How long a host may be silent before it counts as cut off. By default 30.
  UDOP_REPLAY            0 has GPUs launch every kernel of a loop, and replay none as a CUDA graph.
)";
    std::string changeable;
    for (const Setting& setting : settings)
        if (setting.fixed_because.empty())
            changeable += "  " + setting.name + " = " + to_string(setting.value) + "\n";
    return changeable.empty() ? text : text + "\nSettings:\n" + changeable;
}

}  // namespace udop::control
