#include "udopc/options.hpp"
#include "udopc/probe.hpp"

namespace udop {

Action declare_probe(CLI::App& command) {
    const auto options = std::make_shared<ProbeOptions>();
    CLI::Option* const output =
        add_path(command, "-o,--output", options->output, "The file to write; by default, standard output");
    command.add_flag("--force", options->force, "Replace that file if it exists")->needs(output);
    return [options] { return probe(*options); };
}

}  // namespace udop
