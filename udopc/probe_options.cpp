#include "base/error.hpp"
#include "base/text.hpp"
#include "model/host_names.hpp"
#include "udopc/options.hpp"
#include "udopc/probe.hpp"

namespace udop {
namespace {

constexpr const char* probe_examples = R"(Examples:
  udopc probe -o here.json
  udopc probe --hosts 'n[1-4]' --transport tcp --interface eth1 -o lab.json
  udopc probe --partition gpu --account physics -o gpu.json)";

CLI::Option* add_name(CLI::App& command, const char* name, std::string& value, const char* description) {
    return command.add_option(name, value, description)
        ->type_name("NAME")
        ->check([](const std::string& word) {
            return word.empty() || std::ranges::any_of(word, text::is_control) ? "expected a name" : "";
        });
}

void add_host_options(CLI::App& command, ProbeOptions& options) {
    const auto add_hosts = [&options](const std::vector<std::string>& patterns) {
        try {
            for (const std::string& pattern : patterns)
                std::ranges::move(expand_host_names(pattern), back_inserter(options.hosts));
        } catch (const Error& error) {
            throw CLI::ValidationError("--hosts", error.what());
        }
    };
    CLI::Option* const hosts = command
                                   .add_option_function<std::vector<std::string>>(
                                       "--hosts", add_hosts, "Probe these hosts through mpirun: 'n[1-4],big'")
                                   ->type_name("NAMES");
    CLI::Option* const file =
        add_path(command, "--hostfile", options.host_file, "The same, for the hosts that this file lists")
            ->excludes(hosts);
    SlurmSettings& slurm = options.access.slurm;
    CLI::Option* const partition =
        add_name(command, "--partition", slurm.partition, "Probe this Slurm partition")
            ->excludes(hosts, file);
    CLI::Option* const usual =
        command.add_flag("--slurm")->description("Probe Slurm's default partition")->excludes(hosts, file);
    CLI::Option* const account = add_name(command, "--account", slurm.account, "The Slurm account to charge");
    command.callback([=, &options] {
        if (partition->count() + usual->count() > 0)
            options.access.launcher = Launcher::slurm;
        else if (account->count() > 0)
            throw CLI::ValidationError("--account needs --partition or --slurm");
    });
}

}  // namespace

Action declare_probe(CLI::App& command) {
    const auto options = std::make_shared<ProbeOptions>();
    CLI::Option* const output =
        add_path(command, "-o,--output", options->output, "The file to write; by default, standard output");
    command.add_flag("--force", options->force, "Replace that file if it exists")->needs(output);
    add_host_options(command, *options);
    limit_to(command.add_option_function<std::string>(
                 "--transport",
                 [options](const std::string& name) {
                     options->access.transport = name == "tcp" ? TransportKind::tcp : TransportKind::mpi;
                 },
                 "What is to carry data between hosts; by default, mpi"),
             {"mpi", "tcp"});
    add_name(command, "--interface", options->access.interface, "The network interface that is to carry it");
    command.add_flag("--no-link", options->skips_link, "Do not measure latency and bandwidth");
    command.add_option("--timeout", options->seconds, "The seconds to wait for a host (60), or a job (600)")
        ->check(CLI::Range(1, 1'000'000).description(""))
        ->type_name("N");
    command.add_flag("--whole", options->whole)->group("");  // For the node that a Slurm job describes.
    command.footer(probe_examples);
    return [options] { return probe(*options); };
}

}  // namespace udop
