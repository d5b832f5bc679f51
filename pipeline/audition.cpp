#include "pipeline/audition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "base/error.hpp"
#include "model/planning/hardware.hpp"
#include "pipeline/launcher.hpp"
#include "pipeline/values.hpp"

namespace udop::pipeline {
namespace {

constexpr std::byte zero{}, poison{0x5a};

/// A fault of the kernel's, which another device would not mend.
class Fault : public Error {
public:
    using Error::Error;
};

bool are_equal(const std::vector<Bytes>& a, const std::vector<Bytes>& b) {
    return std::ranges::equal(
        a, b, [](const Bytes& x, const Bytes& y) { return std::memcmp(x.data(), y.data(), x.size()) == 0; });
}

bool is_all(std::span<const std::byte> bytes, std::byte value) {
    return bytes.front() == value && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
}

/// Runs a kernel on one device, with margins around each buffer.
class Bench {
public:
    Bench(const Part& part, Ports ports, const std::vector<const Bytes*>& inputs, const Workshop& workshop,
          int device)
        : part_(part),
          kernel_(*part.as<DeviceKernel>()),
          ports_(uncopied(std::move(ports))),
          contents_(inputs),
          device_(workshop.open(device)),
          launcher_(workshop.make_kernel(kernel_, device), kernel_.range, ports_, false) {
        for (const Actual& actual : ports_.actuals) {
            if (actual.formal.kind != Formal::Kind::buffer) continue;
            const std::size_t bytes =
                actual.input != none ? ports_.inputs[actual.input] : ports_.outputs[actual.output];
            Room& room = rooms_.emplace_back(Room{&actual, bytes, lead_for(bytes)});
            room.on_host.resize(room.lead + bytes + margin_for(actual, bytes));
            room.on_device = allocate_on(*device_, room.on_host.size());
        }
    }

    /// With `only`, the other buffers' margins are zeros. Throws Fault if the kernel writes in a margin.
    std::vector<Bytes> run(std::byte in_margins, std::byte in_outputs, const Actual* only = nullptr) {
        const auto margin_of = [&](const Room& room) {
            return only == nullptr || only == room.actual ? in_margins : zero;
        };
        for (Room& room : rooms_) {
            std::memset(room.on_host.data(), static_cast<int>(margin_of(room)), room.on_host.size());
            if (room.actual->input != none)
                std::memcpy(room.data(), contents_[room.actual->input]->data(), room.bytes);
            else
                std::memset(room.data(), static_cast<int>(in_outputs), room.bytes);
            device_->copy({room.on_device.get(), room.on_host.data(), std::ssize(room.on_host)});
        }
        device_->synchronize();
        device_->launch([&](void* queue) { launch(*static_cast<opencl::Queue*>(queue)); },
                        [&](auto /*begin*/, double taken) { seconds = std::min(seconds, taken); });
        for (Room& room : rooms_)
            device_->copy({room.on_host.data(), room.on_device.get(), std::ssize(room.on_host)});
        device_->synchronize();

        std::vector<Bytes> results(ports_.outputs.size());
        for (Room& room : rooms_) {
            std::byte* const end = room.data() + room.bytes;
            if (!is_all({room.on_host.data(), room.data()}, margin_of(room)) ||
                !is_all({end, std::to_address(room.on_host.end())}, margin_of(room)))
                refuse(room, "writes");
            if (room.actual->output != none) results[room.actual->output].assign(room.data(), end);
        }
        return results;
    }

    /// For a kernel whose result changed with its margins. Atomics on floats may change it too, but not so steadily.
    void blame_an_input(const std::vector<Bytes>& plain) {
        for (const Room& room : rooms_) {
            const std::vector<Bytes> poisoned = run(poison, zero, room.actual);
            if (!are_equal(poisoned, plain) && are_equal(run(zero, zero), plain) &&
                are_equal(run(poison, zero, room.actual), poisoned) && are_equal(run(zero, zero), plain))
                refuse(room, "reads");
        }
    }

    /// After a run on poisoned outputs. Without `const`, the order of the buffers may have misled.
    void check_directions() {
        for (Room& room : rooms_)
            if (room.actual->output != none &&
                (room.actual->input != none || !is_all({room.data(), room.bytes}, poison)))
                return;
        for (Room& room : rooms_) {
            const Actual& actual = *room.actual;
            if (actual.input != none && !actual.is_named &&
                std::memcmp(room.data(), contents_[actual.input]->data(), room.bytes) != 0)
                throw Fault(
                    fmt::format("{0} writes '{1}', which its connections make an input, and no output: make "
                                "its inputs const, or name the buffers, as in connect(\"{2}.{1}\", …)",
                                describe(part_), actual.formal.name, part_.name));
        }
    }

