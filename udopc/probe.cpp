#include "udopc/probe.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "base/files.hpp"
#include "toolchain/toolchain.hpp"

namespace udop {
namespace {

/// Rounded down, so that a plan never counts on memory that is not there.
std::string memory_text(long bytes) {
    const long mebibytes = bytes >> 20;
    if (mebibytes < 1024) return fmt::format("{}MiB", mebibytes);
    const long tenths = mebibytes * 10 / 1024;
    return fmt::format("{}GiB", static_cast<double>(tenths) / 10);
}

Json gpu_json(const Gpu& gpu) {
    Json json = Json::Object{{"model", gpu.model}};
    if (gpu.memory) json.set("memory", memory_text(*gpu.memory));
    return json;
}

Json host_json(const Machine& machine) {
    Json json = Json::Object{
        {"names", "localhost"}, {"cores", machine.cores}, {"memory", memory_text(machine.memory)}};
    Json::Array gpus;
    for (const Gpu& gpu : machine.gpus) gpus.push_back(gpu_json(gpu));
    if (!gpus.empty()) json.set("gpus", std::move(gpus));
    return json;
}

}  // namespace

int probe(const ProbeOptions& options) {
    if (std::error_code error; !options.force && std::filesystem::is_regular_file(options.output, error))
        throw DiagnosticError({.message = fmt::format("{} exists already", options.output.string()),
                               .hint = "choose another name, or replace it with --force"});
    const Json cluster =
        Json::Object{{"version", 1}, {"hosts", Json::Array{host_json(find_toolchain().machine)}}};
    if (options.output.empty())
        fmt::print("{}", cluster.dump());
    else
        write_file(options.output, cluster.dump());
    return EXIT_SUCCESS;
}

}  // namespace udop
