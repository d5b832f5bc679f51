#include "model/library/binding.hpp"

#include <fmt/format.h>

#include "model/library/argument_types.hpp"
#include "model/library/c_type.hpp"
#include "model/library/port_attributes.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;
using Role = Argument::Role;

/// Which of a kernel's functions.
enum class Duty { fire, setup, finish, shape };

struct Offer {
    std::string name;
    Role role;
    int index = none;
    bool is_own = false;  ///< The UDOP declares this name, which therefore hides a built-in one.
};

/// A pack is offered as lists, where a dimension is offered as numbers.
void offer_pack(std::vector<Offer>& offers, const Pack& pack, Language language) {
    std::erase_if(offers, [&](const Offer& offer) {
        return (offer.role == Role::box_begin || offer.role == Role::box_end) &&
               offer.index == pack.first_split;
    });
    offers[index_of(offers, pack.name)].role = Role::pack_extents;
    std::vector<Offer> more = {{pack.rank_name(), Role::pack_rank},
                               {pack.name + "_begin", Role::pack_begin},
                               {pack.name + "_end", Role::pack_end}};
    if (language == Language::cpp || language == Language::cuda)
        more.push_back({pack.name + "_box", Role::pack_box});
    for (Offer& other : more)
        if (index_of(offers, other.name) == none) offers.push_back(std::move(other));
}

std::vector<Offer> offers_for(const Kernel& kernel, const Udop& udop, bool has_steps) {
    const bool fortran = kernel.language == Language::fortran;
    std::vector<Offer> offers;
    const auto offer = [&](const std::vector<std::string>& names, Role role, const char* suffix = "") {
        for (int i = 0; i < std::ssize(names); i++)
            if (index_of(offers, names[i] + suffix) == none)
                offers.push_back({names[i] + suffix, role, i, *suffix == 0});
    };
    offer(names_of(udop.inputs), Role::input);
    offer(names_of(udop.outputs), Role::output);
    offer(names_of(udop.parameters), Role::parameter);
    offer(udop.dimensions, Role::dimension);
    if (!fortran) offer(names_of(udop.inputs), Role::input_stride, "_stride");
    if (!fortran) offer(names_of(udop.outputs), Role::output_stride, "_stride");
    offer(split_names(udop), Role::box_begin, fortran ? "_first" : "_begin");
    offer(split_names(udop), Role::box_end, fortran ? "_last" : "_end");
    if (udop.pack) offer_pack(offers, *udop.pack, kernel.language);
    for (Offer& own : offers)
        if (own.role == Role::parameter &&
            udop.parameters[own.index].use == ParameterDeclaration::Use::formula)
            own.role = Role::formula;
    std::vector<Offer> built_in = {{"firing", Role::firing},
                                   {"iteration", Role::iteration},
                                   {"label", Role::label},
                                   {"state", Role::state},
                                   {"stopped", Role::stopped}};
    if (kernel.target == Target::opencl) built_in.resize(2);
    if (has_steps) built_in.push_back({"steps", Role::steps});
    if (kernel.target == Target::cuda) built_in.push_back({"stream", Role::stream});
    for (Offer& other : built_in)
        if (index_of(offers, other.name) == none) offers.push_back(std::move(other));
    return offers;
}

bool is_box(Role role) {
    return role == Role::box_begin || role == Role::box_end || role == Role::pack_begin ||
           role == Role::pack_end || role == Role::pack_box;
}

bool may_ask(Duty duty, const Offer& offer, const Udop& udop) {
    const Role role = offer.role;
    if (role == Role::stopped) return duty == Duty::finish;
    if (duty == Duty::fire) return true;
    if (duty == Duty::shape)
        return role != Role::output && role != Role::output_stride && role != Role::formula && !is_box(role);
    if (role == Role::parameter) return !udop.parameters[offer.index].takes_edge();
    return role == Role::dimension || role == Role::pack_extents || role == Role::pack_rank ||
           role == Role::state || role == Role::stream;
}

bool asks(const Function& function, Role role, int index = none) {
    return std::ranges::any_of(function.arguments, [&](const Argument& argument) {
        return argument.role == role && argument.index == index;
    });
}

class Binder {
public:
    Binder(Kernel& kernel, const Udop& udop, std::optional<Place> steps_line, Diagnostics& diagnostics)
        : kernel_(kernel),
          udop_(udop),
          steps_line_(std::move(steps_line)),
          diagnostics_(diagnostics),
          offers_(offers_for(kernel, udop, steps_line_.has_value())) {}

