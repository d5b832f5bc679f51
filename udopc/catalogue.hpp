#pragma once

#include <string>

#include "model/library/library.hpp"

// A library's UDOPs, by category and then by name.
namespace udop {

std::string catalogue_text(const Library& library);
Json catalogue_json(const Library& library);

}  // namespace udop
