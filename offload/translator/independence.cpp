#include "offload/translator/independence.hpp"

#include "offload/translator/flow.hpp"
#include "offload/translator/library.hpp"

namespace udop::translator {
namespace {

bool overlap(const Objects& a, const Objects& b) {
    return llvm::any_of(a, [&](int object) { return b.contains(object); });
}

class Prover {
public:
    Prover(const Work& work, const Stmt* statement, const Header& loop, const ASTContext& context)
        : work_(work),
          statement_(statement),
          loop_(loop),
          context_(context),
          subscripts_(work, loop, context),
          inside_(declared_in(loop.body())) {}

    std::optional<Proof> prove() && {
        const Stmt* body = loop_.body();
        if (breaks_out(body) || loop_.variable->getType()->isPointerType() || !work_.lasts.empty())
            return std::nullopt;
        if (!llvm::all_of(loop_.parts(), [&](const Expr* part) { return subscripts_.is_fixed(part); }))
            return std::nullopt;
        exposed_ = flow_of({body}, Rigour::strict).exposed;
        live_ = live_after(statement_, work_.code);
        if (live_.contains(loop_.variable) || written_in(body).contains(loop_.variable) ||
            work_.capture_of(loop_.variable) != nullptr)
            return std::nullopt;

        const std::vector<Touch> touches = work_.memory->touches_of(body);
        const std::set<const Expr*> sums = summed_places(work_, body, context_);
        const bool is_declared = isa<OMPParallelForDirective, OMPParallelForSimdDirective>(statement_);
        for (const Touch& write : touches) {
            if (!write.is_write) continue;
            Objects shared;
            for (const int index : write.objects) {
                const Object object = work_.memory->objects()[index];
                if (object.is_shared) shared.insert(index);
                if (!object.is_shared && !may_repeat(object.variable)) return std::nullopt;
            }
            for (const Touch& other : touches)
                if (!is_declared && overlap(shared, other.objects) &&
                    !(sums.contains(write.place) && sums.contains(other.place)) &&
                    !never_meet(write.place, other.place))
                    return std::nullopt;
        }
        return std::move(proof_);
    }

private:
    /// Whether each iteration can have its own of a private variable that it writes.
    bool may_repeat(const VarDecl* variable) {
        if (variable == nullptr || inside_.contains(variable)) return true;
        const std::optional<Updates> updates = updates_to(variable, loop_.body(), context_);
        const Operator operation = updates && !updates->empty() ? updates->begin()->second.operation : "";
        if (const Reduction* reduction = work_.reduction_of(variable))
            return reduction->operation == operation &&
                   updates_to(variable, work_.body(), context_).has_value();
        const auto* directive = dyn_cast<OMPExecutableDirective>(statement_);
        const bool is_allowed =
            (directive != nullptr && listed_in<OMPReductionClause>(directive).contains(variable)) ||
            type_of(variable)->isIntegerType();
        if (is_allowed && !operation.empty() && type_of(variable)->isArithmeticType() &&
            context_.getTypeSize(type_of(variable)) >= 32 && llvm::all_of(*updates, [&](const auto& entry) {
                return is_exact(entry.second) || directive != nullptr;
            })) {
            if (std::ranges::count(proof_.reductions, variable, &Reduction::variable) == 0)
                proof_.reductions.push_back({variable, operation});
            return true;
        }
        return !exposed_.contains(variable) && !live_.contains(variable) &&
               !escaping_in(work_.code).contains(variable);
    }

    static bool is_exact(const Update& update) {
        return update.operand == nullptr ||
               (update.further.empty() ? update.operand->IgnoreImpCasts() : update.further.back())
                   ->getType()
                   ->isIntegerType();
    }

    bool never_meet(const Expr* written, const Expr* other) {
        if (written == nullptr || other == nullptr) return false;
        const Address a = subscripts_.address_of(written), b = subscripts_.address_of(other);
        if (a.base < 0 || a.base != b.base || !subscripts_.is_fixed(a.base)) return false;
        for (std::size_t dimension = 0; dimension < std::min(a.subscripts.size(), b.subscripts.size());
             dimension++)
            if (separates(a.subscripts[dimension], b.subscripts[dimension], written, other)) return true;
        return false;
    }

