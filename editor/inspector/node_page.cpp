#include <algorithm>

#include "editor/document/matching.hpp"
#include "editor/document/paths.hpp"
#include "editor/inspector/pages.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/widgets.hpp"
#include "model/graph/inference.hpp"
#include "model/library/specialise.hpp"

namespace udop::editor {
namespace {

using Choices = std::vector<std::pair<QString, Json>>;

Choices kernel_choices(const Component* component) {
    Choices choices{{"Automatic", Json()}};
    if (component == nullptr) return choices;
    for (const Kernel& kernel : component->kernels)
        choices.emplace_back(
            qt(kernel.name) + std::array{"", " (GPU)", " (OpenCL)"}.at(static_cast<int>(kernel.target)),
            kernel.name);
    if (component->udop.split.empty()) return choices;
    for (const Kernel& gpu : component->kernels)
        for (const Kernel& cpu : component->kernels)
            if (gpu.target != Target::cpu && cpu.target == Target::cpu)
                choices.emplace_back(qt(gpu.name + " + " + cpu.name + " (hybrid)"),
                                     gpu.name + '+' + cpu.name);
    return choices;
}

class NodePage {
public:
    NodePage(Form& form, Commands& commands, std::string name)
        : form_(form), commands_(commands), name_(std::move(name)) {
        const auto found = session_.survey().nodes.find(session_.scope().prefix + name_);
        if (found != session_.survey().nodes.end()) known_ = found->second;
    }

    void fill() {
        add_identity();
        if (!has(get(session_.graph(), "nodes"), name_)) return;
        add_parameters();
        add_execution();
        add_loop();
        form_.add_heading("Comment");
        form_.add_row(form_.paragraph(bind({"comment"}), "Why this node is here", 2));
        add_unknown_keys(form_, {"nodes", name_},
                         {"udop", "graph", "params", "count", "parallel", "tiling", "kernel", "loop",
                          "comment", "description", "layout"});
    }

private:
    [[nodiscard]] Binding bind(KeyPath path) const {
        path.insert(path.begin(), {"nodes", name_});
        return form_.bind(path);
    }

    void add_identity() {
        QLineEdit* name = form_.text(
            {"name", [name = name_] { return Json(name); },
             [&commands = commands_, from = name_](const Json& to) { commands.rename(from, text_of(to)); }});
        name->setProperty("role", "title");
        form_.add_row(name);
        form_.add_remark(
            [title = block_.title, about = known_.component ? known_.component->udop.description : ""] {
                return qt(title + (about.empty() ? "" : ": " + about)).replace('\n', ' ');
            });
        add_findings(form_, [&session = session_, name = name_] {
            const Block* block = session.diagram().block(name);
            return block != nullptr ? &block->findings : nullptr;
        });
        if (block_.kind != Block::Kind::unknown || is_null(entry_)) return;
        if (has(entry_, "graph")) return form_.add_row("Graph", form_.path(bind({"graph"}), false));
        Choices udops;
        for (const auto& [udop, component] : session_.survey().library) udops.emplace_back(qt(udop), udop);
        form_.add_row("UDOP", form_.choice(bind({"udop"}), udops));
    }

    void add_parameter(const std::string& name, const std::function<QWidget*(const Binding&)>& make_field) {
        if (offered_.empty()) form_.add_heading("Parameters");
        offered_.push_back(name);
        form_.add_row(qt(name), make_field(bind({"params", name})));
    }

    void add_number(const std::string& name, const QString& placeholder) {
        add_parameter(name, [&](const Binding& binding) {
            return form_.number(binding, placeholder, name_ + '.' + name);
        });
    }

    QWidget* field_for(const ParameterDeclaration& parameter, const Udop& udop, const Binding& binding) {
        const QString fallback = text::index_of(udop.inputs, parameter.name) != none ? "from the wire"
                                 : parameter.default_value ? qt(to_string(*parameter.default_value))
                                 : parameter.takes_edge()  ? "a value, or a wire"
                                                           : "required";
        const ParameterType::Kind kind = parameter.type.kind;
        if (udop.builtin == Builtin::window && parameter.name == "tail")
            return form_.choice(binding, {{"drop", Json()}, {"keep", "keep"}, {"pad", "pad"}});
        if (udop.builtin == Builtin::window && parameter.name == "hop")
            return form_.number(binding, "as size");
        if (kind == ParameterType::Kind::path) return form_.path(binding, writes_files(udop));
        if (kind == ParameterType::Kind::string) return form_.text(binding, fallback);
        if (kind == ParameterType::Kind::boolean && parameter.default_value && !is_text(binding.get()))
            return form_.flag(binding, as_bool(*parameter.default_value));
        if (kind == ParameterType::Kind::boolean)
            return form_.choice(binding, {{"true", true}, {"false", false}});
        return form_.number(binding, fallback, name_ + '.' + parameter.name);
    }