    double seconds = never;  ///< Of the fastest run.

private:
    struct Room {
        const Actual* actual;
        std::size_t bytes;
        std::size_t lead;
        Bytes on_host;
        std::shared_ptr<std::byte> on_device;
        opencl::OwnedBuffer after_lead;

        std::byte* data() { return on_host.data() + lead; }
    };

    void launch(opencl::Queue& queue) {
        std::vector<cl_mem> inputs(ports_.inputs.size()), outputs(ports_.outputs.size());
        for (Room& room : rooms_) {
            const cl_buffer_region region{room.lead, room.on_host.size() - room.lead};
            cl_int status = CL_SUCCESS;
            room.after_lead.reset(clCreateSubBuffer(queue.locate(room.on_device.get()).buffer, 0,
                                                    CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
            opencl::check(status, "clCreateSubBuffer");
            cl_mem buffer = room.after_lead.get();
            if (room.actual->input != none) inputs[room.actual->input] = buffer;
            if (room.actual->output != none) outputs[room.actual->output] = buffer;
        }
        launcher_.launch(queue, inputs, outputs);
    }

    static Ports uncopied(Ports ports) {
        for (Actual& actual : ports.actuals) actual.is_copied = false;
        return ports;
    }

    /// Enough for a stencil's reach, and aligned as any device wants a sub-buffer.
    static std::size_t lead_for(std::size_t bytes) {
        constexpr std::size_t unit = 64 << 10, buffers_to_a_lead = 8;
        return (bytes / buffers_to_a_lead / unit + 1) * unit;
    }

    /// An element for each work-item, and as much as the largest buffer has: the usual ways to get a size wrong.
    [[nodiscard]] std::size_t margin_for(const Actual& actual, std::size_t bytes) const {
        constexpr double least = 64 << 10, most = 256 << 20;
        const std::vector<long>& range = kernel_.range.global;
        const double items = std::accumulate(range.begin(), range.end(), 1.0, std::multiplies());
        const double reach =
            std::max({items * static_cast<double>(size_of_type(actual.formal.type).value_or(4)),
                      static_cast<double>(std::ranges::max(ports_.inputs)),
                      static_cast<double>(std::ranges::max(ports_.outputs))});
        return static_cast<std::size_t>(
            std::min(std::max(reach - static_cast<double>(bytes), static_cast<double>(bytes)) + least, most));
    }

    [[noreturn]] void refuse(const Room& room, std::string_view verb) const {
        throw Fault(
            fmt::format("{} {} outside the {} bytes that its connection gives '{}': make that size and the "
                        "kernel's range agree",
                        describe(part_), verb, room.bytes, room.actual->formal.name));
    }

    const Part& part_;
    const DeviceKernel& kernel_;
    Ports ports_;
    const std::vector<const Bytes*>& contents_;
    std::unique_ptr<Device> device_;
    Launcher launcher_;
    std::vector<Room> rooms_;
};

}  // namespace

Audition audition(const Part& part, const Ports& ports, const std::vector<const Bytes*>& inputs,
                  const Workshop& workshop) {
    Audition result{.seconds = std::vector(workshop.devices().size(), never)};
    std::string failure;
    for (const int device : workshop.devices_for(*part.as<DeviceKernel>())) {
        try {
            Bench bench(part, ports, inputs, workshop, device);
            std::vector<Bytes> plain = bench.run(zero, zero);
            if (result.outputs.empty()) {
                if (!are_equal(bench.run(poison, zero), plain)) bench.blame_an_input(plain);
                result.needs_zeros = !are_equal(bench.run(zero, poison), plain);
                bench.check_directions();
                result.outputs = std::move(plain);
            } else {
                bench.run(zero, zero);  // The first run may have compiled it.
            }
            result.seconds[device] = bench.seconds;
        } catch (const Fault&) {
            throw;
        } catch (const Error& error) {
            failure = fmt::format("{} cannot run on {}: {}", describe(part), workshop.devices()[device].model,
                                  error.what());
        }
    }
    if (result.outputs.empty()) throw Error(failure);
    return result;
}

}  // namespace udop::pipeline
