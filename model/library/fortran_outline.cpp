#include "model/library/fortran_statements.hpp"
#include "model/library/fortran_type.hpp"
#include "model/library/source_outline.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;
using namespace tokens;

/// The type of an undeclared name, by its first letter.
using ImplicitTypes = std::map<char, std::string>;

struct Scope {
    enum class Kind { module, procedure, other };
    Kind kind = Kind::other;
    std::string name;
    ImplicitTypes implicit_types;
    /// For a procedure that an adapter could call: its signature so far, and its result if it has one.
    std::optional<Signature> signature;
    std::optional<Argument> result;
    /// For a module: whether each name is public. The empty name stands for all others.
    std::map<std::string_view, bool> is_public;
};

void set_shape(Argument& argument, Tokens bounds) {
    const std::vector<Tokens> axes = split_list(bounds);
    argument.fortran_rank = static_cast<int>(axes.size());
    argument.is_assumed_shape = !bounds.empty() && bounds.back() == ":";
}

class FortranScanner {
public:
    explicit FortranScanner(SourcePtr file) : file_(std::move(file)), text_(lower(file_->text)) {}

    SourceOutline scan(bool fixed_form) && {
        for (std::string_view line : lines(file_->text))
            if (take(line, "!///")) outline_.comment_lines.push_back(line);
        for (const FortranStatement& statement : read_fortran_statements(text_, fixed_form)) read(statement);
        while (scopes_.size() > 1) leave_scope();
        return std::move(outline_);
    }

private:
    [[nodiscard]] Place place(std::string_view token) const {
        return {file_, {static_cast<std::size_t>(token.data() - text_.data()), token.size()}};
    }

    void read(Tokens statement) {
        // No word is reserved, so an assignment may start like anything.
        if (find(statement, "=") < statement.size() && find(statement, "::") == statement.size()) return;
        if (is_end(statement)) {
            if (scopes_.size() > 1) leave_scope();
        } else if (!enter_procedure(statement) && !enter_other(statement)) {
            read_specification(statement);
        }
    }

    static bool is_end(Tokens statement) {
        if (!statement[0].starts_with("end")) return false;
        const std::string_view what = statement[0] == "end" ? at(statement, 1) : statement[0].substr(3);
        return is_any_of(
            what, {"", "subroutine", "function", "module", "submodule", "program", "interface", "type"});
    }

    Scope& enter(Scope::Kind kind, std::string_view name) {
        return scopes_.emplace_back(Scope{kind, std::string(name), scopes_.back().implicit_types});
    }

    bool enter_other(Tokens statement) {
        const bool defines_type =
            statement[0] == "type" && at(statement, 1) != "(" && at(statement, 1) != "is";
        if (statement[0] == "module" && statement.size() == 2)
            enter(Scope::Kind::module, statement[1]);
        else if (defines_type || is_any_of(statement[0], {"program", "submodule", "interface", "abstract"}))
            enter(Scope::Kind::other, {});
        else
            return false;
        return true;
    }

    bool enter_procedure(Tokens statement) {
        std::optional<std::string> type;
        while (!is_any_of(at(statement, 0), {"subroutine", "function"})) {
            if (is_any_of(at(statement, 0),
                          {"pure", "impure", "elemental", "recursive", "non_recursive", "module"}))
                statement = statement.subspan(1);
            else if (type || !(type = take_fortran_type(statement, outline_.kinds)))
                return false;
        }
        if (!is_name(at(statement, 1))) return false;
        const bool is_callable = scopes_.size() == 1 || scopes_.back().kind == Scope::Kind::module;
        Function function{
            .name = std::string(statement[1]), .scope = scopes_.back().name, .place = place(statement[1])};
        Scope& scope = enter(Scope::Kind::procedure, function.name);
        if (!is_callable) return true;

        if (at(statement, 2) == "(")
            for (const std::string_view name : inside(statement, 2))
                if (name != ",")
                    function.arguments.push_back(
                        {.name = std::string(name), .place = place(name), .is_writable = true});
        function.fortran_binding = binding_in(statement.subspan(2));
        if (statement[0] == "function") {
            const std::string_view result = at(statement, find(statement.subspan(2), "result") + 4);
            scope.result = {.name = result.empty() ? function.name : std::string(result),
                            .type = type.value_or("")};
        }
        scope.signature = {.function = std::move(function), .is_definition = true};
        if (std::vector<Argument>& arguments = scope.signature->function.arguments;
            arguments.size() > max_arguments) {
            arguments.clear();
            scope.signature->obstacle = "has more than " + std::to_string(max_arguments) + " arguments";
        }
        return true;
    }

    /// From the file's own text, since the name in it keeps its case.
    [[nodiscard]] std::string binding_in(Tokens suffix) const {
        const std::size_t keyword = find(suffix, "bind");
        if (at(suffix, keyword + 1) != "(") return {};
        const std::size_t begin = place(suffix[keyword]).span.offset;
        return file_->text.substr(begin,
                                  place(suffix[skip(suffix, keyword + 1) - 1]).span.offset + 1 - begin);
    }

