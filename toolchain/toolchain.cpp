#include "toolchain/toolchain.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "base/files.hpp"
#include "codegen/flags.hpp"
#include "toolchain/gpus.hpp"
#include "toolchain/hash.hpp"
#include "toolchain/process.hpp"
#include "toolchain/scratch_folder.hpp"
#include "toolchain/targets.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

constexpr const char* opencl_lister = "lib/udop/udop-opencl-devices";

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::optional<Tool> tool_at(const std::string& name, const fs::path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || access(path.c_str(), X_OK) != 0)
        return std::nullopt;
    return Tool{name, fs::absolute(path),
                fmt::format("{} {} {}", fs::canonical(path).string(), status.st_size, status.st_mtime)};
}

std::optional<Tool> find_program(const std::string& name) {
    if (name.find('/') != std::string::npos) return tool_at(fs::absolute(name), name);
    std::istringstream folders(environment("PATH"));
    for (std::string folder; std::getline(folders, folder, ':');)
        if (std::optional<Tool> tool = tool_at(name, fs::path(folder) / name)) return tool;
    return std::nullopt;
}

/// A variable that holds several words, as CC="ccache gcc" does, is meant for another build system.
std::optional<Tool> find_tool(const char* variable, const char* usual_name) {
    const std::string chosen = environment(variable);
    std::optional<Tool> tool = chosen.empty() ? std::nullopt : find_program(chosen);
    return tool || (!chosen.empty() && chosen.find(' ') == std::string::npos) ? tool
                                                                              : find_program(usual_name);
}

fs::path find_cuda_home(const Tool& nvcc) {
    fs::path beside = fs::canonical(nvcc.path).parent_path().parent_path();
    std::error_code ignored;
    for (const fs::path& home : {beside, fs::path(environment("CUDA_HOME")), fs::path("/usr/local/cuda")})
        if (home.is_absolute() && fs::exists(home / "include/cuda_runtime.h", ignored)) return home;
    return beside;
}

Tools find_tools() {
    Tools tools{.c = find_tool("CC", "gcc"),
                .cpp = find_tool("CXX", "g++"),
                .fortran = find_tool("FC", "gfortran"),
                .cuda = find_tool("NVCC", "nvcc"),
                .mpi = find_tool("MPICXX", "mpicxx")};
    if (tools.cuda) tools.cuda_home = find_cuda_home(*tools.cuda);
    return tools;
}

fs::path find_cache_folder() {
    for (const fs::path& parent :
         {fs::path(environment("XDG_CACHE_HOME")), fs::path(environment("HOME")) / ".cache"}) {
        if (!parent.is_absolute()) continue;
        std::error_code error;
        fs::path folder = parent / "udop";
        fs::create_directories(folder, error);
        if (!error && access(folder.c_str(), W_OK | X_OK) == 0) return folder;
    }
    // What is cached gets run, so in a shared place the folder must be ours alone.
    fs::path folder = temporary_folder() / fmt::format("udop-cache-{}", getuid());
    mkdir(folder.c_str(), S_IRWXU);
    struct stat status {};
    if (lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == getuid() &&
        (status.st_mode & (S_IWGRP | S_IWOTH)) == 0)
        return folder;
    throw Error("found no folder to keep a cache in: set XDG_CACHE_HOME to one that you can write to");
}

std::optional<std::string> missing_compiler(Language language, const Tools& tools) {
    if (!tools.cpp) return "g++";
    if (language == Language::cuda && !tools.cuda) return "nvcc";
    if (language == Language::fortran && !tools.fortran) return "gfortran";
    if (language != Language::cpp && language != Language::cuda && !tools.c) return "gcc";
    return std::nullopt;
}

std::optional<std::string> missing_feature(const Kernel& kernel, const Toolchain& toolchain) {
    const Machine& machine = toolchain.machine;
    const bool native = toolchain.target_cpus.empty();
    const std::vector<CpuFeatures> cpus = native ? std::vector{features_of(machine)} : toolchain.target_cpus;
    const auto executes = [&](const CpuFeatures& cpu) { return can_execute(cpu, &kernel, machine); };
    if (std::ranges::any_of(cpus, executes)) return std::nullopt;
    if (!can_execute(cpus.front(), nullptr, machine))
        return fmt::format("this machine builds for {}, but the hosts are {}: compile on one of their kind",
                           machine.architecture, cpus.front().architecture());
    const auto lacked = std::ranges::find_if(
        kernel.features, [&](const std::string& feature) { return !cpus.front().has(feature); });
    return fmt::format("it needs {}, which {}", *lacked, native ? "this CPU lacks" : "the hosts' CPUs lack");
}