    void add_declared(const Udop& udop) {
        // As on a cycle, where no wire tells them.
        const bool lacks_sizes = std::ranges::any_of(block_.inputs, [](const Pin& pin) {
            return pin.wired && std::ranges::any_of(pin.form.shape, [](long extent) { return extent < 0; });
        });
        for (const ParameterDeclaration& parameter : udop.parameters)
            add_parameter(parameter.name,
                          [&](const Binding& binding) { return field_for(parameter, udop, binding); });
        for (int index = 0; index < (udop.pack ? udop.pack->first_dimension : std::ssize(udop.dimensions));
             index++) {
            const std::string& name = udop.dimensions[index];
            if (std::ranges::count(offered_, name) == 0 &&
                (!has_input(udop, index) || is_given(name) || lacks_sizes))
                add_number(name, has_input(udop, index) ? "from the input" : "size");
        }
        if (udop.pack) add_pack(udop, lacks_sizes);
        for (const TypeVariable& variable : udop.types)
            if (!is_implied(variable.name) && !variable.derivation &&
                (!udop.builtin || is_given(variable.name)))
                add_type(variable, udop);
    }

    void add_pack(const Udop& udop, bool lacks_sizes) {
        const Pack& pack = *udop.pack;
        const bool follows = std::ranges::any_of(
            udop.inputs, [](const PortDeclaration& port) { return port.pack_axis != none; });
        if (!follows || lacks_sizes || is_given(pack.name))
            add_parameter(pack.name, [&](const Binding& binding) {
                return form_.text(binding, follows ? "from the input" : "sizes, such as 64, 64");
            });
        if ((!follows && pack.default_rank) || is_given(pack.rank_name()))
            add_number(pack.rank_name(), pack.default_rank ? QString::number(*pack.default_rank) : QString());
    }

    void add_type(const TypeVariable& variable, const Udop& udop) {
        const bool follows = udop.formula || std::ranges::count(udop.inputs, variable.name,
                                                                &PortDeclaration::type_variable) > 0;
        const QString unset = follows             ? "from the input"
                              : variable.fallback ? qt(to_string(*variable.fallback)) + " (default)"
                                                  : "choose a type";
        Choices types{{unset, Json()}};
        for (const ElementType type : variable.choices)
            types.emplace_back(qt(to_string(type)), to_string(type));
        add_parameter(variable.name, [&](const Binding& binding) { return form_.choice(binding, types); });
    }

    [[nodiscard]] bool is_given(const std::string& name) const { return has(get(entry_, "params"), name); }

    void add_parameters() {
        if (known_.component) add_declared(known_.component->udop);
        if (known_.subgraph)
            for (const auto& [name, fallback] : known_.subgraph->params)
                add_number(name.text, is_null(fallback.value) ? "required" : qt(shown(fallback.value)));
        if (block_.kind == Block::Kind::unknown)
            for (const Json::Member& parameter : members(get(entry_, "params")))
                add_number(parameter.key, {});
        add_unknown_keys(form_, {"nodes", name_, "params"}, offered_);
    }

    void add_execution() {
        const Udop* udop = known_.component ? &known_.component->udop : nullptr;
        const bool has_count = (udop != nullptr ? udop->inputs.empty() && udop->builtin != Builtin::merge
                                                : block_.inputs.empty()) ||
                               has(entry_, "count");
        const bool is_file =
            udop != nullptr && (udop->builtin == Builtin::read_npy || udop->builtin == Builtin::write_npy);
        const bool has_workers = udop == nullptr || udop->pure || is_file || has(entry_, "parallel");
        const bool has_kernels = (udop != nullptr && !udop->builtin) || has(entry_, "kernel");
        const bool has_tiles = udop == nullptr || !udop->split.empty() || has(entry_, "tiling");
        if (has_count || has_workers || has_tiles || has_kernels) form_.add_heading("Execution");
        if (has_count)
            form_.add_row("Tokens", form_.number(bind({"count"}),
                                                 udop != nullptr && udop->stream ? "until it ends" : "1"));
        if (has_workers) add_parallel(udop);
        if (has_tiles)
            form_.add_row("Tiling",
                          form_.choice(bind({"tiling"}), {{"Automatic", Json()}, {"None", "none"}}));
        if (has_kernels)
            form_.add_row("Kernel", form_.choice(bind({"kernel"}), kernel_choices(known_.component.get())));
    }

