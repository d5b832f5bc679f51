#pragma once

#include <map>
#include <string>
#include <vector>

#include "codegen/kernel_use.hpp"
#include "model/application.hpp"

namespace udop {

/// A kernel with a value for each TYPE: what is compiled once, however many nodes use it.
struct Variant {
    const Kernel* kernel = nullptr;
    const Udop* udop = nullptr;
    std::map<std::string, ElementType> types;
    std::string name;  ///< Fit for a file, and different for each variant: "Scale.scale_c.float".

    [[nodiscard]] ElementType type_of(const PortDeclaration& port) const {
        return port.type ? *port.type : types.at(port.type_variable);
    }
    /// The port that an argument, or its strides, belongs to.
    [[nodiscard]] const PortDeclaration& port_of(const Argument& argument) const;
    [[nodiscard]] std::string options_file() const { return "adapters/" + name + ".options"; }
    [[nodiscard]] std::string object() const { return "build/" + name + ".o"; }
};

struct Variants {
    std::vector<Variant> distinct;
    std::vector<std::size_t> of_use;  ///< An index in `distinct` for each use.
};

Variants variants_of(const Application& app, const std::vector<KernelUse>& uses);

bool is_input(const Argument& argument);

/// One member of `udop_kernel`.
struct EntryPoint {
    std::string name;
    const Function* function = nullptr;  ///< Null if the kernel has none.
};

/// All of them, in the order of `udop_kernel`.
std::vector<EntryPoint> entry_points(const Kernel& kernel);

}  // namespace udop
