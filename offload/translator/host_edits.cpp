#include "offload/translator/host_edits.hpp"

#include <clang/Lex/Lexer.h>

#include "offload/translator/effects.hpp"

namespace udop::translator {
namespace {

constexpr std::string_view hooks =
    "int udop_offload_enter(void); void udop_offload_leave(const int*); void udop_offload_keep(void); "
    "void udop_offload_touch(const volatile void*, unsigned long, int); void udop_offload_touch_near(const "
    "volatile void*, int); "
    "void udop_offload_touch_all(int); void udop_offload_before_destructor(const char*); "
    "void udop_offload_note(const char*, const volatile void*, unsigned long); void "
    "udop_offload_forget(const char*); ";

bool calls(const Stmt* node, const Functions& functions) {
    return isa<CallExpr>(node) && functions.contains(definition_of(cast<CallExpr>(node)));
}

/// Those that hold a work, and those that call one of these. A caller can rely only on a function that no other file may replace.
struct Careful {
    Functions all;
    Functions reliable;

    Careful(const OffloadedWorks& works, const std::vector<const FunctionDecl*>& functions) {
        const auto add = [&](const FunctionDecl* function) {
            all.insert(function);
            if (!isa<CXXMethodDecl>(function) && !function->isWeak() &&
                !(function->isInlined() && function->isExternallyVisible()))
                reliable.insert(function);
        };
        for (const auto& entry : works) add(entry.second.function);
        for (std::size_t known = 0; std::exchange(known, all.size()) != all.size();)
            for (const FunctionDecl* function : functions)
                if (!function->isTemplated() && !function->isConstexpr() &&
                    isa<CompoundStmt>(function->getBody()) &&
                    has(function->getBody(), [&](const Stmt* node) { return calls(node, reliable); }))
                    add(function);
    }
};

/// The order of insertions at one place.
enum class Phase { after_last, before_statement, before_expression };

class Editor {
public:
    Editor(const OffloadedWorks& works, const std::vector<const FunctionDecl*>& functions,
           const ASTContext& context)
        : works_(works),
          context_(context),
          sources_(context.getSourceManager()),
          text_(sources_.getBufferData(sources_.getMainFileID())),
          careful_(works, functions),
          finder_(careful_.reliable) {}

    std::string edit(const std::vector<const FunctionDecl*>& functions) && {
        for (const FunctionDecl* function : functions)
            if (careful_.all.contains(function)) edit_function(function);
        const bool is_cpp = context_.getLangOpts().CPlusPlus;
        std::string result = fmt::format("{}{}{}{}\n{}", is_cpp ? "extern \"C\" { " : "", hooks, launchers_,
                                         is_cpp ? "} " : "", getters_declared_);
        std::size_t done = 0;
        for (const auto& [place, insertion] : insertions_) {
            const std::size_t offset = place.first;
            result += kept_text_.substr(done, offset - done) + insertion;
            done = offset;
        }
        return result + kept_text_.substr(done) + "\n" + getters_defined_;
    }

private:
    [[nodiscard]] std::size_t offset_of(SourceLocation location) const {
        return sources_.getFileOffset(sources_.getExpansionLoc(location));
    }
    [[nodiscard]] std::size_t end_of(const Stmt* statement) const {
        const SourceLocation last = sources_.getExpansionRange(statement->getEndLoc()).getEnd();
        return offset_of(last) + Lexer::MeasureTokenLength(last, sources_, context_.getLangOpts());
    }

    void insert(std::size_t offset, Phase phase, std::string code) {
        insertions_.emplace(std::pair(offset, phase), std::move(code));
    }

    /// A pragma needs a line to itself, and stays with the statement after it.
    void insert_before(const Stmt* statement, const std::string& code) {
        std::size_t offset = offset_of(statement->getBeginLoc());
        int line = static_cast<int>(place_of(statement, context_).getLine());
        for (StringRef before = text_.take_front(offset).rtrim();
             before.rsplit('\n').second.ltrim().starts_with("#pragma GCC ");
             before = text_.take_front(offset).rtrim()) {
            line -= static_cast<int>(text_.slice(before.rfind('\n') + 1, offset).count('\n'));
            offset = before.rfind('\n') + 1;
        }
        const bool is_pragma = text_.substr(offset).ltrim().starts_with("#");
        insert(offset, Phase::before_statement, is_pragma ? fmt::format("{}\n# {}\n", code, line) : code);
    }

