#include "offload/translator/memory.hpp"

#include "offload/translator/library.hpp"

namespace udop::translator {
namespace {

Objects operator|(Objects a, const Objects& b) {
    a.insert(b.begin(), b.end());
    return a;
}

bool starts_negative(const Expr* index) {
    index = index->IgnoreParenCasts();
    if (const auto* binary = dyn_cast<BinaryOperator>(index))
        return (binary->getOpcode() == BO_Sub || binary->getOpcode() == BO_Mul) &&
               starts_negative(binary->getLHS());
    const auto* unary = dyn_cast<UnaryOperator>(index);
    return unary != nullptr && unary->getOpcode() == UO_Minus;
}

void check_callable(const CallExpr* call) {
    const FunctionDecl* callee = call->getDirectCallee();
    if (callee == nullptr) throw Refusal("it calls a function through a pointer");
    if (does_input_or_output(call)) throw Refusal("it does input or output, with " + quoted(callee));
    if (const auto* method = dyn_cast<CXXMethodDecl>(callee); method != nullptr && method->isInstance())
        throw Refusal("it calls the member function " + quoted(callee));
    if (library_name(call) == "omp_get_thread_num" || library_name(call) == "omp_get_num_threads")
        throw Refusal("its iterations depend on their thread, through " + quoted(callee));
    if (definition_of(call) == nullptr || library_of(call) != Library::unknown)
        throw Refusal("it calls " + quoted(callee) + ", which is not defined in this file");
    if (callee->isVariadic() || call->getNumArgs() != definition_of(call)->getNumParams())
        throw Refusal("it calls " + quoted(callee) + " with a variable number of arguments");
}

bool is_on_device(Library library) {
    return library == Library::mathematics || library == Library::fills_arguments ||
           library == Library::copies;
}

}  // namespace

Memory::Memory(const Stmt* code, Variables shared, Variables own, const ASTContext& context)
    : context_(context), shared_(std::move(shared)), own_(std::move(own)) {
    std::vector<const FunctionDecl*> callers;
    find_functions(code, callers);
    do {
        has_grown_ = false;
        walk(code, [&](const Stmt* node) { visit(node, nullptr); });
        for (const FunctionDecl* function : functions_)
            walk(function->getBody(), [&](const Stmt* node) { visit(node, function); });
    } while (has_grown_);
}

void Memory::find_functions(const Stmt* statement, std::vector<const FunctionDecl*>& callers) {
    walk(statement, [&](const Stmt* node) {
        const auto* call = dyn_cast<CallExpr>(node);
        if (call == nullptr || is_on_device(library_of(call)) || as_trivial_assignment(call) != nullptr)
            return;
        check_callable(call);
        const FunctionDecl* function = definition_of(call);
        if (llvm::is_contained(callers, function)) throw Refusal(quoted(function) + " calls itself");
        if (llvm::is_contained(functions_, function)) return;
        callers.push_back(function);
        find_functions(function->getBody(), callers);
        callers.pop_back();
        functions_.push_back(function);
    });
}

int Memory::add(Object object, QualType type) {
    object.element = context_.getBaseElementType(type).getCanonicalType().getUnqualifiedType();
    object.is_indexed = type->isArrayType();
    objects_.push_back(std::move(object));
    contents_.emplace_back();
    has_grown_ = true;
    return static_cast<int>(objects_.size()) - 1;
}

int Memory::index_of(const ValueDecl* declaration) {
    if (const auto known = indices_.find(declaration); known != indices_.end()) return known->second;
    const auto* variable = dyn_cast<VarDecl>(declaration);
    const bool is_shared =
        variable != nullptr &&
        (shared_.contains(variable) || (variable->hasGlobalStorage() && !own_.contains(variable)));
    return indices_[declaration] =
               add({.variable = variable, .name = declaration->getNameAsString(), .is_shared = is_shared},
                   variable != nullptr ? type_of(variable) : context_.VoidTy);
}

void Memory::visit(const Stmt* node, const FunctionDecl* function) {
    for (const Touch& touch : touches_at(node))
        for (const int object : touch.objects)
            (touch.is_write ? objects_[object].is_written : objects_[object].is_read) = true;
    note_looking_back(node);
    if (const auto* cast = dyn_cast<CastExpr>(node)) {
        if (cast->getCastKind() == CK_PointerToIntegral || cast->getCastKind() == CK_IntegralToPointer)
            throw Refusal("it converts between a pointer and an integer");
        if (cast->getCastKind() == CK_LValueToRValue && cast->getType()->isPointerType()) targets_of(cast);
    } else if (const auto* binary = dyn_cast<BinaryOperator>(node);
               binary != nullptr && binary->isAssignmentOp()) {
        if (holds_pointers(binary->getType()))
            store(storage_of(binary->getLHS()), binary->getType(),
                  binary->isCompoundAssignmentOp() ? binary : binary->getRHS());
    } else if (const auto* unary = dyn_cast<UnaryOperator>(node);
               unary != nullptr && unary->isIncrementDecrementOp()) {
        if (unary->getType()->isPointerType())
            store(storage_of(unary->getSubExpr()), unary->getType(), unary);
    } else if (const auto* call = dyn_cast<CallExpr>(node)) {
        visit_call(call);
    } else if (const auto* exit = dyn_cast<ReturnStmt>(node);
               exit != nullptr && function != nullptr && exit->getRetValue() != nullptr) {
        store({index_of(function)}, function->getReturnType(), exit->getRetValue());
    } else if (isa<DeclStmt>(node)) {
        for (const VarDecl* variable : declared_in(node))
            if (variable->hasInit()) store({index_of(variable)}, variable->getType(), variable->getInit());
    }
}

void Memory::visit_call(const CallExpr* call) {
    if (as_trivial_assignment(call) != nullptr)
        return store(storage_of(call->getArg(0)), call->getType(), call->getArg(1));
    if (library_of(call) == Library::unknown) {
        for (const ParmVarDecl* parameter : definition_of(call)->parameters())
            store({index_of(parameter)}, parameter->getType(),
                  call->getArg(parameter->getFunctionScopeIndex()));
        return;
    }
    for (const Touch& touch : touches_at(call))
        for (const int object : indexed(touch.objects))
            if (holds_pointers(objects_[object].element))
                throw Refusal("it copies pointers, with " + quoted(call->getDirectCallee()));
}

void Memory::note_looking_back(const Stmt* node) {
    const auto note = [&](const Expr* pointer) {
        const VarDecl* variable = variable_of(pointer);
        if (!pointer->getType()->isPointerType() || variable == nullptr ||
            !(shared_.contains(variable) || isa<ParmVarDecl>(variable)))
            return;
        for (const int object : indexed(targets_of(variable))) objects_[object].looks_back = true;
    };
    if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(node);
        subscript != nullptr && starts_negative(subscript->getIdx()))
        note(subscript->getBase());
    if (const auto* unary = dyn_cast<UnaryOperator>(node); unary != nullptr && unary->isDecrementOp())
        note(unary->getSubExpr());
    const auto* binary = dyn_cast<BinaryOperator>(node);
    if (binary == nullptr) return;
    const bool are_pointers =
        binary->getRHS()->getType()->isPointerType() && variable_of(binary->getRHS()) != nullptr;
    if (binary->getOpcode() == BO_Sub || (binary->isComparisonOp() && are_pointers)) {
        note(binary->getLHS());
        note(binary->getRHS());
    }
}

