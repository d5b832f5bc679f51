#include "pipeline/ports.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "pipeline/values.hpp"

namespace udop::pipeline {
namespace {

bool is_buffer(const Actual& actual) { return actual.formal.kind == Formal::Kind::buffer; }

std::vector<std::string> names_of(const std::vector<Actual*>& actuals) {
    std::vector<std::string> names;
    for (const Actual* actual : actuals) names.push_back(actual->formal.name);
    return names;
}

/// Gives one part its ports.
class Fitter {
public:
    Fitter(const Graph& graph, int part, Wiring& wiring)
        : graph_(graph), part_(graph.parts[part]), wiring_(wiring), ports_(wiring.of_part[part]) {
        for (int edge = 0; edge < std::ssize(graph.edges); edge++) {
            if (graph.edges[edge].to.part == part) edges_in_.push_back(edge);
            if (graph.edges[edge].from.part == part) edges_out_.push_back(edge);
        }
    }

    /// A stream or a constant has one output. A C++ kernel has one for each name, and for each unnamed connection.
    void fit_in_order() {
        for (const int edge : edges_in_) add_input(edge);
        std::map<std::string, int> named;
        for (const int edge : edges_out_) {
            const std::string& name = graph_.edges[edge].from.port;
            int own = none;
            attach_output(edge, name.empty() && part_.as<HostKernel>() != nullptr
                                    ? own
                                    : named.try_emplace(name, none).first->second);
        }
    }

    void fit_arguments(const DeviceKernel& kernel, const std::vector<Formal>& formals) {
        for (const Formal& formal : formals) ports_.actuals.push_back({formal});
        pass_parameters(kernel.parameters);
        std::erase_if(edges_in_, [&](int edge) {
            return attach_if_named(edge, graph_.edges[edge].to.port, &Fitter::feed);
        });
        std::erase_if(edges_out_, [&](int edge) {
            return attach_if_named(edge, graph_.edges[edge].from.port, &Fitter::drain);
        });
        attach_unnamed();
        for (const Actual& actual : ports_.actuals)
            if (is_buffer(actual)) check_sizes(actual);
    }

private:
    [[noreturn]] void refuse(const std::string& why) const { throw Error(describe(part_) + ' ' + why); }

    std::vector<Actual*> actuals_where(const auto& test) {
        std::vector<Actual*> chosen;
        for (Actual& actual : ports_.actuals)
            if (test(actual)) chosen.push_back(&actual);
        return chosen;
    }

    int add_input(int edge) {
        ports_.inputs.push_back(graph_.edges[edge].bytes);
        return wiring_.links[edge].to.port = static_cast<int>(ports_.inputs.size()) - 1;
    }

    void attach_output(int edge, int& output) {
        const std::size_t bytes = graph_.edges[edge].bytes;
        if (output == none) {
            output = static_cast<int>(ports_.outputs.size());
            ports_.outputs.push_back(bytes);
        }
        if (ports_.outputs[output] != bytes)
            refuse(
                fmt::format("sends one block to several readers, but their connections have {} and {} bytes",
                            ports_.outputs[output], bytes));
        wiring_.links[edge].from.port = output;
    }

    void feed(int edge, Actual& actual) {
        if (actual.input != none) refuse(fmt::format("has two connections into '{}'", actual.formal.name));
        actual.input = add_input(edge);
    }

    void drain(int edge, Actual& actual) {
        if (actual.formal.is_const)
            refuse(fmt::format("cannot write '{}', which is const", actual.formal.name));
        attach_output(edge, actual.output);
    }

    bool attach_if_named(int edge, const std::string& name, void (Fitter::*attach)(int, Actual&)) {
        if (name.empty()) return false;
        const auto named = actuals_where(
            [&](const Actual& actual) { return is_buffer(actual) && actual.formal.name == name; });
        if (named.empty())
            refuse(fmt::format("has no buffer '{}'{}", name,
                               suggestion(name, names_of(actuals_where(is_buffer)))));
        named.front()->is_named = true;
        (this->*attach)(edge, *named.front());
        return true;
    }

