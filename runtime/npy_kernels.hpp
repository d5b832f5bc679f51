#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "base/program.hpp"
#include "runtime/kernel_code.hpp"

// Either node may be split, and each worker then moves its own share.
namespace udop {

KernelCode make_npy_reader(const Dataflow& flow, const Node& node);

/// What a writer needs to know of the run.
struct WriterSetting {
    int host = 0;
    std::string run_name;  ///< The same on every host, and unlike any other run's.
    std::function<void(const std::string&)> warn;
    std::function<void(const std::filesystem::path&)> on_draft;
};

struct NpyWriterCode {
    KernelCode kernel;
    /// Puts the file in its place, once every host has finished. An interrupted run's goes beside it.
    std::function<void(bool interrupted)> publish;
};

NpyWriterCode make_npy_writer(const Program& program, int node, WriterSetting setting);

}  // namespace udop
