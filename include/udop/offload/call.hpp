// How the launchers of a program built with udop-cc meet its runtime.
#pragma once

#include "udop/offload/launch.hpp"
#include "udop/offload/site.hpp"

namespace udop::offload {

/// The runtime is built without CUDA, so each translated file brings these.
struct Backend {
    const char* (*start)();                ///< Gives null, or why it cannot.
    void* (*allocate)(std::size_t bytes);  ///< Gives null if there is no room.
    void (*release)(void* memory);
    void* (*allocate_common)(std::size_t bytes);  ///< On the host, where the device can reach it.
    const char* (*copy)(void* to, const void* from, std::size_t bytes);
};

/// With null from a file that was built without nvcc.
void announce(const Backend* gpu);

struct Root {
    void* pointer;  ///< Where the loop keeps it.
    int object;
    std::size_t bytes;  ///< Of a variable. 0 if the extent must be found.
};

struct Effort {
    double operations;
    double threads;
};

/// One execution of a loop.
class Call {
public:
    using Launcher = bool (*)(Call& call);

    /// False if the caller has to run the loop itself. The `digest` is of the values that a team must agree on.
    static bool offer(const Site& site, void** variables, std::size_t digest, Launcher launcher);
    static std::size_t digest(const void* value, std::size_t bytes, std::size_t earlier);

    // Each takes the next of the variables.
    template <class T>
    void take_value(T& member) {
        member = peek(*static_cast<T*>(*variables_++));
    }
    template <class T>
    void take_pointer(T*& member, int object) {
        take_value(member);
        roots_.push_back({static_cast<void*>(&member), object, 0});
    }
    template <class T>
    void take_address(T*& member, int object, std::size_t bytes) {
        member = static_cast<T*>(*variables_++);
        roots_.push_back({static_cast<void*>(&member), object, bytes});
    }

    /// For a variable that one thread sets at the end.
    template <class T>
    void take_result(T*& member) {
        member = static_cast<T*>(*variables_++);
        results_.push_back({static_cast<void*>(&member), member, sizeof(T)});
    }

    /// Reads on the host what may be newer on the device.
    template <class T>
    [[nodiscard]] T peek(const T& place) const {
        return refresh(&place, sizeof place) ? place : T();
    }

    /// `Spread` relies on arrays that do not overlap, and on what its `measure` checks. `Plain` relies on neither.
    template <class Spread, class Plain = Spread, class Loop>
    bool run(const Loop& loop) {
        Nest<Spread::rank> nest;
        const bool may_spread = Spread{loop}.measure(nest, *this);
        if (nest.size() == 0) return true;
        if (!survey(effort_of<Spread>(nest))) return false;
        if (std::is_same_v<Spread, Plain> || (may_spread && is_apart())) return launch<Spread>(loop, nest);
        Nest<Plain::rank> outer;
        Plain{loop}.measure(outer, *this);
        return launch<Plain>(loop, outer);
    }

private:
    struct State;

    struct Result {
        void* pointer;
        void* variable;
        std::size_t bytes;
    };

    Call(State& state, void** variables) : state_(state), variables_(variables) {}
    static bool attempt(const Site& site, void** variables, Launcher launcher);

    template <class Kernel>
    static Effort effort_of(const Nest<Kernel::rank>& nest) {
        const auto size = static_cast<double>(nest.size());
        return {size * nest.operations, size * Kernel::lanes};
    }

    template <class Kernel, class Loop>
    bool launch(const Loop& loop, const Nest<Kernel::rank>& nest) {
        if (!move_to_device(effort_of<Kernel>(nest))) return false;
        if (is_emulated()) {
            emulate(Kernel{loop}, nest, geometry());
            return finish(nullptr);
        }
#ifdef __CUDACC__
        if (const cudaError_t status = enqueue(Kernel{loop}, nest, geometry(), nullptr);
            status != cudaSuccess)
            return give_up(cudaGetErrorString(status));
        const cudaError_t status = cudaStreamSynchronize(nullptr);
        return finish(status == cudaSuccess ? nullptr : cudaGetErrorString(status));
#else
        return give_up("its file was built without nvcc");
#endif
    }

    /// False for a member of a null pointer, which a loop's header may name without reaching it.
    static bool refresh(const void* place, std::size_t bytes);
    static bool is_emulated();
    static Geometry geometry();
    bool survey(Effort effort);
    [[nodiscard]] bool is_apart() const;
    /// Turns the loop's pointers into the device's.
    bool move_to_device(Effort effort);
    bool finish(const char* failure);
    bool give_up(const char* why);

    State& state_;
    void** variables_;
    std::vector<Root> roots_;
    std::vector<Result> results_;
};

#ifdef __CUDACC__
inline const char* failure_of(cudaError_t status) {
    cudaGetLastError();  // Or the next launch would be blamed.
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

inline const Backend cuda_backend{
    [] { return failure_of(cudaFree(nullptr)); },
    [](std::size_t bytes) {
        void* memory = nullptr;
        return failure_of(cudaMalloc(&memory, bytes)) == nullptr ? memory : nullptr;
    },
    [](void* memory) { cudaFree(memory); },
    [](std::size_t bytes) {
        void* memory = nullptr;
        return failure_of(cudaMallocHost(&memory, bytes)) == nullptr ? memory : nullptr;
    },
    [](void* to, const void* from, std::size_t bytes) {
        return failure_of(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    }};
#define UDOP_BACKEND (&udop::offload::cuda_backend)
#else
#define UDOP_BACKEND nullptr
#endif

}  // namespace udop::offload
