#include "model/library/kernel_reader.hpp"

#include <fmt/format.h>

#include <tuple>
#include <utility>

#include "model/library/binding.hpp"
#include "model/library/build_options.hpp"
#include "model/library/function_search.hpp"
#include "model/library/port_attributes.hpp"
#include "model/library/text.hpp"
#include "model/library/udop_reader.hpp"

namespace udop {
namespace {

using namespace text;

bool is_function_name(std::string_view name) {
    return !name.empty() && !name.ends_with(':') && std::ranges::all_of(words(name, ":"), is_name) &&
           words(name).size() == 1;
}

bool have_same_attributes(const PortDeclaration& repeated, const PortDeclaration& declared) {
    const auto same_axis = [](const AxisDeclaration& a, const AxisDeclaration& b) {
        const auto scale = [](const AxisDeclaration& axis) {
            const Scale given = axis.scale.value_or(Scale());
            return std::tuple(axis.split_axis, given.numerator, given.denominator, given.offset);
        };
        const HaloDeclaration a_halo = a.halo.value_or(HaloDeclaration());
        const HaloDeclaration b_halo = b.halo.value_or(HaloDeclaration());
        return scale(a) == scale(b) && a_halo.boundary == b_halo.boundary &&
               are_equivalent(a_halo.width, b_halo.width);
    };
    return repeated.border == declared.border && repeated.reduction == declared.reduction &&
           std::ranges::equal(repeated.axes, declared.axes, same_axis);
}

class KernelReader {
public:
    KernelReader(const AnnotationBlock& block, const Udop& udop, SourceFiles& files, Diagnostics& diagnostics)
        : block_(block), udop_(udop), files_(files), diagnostics_(diagnostics) {
        kernel_.name = block.name;
        kernel_.place = block.place(block.name);
        kernel_.udop = udop.name;
        kernel_.description = block.description;
        names_.fire = block.name;
    }

    std::optional<Kernel> read(const Source& source) && {
        const std::size_t errors = diagnostics_.error_count();
        const auto is_sound = [&] { return !block_.faulty && diagnostics_.error_count() == errors; };
        attempt(diagnostics_, [&] { check_function_name(block_.name); });
        each({"@"}, &KernelReader::read_target);
        if (!has_target_)
            diagnostics_.error(kernel_.place, fmt::format("the kernel {} has no target", kernel_.name),
                               "add a line '@cpu', '@x86', '@arm', '@cuda' or '@opencl'");
        if (kernel_.target == Target::opencl)
            each({"SETUP", "FINISH", "SHAPE", "STEPS", "LINK"}, &KernelReader::refuse_host_code);
        each({"+", "-"}, &KernelReader::check_port);
        each({"REQUIRE"}, &KernelReader::read_requirement);
        each({"SETUP", "FINISH", "SHAPE"}, &KernelReader::read_function_name);
        each({"STEPS"}, &KernelReader::read_steps);
        each({"FLAGS", "LINK"}, &KernelReader::add_options);
        each({"SOURCES"}, &KernelReader::add_sources);
        if (is_sound())
            attempt(diagnostics_, [&] { find_functions(kernel_, names_, source, sources_, files_); });
        if (is_sound()) bind_arguments(kernel_, udop_, steps_line_, diagnostics_);
        if (is_sound()) each({"OFFLOAD"}, &KernelReader::read_offload);
        return is_sound() ? std::optional(std::move(kernel_)) : std::nullopt;
    }

private:
    void each(std::initializer_list<std::string_view> keywords,
              void (KernelReader::*step)(const Directive&)) {
        block_.for_each(keywords, diagnostics_,
                        [&](const Directive& directive) { (this->*step)(directive); });
    }

    void check_function_name(std::string_view name) const {
        if (!is_function_name(name))
            block_.fail(name, "expected the name of a function",
                        "give the name alone, without its arguments");
    }