    /// For any place where a statement may stand.
    void run_before(const Stmt* statement, const std::string& calls) {
        if (!calls.empty())
            insert_before(statement,
                          isa<DeclStmt>(statement) ? calls + "0; " : "if (" + calls + "0) {} else ");
    }

    void wrap(const Expr* expression, const std::string& calls) {
        if (calls.empty()) return;
        insert(offset_of(expression->getBeginLoc()), Phase::before_expression, "(" + calls);
        insert(end_of(expression), Phase::after_last, ")");
    }

    void edit_function(const FunctionDecl* function) {
        const Stmt* body = function->getBody();
        escaping_ = escaping_in(body);
        for (const auto& [directive, work] : works_)
            for (const Handover& handover : work.handovers)
                if (work.function == function && is_aggregate(handover.variable->getType()))
                    escaping_.insert(handover.variable);
        // A long jump would leave the notes behind.
        notes_locals_ = !has(body, [](const Stmt* node) {
            return isa<DeclRefExpr>(node) &&
                   cast<DeclRefExpr>(node)->getNameInfo().getAsString().ends_with("jmp");
        });
        insert(offset_of(body->getBeginLoc()) + 1, Phase::after_last,
               " int udop_is_kept __attribute__((cleanup(udop_offload_leave))) = udop_offload_enter(); ");
        for (const Stmt* statement : children_of(body)) edit_statement(statement, true);
    }

    [[nodiscard]] bool must_look_inside(const Stmt* statement) const {
        return has(statement,
                   [&](const Stmt* node) {
                       return works_.contains(node) || calls(node, careful_.reliable) || isa<LabelStmt>(node);
                   }) ||
               has_open_case(statement);
    }

    static bool has_open_case(const Stmt* statement) {
        return isa<SwitchCase>(statement) ||
               (!isa<SwitchStmt>(statement) && llvm::any_of(children_of(statement), has_open_case));
    }

    void edit_statement(const Stmt* statement, bool is_in_block) {
        if (works_.contains(statement)) return offer(statement, false);
        if (const auto* directive = dyn_cast<OMPExecutableDirective>(statement);
            directive != nullptr && directive->isStandaloneDirective()) {
            if (!isa<OMPBarrierDirective, OMPFlushDirective>(directive))
                insert_before(statement, "udop_offload_touch_all(1);");
            return;
        }
        if (must_look_inside(statement) && edit_parts(statement)) return;
        const std::string touches = prepare(statement);
        if (isa<DeclStmt>(statement) && !is_in_block && !touches.empty())
            throw Refusal("a declaration is the body of a statement");
        run_before(statement, touches);
        if (isa<DeclStmt>(statement) && is_in_block) watch(statement);
    }

    /// False for a statement that has to be taken as a whole.
    bool edit_parts(const Stmt* statement) {
        const Statements parts = children_of(statement);
        if (isa<CompoundStmt>(statement)) {
            for (const Stmt* part : parts) edit_statement(part, true);
        } else if (isa<LabelStmt, SwitchCase, AttributedStmt>(statement)) {
            edit_statement(parts.back(), false);
        } else if (const auto* region = dyn_cast<OMPParallelDirective>(statement)) {
            if (!has_plain_clauses(region)) run_before(statement, "udop_offload_touch_all(1), ");
            edit_statement(region->getRawStmt(), false);
        } else if (isa<IfStmt, ForStmt, WhileStmt, DoStmt, SwitchStmt>(statement)) {
            return edit_control(statement);
        } else {
            return false;
        }
        return true;
    }

    bool has_plain_clauses(const OMPParallelDirective* region) {
        return llvm::all_of(region->clauses(), [&](const OMPClause* clause) {
            if (isa<OMPPrivateClause, OMPSharedClause>(clause)) return true;
            return llvm::all_of(clause->children(), [&](const Stmt* item) {
                const auto* expression = dyn_cast_or_null<Expr>(item);
                const VarDecl* variable = expression == nullptr ? nullptr : variable_of(expression);
                if (const auto* holder = dyn_cast_or_null<OMPCapturedExprDecl>(variable))
                    return finder_.effects_of(holder->getInit(), escaping_).is_empty();
                return item == nullptr ||
                       (variable != nullptr ? variable->getType()->isScalarType()
                                            : finder_.effects_of(item, escaping_).is_empty());
            });
        });
    }

