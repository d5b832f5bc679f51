#include "opencl/program.hpp"

#include <cstdlib>

#include "base/error.hpp"
#include "base/files.hpp"
#include "opencl/build_log.hpp"

namespace udop::opencl {
namespace {
namespace fs = std::filesystem;

/// All that a binary depends on. It heads the cache's file, so that two keys with one hash do no harm.
std::string key_of(cl_device_id device, const Source& source) {
    std::string key;
    for (const cl_device_info fact : {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION})
        key += ask<std::string>(clGetDeviceInfo, device, fact) + '\0';
    return key + source.options + '\0' + source.text + '\0';
}

/// Drivers trust a binary, and may crash on a damaged one.
std::string seal_of(std::string_view binary) {
    return std::to_string(std::hash<std::string_view>()(binary)) + '\0';
}

OwnedProgram load_binary(cl_context context, cl_device_id device, const Source& source,
                         std::string_view sealed) {
    const std::string_view binary = sealed.substr(sealed.find('\0') + 1);
    if (!sealed.starts_with(seal_of(binary))) return nullptr;
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const std::size_t size = binary.size();
    OwnedProgram program(clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, nullptr));
    if (program &&
        clBuildProgram(program.get(), 1, &device, source.options.c_str(), nullptr, nullptr) != CL_SUCCESS)
        program.reset();
    return program;
}

std::string binary_of(cl_program program) {
    std::string binary(ask<std::size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
    char* room = binary.data();
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof room, static_cast<void*>(&room), nullptr),
          "a query");
    return binary;
}

}  // namespace

OwnedProgram build_program(cl_context context, cl_device_id device, const Source& source) {
    const char* text = source.text.c_str();
    cl_int status = CL_SUCCESS;
    OwnedProgram program(clCreateProgramWithSource(context, 1, &text, nullptr, &status));
    check(status, "clCreateProgramWithSource");
    status = clBuildProgram(program.get(), 1, &device, source.options.c_str(), nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS)
        throw Error(
            "an OpenCL program does not build for " +
            ask<std::string>(clGetDeviceInfo, device, CL_DEVICE_NAME) + ":" +
            tidy_log(ask<std::string>(clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG),
                     source.text));
    check(status, "clBuildProgram");
    return program;
}

OwnedProgram build_cached(cl_context context, cl_device_id device, const Source& source,
                          const fs::path& folder) {
    if (folder.empty()) return build_program(context, device, source);
    const std::string key = key_of(device, source);
    const fs::path file = folder / std::to_string(std::hash<std::string>()(key));
    try {
        if (const std::string stored = read_file(file); stored.starts_with(key))
            if (OwnedProgram program =
                    load_binary(context, device, source, std::string_view(stored).substr(key.size())))
                return program;
    } catch (const Error&) {
        // It has not been built yet.
    }

    OwnedProgram program = build_program(context, device, source);
    try {
        std::error_code ignored;
        fs::create_directories(folder, ignored);
        const std::string binary = binary_of(program.get());
        if (!binary.empty()) write_file(file, key + seal_of(binary) + binary);
    } catch (const Error&) {
        // The next run builds it again.
    }
    return program;
}

fs::path binary_cache_folder() {
    for (const auto& [name, below] :
         {std::pair{"XDG_CACHE_HOME", "udop/opencl"}, {"HOME", ".cache/udop/opencl"}})
        if (const char* folder = std::getenv(name); folder != nullptr && *folder == '/')
            return fs::path(folder) / below;
    return {};
}

OwnedKernel make_kernel(cl_program program, const std::string& name) {
    cl_int status = CL_SUCCESS;
    OwnedKernel kernel(clCreateKernel(program, name.c_str(), &status));
    check(status, ("looking for '" + name + "'").c_str());
    return kernel;
}

}  // namespace udop::opencl
