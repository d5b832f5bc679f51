#include "offload/translator/spreading.hpp"

#include "offload/translator/library.hpp"

namespace udop::translator {
namespace {

struct Writes {
    bool to_shared = false;  ///< Or to a reduction's sum.
    bool to_private = false;
};

Writes writes_of(const Work& work, const Stmt* statement) {
    Writes writes;
    const Variables inside = isa<DeclStmt>(statement) ? Variables() : declared_in(statement);
    writes.to_private = isa<DeclStmt>(statement);
    for (const Touch& touch : work.memory->touches_of(statement))
        for (const int index : touch.is_write ? touch.objects : Objects()) {
            const Object& object = work.memory->objects()[index];
            if (!inside.contains(object.variable))
                (object.is_shared || work.reduction_of(object.variable) != nullptr ? writes.to_shared
                                                                                   : writes.to_private) =
                    true;
        }
    return writes;
}

/// Whether each thread of an inner loop may run the statement again for itself.
bool may_repeat(const Work& work, const Stmt* statement, const Stmt* inner) {
    Objects changed;
    for (const Touch& touch : work.memory->touches_of(inner))
        if (touch.is_write) changed.insert(touch.objects.begin(), touch.objects.end());
    const auto reads_changed = [&](const Touch& touch) {
        return !touch.is_write &&
               llvm::any_of(touch.objects, [&](int object) { return changed.contains(object); });
    };
    return !has(statement, is_loop) && !writes_of(work, statement).to_shared &&
           llvm::none_of(work.memory->touches_of(statement), reads_changed);
}

/// The loop that ends the nest's body, if its iterations can join the nest's.
const Stmt* next_level(const Work& work, const Spreading& spreading, const ASTContext& context) {
    Statements body = statements_of(spreading.nest.back().body());
    std::erase_if(body, [](const Stmt* statement) { return isa<NullStmt>(statement); });
    const std::optional<Header> inner = body.empty() ? std::nullopt : header_of(body.back());
    if (!inner || !inner->variable->getType()->isIntegerType()) return nullptr;
    const bool is_rectangle =
        llvm::all_of(inner->parts(), [&](const Expr* part) { return is_known_before(work, part, context); });
    return is_rectangle &&
                   std::all_of(body.begin(), body.end() - 1,
                               [&](const Stmt* before) { return may_repeat(work, before, body.back()); })
               ? body.back()
               : nullptr;
}

void add_level(Spreading& spreading, const Stmt* statement) {
    spreading.nest.push_back(*header_of(statement));
    spreading.nest_statements.push_back(statement);
}

int choose_fastest(const Work& work, Spreading& spreading, const ASTContext& context) {
    int most = 0;
    for (std::size_t level = 0; level < spreading.nest.size(); level++)
        if (const int count = contiguous_accesses(work, spreading.nest[level], context); count >= most) {
            most = count;
            spreading.fastest = level;
        }
    return most;
}

bool is_short(const Header& loop, const ASTContext& context) {
    constexpr long fewest_trips = 16;
    const std::optional<long> first = constant_of(loop.first, context),
                              bound = constant_of(loop.bound, context);
    return first && bound && std::abs(*bound - *first) < fewest_trips;
}

/// It pays where the inner loops, and not the nest, run along the arrays.
void try_lanes(const Work& work, Spreading& spreading, int nest_accesses, const ASTContext& context) {
    Spreading tried = spreading;
    int lane_accesses = 0;
    for (const Stmt* statement : statements_of(spreading.nest.back().body())) {
        const std::optional<Header> loop = header_of(statement);
        if (const std::optional<Proof> proof = loop && !is_short(*loop, context)
                                                   ? prove_independent(work, statement, context)
                                                   : std::nullopt) {
            tried.lane_loops[statement] = proof->reductions;
            llvm::append_range(tried.guards, proof->guards);
            lane_accesses += contiguous_accesses(work, *loop, context);
        } else if (const Writes writes = writes_of(work, statement); writes.to_shared) {
            if (writes.to_private || continues_out(statement)) return;
            tried.for_leader.insert(statement);
        }
    }
    const auto is_only_updated = [&](const Reduction& reduction) {
        return updates_to(reduction.variable, work.body(), context).has_value();
    };
    if (lane_accesses > nest_accesses && llvm::all_of(work.reductions, is_only_updated))
        spreading = std::move(tried);
}

}  // namespace

Spreading spread_as_declared(const Work& work, const ASTContext& context) {
    Spreading spreading;
    if (!work.header) return spreading;
    add_level(spreading, work.code);
    while (spreading.nest.size() < cast<OMPLoopDirective>(work.directive)->getLoopsNumber()) {
        const Stmt* inner = next_level(work, spreading, context);
        if (inner == nullptr) break;
        add_level(spreading, inner);
    }
    choose_fastest(work, spreading, context);
    return spreading;
}

Spreading spread_by_proof(const Work& work, const ASTContext& context) {
    constexpr std::size_t deepest = 6;
    Spreading spreading = spread_as_declared(work, context);
    if (!work.header || !has(spreading.nest.back().body(), is_loop)) return spreading;
    spreading.needs_arrays_apart = true;
    while (spreading.nest.size() < deepest) {
        const Stmt* inner = next_level(work, spreading, context);
        const std::optional<Proof> proof =
            inner == nullptr ? std::nullopt : prove_independent(work, inner, context);
        if (!proof || !proof->reductions.empty()) break;
        add_level(spreading, inner);
        llvm::append_range(spreading.guards, proof->guards);
    }
    try_lanes(work, spreading, choose_fastest(work, spreading, context), context);
    return spreading;
}

}  // namespace udop::translator
