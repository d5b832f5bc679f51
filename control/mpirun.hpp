#pragma once

#include "control/launchers.hpp"
#include "control/words.hpp"

namespace udop::control {

struct Mpirun {
    std::string command;
    std::string library;  ///< As MpiLibrary::name.
};

/// The library's name in what `mpirun --version` prints, or empty.
std::string library_in(std::string_view version);

/// UDOP_MPIRUN, else the library's own, else the one on the PATH. Throws Error if it belongs to another MPI.
Mpirun find_mpirun(const std::optional<MpiLibrary>& library);

Words mpirun_command(const Mpirun& mpirun, const Access& access, const Words& hosts, const Words& words);

}  // namespace udop::control
