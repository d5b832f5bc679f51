#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "toolchain/process.hpp"

namespace udop {

/// What every step of a probe needs.
struct ProbeSetting {
    std::filesystem::path folder;  ///< Scratch. Hosts that see it are taken to share this machine's files.
    double seconds = 0;            ///< For each command, its wait in Slurm's queue included.
    std::function<void(std::string_view)> tell;
};

struct Errand {
    std::vector<std::string> words;
    Outcome outcome;
    std::string output;
    std::string errors;
};

/// Runs the commands, several at once, and says so if Slurm's queue holds one up. Throws Error.
void run_errands(std::vector<Errand>& errands, const ProbeSetting& setting);

/// How it failed, and on further lines the start of what it said.
std::string failure_text(const Errand& errand, const ProbeSetting& setting);

}  // namespace udop
