#include "model/graph/kernels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/planning/hybrids.hpp"

namespace udop {
namespace {

bool sets_dimension(const Kernel& kernel, const Udop& udop, int dimension) {
    if (udop.pack) dimension = std::min(dimension, udop.pack->first_dimension);
    return kernel.shape && std::ranges::any_of(kernel.shape->arguments, [&](const Argument& argument) {
               return argument.role == Argument::Role::shape_dimension && argument.index == dimension;
           });
}

class Chooser {
public:
    Chooser(Draft& draft, int index, const std::vector<long>& extents, Diagnostics& diagnostics)
        : draft_(draft), index_(index), diagnostics_(diagnostics) {
        for (int dimension = 0; dimension < std::ssize(extents); dimension++)
            if (extents[dimension] == open_extent && !has_input(self_.udop, dimension))
                left_to_shape_.push_back(dimension);
    }

    void run() {
        if (self_.pinned_kernel && !check_pin()) return;
        if (self_.udop.builtin || !check_dimensions()) return;
        self_.origin.kernel_pinned = self_.pinned_kernel.has_value();
        std::vector<std::string> reasons;
        for (const Kernel& kernel : component_.kernels) {
            const std::string reason = misfit(kernel);
            if (!is_wanted(kernel.name)) {
                if (reason.empty()) self_.origin.passed_over.push_back(&kernel);
            } else if (reason.empty()) {
                self_.origin.kernels.push_back(&kernel);
            } else {
                reasons.push_back(fmt::format("{} {}", kernel.name, reason));
            }
        }
        if (self_.origin.kernels.size() < std::max<std::size_t>(pinned_.size(), 1)) report_none(reasons);
        if (pins_hybrid(self_.origin)) check_pair();
    }

private:
    [[nodiscard]] bool is_wanted(const std::string& kernel) const {
        return pinned_.empty() || std::ranges::count(pinned_, kernel) > 0;
    }

    bool check_pin() {
        const Place& place = self_.pinned_kernel->place;
        const std::vector<std::string> names = names_of(component_.kernels);
        const auto unknown = std::ranges::find_if(
            pinned_, [&](const std::string& name) { return std::ranges::count(names, name) == 0; });
        if (unknown == pinned_.end()) return pinned_.size() == 1 || pinned_[0] != pinned_[1] || refuse_pair();
        const std::string& pinned = *unknown;
        diagnostics_.add(
            {place,
             fmt::format("{} pins the kernel '{}', which {} does not have", name_, pinned, self_.udop.name),
             self_.udop.builtin ? "a built-in node has no kernels"
                                : spelling_hint(pinned, names, "its kernels are"),
             name_});
        return false;
    }

    void check_pair() {
        if (!KernelPair::of(*self_.origin.kernels[0], *self_.origin.kernels[1])) refuse_pair();
    }

    bool refuse_pair() {
        diagnostics_.add({self_.pinned_kernel->place,
                          fmt::format("{} pins '{}', but a hybrid takes one GPU kernel and one CPU kernel",
                                      name_, self_.pinned_kernel->text),
                          "write gpu_kernel+cpu_kernel, or name one kernel", name_});
        return false;
    }

    bool check_dimensions() {
        std::vector<std::string> unset;
        for (const int dimension : left_to_shape_)
            if (std::ranges::none_of(component_.kernels, [&](auto& kernel) {
                    return sets_dimension(kernel, self_.udop, dimension);
                }))
                unset.push_back(self_.udop.pack && dimension >= self_.udop.pack->first_dimension
                                    ? self_.udop.pack->name
                                    : self_.udop.dimensions[dimension]);
        unset.erase(std::unique(unset.begin(), unset.end()), unset.end());
        if (unset.empty() || component_.kernels.empty()) return true;
        diagnostics_.add(draft_.about_node(
            index_,
            fmt::format("nothing fixes the dimension{} {} of {}", unset.size() > 1 ? "s" : "",
                        fmt::join(unset, ", "), name_),
            fmt::format(R"(add "params": {{"{}": ...}}, or let the kernel's SHAPE function set it)",
                        unset.front())));
        return false;
    }

    /// Empty if it fits.
    [[nodiscard]] std::string misfit(const Kernel& kernel) const {
        for (const auto& [variable, only] : kernel.only_types)
            if (const auto type = self_.origin.types.find(variable);
                type != self_.origin.types.end() && type->second != only)
                return fmt::format("takes {} = {}, not {}", variable, to_string(only),
                                   to_string(type->second));
        for (const int dimension : left_to_shape_)
            if (!sets_dimension(kernel, self_.udop, dimension))
                return fmt::format("has no SHAPE function that sets {}", self_.udop.dimensions[dimension]);
        return {};
    }

    void report_none(const std::vector<std::string>& reasons) {
        if (reasons.empty())
            diagnostics_.add(draft_.about_node(
                index_, fmt::format("{} cannot run, since {} has no kernel", name_, self_.udop.name),
                fmt::format("include a file with a KERNEL block that says > {}", self_.udop.name)));
        else
            diagnostics_.add(draft_.about_node(
                index_, fmt::format("{} fit {}: {}",
                                    self_.pinned_kernel ? "the pinned kernel does not" : "no kernel can",
                                    name_, fmt::join(reasons, "; "))));
    }

    Draft& draft_;
    int index_;
    Diagnostics& diagnostics_;
    NodeDraft& self_ = draft_.nodes[index_];
    const Component& component_ = *self_.origin.component;
    const std::string& name_ = draft_.flow.nodes[index_].name;
    std::vector<std::string> pinned_ =
        self_.pinned_kernel ? kernel_names(self_.pinned_kernel->text) : std::vector<std::string>();
    std::vector<int> left_to_shape_;
};

}  // namespace

void choose_kernels(Draft& draft, const Extents& extents, Diagnostics& diagnostics) {
    for (int node = 0; node < std::ssize(draft.nodes); node++)
        if (draft.nodes[node].origin.component) Chooser(draft, node, extents[node], diagnostics).run();
}

}  // namespace udop