    void read_target(const Directive& directive) {
        if (std::exchange(has_target_, true))
            block_.fail(directive.text, fmt::format("the kernel {} has a second target", kernel_.name),
                        "a kernel has one target; '@cpu' runs on both x86 and arm");
        std::string_view features = directive.text;
        const std::string_view target = take_name(features);
        if (!is_any_of(target, {"cpu", "x86", "arm", "cuda", "opencl"}))
            block_.fail(target, fmt::format("unknown target '@{}'", target),
                        "the targets are @cpu, @x86, @arm, @cuda and @opencl");
        kernel_.target = target == "cuda" ? Target::cuda : target == "opencl" ? Target::opencl : Target::cpu;
        if (target == "x86" || target == "arm") kernel_.architecture = target;
        for (const std::string_view feature : words(features, ",")) {
            const auto is_plain = [](char next) { return is_name_part(next) || next == '.' || next == '-'; };
            if (kernel_.target != Target::cpu)
                block_.fail(feature, fmt::format("'@{}' takes no features", target),
                            fmt::format("give {} its options with FLAGS",
                                        target == "cuda" ? "nvcc" : "the compiler"));
            if (!is_name_part(feature.front()) || !std::ranges::all_of(feature, is_plain))
                block_.fail(feature, fmt::format("'{}' cannot be a CPU feature", feature),
                            "features are named as in '@x86 avx2 avx512f'");
            kernel_.features.push_back(lower(feature));
        }
    }

    void refuse_host_code(const Directive& directive) {
        block_.fail(directive.keyword, fmt::format("an @opencl kernel cannot have {}", directive.keyword),
                    "it is one __kernel function, with no code on the host");
    }

    /// A repeated port line may leave out all its attributes, and may name one type where the UDOP has a TYPE.
    void check_port(const Directive& directive) {
        const PortSyntax syntax = parse_port(block_, directive);
        if (const int parameter = index_of(udop_.parameters, syntax.name);
            parameter != none && udop_.parameters[parameter].takes_edge())
            block_.fail(directive.text, "a KERNEL block does not repeat an input with a default");
        const std::vector<PortDeclaration>& ports = syntax.is_input ? udop_.inputs : udop_.outputs;
        const char* side = syntax.is_input ? "input" : "output";
        const int index = index_of(ports, syntax.name);
        if (index == none)
            block_.fail(syntax.name, fmt::format("{} has no {} '{}'", udop_.name, side, syntax.name),
                        spelling_hint(syntax.name, names_of(ports), fmt::format("its {}s are", side)));
        const PortDeclaration& declared = ports[index];
        PortDeclaration repeated = declare_port(block_, syntax, udop_.types);
        const std::string origin = fmt::format("{} declares it at {}", udop_.name, to_string(declared.place));
        const bool types_agree = repeated.type ? contains(possible_types(declared, udop_), *repeated.type)
                                               : repeated.type_variable == declared.type_variable;
        if (!types_agree || !have_one_shape(repeated, declared))
            block_.fail(directive.text,
                        fmt::format("'{}' is {} here, but {} in {}", declared.name, describe(repeated),
                                    describe(declared), udop_.name),
                        origin);
        if (repeated.type && !declared.type)
            restrict_type(kernel_, declared.type_variable, *repeated.type, repeated.place);
        if (syntax.attributes.empty()) return;
        repeated.type = declared.type;
        repeated.type_variable = declared.type_variable;
        apply_attributes(repeated, syntax, udop_, block_);
        if (!have_same_attributes(repeated, declared))
            block_.fail(
                directive.text,
                fmt::format("the attributes of '{}' differ from those in {}", declared.name, udop_.name),
                origin);
    }

    void read_requirement(const Directive& directive) {
        kernel_.requirements.push_back(block_.expression_over(
            directive.text, dimensions_and_parameters(udop_), "a dimension or a parameter"));
    }

