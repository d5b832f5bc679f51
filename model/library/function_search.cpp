#include "model/library/function_search.hpp"

#include <fmt/format.h>

#include <set>
#include <tuple>

#include "model/library/block.hpp"
#include "model/library/fortran_type.hpp"
#include "model/library/plain_source.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

namespace fs = std::filesystem;
using namespace text;
using Sources = std::vector<const Source*>;

/// What the compiler reads when it is given `source`, in that order.
Sources with_includes(const Source* source) {
    Sources sources;
    std::set<const Source*> seen;
    for (Sources pending{source}; !pending.empty();) {
        const Source* next = pending.back();
        pending.pop_back();
        if (!seen.insert(next).second) continue;
        sources.push_back(next);
        pending.insert(pending.end(), next->includes.rbegin(), next->includes.rend());
    }
    return sources;
}

bool needs_plain_copies(const Source* source) {
    return std::ranges::any_of(with_includes(source), &Source::needs_plain_copy);
}

/// The functions of the file itself that a name, which may be qualified, can stand for.
std::vector<const Signature*> functions_named(const Source& source, std::string_view name) {
    const std::string wanted = "::" + (is_fortran(source.kind) ? lower(name) : std::string(name));
    const std::string_view last_part = std::string_view(wanted).substr(wanted.rfind(':') + 1);
    std::vector<const Signature*> found;
    for (const Signature& signature :
         std::ranges::equal_range(source.outline.functions, last_part, {}, &Signature::name))
        if (("::" + signature.function.scope + "::" + signature.function.name).ends_with(wanted))
            found.push_back(&signature);
    return found;
}

fs::path absolute_path(const Source& source) {
    return absolute_beside(*source.file, source.file->path.filename());
}

class Search {
public:
    Search(Kernel& kernel, const FunctionNames& names, const Source& annotated, Sources sources)
        : kernel_(kernel), names_(names), annotated_(annotated), sources_(std::move(sources)) {
        if (!contains(sources_, &annotated)) sources_.push_back(&annotated);
    }

    void run(SourceFiles& files) {
        if (!is_translation_unit(annotated_.kind) && definer_of(names_.fire) == nullptr) add_companion(files);
        const Source& home = choose_home();
        kernel_.file = absolute_path(home);
        kernel_.language = language_of(home);
        if (kernel_.language == Language::fortran && kernel_.target == Target::cuda)
            fail(kernel_.place, "a Fortran kernel cannot have the target @cuda");
        kernel_.fire = function(names_.fire, home);
        if (!names_.setup.empty()) kernel_.setup = function(names_.setup, home);
        if (!names_.finish.empty()) kernel_.finish = function(names_.finish, home);
        if (!names_.shape.empty()) kernel_.shape = function(names_.shape, home);
        if (kernel_.language == Language::opencl) return;  // It is one program, with what it includes.
        list_files(home);
    }

private:
    void list_files(const Source& home) {
        const Sources included = with_includes(&home);
        Sources compiled{&home};
        for (const Source* source : sources_) {
            if (!is_translation_unit(source->kind) || contains(included, source) ||
                contains(compiled, source))
                continue;
            compiled.push_back(source);
            kernel_.sources.push_back(absolute_path(*source));
        }
        if (std::ranges::none_of(compiled, needs_plain_copies)) return;
        std::vector<fs::path> files = kernel_.sources;
        files.push_back(kernel_.file);
        try {
            kernel_.plain_copies = plain_copies_of(std::move(files));
        } catch (const Error& error) {
            fail(kernel_.place, error.what());
        }
    }

    /// Among overloads: one that can be called, with a body, that follows the KERNEL block most closely.
    [[nodiscard]] const Signature* best_in(const Source& source, std::string_view name) const {
        const auto demerit = [&](const Signature& signature) {
            const Place& place = signature.function.place;
            // Unsigned, so that what comes before the block is farther than all that follows it.
            const std::size_t distance = place.span.offset - kernel_.place.span.offset;
            return std::tuple(!signature.obstacle.empty(), !signature.is_definition,
                              place.file != kernel_.place.file, distance);
        };
        const Signature* best = nullptr;
        for (const Source* part : with_includes(&source))
            for (const Signature* signature : functions_named(*part, name))
                if (best == nullptr || demerit(*signature) < demerit(*best)) best = signature;
        return best;
    }

    [[nodiscard]] bool defines(const Source& source, std::string_view name) const {
        const Signature* signature = best_in(source, name);
        return signature != nullptr && signature->is_definition;
    }

    [[nodiscard]] const Source* definer_of(std::string_view name) const {
        if (defines(annotated_, name)) return &annotated_;
        const auto found =
            std::ranges::find_if(sources_, [&](const Source* source) { return defines(*source, name); });
        return found == sources_.end() ? nullptr : *found;
    }

