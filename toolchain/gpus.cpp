#include "toolchain/gpus.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "toolchain/hash.hpp"
#include "toolchain/process.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

/// Calls a function of the driver's, all of which return 0 for success.
template <class... Arguments>
bool call(void* driver, const char* name, Arguments... arguments) {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
    return function != nullptr && function(arguments...) == 0;
}

/// A line for each GPU: its architecture, its memory and its model.
std::string ask_driver() {
    constexpr int major_attribute = 75;
    constexpr int minor_attribute = 76;
    void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
    int count = 0;
    if (driver == nullptr || !call(driver, "cuInit", 0U) || !call(driver, "cuDeviceGetCount", &count))
        return {};
    std::ostringstream lines;
    for (int index = 0; index < count; index++) {
        int device = 0;
        int major = 0;
        int minor = 0;
        std::size_t memory = 0;
        std::array<char, 256> model{};
        if (call(driver, "cuDeviceGet", &device, index) &&
            call(driver, "cuDeviceGetAttribute", &major, major_attribute, device) &&
            call(driver, "cuDeviceGetAttribute", &minor, minor_attribute, device) &&
            call(driver, "cuDeviceTotalMem_v2", &memory, device) &&
            call(driver, "cuDeviceGetName", model.data(), static_cast<int>(model.size()), device))
            lines << 10 * major + minor << ' ' << memory << ' ' << model.data() << '\n';
    }
    return lines.str();
}

/// Changes with each boot, and with whatever shows a process other GPUs: its job, container or environment.
std::string view_hash() {
    Hasher hasher;
    for (const char* file :
         {"/proc/sys/kernel/random/boot_id", "/proc/self/cgroup", "/proc/sys/kernel/hostname"})
        hasher.add((std::ostringstream() << std::ifstream(file).rdbuf()).str());
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "NVIDIA_VISIBLE_DEVICES"})
        hasher.add(std::getenv(name) != nullptr ? std::getenv(name) : "unset");
    return hasher.hex() + '\n';
}

std::string remembered_answer(const fs::path& file) {
    const std::string view = view_hash();
    const std::string stored = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
    if (stored.starts_with(view)) return stored.substr(view.size());
    std::string answer = ask_driver();
    try {
        if (!answer.empty()) write_file(file, view + answer);
    } catch (const Error&) {
        return answer;  // The next compilation asks again.
    }
    return answer;
}

}  // namespace

std::vector<FoundGpu> find_gpus(const fs::path& cache_folder) {
    std::vector<FoundGpu> gpus;
    std::istringstream lines(remembered_answer(cache_folder / "gpus"));
    FoundGpu found;
    for (long memory = 0; std::getline(lines >> found.architecture >> memory >> std::ws, found.gpu.model);) {
        found.gpu.memory = memory;
        gpus.push_back(found);
    }
    return gpus;
}

std::vector<OpenClDevice> find_opencl_devices(const fs::path& lister) {
    std::vector<OpenClDevice> devices;
    std::istringstream lines(output_of({lister}).value_or(""));
    OpenClDevice device;
    for (long memory = 0; std::getline(lines >> device.type >> memory >> std::ws, device.model);) {
        device.memory = memory;
        devices.push_back(device);
    }
    return devices;
}

std::optional<int> architecture_of(std::string_view model) {
    // Older cards are left to nvcc's default, since a recent nvcc refuses their architectures.
    static const std::map<std::string, int> known = {{"T4", 75},   {"A100", 80},  {"A30", 80},  {"A800", 80},
                                                     {"A10", 86},  {"A10G", 86},  {"A40", 86},  {"L4", 89},
                                                     {"L40", 89},  {"L40S", 89},  {"H100", 90}, {"H200", 90},
                                                     {"H800", 90}, {"GH200", 90}, {"B200", 100}};
    std::string words(model);
    for (char& c : words) c = text::is_name_part(c) && c != '_' ? static_cast<char>(std::toupper(c)) : ' ';
    std::istringstream stream(words);
    for (std::string word; stream >> word;)
        if (const auto found = known.find(word); found != known.end()) return found->second;
    return std::nullopt;
}

}  // namespace udop
