// Runs a graph of OpenCL kernels and C++ functions as a pipeline over all devices. It needs C++17.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): the names follow those of Komoda, Miwa and Nakamura.
namespace udop {

/// Each kernel fires once for each block of its inputs, in order. One thread at a time may use a Pipeline.
class Pipeline {
public:
    /// What every function throws, but for the exceptions of your own callbacks, which `execute` passes on.
    class Error : public std::runtime_error {
    public:
        using std::runtime_error::runtime_error;
    };

    /// The work-items of an OpenCL kernel: `1024`, `{640, 480}` or `Range(640, 480).inGroupsOf(16, 16)`.
    struct Range {
        template <class... Size,
                  class = std::enable_if_t<(sizeof...(Size) > 0) && (std::is_integral_v<Size> && ...)>>
        Range(Size... sizes) : global{static_cast<long>(sizes)...} {}

        template <class... Size>
        [[nodiscard]] Range inGroupsOf(Size... sizes) const {
            Range grouped = *this;
            grouped.local = {static_cast<long>(sizes)...};
            return grouped;
        }

        std::vector<long> global;
        std::vector<long> local;  ///< Empty if the driver chooses.
    };

    /// The parameter for a `__local` pointer.
    struct LocalMemory {
        std::size_t bytes;
    };

    /// An argument of an OpenCL kernel that is no buffer. A number is converted to the argument's type. A vector
    /// such as cl_float4, or a struct, is passed as it is.
    struct Parameter {
        Parameter(LocalMemory memory) : localBytes(memory.bytes) {}

        template <class T, class = std::enable_if_t<std::is_trivially_copyable_v<T> &&
                                                    !std::is_pointer_v<std::decay_t<T>>>>
        Parameter(const T& value) : bytes(reinterpret_cast<const char*>(&value), sizeof value) {
            if constexpr (std::is_arithmetic_v<T>) number = static_cast<long double>(value);
        }

        std::string bytes;
        std::optional<long double> number;
        std::optional<std::size_t> localBytes;
    };

    template <class T>
    class Span {
    public:
        Span(T* data, std::size_t size) : data_(data), size_(size) {}

        [[nodiscard]] T* data() const { return data_; }
        [[nodiscard]] std::size_t size() const { return size_; }
        [[nodiscard]] T* begin() const { return data_; }
        [[nodiscard]] T* end() const { return data_ + size_; }
        T& operator[](std::size_t index) const { return data_[index]; }

    private:
        T* data_;
        std::size_t size_;
    };

    /// What one firing of a C++ kernel reads and writes, in the order of the `connect` calls.
    struct Blocks {
        template <class T>
        [[nodiscard]] Span<const T> input(std::size_t port = 0) const {
            return as<const T>(inputs, port, "input");
        }
        template <class T>
        [[nodiscard]] Span<T> output(std::size_t port = 0) const {
            return as<T>(outputs, port, "output");
        }

        std::vector<Span<const std::byte>> inputs;
        std::vector<Span<std::byte>> outputs;
        long index = 0;  ///< Of the block in its stream, from 0.
        std::string_view kernel;

    private:
        template <class T, class Byte>
        Span<T> as(const std::vector<Span<Byte>>& ports, std::size_t port, const char* side) const {
            if (port < ports.size() && ports[port].size() % sizeof(T) == 0)
                return {reinterpret_cast<T*>(ports[port].data()), ports[port].size() / sizeof(T)};
            const std::string subject =
                "kernel '" + std::string(kernel) + "' asks for " + side + " " + std::to_string(port);
            if (port >= ports.size()) throw Error(subject + ", but has " + std::to_string(ports.size()));
            throw Error(subject + " in elements of " + std::to_string(sizeof(T)) + " bytes, but it has " +
                        std::to_string(ports[port].size()) + " bytes");
        }
    };

    using Function = std::function<void(const Blocks&)>;
    /// Gives how many bytes it has put there, which may be fewer than there is room for. 0 ends the stream.
    using Reader = std::function<std::size_t(void* data, std::size_t room)>;
    using Writer = std::function<void(const void* data, std::size_t bytes)>;

    /// An input's short last block is filled up with zeros. This says how much of its result an output gets.
    enum class Tail {
        automatic,  ///< As many bytes as came in, if the two have blocks of one size. Otherwise it is an error.
        proportional,  ///< The same fraction of a block as came in, rounded up.
        whole,
    };

    struct DeviceInfo {
        std::string model;
        std::string type;  ///< "gpu", "accelerator" or "cpu".
    };

    Pipeline();
    Pipeline(Pipeline&& other) noexcept;
    Pipeline& operator=(Pipeline&& other) noexcept;
    ~Pipeline();

    /// Those that a pipeline may use, by their numbers. Empty without an OpenCL platform.
    static std::vector<DeviceInfo> devices();

    /// OpenCL C, with options for its compiler.
    Pipeline& addProgram(std::string source, std::string options = {});
    Pipeline& addProgramFile(const std::string& path, std::string options = {});

    /// A descriptor stays yours to close.
    Pipeline& addInputStream(std::string name, int descriptor);
    Pipeline& addInputStream(std::string name, Reader reader);
    Pipeline& addOutputStream(std::string name, int descriptor, Tail tail = Tail::automatic);
    Pipeline& addOutputStream(std::string name, Writer writer, Tail tail = Tail::automatic);
    /// A copy of the bytes, which the kernels that it is connected to get with every block.
    Pipeline& addConstant(std::string name, const void* data, std::size_t bytes);

    /// The `__kernel` function of that name. The parameters go to its arguments that are no buffers, in order.
    Pipeline& addKernel(const std::string& name, Range range, std::vector<Parameter> parameters = {});
    /// The same under a name of its own, so that one function can serve several times.
    Pipeline& addKernel(std::string name, std::string_view function, Range range,
                        std::vector<Parameter> parameters = {});
    /// It is called exactly once for each block, in order, but not always on one thread.
    Pipeline& addKernel(std::string name, Function function);

    /// Sends blocks of that size from one name to another. "kernel.argument" says which buffer is meant. With a
    /// delay, the connection starts with so many blocks of zeros; every cycle needs one.
    Pipeline& connect(std::string_view from, std::string_view to, std::size_t bytes, long delay = 0);

    /// Keeps an OpenCL kernel on one of `devices()`.
    Pipeline& place(std::string_view kernel, int device);
    /// Has an OpenCL kernel's outputs start as zeros, even if its first block shows no need of that.
    Pipeline& zeroOutputs(std::string_view kernel);

    /// The stages, devices and rings, for people to read. Planning runs the first block, and waits for it.
    std::string plan();
    /// Runs until the inputs end and all that came is written. It may be called again, and then keeps its plan.
    void execute();

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace udop
// NOLINTEND(readability-identifier-naming)
