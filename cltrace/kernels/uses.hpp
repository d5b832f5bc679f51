#pragma once

#include <map>

#include "cltrace/trace/records.hpp"

// All that needs LLVM.
namespace udop::cltrace {

struct ArgumentUse {
    std::string name;
    bool is_memory = false;
    bool is_read = false;
    bool is_written = false;
    bool is_guess = false;  ///< Its pointer goes where it cannot be followed.
};

struct ProgramUses {
    std::map<std::string, std::vector<ArgumentUse>> of_kernel;
    bool has_variables = false;
    std::string failure;  ///< Why there are none.
};

ProgramUses find_uses(const std::string& source, const BuildRecord& build);

/// "file:line" for each, or nothing without debug information.
std::vector<std::string> find_lines(const std::vector<SiteRecord>& sites);

}  // namespace udop::cltrace
