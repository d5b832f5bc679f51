#include "offload/translator/work.hpp"

#include "offload/translator/flow.hpp"
#include "offload/translator/library.hpp"

namespace udop::translator {
namespace {
namespace omp = llvm::omp;

void check_clauses(const OMPExecutableDirective* directive) {
    constexpr std::array known{
        omp::OMPC_private, omp::OMPC_firstprivate, omp::OMPC_lastprivate, omp::OMPC_reduction,
        omp::OMPC_shared,  omp::OMPC_default,      omp::OMPC_schedule,    omp::OMPC_collapse,
        omp::OMPC_nowait,  omp::OMPC_num_threads,  omp::OMPC_proc_bind,   omp::OMPC_if,
        omp::OMPC_order,   omp::OMPC_safelen,      omp::OMPC_simdlen,     omp::OMPC_aligned};
    for (const OMPClause* clause : directive->clauses()) {
        const auto* reduction = dyn_cast<OMPReductionClause>(clause);
        const auto* last = dyn_cast<OMPLastprivateClause>(clause);
        const bool is_modified =
            (reduction != nullptr && reduction->getModifier() != OMPC_REDUCTION_unknown) ||
            (last != nullptr && last->getKind() != OMPC_LASTPRIVATE_unknown);
        if (!llvm::is_contained(known, clause->getClauseKind()) || is_modified)
            throw Refusal(fmt::format("it has {} '{}' clause", is_modified ? "a modifier in its" : "the",
                                      omp::getOpenMPClauseName(clause->getClauseKind()).str()));
    }
}

Operator operator_of(const OMPReductionClause* clause) {
    static const std::map<std::string, Operator> names{
        {"operator+", "Add"},   {"operator-", "Add"},    {"operator*", "Multiply"}, {"operator&", "BitAnd"},
        {"operator|", "BitOr"}, {"operator^", "BitXor"}, {"operator&&", "And"},     {"operator||", "Or"},
        {"min", "Min"},         {"max", "Max"}};
    const auto found = names.find(clause->getNameInfo().getAsString());
    if (found == names.end())
        throw Refusal("it has the declared reduction '" + clause->getNameInfo().getAsString() + "'");
    return found->second;
}

/// The expression that a clause was given, which Clang may have put in a variable.
const Expr* as_written(const Expr* expression) {
    const auto* holder = dyn_cast_or_null<OMPCapturedExprDecl>(variable_of(expression));
    return holder != nullptr ? holder->getInit() : expression;
}

bool is_plain(const Expr* expression) {
    return llvm::all_of(accesses_in(expression),
                        [](const Access& access) {
                            return !access.is_write && variable_of(access.place) != nullptr &&
                                   named_root(access.place) != nullptr;
                        }) &&
           !has(expression, [](const Stmt* node) {
               const auto* call = dyn_cast<CallExpr>(node);
               return call != nullptr && library_of(call) != Library::harmless && !calls_only_pure(call);
           });
}

/// They get a team of one, which uses the variables themselves in place of copies.
void check_inner_directives(const Stmt* code, const ASTContext& context) {
    walk(code, [&](const Stmt* node) {
        const auto* inner = dyn_cast<OMPExecutableDirective>(node);
        if (inner == nullptr || isa<OMPAtomicDirective>(inner)) return;
        check_clauses(inner);
        const Variables live = live_after(inner, code), escaping = escaping_in(code),
                        last = listed_in<OMPLastprivateClause>(inner);
        const auto refuse = [](const VarDecl* variable) {
            throw Refusal("an inner directive changes its own copy of " + quoted(variable));
        };
        for (const VarDecl* variable :
             isa<OMPSimdDirective>(inner) ? listed_in<OMPPrivateClause>(inner) : made_private_by(inner))
            if (!last.contains(variable) && !declared_in(inner).contains(variable) &&
                (live.contains(variable) ||
                 (escaping.contains(variable) && !escaping_in(inner).contains(variable))))
                refuse(variable);
        for (const VarDecl* variable : listed_in<OMPFirstprivateClause>(inner))
            if (written_in(inner).contains(variable) || escaping_in(inner).contains(variable))
                refuse(variable);
        for (const VarDecl* variable : listed_in<OMPReductionClause>(inner))
            if (!updates_to(variable, inner, context)) refuse(variable);
    });
}

class WorkReader {
public:
    WorkReader(const OMPExecutableDirective* directive, const Team& team, const FunctionDecl* function)
        : context_(function->getASTContext()), team_(team), escaping_(escaping_in(function->getBody())) {
        work_.directive = directive;
        work_.code = directive->getRawStmt();
        work_.is_in_team = team.body != nullptr;
    }

