#include "pipeline/graph.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <set>
#include <sstream>

#include "base/error.hpp"
#include "model/diagnostic.hpp"
#include "model/library/text.hpp"

namespace udop::pipeline {
namespace {

template <class Callback>
void check_stream(const Part& part, const std::variant<int, Callback>& stream, int useless_mode) {
    if (const auto* callback = std::get_if<Callback>(&stream)) {
        if (!*callback) throw Error(describe(part) + " has an empty callback");
        return;
    }
    const int descriptor = std::get<int>(stream);
    const int flags = fcntl(descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == useless_mode)
        throw Error(fmt::format("{} has the descriptor {}, which is not open for {}", describe(part),
                                descriptor, useless_mode == O_WRONLY ? "reading" : "writing"));
}

void check_range(const Part& part, const Pipeline::Range& range) {
    const auto refuse = [&](std::string_view why) {
        throw Error(fmt::format(
            "{} has the range {}{}, but {}", describe(part), fmt::join(range.global, " x "),
            range.local.empty() ? "" : fmt::format(" in groups of {}", fmt::join(range.local, " x ")), why));
    };
    if (range.global.empty() || range.global.size() > 3 || std::ranges::min(range.global) < 1)
        refuse("a range has one to three positive sizes");
    if (range.local.empty()) return;
    const auto divides = [](long group, long all) { return group > 0 && all % group == 0; };
    if (!std::ranges::equal(range.local, range.global, divides))
        refuse("each size must be a multiple of the group's");
}

void check_role(const Part& part) {
    if (const auto* input = part.as<InputStream>()) check_stream(part, input->source, O_WRONLY);
    if (const auto* output = part.as<OutputStream>()) check_stream(part, output->sink, O_RDONLY);
    if (const auto* kernel = part.as<DeviceKernel>()) check_range(part, kernel->range);
    if (const auto* kernel = part.as<HostKernel>(); kernel != nullptr && !kernel->function)
        throw Error(describe(part) + " has an empty function");
}

}  // namespace

void Graph::add_program(std::string text, std::string options, const std::filesystem::path& path) {
    const std::string name = path.empty() ? fmt::format("program {}", programs.size() + 1) : path.string();
    text.insert(0, fmt::format("#line 1 {}\n", (std::ostringstream() << std::quoted(name)).str()));
    if (!path.empty()) {
        // Drivers disagree on quotes, so only a folder with spaces gets them.
        const std::string folder = absolute(path).parent_path();
        options += folder.find(' ') == std::string::npos ? " -I " + folder : " -I \"" + folder + '"';
    }
    programs.push_back({std::move(text), std::move(options)});
}

void Graph::add(Part part) {
    if (part.name.empty() || part.name.find('.') != std::string::npos)
        throw Error(fmt::format("'{}' cannot be a name: it must have some text, and no dot", part.name));
    if (const int other = text::index_of(parts, part.name); other != none)
        throw Error(fmt::format("the name '{}' is taken by {}", part.name, describe(parts[other])));
    check_role(part);
    parts.push_back(std::move(part));
}

void Graph::connect(std::string_view from, std::string_view to, std::size_t bytes, long delay) {
    constexpr std::size_t most_bytes = std::size_t{1} << 40;
    constexpr long longest_delay = 1'000'000;
    const auto refuse = [&](const std::string& why) {
        throw Error(fmt::format("cannot connect '{}' to '{}': {}", from, to, why));
    };
    const auto end_named = [&](std::string_view name) {
        const std::size_t dot = std::min(name.find('.'), name.size());
        End end{find(name.substr(0, dot)), std::string(name.substr(std::min(dot + 1, name.size())))};
        const Part& part = parts[end.part];
        if (!end.port.empty() && part.as<DeviceKernel>() == nullptr && part.as<HostKernel>() == nullptr)
            refuse(describe(part) + " has no arguments to name");
        return end;
    };
    Edge edge{end_named(from), end_named(to), bytes, delay};
    const Part& producer = parts[edge.from.part];
    const Part& consumer = parts[edge.to.part];
    if (producer.as<OutputStream>() != nullptr) refuse("nothing comes out of " + describe(producer));
    if (consumer.as<InputStream>() != nullptr || consumer.as<Constant>() != nullptr)
        refuse("nothing goes into " + describe(consumer));
    if (bytes == 0 || bytes > most_bytes)
        refuse(fmt::format("a block has from 1 byte to 1 TiB, not {} bytes", bytes));
    if (delay < 0 || delay > longest_delay)
        refuse(fmt::format("a delay is from 0 to {} blocks, not {}", longest_delay, delay));
    if (const auto* constant = producer.as<Constant>()) {
        if (constant->bytes.size() != bytes)
            refuse(fmt::format("{} has {} bytes, not {}", describe(producer), constant->bytes.size(), bytes));
        if (delay > 0) refuse("a constant takes no delay");
    }
    edges.push_back(std::move(edge));
}

DeviceKernel& Graph::device_kernel(std::string_view name) {
    Part& part = parts[find(name)];
    if (part.as<DeviceKernel>() == nullptr) throw Error(describe(part) + " is no OpenCL kernel");
    return std::get<DeviceKernel>(part.role);
}

int Graph::find(std::string_view name) const {
    const int index = text::index_of(parts, name);
    if (index == none)
        throw Error(fmt::format("no kernel or stream has been added as '{}'{}", name,
                                suggestion(name, text::names_of(parts))));
    return index;
}

std::string describe(const Part& part) {
    constexpr std::array roles{"input", "output", "constant", "kernel", "kernel"};
    return fmt::format("{} '{}'", roles.at(part.role.index()), part.name);
}

std::string suggestion(std::string_view name, const std::vector<std::string>& known) {
    if (const std::optional<std::string> closest = closest_spelling(name, known))
        return fmt::format("; did you mean '{}'?", *closest);
    return known.empty()
               ? ""
               : fmt::format("; there {} {}", known.size() == 1 ? "is" : "are", fmt::join(known, ", "));
}

}  // namespace udop::pipeline
