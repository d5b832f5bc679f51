#pragma once

#include <map>
#include <string>
#include <vector>

// OpenMP to CUDA. Only these functions are for use outside the folder.
namespace udop::translator {

struct Source {
    std::string text;  ///< As the host's compiler has preprocessed it, so that both see one program.
    bool is_cpp = false;
    std::vector<std::string> flags;  ///< Those that change what it means, such as -std and -funsigned-char.
};

struct Region {
    std::string file;
    unsigned line = 0;
    std::string reason;  ///< Why it stays on the CPU. Empty if it is offloaded.
};

struct Translation {
    std::vector<Region> regions;
    std::string host;  ///< Both are empty if nothing is offloaded.
    std::string device;
};

/// The tag makes the launchers' names differ from those of other files.
Translation translate(const Source& source, const std::string& tag);

/// The `#pragma omp parallel` lines, all with that reason. It needs no Clang.
std::vector<Region> find_regions(const std::string& preprocessed, const std::string& reason);

struct TwinRequest {
    std::string function;
    std::vector<std::string> ports;     ///< The arguments that point to the GPU's memory.
    std::map<std::string, int> tables;  ///< Those that point to short lists on the host, with their lengths.
};

/// CUDA code for `udop_twin`, which has the function's signature, and for `udop_twin_begin(stream)` and `udop_twin_end()`, which
/// gives 0 or else -1 after printing a failure. Throws Error.
std::string write_twin(const Source& source, const TwinRequest& request);

}  // namespace udop::translator
