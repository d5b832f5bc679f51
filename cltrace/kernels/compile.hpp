#pragma once

#include <memory>

#include "cltrace/trace/records.hpp"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace udop::cltrace {

/// Unoptimised, since an optimiser drops reads that a driver's may keep. Throws Error with the first mistake.
std::unique_ptr<llvm::Module> compile_opencl(const std::string& source, const BuildRecord& build,
                                             llvm::LLVMContext& context);

}  // namespace udop::cltrace