    Work read() && {
        read_directive();
        Variables outside = mentioned_in(work_.code);
        outside.set_subtract(declared_in(work_.code));
        for (const VarDecl* variable : outside) classify(variable);
        work_.lasts.remove_if([&](const VarDecl* variable) { return !outside.contains(variable); });
        work_.memory = std::make_unique<Memory>(work_.code, shared_, work_.privates, context_);
        check_inner_directives(work_.code, context_);
        for (const FunctionDecl* function : work_.memory->functions()) {
            check_inner_directives(function->getBody(), context_);
            for (const VarDecl* variable : mentioned_in(function->getBody())) share_with_function(variable);
        }
        for (const VarDecl* variable : shared_) capture(variable);
        check_header();
        work_.needs_company = team_.may_be_serial || !work_.agreed.empty();
        return std::move(work_);
    }

private:
    void read_directive() {
        const OMPExecutableDirective* directive = work_.directive;
        check_clauses(directive);
        if (isa<OMPLoopDirective>(directive) && !(work_.header = header_of(work_.code)))
            throw Refusal("its loop does not count with an integer or a pointer");
        for (const auto* clause : directive->getClausesOfKind<OMPIfClause>())
            work_.condition = as_written(clause->getCondition());
        if (work_.condition != nullptr && !is_plain(work_.condition))
            throw Refusal("its 'if' clause reads an array or calls a function");
        if (const auto* clause = directive->getSingleClause<OMPNumThreadsClause>()) {
            if (constant_of(as_written(clause->getNumThreads()), context_) == 1)
                throw Refusal("it asks for one thread");
            if (!written_in(as_written(clause->getNumThreads())).empty())
                throw Refusal("its 'num_threads' clause changes a variable");
        }
        fresh_ = made_private_by(directive);
        copied_ = listed_in<OMPFirstprivateClause>(directive);
        work_.lasts = listed_in<OMPLastprivateClause>(directive);
        for (const VarDecl* counter :
             isa<OMPForSimdDirective, OMPParallelForSimdDirective>(directive) ? fresh_ : Variables())
            if (!listed_in<OMPPrivateClause>(directive).contains(counter)) work_.lasts.insert(counter);
        for (const VarDecl* variable : work_.lasts)
            if (!copied_.contains(variable)) fresh_.insert(variable);
        walk(work_.code, [&](const Stmt* node) {
            if (const auto* inner = dyn_cast<OMPExecutableDirective>(node))
                fresh_.set_union(made_private_by(inner));
        });
        for (const Rigour rigour : {Rigour::strict, Rigour::lenient}) {
            Flow& flow = rigour == Rigour::strict ? strict_ : lenient_;
            flow = flow_of({work_.body()}, rigour);
            if (work_.header)
                flow.exposed.set_union(
                    flow_of({work_.header->first, work_.header->bound, work_.header->step}, rigour).exposed);
        }
        written_ = written_in(work_.code);
        for (const auto* clause : directive->getClausesOfKind<OMPReductionClause>())
            for (const Expr* item : clause->varlists())
                read_reduction(item->IgnoreParenImpCasts(), operator_of(clause));
    }

    void read_reduction(const Expr* item, Operator operation) {
        const auto* section = dyn_cast<OMPArraySectionExpr>(item);
        const VarDecl* variable = variable_of(section != nullptr ? section->getBase() : item);
        if (variable == nullptr) throw Refusal("it reduces a part of an array that cannot be followed");
        if (!mentioned_in(work_.code).contains(variable)) return;
        if (type_of(variable)->isArithmeticType()) return work_.reductions.push_back({variable, operation});
        const std::optional<Updates> updates = updates_to(variable, work_.body(), context_);
        if (!updates || updates->empty() || updates->begin()->second.operation != operation)
            throw Refusal("it reduces " + quoted(variable) +
                          ", but does more with it than update its elements");
        const bool is_element =
            section != nullptr && type_of(variable)->isPointerType() && section->getLength() != nullptr &&
            constant_of(section->getLength(), context_) == 1 &&
            (section->getLowerBound() == nullptr || constant_of(section->getLowerBound(), context_) == 0);
        (is_element ? work_.element_updates : work_.atomic_updates).insert(updates->begin(), updates->end());
        if (is_element) work_.reductions.push_back({variable, operation, true});
        reduced_arrays_.insert(variable);
    }

