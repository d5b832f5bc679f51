#include "offload/runtime/process.hpp"

#include <omp.h>
#include <pthread.h>
#include <unistd.h>

#include <charconv>
#include <cstdio>
#include <stdexcept>

/// udop-cc defines it when it links.
extern "C" [[gnu::weak]] char udop_offload_shares_memory;

namespace udop::offload {
namespace {

constexpr Backend emulator{[]() -> const char* { return nullptr; },
                           [](std::size_t bytes) { return std::aligned_alloc(256, bytes); }, std::free,
                           std::malloc,
                           [](void* to, const void* from, std::size_t bytes) -> const char* {
                               std::memmove(to, from, bytes);
                               return nullptr;
                           }};

std::string_view setting(const char* name) {
    const char* const text = std::getenv(name);
    return text == nullptr ? "" : text;
}

Mode read_mode() {
    const std::string_view text = setting("UDOP_OFFLOAD");
    if (text.empty() || text == "auto") return Mode::automatic;
    if (text == "mandatory") return Mode::mandatory;
    if (text == "off") return Mode::off;
    if (text == "emulate") return Mode::emulate;
    fail("UDOP_OFFLOAD is '" + std::string(text) + "', but must be auto, mandatory, off or emulate");
}

long read_number(const char* name) {
    const std::string_view text = setting(name);
    long number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (!text.empty() && (error != std::errc() || end != text.end()))
        fail(std::string(name) + " is '" + std::string(text) + "', but must be a whole number");
    return number;
}

void print_summary() {
    Process& process = Process::get();
    const std::scoped_lock lock(process.mutex);
    for (const auto& [place, tally] : process.tallies)
        std::fprintf(stderr, "%s: %ld on the device, %ld on the CPU%s%s\n", place.data(), tally.on_device,
                     tally.on_host, tally.why.empty() ? "" : ": ", tally.why.c_str());
    if (const Mirrors* const mirrors = process.mirrors)
        std::fprintf(stderr, "copied %zu bytes to the device in %zu pieces, and %zu back in %zu\n",
                     mirrors->uploads.bytes, mirrors->uploads.copies, mirrors->downloads.bytes,
                     mirrors->downloads.copies);
}

}  // namespace

void fail(const std::string& message) {
    std::fflush(nullptr);
    std::fprintf(stderr, "udop-cc: error: %s\n", message.c_str());
    _exit(1);  // The program's own handlers would see arrays that are out of date.
}

Geometry checked_geometry(long blocks, long threads) {
    constexpr long most_threads = 1024;
    if (threads < 0 || threads > most_threads)
        fail("a block has 1 to 1024 threads, not " + std::to_string(threads));
    if (blocks < 0 || blocks > std::numeric_limits<int>::max())
        fail("a launch cannot have " + std::to_string(blocks) + " blocks");
    return {static_cast<int>(blocks), threads > 0 ? static_cast<int>(threads) : Geometry().threads};
}

Process::Process()
    : mode(read_mode()),
      shares_memory(&udop_offload_shares_memory != nullptr),
      geometry(checked_geometry(read_number("UDOP_OFFLOAD_BLOCKS"), read_number("UDOP_OFFLOAD_THREADS"))),
      policy(std::min(omp_get_max_threads(), omp_get_num_procs())) {
    if (read_number("UDOP_OFFLOAD_SUMMARY") != 0) std::atexit(print_summary);
    // CUDA does not survive a fork.
    pthread_atfork(nullptr, nullptr, [] {
        if (get().mirrors != nullptr && get().mode != Mode::emulate) get().mode = Mode::off;
    });
}

Process& Process::get() {
    static Process& process = *new Process;
    return process;
}

bool Process::start() {
    if (mode == Mode::off || has_no_gpu) return false;
    if (mirrors != nullptr) return true;
    const Backend* const backend = mode == Mode::emulate ? &emulator : gpu;
    const char* const failure = backend == nullptr ? "the program was built without nvcc" : backend->start();
    if (failure != nullptr && mode == Mode::mandatory)
        fail(std::string("UDOP_OFFLOAD is mandatory, but there is no GPU to use: ") + failure);
    if (failure == nullptr) {
        constexpr std::size_t room = 1 << 20;
        const Address common = address_of(backend->allocate_common(room));
        results = {common, common == 0 ? 0 : common + room};
        mirrors = new Mirrors(*backend);
    }
    has_no_gpu = failure != nullptr;
    return !has_no_gpu;
}

void Process::touch(Extent extent, bool is_write) try {
    Mirrors* const all = mirrors;
    if (all == nullptr || all->is_empty()) return;
    const std::scoped_lock lock(mutex);
    all->touch(extent, is_write);
} catch (const std::exception& error) {
    fail(error.what());
}

void announce(const Backend* gpu) {
    Process& process = Process::get();
    const std::scoped_lock lock(process.mutex);
    if (gpu != nullptr) process.gpu = gpu;
    if (process.mode == Mode::mandatory) process.start();
    // Then a loop costs one test of the mode, and a team has no need to meet.
    const bool has_driver = access("/dev/nvidiactl", F_OK) == 0 || access("/dev/dxg", F_OK) == 0;
    if (process.mode == Mode::automatic && !has_driver) process.mode = Mode::off;
}

}  // namespace udop::offload
