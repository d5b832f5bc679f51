#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/dataflow.hpp"
#include "model/diagnostic.hpp"

namespace udop {

enum class Language { c, cpp, cuda, fortran, opencl };

/// What runs a kernel. `@x86` and `@arm` are `cpu` with an architecture.
enum class Target { cpu, cuda, opencl };
std::string_view to_string(Target target);
/// "a GPU", "an OpenCL device".
std::string_view device_name(Target target);

/// One argument of a kernel's function, and what its name binds it to.
struct Argument {
    enum class Role {
        input,
        output,
        input_stride,
        output_stride,
        dimension,        ///< Its extent, by value.
        shape_dimension,  ///< `long *`, for a SHAPE function to set.
        box_begin,        ///< In Fortran, `<dim>_first`.
        box_end,          ///< In Fortran, `<dim>_last`.
        pack_extents,
        pack_rank,
        pack_begin,
        pack_end,
        pack_box,
        parameter,
        input_value,  ///< A parameter that an edge feeds.
        formula,
        firing,
        iteration,
        steps,
        stopped,
        label,
        state,       ///< `void *`.
        state_slot,  ///< `void **`, for SETUP to set.
        stream,
    };

    std::string name;
    Place place;
    /// As declared, without the name: "const float *", "udop::View<float, 2>", "real(8)", "integer".
    /// A C array is given as its pointer, and a named Fortran kind as its number where that can be found.
    std::string type;
    Role role = Role::input;
    int index = none;  ///< In the UDOP's inputs, outputs, dimensions, split or parameters, as the role says.
    bool is_view = false;      ///< A `udop::View` or a `udop::Array`.
    bool is_writable = false;  ///< A pointer to what is not const; in Fortran, not `intent(in)`.
    bool is_fortran_pointer = false;
    bool is_fortran_value = false;
    int fortran_rank = 0;
    bool is_assumed_shape = false;  ///< Its Fortran bounds are left open, as in `u(:, :)`; a pointer's too.
};

struct Function {
    std::string name;
    std::string scope;  ///< Its C++ namespace, as "a::b", or its Fortran module. Empty for none.
    Place place;
    std::vector<Argument> arguments;
    std::vector<std::string> template_parameters;  ///< Each names one of the UDOP's TYPEs.
    bool returns_status = false;
    std::string fortran_binding;  ///< Its `bind(c, …)` as written, if it has one.
};

/// One `/// KERNEL` block with its functions, bound to its UDOP.
struct Kernel {
    std::string name;
    Place place;
    std::string udop;
    std::string description;
    std::filesystem::path file;  ///< Absolute. Including it declares all its functions.
    Language language = Language::c;
    Target target = Target::cpu;
    std::string architecture;  ///< "x86", "arm", or empty for any.
    std::vector<std::string> features;
    bool has_twin = false;  ///< It is marked OFFLOAD.
    bool is_twin = false;   ///< Its CUDA code is made from the OpenMP loops of `fire`.

    Function fire;
    std::optional<Function> setup;
    std::optional<Function> finish;
    std::optional<Function> shape;
    long steps = 1;  ///< The most iterations that one call makes.

    /// Over dimensions and parameters; a split dimension stands for a share's extent. All must hold.
    std::vector<Expression> requirements;
    /// TYPEs that it implements for one type only, since its port lines or its arguments name that type.
    std::map<std::string, ElementType> only_types;
    /// The TYPEs of all the kernels in its file, each with a type that it may have. The file compiles only if
    /// all of them are defined.
    std::map<std::string, ElementType> file_types;
    std::vector<std::string> flags;              ///< Words. Paths after -I are absolute.
    std::vector<std::string> link;               ///< pkg-config names and linker flags.
    std::vector<std::filesystem::path> sources;  ///< Absolute.
    /// What to compile in place of its files, by their absolute paths. Empty unless one is saved in a way that
    /// compilers cannot read, such as UTF-16. Then it has them all, with the local headers that they include.
    std::map<std::filesystem::path, SourcePtr> plain_copies;
};

}  // namespace udop