    void bind() {
        const std::size_t errors = diagnostics_.error_count();
        bind_function(kernel_.fire, Duty::fire);
        if (kernel_.setup) bind_function(*kernel_.setup, Duty::setup);
        if (kernel_.finish) bind_function(*kernel_.finish, Duty::finish);
        if (kernel_.shape) bind_function(*kernel_.shape, Duty::shape);
        if (diagnostics_.error_count() > errors) return;
        check_steps_are_taken();
        if (kernel_.language == Language::opencl)
            check_opencl_function();
        else
            warn_of_missing_box();
        for (const Argument& argument : kernel_.fire.arguments) warn_of_misuse(argument);
    }

private:
    [[nodiscard]] bool is_fortran() const { return kernel_.language == Language::fortran; }

    /// The compiler deduces a formula's type, so a call does not name it.
    void drop_formula_type(Function& function) const {
        for (const Argument& argument : function.arguments)
            if (const int offer = index_of(offers_, argument.name);
                offer != none && offers_[offer].role == Role::formula)
                std::erase(function.template_parameters, parse_c_type(argument.type).base);
    }

    void bind_function(Function& function, Duty duty) {
        drop_formula_type(function);
        for (const std::string& name : function.template_parameters)
            if (index_of(udop_.types, name) == none)
                diagnostics_.error(function.place,
                                   fmt::format("the template parameter '{}' of '{}' is no TYPE of {}", name,
                                               function.name, udop_.name),
                                   udop_.types.empty()
                                       ? "declare it in the UDOP, as in 'TYPE T = float|double'"
                                       : spelling_hint(name, names_of(udop_.types), "its TYPEs are"));
        for (Argument& argument : function.arguments)
            attempt(diagnostics_, [&] { bind_argument(argument, function, duty); });
    }

    void bind_argument(Argument& argument, const Function& function, Duty duty) {
        if (argument.name.empty())
            fail(argument.place, fmt::format("an argument of '{}' has no name", function.name),
                 "arguments are bound by name; leave out those that are not needed");
        const Offer& offer = find_offer(argument, duty);
        if (!may_ask(duty, offer, udop_))
            fail(argument.place,
                 fmt::format("'{}' cannot ask for '{}': {}", function.name, argument.name,
                             offer.role == Role::stopped ? "only FINISH can"
                             : duty == Duty::shape ? "SHAPE is called before there are outputs and a box"
                                                   : "SETUP and FINISH are called outside any firing"),
                 list_offers(duty));
        argument.role = offer.role;
        argument.index = offer.index;
        if (offer.role == Role::state && duty == Duty::setup) argument.role = Role::state_slot;
        if (duty == Duty::shape && argument.is_writable) bind_shape_dimension(argument);
        if (is_fortran())
            check_fortran_argument(argument, kernel_, udop_);
        else if (kernel_.language == Language::opencl)
            check_opencl_argument(argument, kernel_, udop_);
        else
            check_c_argument(argument, kernel_, udop_);
    }

    [[nodiscard]] const Offer& find_offer(const Argument& argument, Duty duty) const {
        const Offer* found = nullptr;
        for (const Offer& offer : offers_) {
            if ((is_fortran() ? lower(offer.name) : offer.name) != argument.name) continue;
            if (found != nullptr && found->is_own == offer.is_own)
                fail(argument.place,
                     fmt::format("'{}' could be '{}' or '{}', since Fortran ignores case", argument.name,
                                 found->name, offer.name),
                     fmt::format("rename one of them in {}", udop_.name));
            if (found == nullptr) found = &offer;
        }
        if (found != nullptr) return *found;
        if (argument.name == "steps")
            fail(argument.place,
                 fmt::format("the kernel {} asks for 'steps', but has no STEPS", kernel_.name),
                 "add a line such as 'STEPS 2', with the most iterations that one call can make");
        std::string hint = list_offers(duty);
        if (const std::optional<std::string> closest = closest_spelling(argument.name, names_of(offers_)))
            hint = fmt::format("did you mean '{}'? {}", *closest, hint);
        fail(argument.place, fmt::format("the argument '{}' means nothing to {}", argument.name, udop_.name),
             hint);
    }

    [[nodiscard]] std::string list_offers(Duty duty) const {
        std::vector<std::string_view> names;
        for (const Offer& offer : offers_)
            if (may_ask(duty, offer, udop_)) names.push_back(offer.name);
        return fmt::format("on offer are {}", fmt::join(names, ", "));
    }

