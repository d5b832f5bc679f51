#include "model/graph/flatten.hpp"

#include <fmt/format.h>

#include "model/graph/builtin_nodes.hpp"
#include "model/graph/loops.hpp"
#include "model/graph/node_parameters.hpp"
#include "model/graph/parallel.hpp"
#include "model/graph/tiling.hpp"
#include "model/graph/wiring.hpp"
#include "model/planning/fusable.hpp"

namespace udop {
namespace {

/// A `tiling` key, with the node or subgraph that has it.
struct OwnedTiling {
    TilingRequest request;
    std::string owner;
};

/// What a node takes from the subgraphs around it.
struct Surroundings {
    int loop = none;
    ParallelRequest parallel;
    OwnedTiling tiling;
    int count = none;  ///< The setting for the sources that have no count of their own.
};

/// A node or a subgraph where it is used.
struct Site {
    std::string name;
    const NodeEntry& entry;
    ScopeId scope;
    Surroundings around;
    std::vector<std::string> fed;  ///< The names of the inputs that its graph feeds.
    int own_loop = none;

    [[nodiscard]] int innermost_loop() const { return own_loop != none ? own_loop : around.loop; }
};

/// By node.
std::map<std::string, std::vector<std::string>> fed_inputs(const GraphDocument& document) {
    std::map<std::string, std::vector<std::string>> fed;
    for (const EdgeEntry& edge : document.edges) fed[edge.to.node].push_back(edge.to.port);
    for (const InputEntry& input : document.inputs)
        for (const PortName& target : input.targets) fed[target.node].push_back(target.port);
    for (const NodeEntry& node : document.nodes)
        if (node.loop)
            for (const CarryEntry& carry : node.loop->carries)
                for (const Name& input : carry.inputs) fed[node.name.text].push_back(input.text);
    return fed;
}

class Flattener : Evaluator {
public:
    Flattener(Draft& draft, const Library& library, const Evaluator& evaluator)
        : Evaluator(evaluator), draft_(draft), library_(library) {}

    Face add_graph(const Instance& instance, const Surroundings& around) {
        std::vector<Face> members;
        auto fed = fed_inputs(*instance.document);
        for (const NodeEntry& entry : instance.document->nodes)
            members.push_back(add_member(
                {instance.prefix + entry.name.text, entry, instance.scope, around, fed[entry.name.text]},
                instance.subgraphs[members.size()]));
        return wire(draft_, instance, std::move(members), around.loop, *this);
    }

private:
    Face add_member(Site site, const Instance& subgraph) {
        if (site.entry.loop) site.own_loop = open_loop(draft_, site.name, site.around.loop);
        Face face = subgraph.document ? add_subgraph(site, subgraph) : add_node(site);
        const auto body_scope = subgraph.document ? std::optional(subgraph.scope) : std::nullopt;
        if (site.entry.loop)
            close_loop(draft_, *site.entry.loop, {site.own_loop, face, site.scope, body_scope}, *this);
        if (!face.is_known) overrides.excuse(site.name);
        return face;
    }

    Face add_subgraph(const Site& site, const Instance& subgraph) {
        draft_.subgraphs[site.name] = subgraph.document;
        if (site.entry.kernel)
            diagnostics.add({site.entry.kernel->place,
                             fmt::format("{} is a subgraph, which has no kernel", site.name),
                             "pin the kernels of its nodes", site.name});
        Surroundings inside{
            .loop = site.innermost_loop(), .parallel = parallel_of(site), .tiling = tiling_of(site)};
        if (!inside.parallel.workers) inside.parallel = site.around.parallel;
        inside.count = count_of(site, subgraph.document->inputs.empty(), site.own_loop != none);
        Face face = add_graph(subgraph, inside);
        face.name = site.name;
        face.place = site.entry.name.place;
        return face;
    }

