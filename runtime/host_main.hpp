#pragma once

#include <initializer_list>

#include "udop/call.h"

// The header that every generated program includes. It is kept light, so that those compile at once.
namespace udop {

class Transport;
class Device;
class Relay;

/// One node's own copy of one kernel.
struct LinkedKernel {
    const char* node;
    const char* kernel;
    const udop_kernel* entry_points;
};

/// Generated code that calls the kernels of a straight run, one after another; see base/straight_runs.hpp.
struct LinkedRun {
    const char* name;
    bool (*fire)(const Relay&);
};

/// The parts of the runtime that need a library. A program links those that its plan uses.
struct Backends {
    Transport* (*open_transport)() = nullptr;
    Device* (*open_gpu)(int index) = nullptr;
    Device* (*open_opencl)(int index) = nullptr;
};

/// In runtime/backends/ and opencl/. The caller owns the result.
Transport* open_mpi_transport();
Device* open_cuda_device(int index);
Device* open_opencl_device(int index);

/// Runs this process's part of a program, and returns its exit status: 0, 1 on a failure, 2 on misuse.
///
///     PROGRAM program.json [--timings FILE] [--messages FILE] [--working-folder DIR] [--set NAME=VALUE]…
///             [--tap NODE.PORT]… [--tap-folder DIR] [--control DESCRIPTOR]
///
/// Host 0 writes all hosts' Timings to `--timings`. Errors and warnings are appended to `--messages`, by
/// default standard error. On a crash, SIGINT or SIGTERM, it says which nodes were in their kernels.
/// With `--control` it obeys base/host_protocol.hpp on that socket.
int host_main(int argc, char** argv, std::initializer_list<LinkedKernel> kernels, Backends backends = {},
              std::initializer_list<LinkedRun> runs = {});

}  // namespace udop
