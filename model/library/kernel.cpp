#include "model/library/kernel.hpp"

namespace udop {

std::string_view to_string(Target target) { return target == Target::cpu ? "cpu" : "cuda"; }

}  // namespace udop