    Face add_node(const Site& site) {
        const int index = static_cast<int>(draft_.nodes.size());
        NodeDraft& self = draft_.nodes.emplace_back();
        Node& node = draft_.flow.nodes.emplace_back(Node{.name = site.name, .loop = site.innermost_loop()});
        self.origin = {.place = site.entry.name.place, .component = find_component(site)};
        if (!self.origin.component) return face_of_node(draft_, index);

        self.udop = self.origin.component->udop;
        node.builtin = self.udop.builtin;
        node.split = self.udop.split;
        node.pure = self.udop.pure;
        node.stream = self.udop.stream;
        node.effects = self.udop.effects;
        bind_parameters(draft_, index, site.entry, site.fed, site.scope, *this);
        if (node.builtin) prepare_builtin(draft_, index, diagnostics);

        self.pinned_kernel = kernel_of(site);
        self.origin.parallel = parallel_of(site);
        self.parallel_inherited = !self.origin.parallel.workers;
        if (self.parallel_inherited) self.origin.parallel = site.around.parallel;
        const OwnedTiling tiling = tiling_of(site);
        self.origin.tiling = tiling.request;
        self.tiling_owner = tiling.owner;
        node.count = count_of(site, self.udop.inputs.empty(), !node.stream);
        return face_of_node(draft_, index);
    }

    std::shared_ptr<const Component> find_component(const Site& site) {
        if (!site.entry.udop) return nullptr;
        const Given given{site.name + ".udop", site.name, *site.entry.udop, site.scope};
        const std::optional<std::string> name =
            table.constant_text(overrides.take(site.name, "udop", given.term, site.scope).value_or(given));
        if (!name) return nullptr;
        if (const auto found = library_.find(*name); found != library_.end())
            return found->second->faulty ? nullptr : found->second;
        std::vector<std::string> names;
        for (const auto& [known, component] : library_) names.push_back(known);
        const std::optional<std::string> closest = closest_spelling(*name, names);
        diagnostics.add({given.term.place, fmt::format("unknown UDOP '{}'", *name),
                         closest ? fmt::format("did you mean '{}'?", *closest)
                                 : R"(list the file that declares it under "include")",
                         site.name});
        return nullptr;
    }

    std::optional<Name> kernel_of(const Site& site) {
        const std::optional<Given> given = overrides.take(site.name, "kernel", site.entry.kernel, site.scope);
        const std::optional<std::string> name = given ? table.constant_text(*given) : std::nullopt;
        if (!name) return std::nullopt;
        return Name{*name, given->term.place.file ? given->term.place : site.entry.name.place};
    }

    ParallelRequest parallel_of(const Site& site) {
        const auto given = overrides.take(site.name, "parallel", site.entry.parallel, site.scope);
        return given ? read_parallel(*given, *this) : ParallelRequest{};
    }

    OwnedTiling tiling_of(const Site& site) {
        const auto given = overrides.take(site.name, "tiling", site.entry.tiling, site.scope);
        TilingRequest request = given ? read_tiling(*given, *this) : TilingRequest{};
        if (!given || (!request.is_off && !is_pin(request))) return site.around.tiling;
        request.place = given->term.place.file ? given->term.place : site.entry.name.place;
        return {request, site.name};
    }

    /// The setting for how often the site fires, if anything says. An outermost loop keeps it for itself.
    int count_of(const Site& site, bool is_source, bool once_by_default) {
        const std::string name = overrides.claim(site.name, "count");
        const std::optional<Given> given = overrides.find(name, site.name, site.entry.count, site.scope);
        if (given && !is_source)
            diagnostics.add(
                {given->term.place, fmt::format("{} has inputs, so it cannot have a count", site.name),
                 R"(to repeat it on each token, write "loop": {"count": ...}; to end a stream, use Take)",
                 site.name});
        if (!is_source) return none;
        if (site.around.loop != none) {
            if (given && table.constant_integer(*given, 0).value_or(1) != 1)
                diagnostics.add({given->term.place,
                                 fmt::format("{} cannot have a count, since it is inside a loop", site.name),
                                 "it fires once in each iteration", site.name});
            return none;
        }
        int count = given ? table.add(*given, integer_from(0)) : site.around.count;
        if (count == none && once_by_default) count = table.add_default(name, integer_from(0), 1L);
        if (site.own_loop == none) return count;
        draft_.flow.loops[site.own_loop].firings = count;
        return none;
    }

    Draft& draft_;
    const Library& library_;
};

}  // namespace

void flatten(Draft& draft, const Instance& top, const Library& library, const Evaluator& evaluator) {
    Flattener(draft, library, evaluator).add_graph(top, {});
    for (const InputEntry& input : top.document->inputs)
        evaluator.diagnostics.error(input.name.place,
                                    fmt::format("nothing feeds the input '{}'", input.name.text),
                                    R"(this file is a subgraph; use it in another, as {"graph": ...})");
}

}  // namespace udop