    bool edit_control(const Stmt* statement) {
        const auto* loop = dyn_cast<ForStmt>(statement);
        const auto* choice = dyn_cast<IfStmt>(statement);
        const Statements parts = children_of(statement);
        const Statements bodies = choice != nullptr
                                      ? Statements{choice->getThen(), choice->getElse()}
                                      : Statements{isa<DoStmt>(statement) ? parts.front() : parts.back()};
        const Stmt* start =
            loop != nullptr && isa_and_nonnull<DeclStmt>(loop->getInit()) ? loop->getInit() : nullptr;
        const auto is_odd = [&](const Stmt* part) {
            return isa<DeclStmt>(part) && (part != start || has_destructor(part));
        };
        if (llvm::any_of(parts, is_odd) || (choice != nullptr && choice->isConstexpr())) return false;
        if (start != nullptr) run_before(statement, prepare(start));
        for (const Stmt* part : parts) {
            if (llvm::is_contained(bodies, part))
                edit_statement(part, false);
            else if (part != start)
                wrap(cast<Expr>(part), prepare(part));
        }
        return true;
    }

    static bool has_destructor(const Stmt* declarations) {
        return llvm::any_of(declared_in(declarations), [](const VarDecl* variable) {
            return variable->getType().isDestructedType() != QualType::DK_none ||
                   variable->hasAttr<CleanupAttr>() || variable->getType()->isReferenceType();
        });
    }

    /// Edits what lies within a statement that is taken as a whole, and gives the calls that must come before it.
    std::string prepare(const Stmt* statement) {
        Effects effects = finder_.effects_of(statement, escaping_);
        const bool has_works = has(statement, [&](const Stmt* node) { return works_.contains(node); });
        walk(statement, [&](const Stmt* node) {
            if (works_.contains(node)) offer(node, true);
        });
        const std::vector<const CallExpr*>& careful = effects.careful_calls;
        const bool may_keep =
            !has_works && !effects.writes_anything && !has(statement, is_loop) &&
            (effects.is_empty() ||
             (careful.size() == 1 && finder_.effects_of(statement, escaping_, careful.front()).is_empty()));
        if (has_works || effects.writes_anything || (!careful.empty() && !may_keep))
            return "udop_offload_touch_all(1), ";
        // An outer call's arguments run after its `keep`, and the first callee takes that.
        for (const CallExpr* call : careful) wrap(call, "udop_offload_keep(), ");
        std::string touches = effects.reads_anything ? "udop_offload_touch_all(0), " : "";
        for (const auto& [variable, is_write] : effects.roots) {
            const std::string name = name_of(variable);
            touches += variable->getType()->isPointerType()
                           ? fmt::format("udop_offload_touch_near({}, {:d}), ", name, is_write)
                           : fmt::format("udop_offload_touch(&{0}, sizeof {0}, {1:d}), ", name, is_write);
        }
        return touches;
    }

    /// Tells the runtime of the arrays that a statement declares, and of destructors that will run.
    void watch(const Stmt* declarations) {
        std::string code;
        const auto add_token = [&](const char* cleanup) {
            code += fmt::format(" char udop_token{} __attribute__((cleanup({})));", ++tokens_, cleanup);
            return tokens_;
        };
        if (has_destructor(declarations) && !finder_.effects_of(declarations, escaping_).is_empty())
            add_token("udop_offload_before_destructor");
        for (const Decl* declaration : cast<DeclStmt>(declarations)->decls()) {
            const auto* variable = dyn_cast<VarDecl>(declaration);
            if (variable == nullptr || !notes_locals_ || !variable->hasLocalStorage() ||
                !is_aggregate(variable->getType()) || !escaping_.contains(variable) ||
                variable->getType().isDestructedType() != QualType::DK_none)
                continue;
            const int token = add_token("udop_offload_forget");
            code += fmt::format(" udop_offload_note(&udop_token{0}, &{1}, sizeof {1});", token,
                                name_of(variable));
        }
        if (!code.empty()) insert(end_of(declarations), Phase::after_last, code);
    }