    /// In Fortran an argument without an intent may just be read, so only what can be set is taken to be.
    void bind_shape_dimension(Argument& argument) const {
        if (argument.role != Role::dimension && argument.role != Role::pack_extents) return;
        const std::string& name = udop_.dimensions[argument.index];
        const auto carrier = std::ranges::find_if(udop_.inputs, [&](const PortDeclaration& input) {
            return std::ranges::any_of(input.axes,
                                       [&](const auto& axis) { return axis.extent.as_name() == name; });
        });
        if (carrier == udop_.inputs.end())
            argument.role = Role::shape_dimension;
        else if (!is_fortran())
            fail(argument.place,
                 fmt::format("SHAPE cannot set {}, which the input '{}' fixes", name, carrier->name),
                 fmt::format("to read it, take '{}{}'",
                             argument.role == Role::dimension ? "long " : "const long *", name));
    }

    void check_steps_are_taken() {
        if (!steps_line_ || asks(kernel_.fire, Role::steps)) return;
        const auto hider = std::ranges::find_if(offers_, [&](const Offer& offer) {
            return offer.is_own && (is_fortran() ? lower(offer.name) : offer.name) == "steps";
        });
        diagnostics_.error(
            *steps_line_,
            fmt::format("'{}' has STEPS, but does not ask how many iterations to make", kernel_.fire.name),
            hider != offers_.end()
                ? fmt::format("the '{}' of {} hides the built-in argument; rename it", hider->name,
                              udop_.name)
                : fmt::format("add the argument '{}'", is_fortran() ? "integer :: steps" : "long steps"));
    }

    void check_opencl_function() {
        if (kernel_.fire.returns_status)
            diagnostics_.error(kernel_.fire.place, "an @opencl kernel returns void");
        else if (udop_.stream)
            diagnostics_.error(kernel_.place,
                               fmt::format("an @opencl kernel cannot end the STREAM of {}", udop_.name),
                               "it returns no status; without STREAM, a source fires 'count' times");
    }

    void warn_of_missing_box() {
        std::vector<std::string_view> missing;
        const bool needs_pack =
            udop_.pack && udop_.pack->first_split != none && !asks(kernel_.fire, Role::pack_box);
        for (const Offer& offer : offers_) {
            const bool is_needed =
                offer.role == Role::box_begin || offer.role == Role::box_end ||
                (needs_pack && (offer.role == Role::pack_begin || offer.role == Role::pack_end));
            if (is_needed && !asks(kernel_.fire, offer.role, offer.index)) missing.push_back(offer.name);
        }
        if (missing.empty()) return;
        diagnostics_.warning(kernel_.fire.place,
                             fmt::format("'{}' cannot know its box: it does not ask for {}",
                                         kernel_.fire.name, fmt::join(missing, ", ")),
                             "under SPLIT a kernel must compute the box that it is given, and no more");
    }

    void warn_of_misuse(const Argument& argument) {
        if (argument.role == Role::state && !(kernel_.setup && asks(*kernel_.setup, Role::state_slot)))
            diagnostics_.warning(argument.place, "'state' will be null, since no SETUP function sets it");
        const bool is_input = argument.role == Role::input;
        if ((!is_input && argument.role != Role::output) || argument.is_view || is_fortran()) return;
        if (kernel_.language != Language::c && parse_c_type(argument.type).is_alias()) return;
        const PortDeclaration& port = port_of(argument, udop_);
        if (is_cut(port) && (port.axes.size() > 1 || port.any_shape) &&
            !asks(kernel_.fire, is_input ? Role::input_stride : Role::output_stride, argument.index))
            diagnostics_.warning(argument.place,
                                 fmt::format("'{}' does not ask for {}_stride", kernel_.fire.name, port.name),
                                 "under SPLIT an array is not dense, and each port has strides of its own");
    }

    Kernel& kernel_;
    const Udop& udop_;
    std::optional<Place> steps_line_;
    Diagnostics& diagnostics_;
    std::vector<Offer> offers_;  ///< The UDOP's own names first.
};

}  // namespace

void bind_arguments(Kernel& kernel, const Udop& udop, const std::optional<Place>& steps_line,
                    Diagnostics& diagnostics) {
    if (udop.pack && kernel.language == Language::fortran)
        return diagnostics.error(
            kernel.place,
            fmt::format("a Fortran kernel cannot take the [{}...] of {}", udop.pack->name, udop.name),
            "declare a UDOP with a fixed number of axes");
    Binder(kernel, udop, steps_line, diagnostics).bind();
}

void restrict_type(Kernel& kernel, const std::string& variable, ElementType type, const Place& place) {
    const ElementType known = kernel.only_types.emplace(variable, type).first->second;
    if (known != type)
        fail(place, fmt::format("{} is {} here, but {} elsewhere in the kernel {}", variable, to_string(type),
                                to_string(known), kernel.name));
}

}  // namespace udop
