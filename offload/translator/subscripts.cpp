#include "offload/translator/subscripts.hpp"

#include "offload/translator/flow.hpp"
#include "offload/translator/library.hpp"

namespace udop::translator {
namespace {

void add_term(Polynomial& sum, const Product& product, long coefficient) {
    if ((sum[product] += coefficient) == 0) sum.erase(product);
}

Polynomial operator+(Polynomial a, const Polynomial& b) {
    for (const auto& [product, coefficient] : b) add_term(a, product, coefficient);
    return a;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
    Polynomial result;
    for (const auto& [left, left_coefficient] : a)
        for (const auto& [right, right_coefficient] : b) {
            Product product;
            std::ranges::merge(left, right, back_inserter(product));
            add_term(result, product, left_coefficient * right_coefficient);
        }
    return result;
}

}  // namespace

Polynomial operator-(Polynomial a, const Polynomial& b) {
    for (const auto& [product, coefficient] : b) add_term(a, product, -coefficient);
    return a;
}

Polynomial extract(Polynomial& polynomial, int atom) {
    Polynomial factor;
    std::erase_if(polynomial, [&](const auto& term) {
        Product rest = term.first;
        const auto found = std::ranges::find(rest, atom);
        if (found == rest.end()) return false;
        rest.erase(found);
        factor[rest] = term.second;
        return true;
    });
    return factor;
}

std::optional<long> as_constant(const Polynomial& polynomial) {
    if (polynomial.empty()) return 0;
    return polynomial.size() == 1 && polynomial.begin()->first.empty()
               ? std::optional(polynomial.begin()->second)
               : std::nullopt;
}

bool is_fixed(const Polynomial& polynomial, const Subscripts& subscripts) {
    return llvm::all_of(polynomial, [&](const auto& term) {
        return llvm::all_of(term.first, [&](int atom) { return subscripts.is_fixed(atom); });
    });
}

Subscripts::Subscripts(const Work& work, const Header& loop, const ASTContext& context)
    : memory_(*work.memory), context_(context), varying_(declared_in(loop.body())) {
    const Stmt* body = loop.body();
    for (const Touch& touch : memory_.touches_of(body))
        if (touch.is_write) written_.insert(touch.objects.begin(), touch.objects.end());
    varying_.insert(loop.variable);

    std::map<const VarDecl*, int> settings;
    for (const VarDecl* variable : declared_in(body))
        if (variable->hasInit() && !variable->getType()->isReferenceType()) {
            definitions_[variable] = variable->getInit();
            settings[variable]++;
        }
    walk(body, [&](const Stmt* node) {
        for (const Access& access : accesses_at(node)) {
            const VarDecl* variable = variable_of(access.place);
            if (!access.is_write || variable == nullptr) continue;
            settings[variable] += access.is_read || !isa<BinaryOperator>(node) ? 2 : 1;
            if (settings[variable] == 1) definitions_[variable] = cast<BinaryOperator>(node)->getRHS();
        }
    });
    const Variables escaping = escaping_in(work.code), exposed = flow_of({body}, Rigour::strict).exposed;
    std::erase_if(definitions_, [&](const auto& entry) {
        const VarDecl* variable = entry.first;
        return settings[variable] != 1 || exposed.contains(variable) ||
               variable->getType()->isReferenceType() ||
               (escaping.contains(variable) && !variable->getType().isConstQualified()) ||
               mentioned_in(entry.second).contains(variable);
    });
}

bool Subscripts::is_fixed(const Expr* expression) const {
    const auto varies = [&](const VarDecl* variable) { return varying_.contains(variable); };
    const auto is_changed = [&](const Touch& touch) {
        return touch.is_write ||
               llvm::any_of(touch.objects, [&](int object) { return written_.contains(object); });
    };
    return llvm::none_of(mentioned_in(expression), varies) && calls_only_pure(expression) &&
           llvm::none_of(memory_.touches_of(expression), is_changed);
}

int Subscripts::atom_of(const VarDecl* variable) {
    const auto found = std::ranges::find(atoms_, variable, &Atom::variable);
    if (found != atoms_.end()) return static_cast<int>(found - atoms_.begin());
    atoms_.push_back({nullptr, variable,
                      !varying_.contains(variable) && (type_of(variable)->isArrayType() ||
                                                       !written_.contains(memory_.index_of(variable)))});
    return static_cast<int>(atoms_.size()) - 1;
}

int Subscripts::atom_of(const Expr* expression) {
    if (const VarDecl* variable = variable_of(expression);
        variable != nullptr && !variable->getType()->isReferenceType()) {
        const int atom = atom_of(variable);
        atoms_[atom].expression = expression;
        return atom;
    }
    for (int atom = 0; atom < std::ssize(atoms_); atom++)
        if (atoms_[atom].variable == nullptr && is_same(atoms_[atom].expression, expression, context_))
            return atom;
    atoms_.push_back({expression, nullptr, is_fixed(expression)});
    return static_cast<int>(atoms_.size()) - 1;
}

const Expr* Subscripts::definition_of(const Expr* expression) const {
    const auto* load = dyn_cast<CastExpr>(expression);
    if (load == nullptr || load->getCastKind() != CK_LValueToRValue) return nullptr;
    const auto found = definitions_.find(variable_of(load));
    return found == definitions_.end() ? nullptr : found->second;
}

Polynomial Subscripts::expand(const Expr* expression) {
    expression = expression->IgnoreParens();
    if (const std::optional<long> constant = constant_of(expression, context_))
        return *constant == 0 ? Polynomial() : Polynomial{{{}, *constant}};
    if (const Expr* definition = definition_of(expression)) return expand(definition);
    if (const auto* cast = dyn_cast<CastExpr>(expression);
        cast != nullptr && cast->getCastKind() != CK_LValueToRValue) {
        const bool keeps_value =
            cast->getCastKind() == CK_NoOp ||
            (cast->getCastKind() == CK_IntegralCast && context_.getTypeSize(cast->getType()) >= 32);
        if (keeps_value) return expand(cast->getSubExpr());
        atoms_.push_back({expression, nullptr, is_fixed(expression)});
        return {{{static_cast<int>(atoms_.size()) - 1}, 1}};
    }
    if (const auto* unary = dyn_cast<UnaryOperator>(expression);
        unary != nullptr && unary->getOpcode() == UO_Minus)
        return Polynomial() - expand(unary->getSubExpr());
    if (const auto* binary = dyn_cast<BinaryOperator>(expression);
        binary != nullptr && binary->getLHS()->getType()->isIntegerType()) {
        if (binary->getOpcode() == BO_Add) return expand(binary->getLHS()) + expand(binary->getRHS());
        if (binary->getOpcode() == BO_Sub) return expand(binary->getLHS()) - expand(binary->getRHS());
        if (binary->getOpcode() == BO_Mul) return expand(binary->getLHS()) * expand(binary->getRHS());
    }
    return {{{atom_of(expression)}, 1}};
}

Address Subscripts::target_of(const Expr* pointer) {
    pointer = pointer->IgnoreParens();
    if (const Expr* definition = definition_of(pointer)) return target_of(definition);
    if (const auto* cast = dyn_cast<CastExpr>(pointer); cast != nullptr && cast->getCastKind() == CK_NoOp)
        return target_of(cast->getSubExpr());
    if (const auto* cast = dyn_cast<CastExpr>(pointer); cast != nullptr && cast->getCastKind() == CK_BitCast)
        return {};
    if (const Expr* array = decayed_array(pointer)) {
        Address address = address_of(array);
        address.subscripts.emplace_back();
        return address;
    }
    if (const auto* unary = dyn_cast<UnaryOperator>(pointer);
        unary != nullptr && unary->getOpcode() == UO_AddrOf &&
        isa<ArraySubscriptExpr>(unary->getSubExpr()->IgnoreParens()))
        return address_of(unary->getSubExpr());
    if (const auto* binary = dyn_cast<BinaryOperator>(pointer);
        binary != nullptr && binary->isAdditiveOp() && binary->getLHS()->getType()->isPointerType()) {
        Address address = target_of(binary->getLHS());
        if (address.base < 0) return {};
        Polynomial& last = address.subscripts.back();
        last =
            binary->getOpcode() == BO_Add ? last + expand(binary->getRHS()) : last - expand(binary->getRHS());
        return address;
    }
    return {atom_of(pointer), {Polynomial()}};
}

Address Subscripts::address_of(const Expr* place) {
    place = place->IgnoreParens();
    if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(place)) {
        Address address = target_of(subscript->getBase());
        if (address.base >= 0)
            address.subscripts.back() = address.subscripts.back() + expand(subscript->getIdx());
        return address;
    }
    if (const auto* member = dyn_cast<MemberExpr>(place))
        return member->isArrow() ? target_of(member->getBase()) : address_of(member->getBase());
    if (const auto* unary = dyn_cast<UnaryOperator>(place);
        unary != nullptr && unary->getOpcode() == UO_Deref)
        return target_of(unary->getSubExpr());
    return named_root(place) == place && is_aggregate(place->getType()) ? Address{atom_of(place)} : Address();
}

}  // namespace udop::translator
