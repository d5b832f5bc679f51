#include "offload/driver/tools.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Signals.h>

#include "base/error.hpp"

namespace udop::cc {
namespace {
namespace fs = std::filesystem;

std::string setting(const char* name, const char* usual) {
    const char* const value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : usual;
}

std::string find_nvcc() {
    const std::string name = setting("NVCC", "nvcc");
    for (const llvm::ErrorOr<std::string>& found :
         {llvm::sys::findProgramByName(name), llvm::sys::findProgramByName(name, {"/usr/local/cuda/bin"})})
        if (found && llvm::sys::fs::can_execute(*found)) return *found;
    return "";
}

}  // namespace

Tools find_tools(const fs::path& called_as) {
    const fs::path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
    Tools tools{.is_cpp_driver = called_as.native().ends_with("++"),
                .cpp = setting("UDOP_HOST_CXX", "g++"),
                .nvcc = find_nvcc(),
                .headers = prefix / "share/udop/include",
                .runtime = prefix / "lib/udop/libudop_offload.a"};
    tools.host = tools.is_cpp_driver ? tools.cpp : setting("UDOP_HOST_CC", "gcc");
    if (!fs::exists(tools.runtime)) throw Error("the installation lacks " + tools.runtime.string());
    return tools;
}

int run(const Words& command, const fs::path& log) {
    const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(command.front());
    if (!program) throw Error("cannot find " + command.front() + " on the PATH");
    const std::vector<llvm::StringRef> words(command.begin(), command.end());
    std::vector<std::optional<llvm::StringRef>> redirects;
    if (!log.empty()) redirects = {std::nullopt, log.native(), log.native()};
    std::string failure;
    const int status = llvm::sys::ExecuteAndWait(*program, words, std::nullopt, redirects, 0, 0, &failure);
    if (status < 0) throw Error(command.front() + ": " + failure);
    return status;
}

Scratch::Scratch() {
    llvm::SmallString<128> path;
    if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("udop-cc", path))
        throw Error("cannot make a temporary folder: " + error.message());
    folder_ = path.str().str();
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

fs::path Scratch::file(const std::string& suffix) {
    fs::path path = folder_ / (std::to_string(count_++) + suffix);
    llvm::sys::RemoveFileOnSignal(path.native());
    return path;
}

}  // namespace udop::cc
