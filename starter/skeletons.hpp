#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "model/library/library.hpp"

namespace udop {

/// Hands out names that differ, even ignoring case, from each other and from the component's.
class FreshNames {
public:
    explicit FreshNames(const Component& component);

    std::string like(const std::string& wish);
    /// "fast_blur_<suffix>" for the UDOP FastBlur.
    std::string for_kernel(const Udop& udop, std::string_view suffix);
    /// A loop variable for each split dimension.
    std::vector<std::string> for_split(const Udop& udop);

private:
    std::set<std::string> taken_;
};

/// A kernel to write.
struct Sketch {
    const Udop& udop;
    std::string name;
    std::string heading;  ///< The comment lines above it.
    FreshNames names;
};

/// For C, C++, CUDA and OpenCL.
std::string c_skeleton(const Sketch& sketch, Language language, const std::filesystem::path& prefix);
std::string fortran_skeleton(const Sketch& sketch, const std::filesystem::path& prefix);

/// "head(a, b, …)", broken before the margin. `continuation` ends each line but the last.
std::string call_text(const std::string& head, const std::vector<std::string>& arguments,
                      std::string_view continuation = {});

/// What to do about a reduction, as a comment's text.
std::string reduction_advice(const PortDeclaration& port, const Udop& udop);

}  // namespace udop
