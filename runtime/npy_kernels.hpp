#pragma once

#include <functional>
#include <string>

#include "base/dataflow.hpp"
#include "runtime/kernel_code.hpp"

namespace udop {

KernelCode make_npy_reader(const Dataflow& flow, const Node& node);

/// The file appears, whole, when the stream has ended.
KernelCode make_npy_writer(const Dataflow& flow, const Node& node,
                           std::function<void(const std::string&)> warn);

}  // namespace udop
