#include <fmt/format.h>

#include "model/library/c_tokens.hpp"
#include "model/library/c_type.hpp"
#include "model/library/source_outline.hpp"
#include "model/library/text.hpp"
#include "model/library/tokens.hpp"

namespace udop {
namespace {

using namespace text;
using namespace tokens;
using TokenList = std::vector<std::string_view>;

constexpr std::size_t max_scopes = 256;
constexpr std::size_t max_names_in_a_declaration = 64;

/// A word that says nothing about a type, or a macro whose name shows that it stands for one.
bool is_decoration(std::string_view token) {
    const auto has = [&](std::string_view part) { return token.find(part) != std::string_view::npos; };
    return is_any_of(token, {"restrict", "__restrict", "__restrict__", "register", "__extension__"}) ||
           (is_capitals(token) && (has("RESTRICT") || has("UNUSED")));
}

TokenList without_attributes(Tokens tokens) {
    TokenList kept;
    for (std::size_t i = 0; i < tokens.size();) {
        if (is_any_of(tokens[i], {"__attribute__", "__declspec", "alignas", "_Alignas", "__launch_bounds__"}))
            i = skip(tokens, i + 1);
        else if (tokens[i] == "[" && at(tokens, i + 1) == "[")
            i = skip(tokens, i);
        else if (!is_decoration(tokens[i++]))
            kept.push_back(tokens[i - 1]);
    }
    return kept;
}

/// Joins tokens as a person would: "const udop::View<float, 2> &".
std::string spell(Tokens tokens) {
    std::string spelling;
    for (const std::string_view token : tokens) {
        const char last = spelling.empty() ? ' ' : spelling.back();
        const bool after_word = is_name_part(last) || last == '>';
        if (last == ',' || (after_word && (is_name_part(token.front()) || is_any_of(token, {"*", "&", "("}))))
            spelling += ' ';
        spelling += token;
    }
    return spelling;
}

/// Where the name stands in the declaration of an argument, if it has one.
std::optional<std::size_t> find_name(Tokens tokens) {
    std::size_t end = find(tokens, "[", Angles::brackets);
    const std::size_t group = find(tokens, "(", Angles::brackets);
    if (group < end && is_any_of(at(tokens, group + 1), {"*", "&"})) end = skip(tokens, group) - 1;
    if (end < 2 || !is_name(tokens[end - 1]) || is_type_keyword(tokens[end - 1]) || tokens[end - 2] == "::")
        return std::nullopt;
    const bool follows_a_type = std::ranges::any_of(tokens.first(end - 1), [](std::string_view token) {
        return !is_any_of(token, {"const", "volatile", "struct", "class", "union", "enum"});
    });
    return follows_a_type ? std::optional(end - 1) : std::nullopt;
}

/// Takes the name out of a declaration, and turns an array into the pointer that it stands for.
TokenList type_around(Tokens tokens, std::size_t name) {
    TokenList type(tokens.begin(), tokens.begin() + static_cast<std::ptrdiff_t>(name));
    Tokens after = tokens.subspan(name + 1);
    if (at(after, 0) == "[") {
        after = after.subspan(skip(after, 0));
        if (after.empty())
            type.emplace_back("*");
        else
            type.insert(type.end(), {"(", "*", ")"});
    }
    type.insert(type.end(), after.begin(), after.end());
    return type;
}

/// Judges the tokens around a function's name and arguments.
void read_result(Signature& signature, Tokens before, Tokens after) {
    const std::size_t arrow = find(after, "->");
    const Tokens result = arrow < after.size() ? after.subspan(arrow + 1) : before;
    TokenList type;
    for (std::size_t i = 0; i < result.size(); i = skip(result, i))
        if (is_type_keyword(result[i]) || is_any_of(result[i], {"*", "&", "int32_t"}))
            type.push_back(result[i]);
    const std::string spelling = spell(type);
    signature.function.returns_status = is_any_of(spelling, {"int", "signed int", "int32_t"});
    const bool runs_on_device = contains(before, "__global__") || contains(before, "__device__");
    if (runs_on_device && !contains(before, "__host__")) {
        signature.obstacle = "runs on the device";
        signature.remedy = "a @cuda kernel is a host function that launches device code on its 'stream'";
    } else if (spelling != "void" && !signature.function.returns_status) {
        signature.obstacle = "must return void or int";
        signature.remedy = "results go to outputs; an int is a status, and 0 means success";
    }
}

class Scanner {
public:
    explicit Scanner(SourcePtr file) : file_(std::move(file)) {}

    SourceOutline scan() && {
        CTokens source = tokenize_c(file_->text);
        const TokenList code = without_attributes(source.code);
        outline_.comment_lines = std::move(source.comment_lines);
        outline_.includes = std::move(source.includes);
        outline_.uses_cpp = std::ranges::any_of(code, [](auto token) {
            return is_any_of(token, {"::", "namespace", "template", "constexpr"});
        });
        for (Tokens rest = code; !rest.empty();) rest = rest.subspan(read_declaration(rest));
        return std::move(outline_);
    }

private:
    /// Reads up to the end of a declaration, or into or out of a scope, and says how many tokens that took.
    std::size_t read_declaration(Tokens code) {
        std::size_t end = 0;
        while (end < code.size() && !is_any_of(code[end], {";", "{", "}"})) end = skip(code, end);
        const Tokens head = code.first(end);
        const bool has_body = at(code, end) == "{";
        const std::size_t keyword = find(head, "namespace");
        if (at(code, end) == "}") {
            if (!scopes_.empty()) scopes_.pop_back();
        } else if (has_body && keyword < end) {
            enter_scope(spell(head.subspan(keyword + 1)), code[end]);
        } else if (has_body && !head.empty() && head.back().starts_with('"')) {
            enter_scope({}, code[end]);  // extern "C"
        } else {
            if (is_any_of(at(head, 0), {"using", "typedef"}))
                read_alias(head);
            else
                read_functions(head, has_body);
            return skip(code, end);
        }
        return end + 1;
    }

