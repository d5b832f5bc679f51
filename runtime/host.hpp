#pragma once

#include <exception>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/program.hpp"
#include "base/timings.hpp"
#include "runtime/device.hpp"
#include "runtime/host_main.hpp"
#include "runtime/kernel_code.hpp"
#include "runtime/site.hpp"
#include "runtime/transport.hpp"

namespace udop {

/// What a host gets from the process that it runs in.
struct HostServices {
    Transport* transport = nullptr;  ///< Needed for a program with several hosts.
    std::function<std::unique_ptr<Device>(Api api, int gpu)> open_gpu;
    std::function<void(const std::string&)> warn = [](const std::string&) {};
    /// Runs first on each thread that may call kernels.
    std::function<void()> on_thread_start;
    /// Told of the first failure at once, before the other hosts are. It may end the process.
    std::function<void(const std::exception_ptr&)> on_failure;
    /// Outputs to watch, the same on every host, and the folder for this host's parts of what they gave.
    std::vector<PortRef> probes;
    std::filesystem::path probe_folder;

    const Drain* drain = nullptr;
    Tracer* tracer = nullptr;
    /// The control program fetches the results, and so is the one to name those of an interrupted run.
    bool results_are_fetched = false;
    /// Given the site while the run can be watched from another thread, and then null.
    std::function<void(const Site*)> on_site;
    /// The same on every host. It names the drafts of results that several hosts write.
    std::string run_name;
    /// Told of each draft that a killed process would leave behind.
    std::function<void(const std::filesystem::path&)> on_draft;
    /// Generated code for straight runs. One that has none is called through a loop.
    std::span<const LinkedRun> runs;
    /// Other threads compute on the same processors, such as a caller's or a driver's: ours are not pinned, and
    /// never spin.
    bool is_guest = false;
};

std::unique_ptr<Device> open_device(const Backends& backends, Api api, int gpu);

/// Runs this host's part of the program, and returns when every host has finished. `kernels` has an entry for
/// each node, which may be empty for those that are built in or run elsewhere. Host 0 gets all hosts' timings.
/// Throws Error.
Timings run_host(const Program& program, std::vector<KernelCode> kernels, const HostServices& services);

}  // namespace udop
