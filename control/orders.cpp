#include "control/orders.hpp"

#include <unistd.h>

#include <algorithm>

#include "control/console.hpp"
#include "control/shipping.hpp"

namespace udop::control {
namespace {
namespace fs = std::filesystem;

Words command_prefix(const Deployment& deployment, const Options& options) {
    Words words;
    if (const std::string wrapper = variable("UDOP_WRAPPER").value_or(""); !wrapper.empty())
        words = {"/bin/sh", "-c", "exec " + wrapper + " \"$@\"", "UDOP_WRAPPER"};
    if (options.gdb) {
        append(words, {"gdb", "--quiet", "--directory=" + deployment.folder.string()});
        append(words, options.gdb_words);
        words.emplace_back("--args");
    }
    return words;
}

}  // namespace

OrderBook::OrderBook(const Deployment& deployment, const Options& options, std::string probe_folder)
    : deployment_(deployment),
      options_(options),
      probe_folder_(std::move(probe_folder)),
      common_{.command = command_prefix(deployment, options),
              .working_folder = fs::current_path(),
              .network = deployment.network(),
              .interface = deployment.launch.access.interface,
              .debug = deployment.launch.debug,
              .has_our_input = deployment.is_direct()} {
    // A wrapper may be a debugger, which needs the terminal itself.
    common_.relays_output =
        !deployment.is_direct() || (Console::can_show_status() && common_.command.empty());
    if (common_.relays_output && isatty(STDOUT_FILENO) != 0) common_.environment["UDOP_LINE_BUFFERED"] = "1";
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "TMPDIR"}) own_environment_[name] = variable(name);

    const bool is_slurm = deployment.launch.access.launcher == Launcher::slurm;
    for (const std::string& name : deployment.program.hosts)
        machines_.push_back(is_slurm                ? std::to_string(machines_.size())
                            : is_this_machine(name) ? "localhost"
                                                    : name);
    for (const Stage& stage : deployment.program.stages) {
        for (const Worker& worker : stage.workers) {
            std::vector<int>& gpus = gpus_[machines_[worker.host]];
            if (worker.gpu != none && stage.api == Api::cuda && std::ranges::count(gpus, worker.gpu) == 0)
                gpus.push_back(worker.gpu);
        }
    }
}

Orders OrderBook::orders_for(int host, const fs::path& folder) const {
    Orders orders = common_;
    if (machines_[host] == "localhost")
        orders.environment.insert(own_environment_.begin(), own_environment_.end());
    if (const auto gpus = gpus_.find(machines_[host]); gpus != gpus_.end()) orders.gpus = gpus->second;

    Words& words = orders.command;
    if (folder.empty())
        append(words,
               {deployment_.folder / deployment_.launch.programs[host], deployment_.folder / "program.json"});
    else
        append(words, {folder / shipped_program, folder / shipped_json});
    append(words, {"--working-folder", orders.working_folder});
    for (const auto& [name, value] : options_.assignments) append(words, {"--set", name + "=" + value});
    for (const ProbeRequest& probe : options_.probes) append(words, {"--tap", probe.output});
    if (!options_.probes.empty())
        append(words, {"--tap-folder", folder.empty() ? probe_folder_ : folder.string()});
    return orders;
}

}  // namespace udop::control
