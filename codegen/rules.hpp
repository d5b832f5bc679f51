#pragma once

#include <string>
#include <vector>

#include "codegen/project.hpp"
#include "codegen/units.hpp"

// The rules of a build, from a kernel's sources to a program.
namespace udop {

/// A template, and the file of the project that kernels' rules run.
inline constexpr const char* exactness_script = "keep-exact.sh";
inline constexpr const char* opencl_archive = "build/libudop_opencl.a";

/// The libraries that a program needs, besides those that its kernels name.
struct Needs {
    bool mpi = false;
    bool gpu = false;   ///< It runs a kernel on a GPU.
    bool cuda = false;  ///< It holds code from nvcc.
    bool opencl = false;
    bool fortran = false;
    Words libraries;
};

/// Compiles the units into one object whose only global symbol is `udop_entry_points`.
Rule kernel_rule(const Variant& variant, const std::vector<Unit>& units);

/// Copies a kernel's object for one node, whose statics are then its own, and renames that symbol.
Rule copy_rule(const Variant& variant, const std::string& node, const std::string& symbol);

Rule main_rule(const std::string& program, const std::string& source);
Rule mpi_backend_rule();
/// Notes which MPI that is built with, and its mpirun, for the control program.
Rule mpi_record_rule();
Rule cuda_backend_rule();

/// Links bin/<program> from the objects, the backends that it needs and the runtime.
Rule link_rule(const std::string& program, std::vector<std::string> objects, const Needs& needs);

}  // namespace udop
