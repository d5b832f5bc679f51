#include "offload/driver/tools.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include "base/error.hpp"
#include "toolchain/toolchain.hpp"

namespace udop::cc {
namespace {
namespace fs = std::filesystem;

/// A path comes back absolute, since not every program runs in our working folder.
std::string chosen_program(const char* variable, const char* usual) {
    const fs::path name = llvm::sys::Process::GetEnv(variable).value_or("");
    if (name.empty()) return usual;
    return name.has_parent_path() ? fs::absolute(name) : name;
}

std::string find_nvcc() {
    const std::string name = chosen_program("NVCC", "nvcc");
    for (const llvm::ErrorOr<std::string>& found :
         {llvm::sys::findProgramByName(name), llvm::sys::findProgramByName(name, {"/usr/local/cuda/bin"})})
        if (found && llvm::sys::fs::can_execute(*found)) return fs::absolute(*found);
    return "";
}

}  // namespace

Tools find_tools(const fs::path& called_as) {
    const fs::path prefix = find_prefix();
    Tools tools{.is_cpp_driver = called_as.native().ends_with("++"),
                .cpp = chosen_program("UDOP_HOST_CXX", "g++"),
                .nvcc = find_nvcc(),
                .headers = prefix / "share/udop/include",
                .runtime = prefix / "lib/udop/libudop_offload.a"};
    tools.host = tools.is_cpp_driver ? tools.cpp : chosen_program("UDOP_HOST_CC", "gcc");
    if (!fs::exists(tools.runtime)) throw Error("the installation lacks " + tools.runtime.string());
    return tools;
}

int run_attached(const Words& command) {
    if (interrupted()) throw Error("interrupted");
    const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(command.front());
    if (!program) throw Error("cannot find " + command.front() + " on the PATH");
    const std::vector<llvm::StringRef> words(command.begin(), command.end());
    std::string failure;
    const int status = llvm::sys::ExecuteAndWait(*program, words, std::nullopt, {}, 0, 0, &failure);
    if (status < 0) throw Error(command.front() + ": " + failure);
    return status;
}

}  // namespace udop::cc