    void add_parallel(const Udop* udop) {
        const Binding parallel = bind({"parallel"});
        const Json written = parallel.get();
        const bool has_parts = written.kind() == Json::Kind::array;
        const std::size_t rank = udop != nullptr ? udop->split.size() : 0;
        const std::string mode = has_parts                                     ? "parts"
                                 : is_null(written) || written == Json("auto") ? "auto"
                                                                               : "workers";
        Choices modes{{"Automatic", "auto"}, {"Number of workers", "workers"}};
        if (rank > 1 || has_parts) modes.emplace_back("Parts of each axis", "parts");
        const auto set_mode = [parallel, rank](const Json& chosen) {
            Json::Array parts(std::max<std::size_t>(rank, 1), 1);
            parts.front() = 2;
            parallel.set(chosen == Json("parts")     ? Json(parts)
                         : chosen == Json("workers") ? Json(2)
                                                     : Json());
        };
        form_.add_row("Parallel",
                      form_.choice({"parallel.mode", [mode] { return Json(mode); }, set_mode}, modes));
        if (mode == "workers") form_.add_row("Workers", form_.number(parallel));
        for (std::size_t axis = 0; has_parts && axis < written.array().size(); axis++) {
            const QString name =
                axis < rank ? qt(udop->dimensions[udop->split[axis]]) : QString::number(axis + 1);
            const auto set_part = [parallel, axis](const Json& count) {
                Json parts = parallel.get();
                parts.array().at(axis) = is_null(count) ? Json(1) : count;
                parallel.set(parts);
            };
            const auto get_part = [parallel, axis] {
                const Json parts = parallel.get();
                return axis < elements(parts).size() ? elements(parts)[axis] : Json();
            };
            form_.add_row("Parts of " + name, form_.number({"parallel." + name, get_part, set_part}));
        }
    }

    void add_loop() {
        form_.add_heading("Loop");
        const Binding looping{"loop",
                              [is_on = block_.loop.has_value()] { return is_on ? Json(true) : Json(); },
                              [&commands = commands_, name = name_](const Json& is_on) {
                                  commands.set_loop(name, !is_null(is_on));
                              }};
        form_.add_row(form_.flag(looping, false, "Repeat on each token"));
        if (!block_.loop) return;
        form_.add_row("Times", form_.number(bind({"loop", "count"}), "no limit"));
        form_.add_row("Until", form_.text(bind({"loop", "until"}), "such as change < 1e-9"));
        form_.add_row("Emit every", form_.number(bind({"loop", "every"}), "only at the end"));
        std::vector<std::string> inputs;
        for (const Pin& pin : block_.inputs) inputs.push_back(pin.name);
        for (const Carry& carry : block_.loop->carries)
            if (std::ranges::count(inputs, carry.input) == 0) inputs.push_back(carry.input);
        for (const std::string& input : inputs) add_carry(input);
        add_unknown_keys(form_, {"nodes", name_, "loop"},
                         {"count", "until", "every", "carry", "comment", "description", "layout"});
    }

    void add_carry(const std::string& input) {
        const Pin* pin = block_.pin(true, input);
        Choices outputs{{"stays the same", ""}};
        for (const Pin& output : block_.outputs)
            if (pin != nullptr && !why_unfit(output, *pin))
                outputs.emplace_back(qt("← " + output.name), output.name);
        if (outputs.size() == 1 && carried_to(entry_, input).empty()) return;
        const Binding carried{qt("carry." + input),
                              [&session = session_, name = name_, input] {
                                  return Json(carried_to(get_at(session.graph(), {"nodes", name}), input));
                              },
                              [&session = session_, name = name_, input](const Json& output) {
                                  session.edit_values("Carry to " + input, [&](Json& graph) {
                                      carry(graph, name, text_of(output), input);
                                  });
                              }};
        form_.add_row(qt(input), form_.choice(carried, outputs));
    }

    Form& form_;
    Commands& commands_;
    Session& session_ = form_.session();
    std::string name_;
    const Block& block_ = *session_.diagram().block(name_);
    const Json& entry_ = get(get(session_.graph(), "nodes"), name_);
    NodeSurvey known_;
    std::vector<std::string> offered_;
};

}  // namespace

void fill_node_page(Form& form, Commands& commands, const std::string& node) {
    NodePage(form, commands, node).fill();
}

}  // namespace udop::editor