void Memory::store(const Objects& places, QualType type, const Expr* value) {
    if (!holds_pointers(type)) return;
    if (const auto* list = dyn_cast<InitListExpr>(value)) {
        for (const Expr* item : list->inits()) store(places, item->getType(), item);
        return;
    }
    const bool is_copy = is_aggregate(type);
    const Objects sources = type->isPointerType() ? targets_of(value) : storage_of(value);
    for (const int place : places) {
        if (objects_[place].is_shared)
            throw Refusal("it stores a pointer in '" + objects_[place].name +
                          "', which the host would not be able to follow");
        for (const int source : sources)
            has_grown_ |=
                (is_copy ? contents_[place].copies : contents_[place].pointers).insert(source).second;
    }
}

Objects Memory::load(const Objects& places, const Key& key) {
    Objects targets, seen = places;
    for (std::vector<int> open(places.begin(), places.end()); !open.empty();) {
        const int place = open.back();
        open.pop_back();
        targets = std::move(targets) | contents_[place].pointers;
        llvm::copy_if(contents_[place].copies, back_inserter(open),
                      [&](int source) { return seen.insert(source).second; });
        if (!objects_[place].is_shared) continue;
        std::vector<long> offsets;
        find_offsets(objects_[place].element, nullptr, 0, key, offsets);
        if (!holds_pointers(objects_[place].element) ||
            (offsets.empty() && places.size() == 1 && places.contains(place)))
            throw Refusal("it reads pointers from '" + objects_[place].name +
                          "', whose type does not show them");
        for (const long offset : offsets) targets.insert(follow(place, key, offset));
    }
    return targets;
}

