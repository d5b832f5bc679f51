#include "offload/translator/translate.hpp"

#include "offload/translator/host_edits.hpp"
#include "offload/translator/parse.hpp"
#include "offload/translator/shifts.hpp"

namespace udop::translator {
namespace {

constexpr std::string_view device_file =
    R"(// Written by udop-cc. Each loop has a struct for its variables, a kernel or two, and a launcher.
#include <udop/offload/call.hpp>

namespace {{
namespace offload = udop::offload;

[[maybe_unused]] const bool is_announced = (offload::announce(UDOP_BACKEND), true);

{}
{}}}  // namespace

{})";

bool opens_region(const Stmt* statement) {
    const auto* directive = dyn_cast<OMPExecutableDirective>(statement);
    return directive != nullptr && isOpenMPParallelDirective(directive->getDirectiveKind());
}

class Translator {
public:
    Translator(const Unit& unit, std::string tag)
        : unit_(unit),
          tag_(std::move(tag)),
          names_(unit.context),
          types_(unit.context, names_),
          shifted_(find_shifted_types(unit.functions)) {}

    void run(Translation& result) {
        for (const FunctionDecl* function : unit_.functions) find_orphans(function);
        for (const FunctionDecl* function : unit_.functions) visit(function->getBody(), function);
        for (Region& region : result.regions)
            if (const auto found = reasons_.find({region.file, region.line}); found != reasons_.end())
                region.reason = found->second;
        if (works_.empty()) return;
        for (const FunctionDecl* function : unit_.functions)
            if (!function->isTemplated()) check_whole(function);
        result.host = edit_host_code(works_, unit_.functions, unit_.context);
        result.device = fmt::format(device_file, types_.definitions(), structs_, launchers_);
    }

private:
    using Directives = std::vector<const OMPExecutableDirective*>;

    /// The works that a team comes to in this statement.
    static void find_works(const Stmt* statement, Directives& works) {
        const auto* directive = dyn_cast<OMPExecutableDirective>(statement);
        if (directive != nullptr && shares_work(directive) && !opens_region(directive))
            works.push_back(directive);
        if (directive != nullptr || isa<LambdaExpr>(statement)) return;
        for (const Stmt* child : children_of(statement)) find_works(child, works);
    }

    /// All or none, since arrays would go back and forth between them. Gives why not.
    std::string offload(const Directives& directives, const OMPExecutableDirective* region,
                        const FunctionDecl* function) {
        OffloadedWorks works;
        std::string structs, launchers;
        for (const OMPExecutableDirective* directive : directives) try {
                if (function->isTemplated() || function->isConstexpr() ||
                    !isa<CompoundStmt>(function->getBody()))
                    throw Refusal("it is in a template, or another function that cannot be changed");
                const Work work = read_work(
                    directive, opens_region(directive) ? Team() : read_team(region, function), function);
                check_memory(work);
                const std::string symbol = fmt::format("udop_loop_{}_{}", tag_, works_.size() + works.size());
                WorkCode code = write_work(work, symbol, unit_.context, names_, types_);
                structs += code.structs;
                launchers += code.launcher;
                works[directive] = {function, symbol, std::move(code.handovers), work.condition};
            } catch (const Refusal& refusal) {
                return opens_region(directive)
                           ? refusal.what()
                           : fmt::format("at line {}, {}", place_of(directive, unit_.context).getLine(),
                                         refusal.what());
            }
        works_.merge(works);
        structs_ += structs;
        launchers_ += launchers;
        return "";
    }

    void check_memory(const Work& work) const {
        for (const FunctionDecl* function : work.memory->functions()) check_whole(function);
        for (const Object& object : work.memory->objects())
            if (object.is_shared && object.variable == nullptr &&
                shifted_.contains(object.element->getUnqualifiedDesugaredType()))
                throw Refusal(fmt::format(
                    "'{}' may point outside its array, since this file moves pointers to {} backwards",
                    object.name, object.element.getAsString()));
    }

    void find_orphans(const FunctionDecl* function) {
        Directives orphans;
        find_works(function->getBody(), orphans);
        if (!orphans.empty()) orphans_[function] = offload(orphans, nullptr, function);
    }

    /// What became of the works in the functions that a region calls.
    void find_called(const Stmt* statement, std::set<const FunctionDecl*>& seen,
                     std::vector<std::string>& reasons) const {
        walk(statement, [&](const Stmt* node) {
            const FunctionDecl* function =
                isa<CallExpr>(node) ? definition_of(cast<CallExpr>(node)) : nullptr;
            if (function == nullptr || !llvm::is_contained(unit_.functions, function) ||
                !seen.insert(function).second)
                return;
            if (orphans_.contains(function)) reasons.push_back(orphans_.at(function));
            find_called(function->getBody(), seen, reasons);
        });
    }

    std::string offload_team(const OMPExecutableDirective* region, const FunctionDecl* function) {
        if (!isa<OMPParallelDirective>(region))
            return fmt::format("'{}' is not translated",
                               llvm::omp::getOpenMPDirectiveName(region->getDirectiveKind()).str());
        Directives works;
        find_works(region->getRawStmt(), works);
        if (!works.empty()) return offload(works, region, function);
        std::set<const FunctionDecl*> seen;
        std::vector<std::string> reasons;
        find_called(region->getRawStmt(), seen, reasons);
        return reasons.empty() ? "it has no 'for' or 'sections' whose work could be shared anew"
                               : std::ranges::max(reasons);
    }

    void record(const Stmt* region, const std::string& reason) {
        const PresumedLoc place = place_of(region, unit_.context);
        reasons_[{place.getFilename(), place.getLine()}] = reason;
    }

    void visit(const Stmt* statement, const FunctionDecl* function) {
        const auto* directive = dyn_cast<OMPExecutableDirective>(statement);
        if (directive == nullptr && !isa<LambdaExpr>(statement)) {
            for (const Stmt* child : children_of(statement)) visit(child, function);
            return;
        }
        if (opens_region(statement))
            record(statement, shares_work(statement) ? offload({directive}, nullptr, function)
                                                     : offload_team(directive, function));
        record_inner(statement, works_.contains(statement));
    }

    void record_inner(const Stmt* statement, bool is_on_device) {
        for (const Stmt* child : children_of(statement)) {
            if (opens_region(child))
                record(child,
                       is_on_device ? "" : "it lies within a lambda or a directive that runs on the CPU");
            record_inner(child, is_on_device || works_.contains(child));
        }
    }

    const Unit& unit_;
    std::string tag_;
    Names names_;
    TypeWriter types_;
    std::set<const Type*> shifted_;
    OffloadedWorks works_;
    std::map<const FunctionDecl*, std::string> orphans_;
    std::map<std::pair<std::string, unsigned>, std::string> reasons_;
    std::string structs_, launchers_;
};

}  // namespace

Translation translate(const Source& source, const std::string& tag) try {
    Translation result{find_regions(source.text, "it is in a system header, or a class inside a function")};
    parse(source, [&](const Unit& unit) {
        if (!unit.error.empty()) throw Refusal(unit.error);
        Translator(unit, tag).run(result);
    });
    return result;
} catch (const Refusal& refusal) {
    return {find_regions(source.text, refusal.what())};
}

}  // namespace udop::translator
