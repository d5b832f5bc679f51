#include "cltrace/command/loader.hpp"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "model/library/text.hpp"
#include "toolchain/scratch_folder.hpp"

namespace udop::cltrace {
namespace {
namespace fs = std::filesystem;

constexpr const char* loader_name = "libOpenCL.so.1";
constexpr std::array system_folders{"/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64",
                                    "/usr/lib"};

std::string variable_or(const char* name, const char* otherwise = "") {
    const char* const value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : otherwise;
}

void lead_with(const char* name, const std::string& entry) {
    const std::string others = variable_or(name);
    setenv(name, (others.empty() ? entry : entry + ":" + others).c_str(), 1);
}

bool knows_variable(const fs::path& loader, const char* name) {
    return fs::exists(loader) && read_file(loader).find(name) != std::string::npos;
}

/// The one that a program gets without us. Loading it starts no driver.
fs::path usual_loader() {
    void* const library = dlopen(loader_name, RTLD_LAZY);
    if (library == nullptr) return {};
    const link_map* map = nullptr;
    fs::path path = dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : "";
    dlclose(library);
    return path;
}

/// One for all the names of a library. Loading a driver would tell for sure, but its LLVM may clash with ours.
fs::path library_file(std::string_view name) {
    const std::string first_folders = variable_or("LD_LIBRARY_PATH");
    std::vector<std::string_view> folders = text::words(first_folders, ":");
    folders.insert(folders.end(), system_folders.begin(), system_folders.end());
    for (const fs::path folder : folders)
        if (std::error_code ignored; fs::exists(folder / name, ignored)) return fs::canonical(folder / name);
    return name;
}

/// ocl-icd knows nothing of the list with which Khronos's and NVIDIA's loaders take further drivers. Unlike them, it
/// shows a driver as often as it is named.
void pass_on_drivers(const fs::path& vendors) {
    const std::string names = variable_or("OCL_ICD_FILENAMES");
    if (names.empty()) return;
    std::vector<std::string> drivers;
    std::set<fs::path> files;
    const auto add = [&](std::string_view name) {
        if (files.insert(library_file(name)).second) drivers.emplace_back(name);
    };
    for (const std::string_view name : text::words(names, ":")) add(name);
    std::error_code ignored;
    for (const fs::directory_entry& entry :
         fs::directory_iterator(variable_or("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"), ignored))
        if (entry.path().extension() == ".icd") add(text::trim(read_file(entry.path())));

    // It takes the files as the folder lists them, whatever their names.
    fs::create_directory(vendors);
    for (std::size_t index = 0; index < drivers.size(); index++)
        write_file(vendors / (std::to_string(index) + ".icd"), "");
    auto driver = drivers.begin();
    for (const fs::directory_entry& entry : fs::directory_iterator(vendors))
        if (!(std::ofstream(entry.path()) << *driver++ << std::flush))
            throw Error("cannot write " + entry.path().string());
    setenv("OCL_ICD_VENDORS", vendors.c_str(), 1);
}

/// NVIDIA's loader ignores layers without a word, so the program gets one that does not, however it looks for it.
void choose_loader(const fs::path& scratch) {
    for (const char* folder : system_folders) {
        const fs::path loader = fs::path(folder) / loader_name;
        if (!knows_variable(loader, "OPENCL_LAYERS")) continue;
        // Only ocl-icd puts the platforms with GPUs first.
        constexpr const char* order = "OCL_ICD_PLATFORM_SORT";
        if (!knows_variable(usual_loader(), order)) setenv(order, "none", 1);
        for (const char* name : {"libOpenCL.so", loader_name}) fs::create_symlink(loader, scratch / name);
        lead_with("LD_LIBRARY_PATH", scratch);
        setenv("LD_PRELOAD", (variable_or("LD_PRELOAD") + " " + loader.string()).c_str(), 1);
        lead_with("ASAN_OPTIONS", "verify_asan_link_order=0");
        pass_on_drivers(scratch / "vendors");
        return;
    }
}

}  // namespace

// The lists have no quotes: they split at ':' and ';', and expand names after '$'.
fs::path folder_for_loaders() {
    const fs::path folder = temporary_folder();
    return folder.native().find_first_of(":;$") == std::string::npos ? folder : "/tmp";
}

void load_layer_in_children(const fs::path& layer, const fs::path& scratch) {
    choose_loader(scratch);
    fs::create_symlink(layer, scratch / layer.filename());  // The prefix may have a colon.
    lead_with("OPENCL_LAYERS", scratch / layer.filename());
}

}  // namespace udop::cltrace