    void enter_scope(std::string name, std::string_view brace) {
        if (scopes_.size() == max_scopes)
            throw TextError(fmt::format("namespaces are nested more than {} deep", max_scopes),
                            place_of(file_, brace).span.offset);
        scopes_.push_back(std::move(name));
    }

    /// An adapter must know a View when it sees one; all other aliases are left to the compiler.
    void read_alias(Tokens head) {
        if (!contains(head, "View") || head.size() < 4) return;
        const Tokens type = head[0] == "using" ? head.subspan(3) : head.subspan(1, head.size() - 2);
        if (type.size() > 1)
            view_aliases_[head[0] == "using" ? head[1] : head.back()].assign(type.begin(), type.end());
    }

    /// Any name before a '(' may be a function: one more, such as a macro's call, does no harm.
    void read_functions(Tokens head, bool has_body) {
        std::vector<std::string> template_parameters;
        if (const std::size_t keyword = find(head, "template"); keyword < head.size()) {
            const Tokens list = inside(head, keyword + 1, Angles::brackets);
            if (list.empty()) return;  // A specialisation or an instantiation of what was declared before.
            template_parameters = read_template_parameters(list);
            head = head.subspan(skip(head, keyword + 1, Angles::brackets));
        }
        head = head.first(find(head, "="));
        std::vector<std::size_t> names;
        for (std::size_t i = 1; i < head.size(); i = skip(head, i))
            if (at(head, i + 1) == "(" && is_name(head[i]) && !is_type_keyword(head[i]) && head[i - 1] != ")")
                names.push_back(i);
        // Each costs a pass over the head. A function comes after any list of macros.
        for (const std::size_t name :
             std::span(names).last(std::min(names.size(), max_names_in_a_declaration))) {
            outline_.functions.push_back(read_signature(head, name));
            outline_.functions.back().function.template_parameters = template_parameters;
            outline_.functions.back().is_definition = has_body;
        }
    }

    /// One that is not a type keeps its whole spelling; one with a default needs nothing from us.
    static std::vector<std::string> read_template_parameters(Tokens list) {
        std::vector<std::string> names;
        for (Tokens parameter : split_list(list, Angles::brackets)) {
            const std::size_t equals = find(parameter, "=");
            const bool is_type =
                equals == 2 && !is_type_keyword(parameter[0]) && !parameter[0].ends_with("_t");
            if (is_type)
                names.emplace_back(parameter[1]);
            else if (equals == parameter.size())
                names.push_back(spell(parameter));
        }
        return names;
    }

    [[nodiscard]] Signature read_signature(Tokens head, std::size_t name) const {
        Signature signature{
            .function = {.name = std::string(head[name]), .place = place_of(file_, head[name])}};
        std::size_t first = name;
        while (first >= 2 && head[first - 1] == "::" && is_name(head[first - 2])) first -= 2;
        std::vector<std::string> scopes = scopes_;
        if (first < name) scopes.push_back(spell(head.subspan(first, name - 1 - first)));
        std::erase(scopes, "");
        signature.function.scope = fmt::to_string(fmt::join(scopes, "::"));

        const Tokens list = inside(head, name + 1);
        const std::vector<Tokens> declarations = split_list(list, Angles::brackets);
        if (declarations.size() > max_arguments) {
            signature.obstacle = fmt::format("has more than {} arguments", max_arguments);
            return signature;
        }
        if (list.size() != 1 || list.front() != "void")
            for (const Tokens declaration : declarations)
                if (!declaration.empty()) signature.function.arguments.push_back(read_argument(declaration));
        read_result(signature, head.first(first), head.subspan(skip(head, name + 1)));
        return signature;
    }

    [[nodiscard]] Argument read_argument(Tokens declaration) const {
        Argument argument{.place = place_of(file_, declaration.front())};
        declaration = declaration.first(find(declaration, "=", Angles::brackets));
        TokenList type(declaration.begin(), declaration.end());
        if (const std::optional<std::size_t> name = find_name(declaration)) {
            argument.name = declaration[*name];
            argument.place = place_of(file_, declaration[*name]);
            type = type_around(declaration, *name);
        }
        for (auto token = type.begin(); token != type.end(); token++) {
            const auto alias = view_aliases_.find(*token);
            if (alias == view_aliases_.end()) continue;
            type.insert(type.erase(token), alias->second.begin(), alias->second.end());
            break;
        }
        argument.type = spell(type);
        const CType parsed = parse_c_type(argument.type);
        argument.is_view = parsed.is_view;
        argument.is_writable = (parsed.is_view || parsed.pointers > 0) && !parsed.is_const;
        return argument;
    }

    SourcePtr file_;
    SourceOutline outline_;
    std::vector<std::string> scopes_;  ///< Empty for one without a name.
    std::map<std::string_view, TokenList> view_aliases_;
};

}  // namespace

SourceOutline outline_c(const SourcePtr& file) { return Scanner(file).scan(); }

}  // namespace udop
