#include "model/library/library.hpp"

#include <fmt/format.h>

#include <utility>

#include "model/library/builtins.hpp"
#include "model/library/kernel_reader.hpp"
#include "model/library/text.hpp"
#include "model/library/udop_reader.hpp"

namespace udop {
namespace {

using namespace text;

struct Annotation {
    AnnotationBlock block;
    const Source* source;
};

/// Builds the library in layers: the built-in UDOPs, the standard ones, the included ones. A later layer hides
/// an earlier one's UDOPs and kernels by name; within a layer a name may be used once.
class Loader {
public:
    explicit Loader(Diagnostics& diagnostics) : diagnostics_(diagnostics), files_(diagnostics) {
        for (Udop& udop : builtin_udops()) {
            const std::string name = udop.name;
            components_[name].udop = std::move(udop);
        }
    }

    void add_layer(const std::vector<Include>& includes) {
        const std::vector<Annotation> annotations = read_annotations(includes);
        layer_.clear();
        for (const Annotation& annotation : annotations)
            if (!annotation.block.is_kernel) attempt(diagnostics_, [&] { add_udop(annotation.block); });
        for (const Annotation& annotation : annotations)
            if (annotation.block.is_kernel) attempt(diagnostics_, [&] { add_kernel(annotation); });
    }

    void mark_standard() {
        for (auto& [name, component] : components_) component.is_standard = !component.udop.builtin;
    }

    Library finish() && {
        share_types_within_files();
        Library library;
        for (auto& [name, component] : components_)
            library[name] = std::make_shared<const Component>(std::move(component));
        return library;
    }

private:
    void share_types_within_files() {
        std::map<std::filesystem::path, std::map<std::string, ElementType>> types;
        for (const auto& [name, component] : components_)
            for (const Kernel& kernel : component.kernels)
                for (const TypeVariable& variable : component.udop.types)
                    types[kernel.file].emplace(variable.name, variable.choices.front());
        for (auto& [name, component] : components_)
            for (Kernel& kernel : component.kernels) kernel.file_types = types[kernel.file];
    }

    std::vector<Annotation> read_annotations(const std::vector<Include>& includes) {
        std::vector<Annotation> annotations;
        for (const Include& include : includes) {
            for (const Source* source : files_.gather(include.path, include.place)) {
                std::vector<AnnotationBlock> blocks =
                    read_blocks(source->file, source->outline.comment_lines, diagnostics_);
                if (blocks.empty() && source->kind == FileKind::definitions)
                    diagnostics_.warning({source->file}, "this file defines nothing",
                                         "each line of a block starts with '///', in a .udop file too");
                for (AnnotationBlock& block : blocks) annotations.push_back({std::move(block), source});
            }
        }
        return annotations;
    }

    /// Notes that the layer defines `what`, such as "the UDOP Smooth".
    void claim(const std::string& what, const AnnotationBlock& block) {
        const auto [first, is_new] = layer_.emplace(what, block.place(block.name));
        if (!is_new)
            block.fail(block.name, fmt::format("{} is defined twice", what),
                       fmt::format("the other is at {}; rename one of them", to_string(first->second)));
    }

    void add_udop(const AnnotationBlock& block) {
        Component& component = components_[std::string(block.name)];
        component.faulty = true;
        unreadable_.emplace(block.name);
        claim(fmt::format("the UDOP {}", block.name), block);
        const std::size_t errors = diagnostics_.error_count();
        component = {.udop = read_udop(block, diagnostics_)};
        component.faulty = block.faulty || diagnostics_.error_count() > errors;
        if (!component.faulty) unreadable_.erase(component.udop.name);
    }

    Component& component_for(const AnnotationBlock& block) {
        const std::string_view name = implemented_name(block);
        const auto found = components_.find(name);
        if (found == components_.end()) {
            std::vector<std::string> names;
            for (const auto& entry : components_) names.push_back(entry.first);
            const std::optional<std::string> closest = closest_spelling(name, names);
            if (closest)
                components_[*closest].faulty = true;  // Its users need not hear that it has no kernel.
            block.fail(
                name, fmt::format("the kernel {} implements {}, but there is no such UDOP", block.name, name),
                closest ? fmt::format("did you mean '{}'?", *closest) : "include the file that declares it");
        }
        if (found->second.udop.builtin)
            block.fail(name, fmt::format("{} is built in, and takes no kernel", name),
                       fmt::format("declare a UDOP {} of your own to hide it", name));
        return found->second;
    }

    void add_kernel(const Annotation& annotation) {
        const AnnotationBlock& block = annotation.block;
        Component& component = component_for(block);
        if (unreadable_.contains(component.udop.name)) return;
        const bool was_faulty = std::exchange(component.faulty, true);
        claim(fmt::format("the kernel {} of {}", block.name, component.udop.name), block);
        std::erase_if(component.kernels, [&](const Kernel& kernel) {
            return kernel.name == block.name || (kernel.is_twin && kernel.fire.name == block.name);
        });
        std::optional<Kernel> kernel =
            read_kernel(block, *annotation.source, component.udop, files_, diagnostics_);
        if (!kernel) return;
        component.kernels.push_back(*kernel);
        if (kernel->has_twin) {
            Kernel twin = twin_of(std::move(*kernel));
            claim(fmt::format("the kernel {} of {}", twin.name, component.udop.name), block);
            std::erase_if(component.kernels, [&](const Kernel& other) { return other.name == twin.name; });
            component.kernels.push_back(std::move(twin));
        }
        component.faulty = was_faulty;
    }

    Diagnostics& diagnostics_;
    SourceFiles files_;
    std::map<std::string, Component, std::less<>> components_;
    std::map<std::string, Place> layer_;
    std::set<std::string> unreadable_;  ///< UDOPs with errors, against which no kernel can be checked.
};

}  // namespace

Library load_library(const std::vector<Include>& includes, const std::filesystem::path& standard_folder,
                     Diagnostics& diagnostics) {
    // The passes count their errors, which a repeat of one that the caller already has would not raise.
    Diagnostics found;
    Loader loader(found);
    if (std::error_code error; std::filesystem::exists(standard_folder, error))
        loader.add_layer({{standard_folder}});
    loader.mark_standard();
    loader.add_layer(includes);
    for (const Diagnostic& diagnostic : found.all()) diagnostics.add(diagnostic);
    return std::move(loader).finish();
}

}  // namespace udop
