#include "codegen/variant.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/text.hpp"

namespace udop {
namespace {

std::string unused_name(const Variant& variant, const std::vector<Variant>& others) {
    constexpr std::size_t longest = 160;  // Leaves room for suffixes within a file name.
    std::string name = identifier(variant.udop->name) + "." + identifier(variant.kernel->name);
    for (const auto& [variable, type] : variant.types) name += fmt::format(".{}", to_string(type));
    if (variant.udop->pack) name += fmt::format(".rank{}", variant.udop->pack->rank.value());
    name.resize(std::min(name.size(), longest));
    const bool taken = std::ranges::find(others, name, &Variant::name) != others.end();
    return taken ? fmt::format("{}-{}", name, others.size()) : name;
}

}  // namespace

const PortDeclaration& Variant::port_of(const Argument& argument) const {
    return (is_input(argument) ? udop->inputs : udop->outputs).at(argument.index);
}

Variants variants_of(const Application& app, const std::vector<KernelUse>& uses) {
    Variants variants;
    for (const KernelUse& use : uses) {
        const NodeOrigin& origin = app.origins.at(use.node);
        const auto found = std::ranges::find_if(variants.distinct, [&](const Variant& known) {
            return known.kernel == use.kernel && known.types == origin.types;
        });
        variants.of_use.push_back(found - variants.distinct.begin());
        if (found != variants.distinct.end()) continue;
        Variant variant{use.kernel, &origin.component->udop, origin.types};
        variant.name = unused_name(variant, variants.distinct);
        variants.distinct.push_back(std::move(variant));
    }
    return variants;
}

bool is_input(const Argument& argument) {
    return argument.role == Argument::Role::input || argument.role == Argument::Role::input_stride;
}

std::vector<EntryPoint> entry_points(const Kernel& kernel) {
    const auto address = [](const std::optional<Function>& function) {
        return function ? &*function : nullptr;
    };
    return {{"fire", &kernel.fire},
            {"setup", address(kernel.setup)},
            {"finish", address(kernel.finish)},
            {"shape", address(kernel.shape)}};
}

}  // namespace udop