    void add_companion(SourceFiles& files) {
        Sources companions = annotated_.includers;
        for (const char* ending : {".c", ".cpp", ".cc", ".cxx", ".cu", ".cl", ".f90", ".F90", ".f", ".F"}) {
            const fs::path sibling = fs::path(annotated_.file->path).replace_extension(ending);
            if (std::error_code error; fs::is_regular_file(sibling, error))
                companions.push_back(files.open(sibling, kernel_.place));
        }
        const auto found = std::ranges::find_if(companions, [&](const Source* source) {
            return source != nullptr && defines(*source, names_.fire);
        });
        if (found != companions.end()) sources_.push_back(*found);
    }

    /// The first function that including `source` would not declare.
    [[nodiscard]] std::string_view missing_from(const Source& source) const {
        for (const std::string_view name : {names_.fire, names_.setup, names_.finish, names_.shape})
            if (!name.empty() && best_in(source, name) == nullptr) return name;
        return {};
    }

    /// The file that the adapter includes. One with the kernel's body lets the compiler inline it.
    [[nodiscard]] const Source& choose_home() const {
        const Source* definer = definer_of(names_.fire);
        Sources choices = {is_translation_unit(annotated_.kind) ? &annotated_ : definer, definer,
                           &annotated_};
        choices.insert(choices.end(), sources_.begin(), sources_.end());
        for (const Source* choice : choices)
            if (choice != nullptr && missing_from(*choice).empty()) return *choice;

        const Source& nearest = definer != nullptr ? *definer : annotated_;
        const std::string_view name = missing_from(nearest);
        const std::string file = nearest.file->path.filename();
        if (definer_of(name) != nullptr)
            fail(place_of(annotated_.file, name),
                 fmt::format("'{}' is not declared in {}, which defines '{}'", name, file, names_.fire),
                 "one file must declare all of a kernel's functions, or include a header that does");
        const auto closest = closest_spelling(name, names_of_functions(nearest));
        fail(place_of(annotated_.file, name), fmt::format("cannot find the function '{}' in {}", name, file),
             closest ? fmt::format("did you mean '{}'?", *closest)
                     : "name the file that defines it with SOURCES; a function that a macro makes needs a "
                       "prototype");
    }

    static std::vector<std::string> names_of_functions(const Source& source) {
        std::vector<std::string> names;
        for (const Signature& signature : source.outline.functions) names.push_back(signature.function.name);
        return names;
    }

    [[nodiscard]] Language language_of(const Source& home) const {
        if (kernel_.target == Target::opencl) {
            if (home.kind == FileKind::opencl || home.kind == FileKind::header) return Language::opencl;
            fail(kernel_.place,
                 fmt::format("{} is not in a .cl file, so its target cannot be @opencl", kernel_.name));
        }
        if (home.kind == FileKind::opencl)
            fail(kernel_.place, fmt::format("{} is OpenCL C, so its target is @opencl", kernel_.name));
        if (is_fortran(home.kind)) return Language::fortran;
        if (home.kind == FileKind::cuda || home.kind == FileKind::cuda_header) return Language::cuda;
        if (!is_translation_unit(home.kind) && kernel_.target == Target::cuda) return Language::cuda;
        if (home.kind == FileKind::header) return home.outline.uses_cpp ? Language::cpp : Language::c;
        return home.kind == FileKind::c ? Language::c : Language::cpp;
    }

    [[nodiscard]] Function function(std::string_view name, const Source& home) const {
        const Signature* signature = best_in(home, name);
        // A prototype may leave out the arguments' names.
        const Source* definer = signature->is_definition ? nullptr : definer_of(name);
        if (definer != nullptr && !is_fortran(definer->kind) &&
            index_of(signature->function.arguments, "") != none)
            signature = best_in(*definer, name);
        if (!signature->obstacle.empty())
            fail(signature->function.place, fmt::format("'{}' {}", name, signature->obstacle),
                 signature->remedy);
        Function found = signature->function;
        if (is_fortran(home.kind))
            for (Argument& argument : found.arguments) resolve_kind(argument);
        return found;
    }

    /// A kind may be named in a module of another source.
    void resolve_kind(Argument& argument) const {
        const FortranType type = parse_fortran_type(argument.type);
        for (const Source* source : sources_) {
            const auto kind = source->outline.kinds.find(std::string(type.kind));
            if (kind == source->outline.kinds.end() || type.base == "character") continue;
            argument.type = fmt::format("{}({})", type.base, kind->second);
            return;
        }
    }

    Kernel& kernel_;
    const FunctionNames& names_;
    const Source& annotated_;
    Sources sources_;  ///< With the annotated file.
};

}  // namespace

void find_functions(Kernel& kernel, const FunctionNames& names, const Source& annotated,
                    const Sources& sources, SourceFiles& files) {
    Search(kernel, names, annotated, sources).run(files);
}

}  // namespace udop