    void classify(const VarDecl* variable) {
        const bool is_own = team_.own.contains(variable);
        if (const Reduction* reduction = work_.reduction_of(variable);
            reduction != nullptr && !reduction->is_element)
            return;
        if (work_.header && variable == work_.header->variable) return add_private(variable);
        if (fresh_.contains(variable) || (is_own && !team_.with_value.contains(variable))) {
            if (lenient_.exposed.contains(variable))
                throw Refusal("an iteration may read the private " + quoted(variable) + " before it sets it");
            return add_private(variable);
        }
        if (is_own || copied_.contains(variable)) return classify_copy(variable);
        shared_.insert(variable);
    }

    /// One that each thread has, with a value from before the loop.
    void classify_copy(const VarDecl* variable) {
        const bool is_written = written_.contains(variable);
        if (!copied_.contains(variable) && outlives(variable) && is_flag(variable) &&
            type_of(variable)->isArithmeticType()) {
            shared_.insert(variable);
            return;
        }
        if (!strict_.exposed.contains(variable)) return add_private(variable);
        if (is_written && !copied_.contains(variable)) {
            // Threads add up their parts afterwards, and it is all one to them if the first has everything.
            const std::optional<Updates> updates = updates_to(variable, work_.body(), context_);
            if (!updates || type_of(variable)->isPointerType()) refuse_carried(variable);
            if (!is_aggregate(type_of(variable)))
                return work_.reductions.push_back({variable, updates->begin()->second.operation});
            work_.atomic_updates.insert(updates->begin(), updates->end());
            reduced_arrays_.insert(variable);
        } else if (team_.differing.contains(variable)) {
            throw Refusal("it uses " + quoted(variable) + ", which may differ from thread to thread");
        } else {
            unchanged_.insert(variable);
            if (team_.arguments.contains(variable)) work_.agreed.insert(variable);
        }
        shared_.insert(variable);
    }

    [[nodiscard]] bool outlives(const VarDecl* variable) const {
        return team_.own.contains(variable) && !fresh_.contains(variable) &&
               (team_.outliving.contains(variable) ||
                live_after(work_.directive, team_.body).contains(variable));
    }

    /// Whether the work only ever sets it, and to one constant.
    [[nodiscard]] bool is_flag(const VarDecl* variable) const {
        std::vector<std::optional<long>> values;
        long mentions = 0;
        walk(work_.code, [&](const Stmt* node) {
            mentions += isa<DeclRefExpr>(node) && variable_of(cast<Expr>(node)) == variable ? 1 : 0;
            const auto* store = dyn_cast<BinaryOperator>(node);
            if (store != nullptr && store->getOpcode() == BO_Assign &&
                variable_of(store->getLHS()) == variable)
                values.push_back(constant_of(store->getRHS(), context_));
        });
        return !values.empty() && values.front() && std::ranges::count(values, values.front()) == mentions;
    }

    [[noreturn]] static void refuse_carried(const VarDecl* variable) {
        throw Refusal("each thread carries " + quoted(variable) + " from one iteration to the next");
    }

    void add_private(const VarDecl* variable) {
        if (type_of(variable)->isReferenceType())
            throw Refusal("it makes the reference " + quoted(variable) + " private");
        if (outlives(variable)) throw Refusal("each thread goes on with what it left in " + quoted(variable));
        if (work_.lasts.contains(variable)) {
            const bool is_counter = work_.header && variable == work_.header->variable;
            const bool is_surely_set =
                work_.header && !continues_out(work_.body()) &&
                (copied_.contains(variable) ? strict_ : lenient_).defined.contains(variable);
            if (holds_pointers(type_of(variable)) || type_of(variable)->isArrayType() ||
                !(is_counter || is_surely_set))
                throw Refusal("the last value of " + quoted(variable) +
                              " cannot be had from the last iteration");
        }
        work_.privates.insert(variable);
    }

    void share_with_function(const VarDecl* variable) {
        if (!variable->hasGlobalStorage()) return;
        if (work_.privates.contains(variable) || team_.own.contains(variable) || copied_.contains(variable) ||
            work_.reduction_of(variable) != nullptr || reduced_arrays_.contains(variable))
            throw Refusal("a function uses " + quoted(variable) + ", of which the loop has copies");
        if (!variable->isStaticLocal()) shared_.insert(variable);
    }