Objects Memory::load(const Expr* place) {
    const Expr* whole = place->IgnoreParens();
    while (const auto* subscript = dyn_cast<ArraySubscriptExpr>(whole)) {
        if (decayed_array(subscript->getBase()) == nullptr) break;
        whole = decayed_array(subscript->getBase())->IgnoreParens();
    }
    const auto* member = dyn_cast<MemberExpr>(whole);
    return load(
        storage_of(place),
        {member == nullptr ? nullptr : dyn_cast<FieldDecl>(member->getMemberDecl()), place->getType()});
}

void Memory::find_offsets(QualType type, const FieldDecl* field, long offset, const Key& key,
                          std::vector<long>& offsets) const {
    constexpr std::size_t most_pointers = 4096;
    if (!holds_pointers(type)) return;
    if (offsets.size() > most_pointers) throw Refusal("it uses a struct with thousands of pointers");
    if (const RecordDecl* record = type->getAsRecordDecl()) {
        for (const FieldDecl* member : record->fields())
            find_offsets(
                member->getType(), member,
                offset + static_cast<long>(context_.getFieldOffset(member) / context_.getCharWidth()), key,
                offsets);
    } else if (type->isArrayType()) {
        const ConstantArrayType* array = context_.getAsConstantArrayType(type);
        if (array == nullptr) throw Refusal("it uses a struct that ends in an open array of pointers");
        const long stride = context_.getTypeSizeInChars(array->getElementType()).getQuantity();
        for (long index = 0; index < array->getSize().getSExtValue(); index++)
            find_offsets(array->getElementType(), field, offset + index * stride, key, offsets);
    } else if (key.field != nullptr ? key.field == field
                                    : key.type.isNull() || type->getPointeeType()->isPointerType() ==
                                                               key.type->getPointeeType()->isPointerType()) {
        offsets.push_back(offset);
    }
}

int Memory::follow(int owner, const Key& key, long offset) {
    if (const auto known = objects_[owner].links.find(offset); known != objects_[owner].links.end())
        return known->second;
    // A list or a tree leads back to an object that there is.
    int target = owner;
    while (target >= 0 && (key.field == nullptr || contents_[target].reached_by != key.field))
        target = contents_[target].parent;
    if (target < 0) {
        const Object& from = objects_[owner];
        const bool is_variable =
            from.variable != nullptr && !from.is_indexed && !from.element->isRecordType();
        const std::string name = key.field != nullptr ? from.name + "." + key.field->getNameAsString()
                                 : is_variable        ? from.name
                                                      : from.name + "[]";
        constexpr std::size_t longest_name = 200;
        if (name.size() > longest_name) throw Refusal("its pointers lead too deep");
        target = add({.name = name, .is_shared = true},
                     (from.element->isRecordType() ? key.type : from.element)->getPointeeType());
        contents_[target].parent = owner;
        contents_[target].reached_by = key.field;
    }
    objects_[owner].is_read = true;
    return objects_[owner].links[offset] = target;
}

Objects Memory::indexed(Objects objects) {
    for (const int object : objects) objects_[object].is_indexed = true;
    return objects;
}

Objects Memory::storage_of(const Expr* place) {
    place = place->IgnoreParens();
    if (const auto* mention = dyn_cast<DeclRefExpr>(place)) {
        const VarDecl* variable = variable_of(mention);
        if (variable == nullptr) return {};
        return variable->getType()->isReferenceType() ? targets_of(variable) : Objects{index_of(variable)};
    }
    if (const auto* member = dyn_cast<MemberExpr>(place))
        return member->isArrow() ? targets_of(member->getBase()) : storage_of(member->getBase());
    if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(place)) {
        const Objects targets = targets_of(subscript->getBase());
        // An array at the end of a struct may be longer than it says.
        const Expr* array = decayed_array(subscript->getBase());
        const ConstantArrayType* fixed =
            array == nullptr ? nullptr : context_.getAsConstantArrayType(array->getType());
        const bool stays_within = (fixed != nullptr && fixed->getSize().ugt(1)) ||
                                  (array == nullptr && constant_of(subscript->getIdx(), context_) == 0);
        return stays_within ? targets : indexed(targets);
    }
    if (const auto* unary = dyn_cast<UnaryOperator>(place))
        return unary->getOpcode() == UO_Deref ? targets_of(unary->getSubExpr())
                                              : storage_of(unary->getSubExpr());
    if (const auto* choice = dyn_cast<ConditionalOperator>(place))
        return storage_of(choice->getTrueExpr()) | storage_of(choice->getFalseExpr());
    if (const auto* binary = dyn_cast<BinaryOperator>(place))
        return binary->isCommaOp()        ? storage_of(binary->getRHS())
               : binary->isAssignmentOp() ? storage_of(binary->getLHS())
                                          : Objects();
    if (const CXXOperatorCallExpr* assignment = as_trivial_assignment(place))
        return storage_of(assignment->getArg(0));
    if (const auto* call = dyn_cast<CallExpr>(place);
        call != nullptr && library_of(call) == Library::unknown) {
        const int result = index_of(definition_of(call));
        return call->isGLValue() ? load({result}, {}) : Objects{result};
    }
    if (isa<CompoundLiteralExpr, InitListExpr>(place) && holds_pointers(place->getType()))
        throw Refusal("it makes a struct of pointers in an expression");
    if (const auto* temporary = dyn_cast<MaterializeTemporaryExpr>(place);
        temporary != nullptr && temporary->getType()->isPointerType())
        throw Refusal("it passes a pointer by reference");
    const Statements children = children_of(place);
    return isa<CastExpr, FullExpr, MaterializeTemporaryExpr, CXXConstructExpr, CXXDefaultArgExpr>(place) &&
                   children.size() == 1
               ? storage_of(cast<Expr>(children.front()))
               : Objects();
}

