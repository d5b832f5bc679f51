#include "starter/skeletons.hpp"

#include <fmt/format.h>

#include "model/library/declaration_text.hpp"
#include "model/library/text.hpp"

namespace udop {
using text::names_of;

FreshNames::FreshNames(const Component& component) {
    const Udop& udop = component.udop;
    for (const std::vector<std::string>& names :
         {names_of(udop.inputs), names_of(udop.outputs), names_of(udop.parameters), names_of(udop.types),
          udop.dimensions, names_of(component.kernels)})
        for (const std::string& name : names) taken_.insert(text::lower(name));
}

std::string FreshNames::like(const std::string& wish) {
    std::string name = wish;
    for (int number = 2; !taken_.insert(text::lower(name)).second; number++)
        name = wish + std::to_string(number);
    return name;
}

std::string FreshNames::for_kernel(const Udop& udop, std::string_view suffix) {
    std::string name;
    for (const char c : udop.name) {
        if (c >= 'A' && c <= 'Z' && !name.empty() && name.back() >= 'a') name += '_';
        name += c;
    }
    return like(fmt::format("{}_{}", text::lower(name), suffix));
}

std::vector<std::string> FreshNames::for_split(const Udop& udop) {
    // Dimensions are mostly I, J and K or H and W, and Fortran cannot tell i from I.
    constexpr std::string_view letters = "tzyx";
    std::vector<std::string> names;
    for (const char letter : letters.substr(letters.size() - udop.split.size()))
        names.push_back(like({letter}));
    return names;
}

std::string call_text(const std::string& head, const std::vector<std::string>& arguments,
                      std::string_view continuation) {
    constexpr std::size_t margin = 100;
    std::string text, line = head + '(';
    const std::size_t indent = line.size();
    for (const std::string& argument : arguments) {
        if (line.size() > indent && line.size() + argument.size() > margin) {
            text += fmt::format("{},{}\n", line, continuation);
            line.assign(indent, ' ');
        }
        line += (line.size() > indent ? ", " : "") + argument;
    }
    return text + line + ')';
}

std::string reduction_advice(const PortDeclaration& port, const Udop& udop) {
    return fmt::format("Accumulate {} into the {} in `{}`, which starts at the identity.",
                       udop.split.empty() ? "each term" : "this point", to_string(*port.reduction),
                       port.name);
}

}  // namespace udop