    void capture(const VarDecl* variable) {
        if (is_thread_private(variable)) throw Refusal("it uses the thread-private " + quoted(variable));
        const QualType type = type_of(variable);
        const Object object = work_.memory->object_of(variable);
        if (object.is_written && unchanged_.contains(variable)) refuse_carried(variable);
        if (work_.header && object.is_written && type->isScalarType()) check_shared_scalar(variable);

        const bool is_lent = escaping_.contains(variable) || object.is_written ||
                             llvm::any_of(work_.memory->functions(), [&](const FunctionDecl* function) {
                                 return escaping_in(function->getBody()).contains(variable);
                             });
        constexpr long largest_value = 256;
        const bool is_small = type->isRecordType() && !type->isIncompleteType() && !holds_pointers(type) &&
                              context_.getTypeSizeInChars(type).getQuantity() <= largest_value;
        const VarDecl* definition = nullptr;
        Capture::Kind kind = Capture::Kind::address;
        if (!is_lent && type->isArithmeticType() && type.isConstQualified() && !isa<ParmVarDecl>(variable) &&
            variable->getAnyInitializer(definition) != nullptr &&
            definition->getInit()->isEvaluatable(context_))
            kind = Capture::Kind::constant;
        else if ((type->isArithmeticType() && !object.is_written &&
                  !escaping_in(work_.code).contains(variable) && (variable->hasLocalStorage() || !is_lent)) ||
                 (is_small && !is_lent))
            kind = Capture::Kind::value;
        else if (type->isPointerType() &&
                 (!is_lent || (variable->hasLocalStorage() && !escaping_in(work_.code).contains(variable))))
            kind = Capture::Kind::pointer;
        work_.captures.push_back({variable, kind});
    }

    /// Such a race often goes unseen on a CPU, where the variable lives in a register.
    void check_shared_scalar(const VarDecl* variable) const {
        std::set<const Expr*> safe;
        bool stores_constants = true;
        const auto visit = [&](const Stmt* node) {
            if (isa<OMPAtomicDirective>(node))
                for (const Access& access : accesses_in(node)) safe.insert(access.place);
            const auto* assignment = dyn_cast<BinaryOperator>(node);
            for (const Access& access : accesses_at(node))
                if (access.is_write && variable_of(access.place) == variable && !safe.contains(access.place))
                    stores_constants &= !access.is_read && assignment != nullptr &&
                                        assignment->getRHS()->isEvaluatable(context_);
        };
        walk(work_.code, visit);
        for (const FunctionDecl* function : work_.memory->functions()) walk(function->getBody(), visit);
        if (!stores_constants && work_.memory->object_of(variable).is_read)
            throw Refusal("its threads all change and read " + quoted(variable) +
                          ", which may need a private or reduction clause");
    }

    void check_header() const {
        if (!work_.header) return;
        for (const Expr* part : work_.header->parts()) {
            if (!calls_only_pure(part)) throw Refusal("its loop's header calls a function that reads memory");
            for (const VarDecl* variable : mentioned_in(part))
                if (work_.capture_of(variable) == nullptr)
                    throw Refusal("its loop's header uses the private " + quoted(variable));
        }
        if (written_in(work_.body()).contains(work_.header->variable))
            throw Refusal("its loop's body changes " + quoted(work_.header->variable));
    }

    const ASTContext& context_;
    const Team& team_;
    Variables escaping_;
    Work work_;
    Flow strict_, lenient_;
    Variables fresh_, copied_, written_, shared_, unchanged_, reduced_arrays_;
};

}  // namespace

const Capture* Work::capture_of(const VarDecl* variable) const {
    const auto found = std::ranges::find(captures, variable, &Capture::variable);
    return found == captures.end() ? nullptr : &*found;
}

const Reduction* Work::reduction_of(const VarDecl* variable) const {
    const auto found = std::ranges::find(reductions, variable, &Reduction::variable);
    return found == reductions.end() ? nullptr : &*found;
}

Work read_work(const OMPExecutableDirective* directive, const Team& team, const FunctionDecl* function) {
    return WorkReader(directive, team, function).read();
}

std::set<const Expr*> summed_places(const Work& work, const Stmt* body, const ASTContext& context) {
    std::set<const Expr*> places;
    walk(body, [&](const Stmt* node) {
        const auto* atomic = dyn_cast<OMPAtomicDirective>(node);
        const std::optional<Update> update =
            update_of(atomic != nullptr ? atomic->getRawStmt() : node, context);
        if (!update || !((atomic != nullptr && update->operation == "Add") ||
                         work.atomic_updates.contains(node) || work.element_updates.contains(node)))
            return;
        for (const Access& access : accesses_in(node))
            if (is_same(access.place, update->place, context)) places.insert(access.place);
    });
    return places;
}

}  // namespace udop::translator