Objects Memory::targets_of(const VarDecl* pointer) {
    return type_of(pointer)->isArrayType() ? Objects{index_of(pointer)} : load({index_of(pointer)}, {});
}

Objects Memory::targets_of(const Expr* pointer) {
    pointer = pointer->IgnoreParens();
    if (const auto* cast = dyn_cast<CastExpr>(pointer)) {
        if (cast->getCastKind() == CK_LValueToRValue) return load(cast->getSubExpr());
        if (cast->getCastKind() == CK_ArrayToPointerDecay) return storage_of(cast->getSubExpr());
        if (cast->getCastKind() == CK_NullToPointer) return {};
        return cast->getCastKind() == CK_NoOp ? targets_of(cast->getSubExpr())
                                              : indexed(targets_of(cast->getSubExpr()));
    }
    if (const auto* unary = dyn_cast<UnaryOperator>(pointer)) {
        if (unary->getOpcode() == UO_AddrOf) return storage_of(unary->getSubExpr());
        if (unary->isIncrementDecrementOp()) return indexed(load(unary->getSubExpr()));
    }
    if (const auto* binary = dyn_cast<BinaryOperator>(pointer)) {
        if (binary->isCompoundAssignmentOp()) return indexed(load(binary->getLHS()));
        if (!binary->isAdditiveOp()) return targets_of(binary->getRHS());
        return indexed(
            targets_of(binary->getLHS()->getType()->isPointerType() ? binary->getLHS() : binary->getRHS()));
    }
    if (const auto* choice = dyn_cast<ConditionalOperator>(pointer))
        return targets_of(choice->getTrueExpr()) | targets_of(choice->getFalseExpr());
    if (const auto* call = dyn_cast<CallExpr>(pointer))
        return library_of(call) == Library::unknown ? load({index_of(definition_of(call))}, {})
                                                    : targets_of(call->getArg(0));
    if (const auto* full = dyn_cast<FullExpr>(pointer)) return targets_of(full->getSubExpr());
    if (isa<ImplicitValueInitExpr>(pointer)) return {};
    throw Refusal(isa<CXXThisExpr>(pointer) ? "it uses a member of a class"
                                            : "it forms a pointer in a way that cannot be followed");
}

std::vector<Touch> Memory::touches_at(const Stmt* node) {
    std::vector<Touch> touches;
    for (const Access& access : accesses_at(node)) {
        const Objects objects = storage_of(access.place);
        if (access.is_read) touches.push_back({access.place, objects, false});
        if (access.is_write) touches.push_back({access.place, objects, true});
    }
    const auto* call = dyn_cast<CallExpr>(node);
    const Library library = call == nullptr ? Library::unknown : library_of(call);
    if (library == Library::fills_arguments || library == Library::copies)
        for (const Expr* argument : call->arguments())
            if (argument->getType()->isPointerType())
                touches.push_back({nullptr, targets_of(argument),
                                   library != Library::copies || argument == call->getArg(0)});
    return touches;
}

std::vector<Touch> Memory::touches_of(const Stmt* statement) {
    std::vector<Touch> touches;
    walk(statement, [&](const Stmt* node) {
        llvm::append_range(touches, touches_at(node));
        const auto* call = dyn_cast<CallExpr>(node);
        if (call == nullptr || !llvm::is_contained(functions_, definition_of(call))) return;
        for (Touch& touch : touches_of(definition_of(call)->getBody())) {
            std::erase_if(touch.objects, [&](int index) {
                const VarDecl* variable = objects_[index].variable;
                return variable != nullptr && variable->hasLocalStorage() &&
                       variable->getDeclContext() == definition_of(call);
            });
            if (!touch.objects.empty())
                touches.push_back({nullptr, std::move(touch.objects), touch.is_write});
        }
    });
    return touches;
}

}  // namespace udop::translator