    [[nodiscard]] std::string name_of(const VarDecl* variable) const {
        if (!context_.getLangOpts().CPlusPlus || variable->isLocalVarDeclOrParm())
            return variable->getNameAsString();
        PrintingPolicy policy = context_.getPrintingPolicy();
        policy.SuppressUnwrittenScope = true;
        std::string name = "::";
        llvm::raw_string_ostream stream(name);
        variable->printQualifiedName(stream, policy);
        return name;
    }

    void drop_register(const VarDecl* variable) {
        constexpr std::string_view keyword = "register";
        const std::size_t start = text_.find(keyword, offset_of(variable->getBeginLoc()));
        kept_text_.replace(start, keyword.size(), keyword.size(), ' ');
    }

    /// A function that the loop calls may use a variable that is hidden, or not declared yet, where the loop stands.
    std::string address_of(const VarDecl* variable, const Stmt* directive) {
        if (variable->getStorageClass() == SC_Register) drop_register(variable);
        if (variable->isLocalVarDeclOrParm() || mentioned_in(directive).contains(variable))
            return "(void*)&" + name_of(variable);
        const auto [entry, is_new] =
            getters_.try_emplace(variable, fmt::format("udop_static{}", getters_.size()));
        if (is_new) {
            getters_declared_ += fmt::format("static void* {}(void);\n", entry->second);
            getters_defined_ += fmt::format("static void* {}(void) {{ return (void*)&{}; }}\n", entry->second,
                                            name_of(variable));
        }
        return entry->second + "()";
    }

    /// Locals go as copies, since a variable whose address is taken would slow the loop on the CPU.
    void offer(const Stmt* directive, bool must_bring_back) {
        const Offloaded& work = works_.at(directive);
        std::string copies, list;
        for (const Handover& handover : work.handovers) {
            const VarDecl* variable = handover.variable;
            const std::string name = variable->getNameAsString(),
                              copy = fmt::format("udop_copy{}", &handover - work.handovers.data());
            std::string row = name;
            for (int dimension = 0; dimension < handover.dimension; dimension++) row += "[0]";
            if (handover.kind == Handover::Kind::extent)
                copies +=
                    fmt::format("long {0} = sizeof {1}[0] ? sizeof {1} / sizeof {1}[0] : 0; ", copy, row);
            else if (handover.kind == Handover::Kind::value && variable->hasLocalStorage())
                copies += fmt::format("{} {} = {}; ",
                                      variable->getType()->isPointerType() ? "const volatile void*"
                                                                           : "__typeof__(" + name + ")",
                                      copy, name);
            list += (copies.find(copy + " ") != std::string::npos ? "(void*)&" + copy
                                                                  : address_of(variable, directive)) +
                    ", ";
        }
        std::string call =
            fmt::format("__extension__({{ {}void* udop_variables[] = {{{}0}}; {}(udop_variables); }})",
                        copies, list, work.symbol);
        if (work.condition != nullptr)
            call = fmt::format(
                "({}) ? {} : (udop_offload_touch_all(1), 0)",
                text_.slice(offset_of(work.condition->getBeginLoc()), end_of(work.condition)).str(), call);
        launchers_ += fmt::format("int {}(void**); ", work.symbol);
        insert_before(directive, fmt::format("if ({}) {{{}}} else ", call,
                                             must_bring_back ? " udop_offload_touch_all(1); " : ""));
    }

    const OffloadedWorks& works_;
    const ASTContext& context_;
    const SourceManager& sources_;
    StringRef text_;
    std::string kept_text_ = text_.str();
    Careful careful_;
    EffectFinder finder_;
    Variables escaping_;
    bool notes_locals_ = true;
    int tokens_ = 0;
    std::multimap<std::pair<std::size_t, Phase>, std::string> insertions_;
    std::map<const VarDecl*, std::string> getters_;
    std::string launchers_, getters_declared_, getters_defined_;
};

}  // namespace

std::string edit_host_code(const OffloadedWorks& works, const std::vector<const FunctionDecl*>& functions,
                           const ASTContext& context) {
    return Editor(works, functions, context).edit(functions);
}

}  // namespace udop::translator