    // The const buffers are inputs, and so are as many of the first others as it takes.
    void attach_unnamed() {
        const auto free = actuals_where([](const Actual& actual) {
            return is_buffer(actual) && actual.input == none && actual.output == none;
        });
        long writable_inputs = std::ssize(edges_in_) - std::ranges::count_if(free, [](const Actual* actual) {
                                   return actual->formal.is_const;
                               });
        std::vector<Actual*> inputs, outputs;
        for (Actual* actual : free)
            (actual->formal.is_const || writable_inputs-- > 0 ? inputs : outputs).push_back(actual);
        if (outputs.empty() && !edges_out_.empty())
            std::ranges::copy_if(inputs, back_inserter(outputs),
                                 [](const Actual* actual) { return !actual->formal.is_const; });

        const bool is_shared = outputs.size() == 1 && !edges_out_.empty();
        const bool is_unclear = outputs.size() > 1 && std::ranges::count(inputs, outputs.front()) > 0;
        if (inputs.size() != edges_in_.size() || (outputs.size() != edges_out_.size() && !is_shared) ||
            is_unclear)
            refuse(
                fmt::format("has {} connections in and {} out for the buffers ({}): connect each buffer, by "
                            "its name as in '{}.{}' where the order does not tell",
                            edges_in_.size(), edges_out_.size(), fmt::join(names_of(free), ", "), part_.name,
                            free.empty() ? "buffer" : free.front()->formal.name));
        for (std::size_t index = 0; index < inputs.size(); index++) feed(edges_in_[index], *inputs[index]);
        for (std::size_t index = 0; index < edges_out_.size(); index++)
            drain(edges_out_[index], *outputs[is_shared ? 0 : index]);
    }

    void check_sizes(const Actual& actual) const {
        const std::size_t bytes =
            actual.input != none ? ports_.inputs[actual.input] : ports_.outputs[actual.output];
        if (actual.output != none && ports_.outputs[actual.output] != bytes)
            refuse(fmt::format("works in place on '{}', but gets {} bytes and sends {}", actual.formal.name,
                               bytes, ports_.outputs[actual.output]));
        if (const std::size_t element = size_of_type(actual.formal.type).value_or(1); bytes % element != 0)
            refuse(fmt::format("takes '{}' in {}s of {} bytes, but its connection has {} bytes",
                               actual.formal.name, actual.formal.type, element, bytes));
    }

    void pass_parameters(const std::vector<Pipeline::Parameter>& parameters) {
        const std::vector<Actual*> takers = actuals_where(std::not_fn(is_buffer));
        if (takers.size() != parameters.size())
            refuse(fmt::format("is given {} parameters, but takes {} besides its buffers: ({})",
                               parameters.size(), takers.size(), fmt::join(names_of(takers), ", ")));
        for (std::size_t index = 0; index < takers.size(); index++) {
            Actual& actual = *takers[index];
            const Formal& formal = actual.formal;
            const Pipeline::Parameter& parameter = parameters[index];
            if (formal.kind == Formal::Kind::local_memory) {
                actual.local_bytes = parameter.localBytes.value_or(0);
                if (actual.local_bytes == 0)
                    refuse(fmt::format("needs Pipeline::LocalMemory{{bytes}} for '{}'", formal.name));
            } else if (const auto bytes =
                           parameter.localBytes ? std::nullopt : bytes_as(formal.type, parameter)) {
                actual.value = *bytes;
            } else {
                refuse(fmt::format("takes '{}' as {}, which cannot hold {}", formal.name, formal.type,
                                   parameter.number ? fmt::to_string(static_cast<double>(*parameter.number))
                                                    : "what it is given"));
            }
        }
    }

    const Graph& graph_;
    const Part& part_;
    Wiring& wiring_;
    Ports& ports_;
    std::vector<int> edges_in_;
    std::vector<int> edges_out_;
};

void protect_shared_inputs(Wiring& wiring) {
    std::map<PortRef, int> readers;
    for (const Link& link : wiring.links) readers[link.from]++;
    for (const Link& link : wiring.links) {
        if (readers[link.from] == 1 && !link.constant && link.delay == 0) continue;
        for (Actual& actual : wiring.of_part[link.to.node].actuals)
            if (actual.input == link.to.port && actual.output == none && !actual.formal.is_const)
                actual.is_copied = true;
    }
}

}  // namespace

Wiring wire(const Graph& graph, const Workshop& workshop) {
    Wiring wiring{.of_part = std::vector<Ports>(graph.parts.size())};
    for (const Edge& edge : graph.edges)
        wiring.links.push_back({.from = {edge.from.part},
                                .to = {edge.to.part},
                                .constant = graph.parts[edge.from.part].as<Constant>() != nullptr,
                                .delay = edge.delay});
    for (int part = 0; part < std::ssize(graph.parts); part++) {
        Fitter fitter(graph, part, wiring);
        if (const auto* kernel = graph.parts[part].as<DeviceKernel>())
            fitter.fit_arguments(*kernel, workshop.formals_of(*kernel));
        else
            fitter.fit_in_order();
    }
    protect_shared_inputs(wiring);
    return wiring;
}

}  // namespace udop::pipeline