    void leave_scope() {
        Scope scope = std::move(scopes_.back());
        scopes_.pop_back();
        if (!scope.signature) return;
        const auto type_implicitly = [&](Argument& argument) {
            const char letter = argument.name.front();
            if (argument.type.empty()) argument.type = scope.implicit_types[letter];
            if (argument.type.empty()) argument.type = letter >= 'i' && letter <= 'n' ? "integer" : "real";
        };
        Signature& signature = outline_.functions.emplace_back(std::move(*scope.signature));
        std::ranges::for_each(signature.function.arguments, type_implicitly);
        if (scope.result) type_implicitly(*scope.result);
        signature.function.returns_status = scope.result.has_value();

        const auto& access = scopes_.back().is_public;
        const auto rule = access.find(access.contains(scope.name) ? std::string_view(scope.name) : "");
        if (rule != access.end() && !rule->second) {
            signature.obstacle = "is private to its module";
            signature.remedy = "add 'public :: " + scope.name + "'";
        } else if (scope.result && !scope.result->type.starts_with("integer")) {
            signature.obstacle = "must be a subroutine or an integer function";
            signature.remedy = "results go to outputs; an integer is a status, and 0 means success";
        }
    }

    void read_specification(Tokens statement) {
        const std::string_view first = statement[0];
        if (first == "implicit") {
            std::ranges::for_each(split_list(statement.subspan(1)),
                                  [&](Tokens rule) { read_implicit(rule); });
        } else if (first == "use" || first == "parameter") {
            const std::size_t only = find(statement, ":");
            const Tokens list = first == "use" ? statement.subspan(only < statement.size() ? only + 1 : 0)
                                               : inside(statement, 1);
            std::ranges::for_each(split_list(list), [&](Tokens entity) { read_kind(entity); });
        } else if (const std::optional<std::string> type = take_fortran_type(statement, outline_.kinds)) {
            const std::size_t colons = find(statement, "::");
            if (colons == statement.size())
                declare(*type, {}, statement);
            else
                declare(*type, split_list(statement.first(colons)), statement.subspan(colons + 1));
        } else if (is_any_of(first, {"dimension", "pointer", "value", "intent", "public", "private"})) {
            const std::size_t end = first == "intent" ? skip(statement, 1) : 1;
            if (statement.size() == 1) scopes_.back().is_public[""] = first != "private";
            declare({}, {statement.first(end)},
                    statement.subspan(at(statement, end) == "::" ? end + 1 : end));
        }
    }

    /// Reads `real*8 (a-h, o-z)`.
    void read_implicit(Tokens rule) {
        std::size_t last = 0;
        for (std::size_t i = 0; i < rule.size(); i = skip(rule, i)) last = i;
        Tokens spelling = rule.first(last);
        const std::optional<std::string> type = take_fortran_type(spelling, outline_.kinds);
        for (const Tokens range : split_list(inside(rule, last)))
            for (char letter = 'a'; type && !range.empty() && letter <= 'z'; letter++)
                if (letter >= range.front().front() && letter <= range.back().front())
                    scopes_.back().implicit_types[letter] = *type;
    }

    /// Reads `dp = kind(1d0)` and `dp => real64`.
    void read_kind(Tokens entity) {
        if (!is_any_of(at(entity, 1), {"=", "=>"})) return;
        if (const std::optional<int> kind = evaluate_kind(entity.subspan(2), outline_.kinds))
            outline_.kinds[std::string(entity[0])] = *kind;
    }

    void declare(const std::string& type, const std::vector<Tokens>& attributes, Tokens entities) {
        Scope& scope = scopes_.back();
        for (const Tokens entity : split_list(entities)) {
            Argument* argument = entity.empty() ? nullptr : find_argument(entity[0]);
            for (const Tokens attribute : attributes) {
                const std::string_view word = at(attribute, 0);
                if (word == "parameter") read_kind(entity);
                if (word == "public" || word == "private") scope.is_public[at(entity, 0)] = word == "public";
                if (argument != nullptr) apply(attribute, *argument);
            }
            if (argument == nullptr) continue;
            if (argument->type.empty()) argument->type = type;
            if (at(entity, 1) == "(") set_shape(*argument, inside(entity, 1));
        }
    }

    Argument* find_argument(std::string_view name) {
        Scope& scope = scopes_.back();
        if (!scope.signature) return nullptr;
        if (scope.result && scope.result->name == name) return &*scope.result;
        std::vector<Argument>& arguments = scope.signature->function.arguments;
        const int index = index_of(arguments, name);
        return index == none ? nullptr : &arguments[index];
    }

    void apply(Tokens attribute, Argument& argument) {
        const std::string_view word = at(attribute, 0);
        if (word == "dimension") set_shape(argument, inside(attribute, 1));
        argument.is_fortran_pointer |= word == "pointer";
        argument.is_fortran_value |= word == "value";
        if (word == "value" || (word == "intent" && attribute.size() == 4 && attribute[2] == "in"))
            argument.is_writable = false;
        if (std::optional<Signature>& signature = scopes_.back().signature;
            signature && word == "allocatable") {
            signature->obstacle = "has the allocatable argument '" + argument.name + "'";
            signature->remedy = "the arrays are made for the kernel; a SHAPE function sets their extents";
        }
    }

    SourcePtr file_;
    std::string text_;  ///< In small letters.
    SourceOutline outline_;
    std::vector<Scope> scopes_{1};  ///< The first is the file.
};

}  // namespace

SourceOutline outline_fortran(const SourcePtr& file, bool fixed_form) {
    return FortranScanner(file).scan(fixed_form);
}

}  // namespace udop