    /// The loops within ours that a place lies in, and that run over the same values each time.
    [[nodiscard]] std::vector<Header> loops_around(const Expr* place) const {
        std::vector<Header> headers;
        for (const Stmt* node : path_to(place, loop_.body())) {
            const std::optional<Header> header = isa<ForStmt>(node) ? header_of(node) : std::nullopt;
            if (header && is_known(*header) && !path_to(place, header->body()).empty() &&
                !written_in(header->body()).contains(header->variable) &&
                !escaping_in(header->body()).contains(header->variable))
                headers.push_back(*header);
        }
        return headers;
    }

    [[nodiscard]] bool is_known(const Header& header) const {
        return header.variable->getType()->isIntegerType() &&
               llvm::all_of(header.parts(),
                            [&](const Expr* part) { return is_known_before(work_, part, context_); });
    }

    [[nodiscard]] bool is_same_range(const Header& a, const Header& b) const {
        return a.variable == b.variable && a.test == b.test && a.is_step_negated == b.is_step_negated &&
               std::ranges::equal(a.parts(), b.parts(),
                                  [&](const Expr* x, const Expr* y) { return is_same(x, y, context_); });
    }

    bool separates(Polynomial subscript, const Polynomial& other_subscript, const Expr* written,
                   const Expr* other) {
        if (subscript != other_subscript) return false;
        const Polynomial own = extract(subscript, subscripts_.atom_of(loop_.variable));
        if (own.empty()) return false;
        if (as_constant(own) && is_fixed(subscript, subscripts_)) return true;
        Guard guard;
        if (!is_known(loop_) || !add_stride(guard, own, loop_)) return false;
        const std::vector<Header> others = loops_around(other);
        for (const Header& inner : loops_around(written)) {
            if (llvm::none_of(others, [&](const Header& header) { return is_same_range(header, inner); }))
                continue;
            const Polynomial factor = extract(subscript, subscripts_.atom_of(inner.variable));
            if (!factor.empty() && !add_stride(guard, factor, inner)) return false;
        }
        if (!is_fixed(subscript, subscripts_)) return false;
        proof_.guards.push_back(std::move(guard));
        return true;
    }

    bool add_stride(Guard& guard, const Polynomial& polynomial, const Header& header) const {
        Factor& factor = guard.emplace_back(Factor(), header).first;
        for (const auto& [product, coefficient] : polynomial) {
            std::vector<const Expr*>& parts = factor.emplace_back(coefficient, 0).second;
            for (const int atom : product)
                if (!is_known_before(work_, parts.emplace_back(subscripts_.expression_of(atom)), context_))
                    return false;
        }
        return true;
    }

    const Work& work_;
    const Stmt* statement_;
    const Header& loop_;
    const ASTContext& context_;
    Subscripts subscripts_;
    Variables inside_, exposed_, live_;
    Proof proof_;
};

}  // namespace

bool is_known_before(const Work& work, const Expr* expression, const ASTContext& context) {
    const auto is_changed = [&](const Touch& touch) {
        return llvm::any_of(touch.objects,
                            [&](int object) { return work.memory->objects()[object].is_written; });
    };
    // Outside its place in the program, it might divide by zero or use a subscript that is out of range.
    const auto is_risky = [&](const Stmt* node) {
        if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(node))
            return !constant_of(subscript->getIdx(), context);
        const auto* binary = dyn_cast<BinaryOperator>(node);
        return binary != nullptr && (binary->getOpcode() == BO_Div || binary->getOpcode() == BO_Rem) &&
               constant_of(binary->getRHS(), context).value_or(0) <= 0;
    };
    return llvm::all_of(mentioned_in(expression),
                        [&](const VarDecl* variable) { return work.capture_of(variable) != nullptr; }) &&
           calls_only_pure(expression) && llvm::none_of(work.memory->touches_of(expression), is_changed) &&
           !has(expression, is_risky);
}

std::optional<Proof> prove_independent(const Work& work, const Stmt* statement, const ASTContext& context) {
    const std::optional<Header> loop = header_of(statement);
    return loop ? Prover(work, statement, *loop, context).prove() : std::nullopt;
}

int contiguous_accesses(const Work& work, const Header& loop, const ASTContext& context) {
    constexpr long widest_gap = 4;
    Subscripts subscripts(work, loop, context);
    int count = 0;
    for (const Access& access : accesses_in(loop.body())) {
        Address address = subscripts.address_of(access.place);
        if (address.subscripts.empty() || (address.base >= 0 && !subscripts.is_fixed(address.base))) continue;
        const long stride =
            as_constant(extract(address.subscripts.back(), subscripts.atom_of(loop.variable))).value_or(0);
        count += stride != 0 && std::abs(stride) <= widest_gap ? 1 : 0;
    }
    return count;
}

}  // namespace udop::translator
