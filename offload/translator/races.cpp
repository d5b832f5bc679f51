#include "offload/translator/races.hpp"

#include "offload/translator/flow.hpp"
#include "offload/translator/library.hpp"
#include "offload/translator/subscripts.hpp"

namespace udop::translator {
namespace {

/// The accesses that every iteration makes, as far as its loops run.
void find_sure_accesses(const Stmt* statement, std::vector<Access>& accesses) {
    if (isa<IfStmt, SwitchStmt, ConditionalOperator, OMPAtomicDirective>(statement)) return;
    llvm::append_range(accesses, accesses_at(statement));
    for (const Stmt* child : children_of(statement)) {
        if (isa<CompoundStmt>(statement) && (continues_out(child) || breaks_out(child))) return;
        find_sure_accesses(child, accesses);
    }
}

class Collisions {
public:
    Collisions(const Work& work, const ASTContext& context)
        : subscripts_(work, *work.header, context),
          variable_(work.header->variable),
          step_(work.header->step == nullptr ? 1 : constant_of(work.header->step, context).value_or(0)) {
        walk(work.body(), [&](const Stmt* node) {
            const std::optional<Header> inner = header_of(node);
            if (!inner) return;
            if (llvm::all_of(inner->parts(), [&](const Expr* part) { return is_alike(part); }))
                counters_.insert(subscripts_.atom_of(inner->variable));
            else
                counters_.erase(subscripts_.atom_of(inner->variable));
        });
    }

    /// Whether one iteration surely reads an element that another writes.
    bool collide(const Expr* written, const Expr* read) {
        const Address a = subscripts_.address_of(written), b = subscripts_.address_of(read);
        if (a.base < 0 || b.base != a.base || !subscripts_.is_fixed(a.base) ||
            b.subscripts.size() != a.subscripts.size())
            return false;
        std::vector<std::size_t> differing;
        for (std::size_t axis = 0; axis < a.subscripts.size(); axis++)
            if (a.subscripts[axis] != b.subscripts[axis] || !is_common(a.subscripts[axis]))
                differing.push_back(axis);
        return differing.empty() || (differing.size() == 1 &&
                                     are_neighbours(a.subscripts[differing[0]], b.subscripts[differing[0]]));
    }

private:
    /// Whether a part of an inner loop's header has the same values in all iterations.
    bool is_alike(const Expr* part) {
        const auto is_shared_by_all = [&](const Access& access) {
            const VarDecl* variable = variable_of(access.place);
            return subscripts_.is_fixed(access.place) ||
                   (variable != nullptr && counters_.contains(subscripts_.atom_of(variable)));
        };
        return subscripts_.is_fixed(part) ||
               (llvm::all_of(accesses_in(part), is_shared_by_all) && calls_only_pure(part));
    }

    /// Whether the subscript has the same values in all iterations.
    [[nodiscard]] bool is_common(Polynomial subscript) const {
        for (const int counter : counters_) extract(subscript, counter);
        return is_fixed(subscript, subscripts_);
    }

    /// Whether the two subscripts meet in iterations that lie close together.
    bool are_neighbours(Polynomial a, const Polynomial& b) {
        constexpr long nearest = 8;
        const long distance = as_constant(a - b).value_or(0);
        const long stride = step_ * as_constant(extract(a, subscripts_.atom_of(variable_))).value_or(0);
        return is_common(a) && stride != 0 && distance != 0 && distance % stride == 0 &&
               std::abs(distance / stride) <= nearest;
    }

    Subscripts subscripts_;
    const VarDecl* variable_;
    long step_;
    std::set<int> counters_;  // The atoms of the inner loops that run alike in all iterations.
};

}  // namespace

void check_for_races(const Work& work, const ASTContext& context) {
    if (!work.header) return;
    Collisions collisions(work, context);
    std::vector<Access> accesses;
    find_sure_accesses(work.body(), accesses);
    const std::set<const Expr*> sums = summed_places(work, work.body(), context);
    for (const Access& write : accesses) {
        const Objects objects = work.memory->storage_of(write.place);
        if (!write.is_write || sums.contains(write.place) || objects.size() != 1 ||
            isa<MemberExpr>(write.place))
            continue;
        const Object object = work.memory->objects()[*objects.begin()];
        if (object.is_shared && llvm::any_of(accesses, [&](const Access& read) {
                return read.is_read && collisions.collide(write.place, read.place);
            }))
            throw Refusal("its iterations race: one reads an element of '" + object.name +
                          "' that another writes");
    }
}

}  // namespace udop::translator
