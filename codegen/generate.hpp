#pragma once

#include <vector>

#include "codegen/kernel_use.hpp"
#include "codegen/project.hpp"
#include "codegen/tools.hpp"
#include "model/application.hpp"
#include "model/plan.hpp"

namespace udop {

struct KernelProject {
    Project project;
    std::vector<std::string> objects;  ///< The target that holds each use's kernel.
};

/// Compiles each kernel and links nothing.
KernelProject generate_kernels(const Application& app, const std::vector<KernelUse>& uses,
                               const BuildSettings& settings);

/// One program for one host with all these uses. It is the target of the last rule.
Project generate_program(const Application& app, const std::vector<KernelUse>& uses,
                         const BuildSettings& settings, const MainFunction& main = {});

/// An output folder, but for plan.json: a program for each role, the runtime, the Makefile and launch.sh.
Project generate_application(const Application& app, const Plan& plan, const BuildSettings& settings);

}  // namespace udop
