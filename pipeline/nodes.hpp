#pragma once

#include "pipeline/ports.hpp"

namespace udop::pipeline {

/// A node whose ports are arrays of so many bytes.
inline Node node_of(std::string name, const Ports& ports) {
    const auto arrays_of = [](const std::vector<std::size_t>& sizes, const std::string& side) {
        std::vector<Port> arrays;
        for (const std::size_t bytes : sizes)
            arrays.push_back({side + std::to_string(arrays.size()),
                              ElementType::uint8,
                              {{Expression::parse(std::to_string(bytes))}}});
        return arrays;
    };
    return {.name = std::move(name),
            .inputs = arrays_of(ports.inputs, "in"),
            .outputs = arrays_of(ports.outputs, "out")};
}

}  // namespace udop::pipeline