    void read_function_name(const Directive& directive) {
        std::string_view& name = directive.keyword == "SETUP"    ? names_.setup
                                 : directive.keyword == "FINISH" ? names_.finish
                                                                 : names_.shape;
        if (!name.empty())
            block_.fail(directive.keyword, fmt::format("{} is given twice", directive.keyword));
        check_function_name(directive.text);
        name = directive.text;
    }

    void read_steps(const Directive& directive) {
        // Halos grow with it, as does the profiler's trial.
        constexpr long most_steps = 64;
        if (std::exchange(steps_line_, block_.place(directive.keyword)))
            block_.fail(directive.keyword, "STEPS is given twice");
        const char* hint = "it is the most iterations that one call makes, as in 'STEPS 2'";
        if (directive.text.empty()) block_.fail(directive.keyword, "STEPS needs a number", hint);
        const Expression formula = block_.expression(directive.text);
        const Value value = formula.names().empty() ? block_.constant(directive.text) : formula.text();
        const auto* steps = std::get_if<std::int64_t>(&value);
        if (steps == nullptr || *steps < 1 || *steps > most_steps)
            block_.fail(directive.text,
                        fmt::format("STEPS must be a whole number from 1 to {}, not '{}'", most_steps,
                                    directive.text),
                        hint);
        kernel_.steps = *steps;
    }

    void read_offload(const Directive& directive) {
        if (!directive.text.empty()) block_.fail(directive.text, "OFFLOAD takes nothing after it");
        if (kernel_.target != Target::cpu ||
            (kernel_.language != Language::c && kernel_.language != Language::cpp))
            block_.fail(directive.keyword, "OFFLOAD is for a @cpu kernel in C or C++",
                        "it makes a @cuda kernel of the function's OpenMP loops");
        if (!kernel_.fire.template_parameters.empty() ||
            std::ranges::any_of(kernel_.fire.arguments, &Argument::is_view))
            block_.fail(directive.keyword, "an OFFLOAD kernel cannot be a template or take a view",
                        "take pointers and strides; a TYPE is also a typedef");
        kernel_.has_twin = true;
    }

    void add_options(const Directive& directive) {
        std::ranges::move(read_options(block_, directive),
                          std::back_inserter(directive.keyword == "FLAGS" ? kernel_.flags : kernel_.link));
    }

    void add_sources(const Directive& directive) {
        for (const Word& word : read_words(block_, directive))
            if (const Source* source = files_.open(beside(*block_.file, word.text), word.place))
                sources_.push_back(source);
    }

    const AnnotationBlock& block_;
    const Udop& udop_;
    SourceFiles& files_;
    Diagnostics& diagnostics_;
    Kernel kernel_;
    FunctionNames names_;
    std::vector<const Source*> sources_;
    std::optional<Place> steps_line_;
    bool has_target_ = false;
};

}  // namespace

std::string_view implemented_name(const AnnotationBlock& block) {
    std::string_view name;
    for (const Directive& directive : block.directives) {
        if (directive.keyword != ">") continue;
        if (!name.empty())
            block.fail(directive.text, fmt::format("the kernel {} already implements {}", block.name, name),
                       "write a KERNEL block for each UDOP; several may name one function");
        name = directive.text;
    }
    if (name.empty())
        block.fail(block.name, fmt::format("the kernel {} does not say what it implements", block.name),
                   "add a line such as '> Smooth', with the name of its UDOP");
    return name;
}

Kernel twin_of(Kernel kernel) {
    kernel.name += "_offload";
    kernel.target = Target::cuda;
    kernel.architecture.clear();
    kernel.features.clear();
    kernel.has_twin = false;
    kernel.is_twin = true;
    return kernel;
}

std::optional<Kernel> read_kernel(const AnnotationBlock& block, const Source& source, const Udop& udop,
                                  SourceFiles& files, Diagnostics& diagnostics) {
    return KernelReader(block, udop, files, diagnostics).read(source);
}

}  // namespace udop
