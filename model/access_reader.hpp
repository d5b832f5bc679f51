#pragma once

#include "base/access.hpp"
#include "model/json_reader.hpp"

namespace udop {

/// The keys of a cluster file that say how its hosts are reached. Its root must be an object.
Access read_access(const JsonReader& json);

/// A member that is one line of text, or empty if it is absent. Scripts are made from these.
std::string read_line(const JsonReader& json, const Json& object, const char* key);
/// A member that is a list of such lines, or one alone.
std::vector<std::string> read_lines(const JsonReader& json, const Json& object, const char* key);

}  // namespace udop