bool has_shared_libraries(const fs::path& folder) {
    std::error_code missing;
    return std::ranges::any_of(fs::directory_iterator(folder, missing), [](const fs::directory_entry& entry) {
        return entry.path().extension() == ".so";
    });
}

std::optional<std::string> missing_library(const Kernel& kernel) {
    for (const std::string& package : packages_of(kernel))
        if (!output_of({"pkg-config", "--exists", package}))
            return fmt::format("pkg-config does not know '{0}' (install it, or write LINK -l{0})", package);
    for (const fs::path& folder : library_folders(kernel))
        if (!loader_can_search(folder) && has_shared_libraries(folder))
            return fmt::format("no program can load libraries from '{}', since that path has a colon",
                               folder.string());
    return std::nullopt;
}

}  // namespace

fs::path find_prefix() { return fs::read_symlink("/proc/self/exe").parent_path().parent_path(); }

Toolchain find_toolchain() {
    Toolchain toolchain{.prefix = find_prefix(), .cache_folder = find_cache_folder(), .tools = find_tools()};
    toolchain.machine = find_machine(toolchain.cache_folder);
    return toolchain;
}

void look_for_opencl(Toolchain& toolchain) {
    Machine& machine = toolchain.machine;
    machine.opencl = find_opencl_devices(toolchain.prefix / opencl_lister);
    seat_opencl(machine.gpus, machine.opencl);
}

std::optional<std::string> why_unusable(const Kernel& kernel, const Toolchain& toolchain) {
    if (kernel.target == Target::opencl && !fs::exists(toolchain.prefix / opencl_lister))
        return "this UDOP was built without OpenCL: install ocl-icd-opencl-dev, and build it again";
    if (kernel.is_twin && !fs::exists(toolchain.prefix / "bin/udop-cc"))
        return "this UDOP was built without udop-cc: install Clang 16's libraries, and build it again";
    const Machine& machine = toolchain.machine;
    const Language language = kernel.target == Target::cuda ? Language::cuda : kernel.language;
    for (const Language needed : {language, kernel.language})
        if (const std::optional<std::string> compiler = missing_compiler(needed, toolchain.tools))
            return fmt::format("it needs {}, which is not on the PATH", *compiler);
    if (!kernel.architecture.empty() && kernel.architecture != machine.architecture)
        return fmt::format("it is for {}, but this CPU is {}", kernel.architecture, machine.architecture);
    if (std::optional<std::string> reason = missing_feature(kernel, toolchain)) return reason;
    return missing_library(kernel);
}

BuildSettings build_settings(const Toolchain& toolchain) {
    BuildSettings settings{.tools = toolchain.tools,
                           .architecture = toolchain.machine.architecture,
                           .gpu_architectures = toolchain.machine.gpu_architectures,
                           .debug = toolchain.debug,
                           .prefix = toolchain.prefix};
    for (const Gpu& gpu : toolchain.target_gpus)
        if (const std::optional<int> architecture = architecture_of(gpu.model))
            settings.gpu_architectures.insert(*architecture);
    for (const CpuFeatures& cpu : toolchain.target_cpus)
        if (can_execute(cpu, nullptr, toolchain.machine)) settings.cpus.push_back(cpu);
    return settings;
}

std::string compilers_hash(const Toolchain& toolchain) {
    const Tools& tools = toolchain.tools;
    Hasher hasher;
    for (const std::optional<Tool>& tool : {tools.c, tools.cpp, tools.fortran, tools.cuda, tools.mpi})
        hasher.add(tool ? tool->identity : "");
    for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
                             "NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS", "NVCC_CCBIN", "OMPI_CXX"})
        hasher.add(environment(name));
    hasher.add(toolchain.machine.cpu_model);  // For -march=native.
    for (const std::string& feature : toolchain.machine.cpu_features) hasher.add(feature);
    return hasher.hex();
}

}  // namespace udop
