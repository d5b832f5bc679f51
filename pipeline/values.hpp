#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "udop/pipeline.hpp"

// OpenCL C's types, by their names.
namespace udop::pipeline {

/// Of "uint" or "float4". Nothing for a struct or a typedef.
std::optional<std::size_t> size_of_type(std::string_view type);

/// The bytes of the parameter as that type. Nothing if the type cannot hold it.
std::optional<std::string> bytes_as(std::string_view type, const Pipeline::Parameter& parameter);

}  // namespace udop::pipeline
