#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

// What the layer writes. A file is the signature, and then records. Each is its length in four bytes, its index in `Record`, and
// its fields, as `codec.hpp` writes them. A field may be added at a record's end, and a record or an operation at a list's end.
namespace udop::cltrace {

using Handle = std::uint64_t;

constexpr std::string_view signature = "udop-cltrace 1\n";

struct ProcessRecord {
    std::string program;
    std::string folder;

    void fields(auto&& visit) { visit(program, folder); }
};

struct Frame {
    std::string module;
    std::uint64_t offset = 0;

    void fields(auto&& visit) { visit(module, offset); }
};

/// Sites are numbered from 1, in the order of these.
struct SiteRecord {
    std::vector<Frame> frames;

    void fields(auto&& visit) { visit(frames); }
};

struct QueueRecord {
    Handle queue = 0;
    std::string device;
    bool is_in_order = true;

    void fields(auto&& visit) { visit(queue, device, is_in_order); }
};

struct MemoryRecord {
    Handle memory = 0;
    Handle parent = 0;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    std::uint64_t flags = 0;
    bool is_image = false;

    void fields(auto&& visit) { visit(memory, parent, offset, bytes, flags, is_image); }
};

struct ProgramRecord {
    Handle program = 0;
    std::string source;  ///< Empty for a binary.

    void fields(auto&& visit) { visit(program, source); }
};

struct BuildRecord {
    Handle program = 0;
    std::string options;
    std::string folder;
    std::string extensions;
    std::string version;

    void fields(auto&& visit) { visit(program, options, folder, extensions, version); }
};

struct KernelRecord {
    Handle kernel = 0;
    Handle program = 0;
    std::string name;
    Handle original = 0;  ///< Of a clone.

    void fields(auto&& visit) { visit(kernel, program, name, original); }
};

struct HostRange {
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
    std::uint64_t fingerprint = 0;  ///< 0 for contents too plain to be recognised.

    void fields(auto&& visit) { visit(address, bytes, fingerprint); }
};

struct ArgumentRecord {
    Handle kernel = 0;
    std::uint64_t index = 0;
    std::uint64_t word = 0;  ///< Its first eight bytes.
    HostRange value;

    void fields(auto&& visit) { visit(kernel, index, word, value); }
};

enum class Operation : std::uint8_t {
    launch,
    read,
    write,
    copy,
    fill,
    map,
    unmap,
    marker,
    barrier,
    finish,
    wait,
    create,  ///< A buffer starts with the host's data.
    other,   ///< It has a place in a queue, and its memory is not followed.
    user_event,
    signal,    ///< Of a user event.
    seen,      ///< The host has learnt, without waiting, that an event is complete.
    profiled,  ///< It has asked for an event's times.
    sample,    ///< Of the memory behind CL_MEM_USE_HOST_PTR.
};

struct Part {
    Handle memory = 0;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;  ///< 0 for all of it.
    std::uint64_t shape = 0;  ///< A hash of the rectangle, if it has gaps.

    void fields(auto&& visit) { visit(memory, offset, bytes, shape); }
};

struct CallRecord {
    Operation operation = Operation::other;
    std::uint64_t number = 0;  ///< In the order in which calls began.
    std::uint64_t until = 0;   ///< The first number that was given after it returned.
    std::uint64_t thread = 0;
    std::uint64_t site = 0;
    Handle queue = 0;
    Handle event = 0;
    std::vector<Handle> waits;
    bool is_blocking = false;
    Handle kernel = 0;
    std::uint64_t work_offset = 0;  ///< A hash.
    Part from;
    Part to;
    HostRange host;
    bool is_for_reading = false;  ///< Of a map.

    void fields(auto&& visit) {
        visit(operation, number, until, thread, site, queue, event, waits, is_blocking, kernel, work_offset,
              from, to, host, is_for_reading);
    }
};

/// A command has ended.
struct OutcomeRecord {
    std::uint64_t number = 0;
    std::uint64_t start = 0;  ///< In the device's nanoseconds.
    std::uint64_t duration = 0;
    std::uint64_t fingerprint = 0;  ///< Of what a read brought.

    void fields(auto&& visit) { visit(number, start, duration, fingerprint); }
};

/// The host has changed or freed a write's source, and so had to know that the write was over.
struct ReuseRecord {
    std::uint64_t number = 0;

    void fields(auto&& visit) { visit(number); }
};

struct WarningRecord {
    std::string text;

    void fields(auto&& visit) { visit(text); }
};

struct EndRecord {
    void fields(auto&& /*visit*/) {}
};

using Record = std::variant<ProcessRecord, SiteRecord, QueueRecord, MemoryRecord, ProgramRecord, BuildRecord,
                            KernelRecord, ArgumentRecord, CallRecord, OutcomeRecord, ReuseRecord,
                            WarningRecord, EndRecord>;

}  // namespace udop::cltrace
