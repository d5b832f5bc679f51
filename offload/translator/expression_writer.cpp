#include "offload/translator/expression_writer.hpp"

#include "offload/translator/library.hpp"

namespace udop::translator {
namespace {

bool has_varying_rows(QualType type) {
    return type->isPointerType() && type->getPointeeType()->isVariablyModifiedType();
}

std::string real_text(const llvm::APFloat& value, bool is_float) {
    const char* const type = is_float ? "float" : "double";
    if (value.isNaN()) return fmt::format("(({})NAN)", type);
    if (value.isInfinity())
        return fmt::format("offload::{}<{}>", value.isNegative() ? "lowest" : "highest", type);
    std::string text =
        is_float ? fmt::to_string(value.convertToFloat()) : fmt::to_string(value.convertToDouble());
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    if (is_float) text += 'f';
    return value.isNegative() ? "(" + text + ")" : text;
}

}  // namespace

std::string ExpressionWriter::write(const Expr* expression) {
    const QualType type = expression->getType();
    if (const auto* cast = dyn_cast<CastExpr>(expression)) return write_cast(cast);
    if (type->isRecordType()) types_.require(type);
    if (!type->isArrayType()) types_.spell(type);
    if (const auto* parentheses = dyn_cast<ParenExpr>(expression))
        return "(" + write(parentheses->getSubExpr()) + ")";
    if (const auto* mention = dyn_cast<DeclRefExpr>(expression)) return write_mention(mention);
    if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(expression)) return write_subscript(subscript);
    if (const auto* member = dyn_cast<MemberExpr>(expression);
        member != nullptr && isa<FieldDecl>(member->getMemberDecl())) {
        types_.require(context_.getRecordType(cast<FieldDecl>(member->getMemberDecl())->getParent()));
        return write(member->getBase()) + (member->isArrow() ? "->" : ".") +
               names_.of(member->getMemberDecl());
    }
    if (const auto* list = dyn_cast<InitListExpr>(expression)) return write_list(list);
    if (const auto* literal = dyn_cast<CompoundLiteralExpr>(expression);
        literal != nullptr && type->isRecordType())
        return types_.spell(type) + write(literal->getInitializer());
    if (const Expr* source = copied_by(expression))
        return is_remote && is_remote(source) ? "udop_call.peek(" + write(source) + ")" : write(source);
    const auto* construction = dyn_cast<CXXConstructExpr>(expression);
    if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(expression) ||
        (construction != nullptr && construction->getConstructor()->isTrivial()))
        return type->isRecordType()  ? types_.spell(type) + "{}"
               : type->isArrayType() ? "{}"
                                     : "(" + types_.spell(type) + ")0";
    if (isa<FullExpr, MaterializeTemporaryExpr, CXXDefaultArgExpr, GenericSelectionExpr,
            SubstNonTypeTemplateParmExpr>(expression))
        return (isa<GenericSelectionExpr>(expression) ? "(" : "") +
               write(cast<Expr>(children_of(expression).front())) +
               (isa<GenericSelectionExpr>(expression) ? ")" : "");
    return write_operation(expression);
}

std::string ExpressionWriter::write_operation(const Expr* expression) {
    if (const auto* unary = dyn_cast<UnaryOperator>(expression)) return write_unary(unary);
    if (const auto* binary = dyn_cast<BinaryOperator>(expression)) return write_binary(binary);
    if (const auto* choice = dyn_cast<ConditionalOperator>(expression))
        return fmt::format("{} ? {} : {}", write(choice->getCond()), write_converted(choice->getTrueExpr()),
                           write_converted(choice->getFalseExpr()));
    if (const CXXOperatorCallExpr* assignment = as_trivial_assignment(expression)) {
        const Expr* source = assignment->getArg(1);
        return write_store(
            assignment->getArg(0), "",
            is_remote && is_remote(source) ? "udop_call.peek(" + write(source) + ")" : write(source));
    }
    if (const auto* call = dyn_cast<CallExpr>(expression)) return write_call(call);
    return write_literal(expression);
}

std::string ExpressionWriter::write_literal(const Expr* expression) {
    if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr, UnaryExprOrTypeTraitExpr,
            OffsetOfExpr>(expression) &&
        expression->isEvaluatable(context_))
        return write_constant(expression);
    if (const auto* text = dyn_cast<StringLiteral>(expression); text != nullptr && text->isOrdinary()) {
        std::string quoted;
        llvm::raw_string_ostream stream(quoted);
        text->outputString(stream);
        return "((char*)" + quoted + ")";
    }
    if (isa<CXXConstructExpr>(expression)) throw Refusal("it calls a constructor");
    if (isa<CXXNewExpr, CXXDeleteExpr>(expression)) throw Refusal("it allocates memory");
    if (isa<CXXThisExpr>(expression)) throw Refusal("it uses a member of a class");
    throw Refusal(fmt::format("line {} has an expression that cannot be translated ({})",
                              place_of(expression, context_).getLine(), expression->getStmtClassName()));
}

std::string ExpressionWriter::write_constant(const Expr* expression) {
    Expr::EvalResult result;
    const std::string type = types_.spell(expression->getType());
    if (!expression->EvaluateAsRValue(result, context_) || !(result.Val.isInt() || result.Val.isFloat()))
        throw Refusal("it uses a constant that cannot be worked out");
    if (result.Val.isFloat()) return real_text(result.Val.getFloat(), type == "float");
    const llvm::APSInt& value = result.Val.getInt();
    static const std::map<std::string, std::string> suffixes{
        {"int", ""},         {"unsigned int", "U"},        {"long", "L"}, {"unsigned long", "UL"},
        {"long long", "LL"}, {"unsigned long long", "ULL"}};
    if (type == "bool") return value != 0 ? "true" : "false";
    if (value.isNegative())
        return fmt::format("(({}){}UL)", type, static_cast<unsigned long>(value.getSExtValue()));
    return suffixes.contains(type) ? fmt::format("{}{}", value.getZExtValue(), suffixes.at(type))
                                   : fmt::format("(({}){})", type, value.getZExtValue());
}

std::string ExpressionWriter::write_mention(const DeclRefExpr* mention) {
    if (isa<EnumConstantDecl>(mention->getDecl()))
        return fmt::format("{} /* {} */", write_constant(mention), mention->getDecl()->getNameAsString());
    const VarDecl* variable = variable_of(mention);
    if (variable == nullptr) throw Refusal("it takes the address of " + quoted(mention->getDecl()));
    const auto spelling = spellings.find(variable);
    return spelling != spellings.end() ? spelling->second : names_.of(variable);
}

std::string ExpressionWriter::write_converted(const Expr* expression) {
    const auto* conversion = dyn_cast<ImplicitCastExpr>(expression);
    const bool converts =
        conversion != nullptr && conversion->isPRValue() && conversion->getType()->isArithmeticType() &&
        !context_.hasSameUnqualifiedType(conversion->getType(), conversion->IgnoreImpCasts()->getType());
    if (!converts) return write(expression);
    return conversion->isEvaluatable(context_)
               ? write_constant(conversion)
               : fmt::format("({})({})", types_.spell(conversion->getType()), write(expression));
}

std::string ExpressionWriter::write_cast(const CastExpr* cast) {
    const Expr* operand = cast->getSubExpr();
    if (cast->getCastKind() == CK_NullToPointer) return "(" + types_.spell(cast->getType()) + ")nullptr";
    // DBL_MAX is a long double with a cast.
    if (operand->getType()->isSpecificBuiltinType(BuiltinType::LongDouble) && cast->isEvaluatable(context_))
        return write_constant(cast);
    if (cast->getCastKind() == CK_LValueToRValue && is_remote && is_remote(operand))
        return "udop_call.peek(" + write(operand) + ")";
    const bool is_silent = isa<ImplicitCastExpr>(cast) && cast->getCastKind() != CK_BitCast;
    if (cast->getType()->isRecordType() &&
        !context_.hasSameUnqualifiedType(cast->getType(), operand->getType()))
        throw Refusal("it converts between classes");
    if (cast->getCastKind() == CK_DerivedToBase || cast->getCastKind() == CK_UncheckedDerivedToBase ||
        (!is_silent && cast->isGLValue()))
        throw Refusal("it converts a reference, or between classes");
    const std::string type = types_.spell(cast->getType());
    if (is_silent || cast->getType()->isRecordType()) return write(operand);
    if (has_varying_rows(cast->getType())) elements_in(cast->getType()->getPointeeType());
    return isa<CStyleCastExpr>(cast) ? fmt::format("({}){}", type, write(operand))
                                     : fmt::format("(({})({}))", type, write(operand));
}

std::string ExpressionWriter::write_store(const Expr* place, StringRef operation, const std::string& value) {
    const std::string target = write(place);
    if (!is_remote || !is_remote(place)) return fmt::format("{} {}= {}", target, operation.str(), value);
    if (!written_in(place).empty() || !calls_only_pure(place))
        throw Refusal("outside its parallel loops, it stores through a pointer that it moves");
    return operation.empty() ? fmt::format("udop_call.poke({}, {})", target, value)
                             : fmt::format("udop_call.poke({0}, udop_call.peek({0}) {1} ({2}))", target,
                                           operation.str(), value);
}

std::string ExpressionWriter::write_unary(const UnaryOperator* unary) {
    const Expr* operand = unary->getSubExpr();
    const std::string symbol = UnaryOperator::getOpcodeStr(unary->getOpcode()).str();
    if (unary->getOpcode() == UO_Extension ||
        (unary->getOpcode() == UO_Deref && has_varying_rows(operand->getType())))
        return "(" + write(operand) + ")";
    if (unary->getOpcode() == UO_AddrOf && operand->getType()->isArrayType())
        return fmt::format("(({})({}))", types_.spell(unary->getType()), write(operand));
    if (unary->isIncrementDecrementOp()) {
        if (has_varying_rows(operand->getType()) || operand->getType()->isBooleanType())
            throw Refusal("it steps a bool, or a pointer to rows of varying length");
        if (operand->getType()->isPointerType()) types_.require(operand->getType()->getPointeeType());
        if (is_remote && is_remote(operand))
            return fmt::format("({}{})", write_store(operand, symbol.substr(1), "1"),
                               unary->isPrefix()        ? ""
                               : unary->isIncrementOp() ? " - 1"
                                                        : " + 1");
    }
    const std::string inner = write(operand);
    return unary->isPostfix() ? inner + symbol : symbol + (inner.front() == symbol.back() ? " " : "") + inner;
}

std::string ExpressionWriter::write_binary(const BinaryOperator* binary) {
    const StringRef symbol = binary->getOpcodeStr();
    for (const Expr* side : {binary->getLHS(), binary->getRHS()}) {
        if (!side->getType()->isPointerType() ||
            !(binary->isAdditiveOp() || binary->isCompoundAssignmentOp()))
            continue;
        if (has_varying_rows(side->getType()) || side->getType()->isVoidPointerType())
            throw Refusal("it adds to a pointer to void, or to rows of varying length");
        types_.require(side->getType()->getPointeeType());
    }
    if (binary->isAssignmentOp())
        return write_store(binary->getLHS(), symbol.drop_back(), write(binary->getRHS()));
    return fmt::format("{}{}{} {}", write(binary->getLHS()), binary->isCommaOp() ? "" : " ", symbol.str(),
                       write(binary->getRHS()));
}

std::string ExpressionWriter::elements_in(QualType type) {
    const ArrayType* array = context_.getAsArrayType(type);
    if (array == nullptr) return "";
    if (const auto* fixed = dyn_cast<ConstantArrayType>(array))
        return fmt::format(" * {}L{}", fixed->getSize().getZExtValue(), elements_in(array->getElementType()));
    const auto* varying = dyn_cast<VariableArrayType>(array);
    const auto extent = extents.find(varying == nullptr ? nullptr : varying->getSizeExpr());
    if (extent == extents.end()) throw Refusal("it makes a pointer to rows of varying length");
    return " * " + extent->second + elements_in(array->getElementType());
}

std::string ExpressionWriter::write_subscript(const ArraySubscriptExpr* subscript) {
    const QualType row = subscript->getType();
    types_.require(row);
    const std::string base = write(subscript->getBase()), index = write(subscript->getIdx());
    if (!has_varying_rows(subscript->getBase()->getType()))
        return subscript->getBase() == subscript->getLHS() ? fmt::format("{}[{}]", base, index)
                                                           : fmt::format("({})[{}]", base, index);
    const std::string start = fmt::format("({} + ({}){})", base, index, elements_in(row));
    const QualType element = context_.getAsArrayType(row)->getElementType();
    return element->isConstantArrayType() && !element->isVariablyModifiedType()
               ? fmt::format("(({}){})", types_.spell(context_.getPointerType(element)), start)
               : start;
}

std::string ExpressionWriter::write_call(const CallExpr* call) {
    const bool is_library = library_of(call) != Library::unknown;
    const std::string name = library_name(call);
    if (is_library && (call->getNumArgs() == 0 || name.starts_with("nan"))) return write_constant(call);
    std::vector<std::string> arguments;
    for (const Expr* argument : call->arguments()) {
        // A constant has no address on the device for a reference to hold.
        const bool is_constant = argument->isLValue() && argument->getType()->isArithmeticType() &&
                                 variable_of(argument) != nullptr &&
                                 type_of(variable_of(argument)).isConstQualified();
        arguments.push_back(is_constant
                                ? fmt::format("({})({})", types_.spell(argument->getType()), write(argument))
                                : write_converted(argument));
    }
    if (is_library && name == "expect") return "(" + arguments.front() + ")";
    if (is_library && name.starts_with("isinf"))
        return "offload::sign_of_infinity(" + arguments.front() + ")";
    if (is_library && name.starts_with("is"))
        return fmt::format("((int)std::{}({}))", name, arguments.front());
    return fmt::format("{}({})", is_library ? "::" + name : names_.of(call->getDirectCallee()),
                       fmt::join(arguments, ", "));
}

std::string ExpressionWriter::write_list(const InitListExpr* list) {
    if (list->isStringLiteralInit()) throw Refusal("it fills an array from a string");
    std::vector<std::string> items;
    for (const Expr* item : list->inits()) items.push_back(write_converted(item));
    return fmt::format("{{{}}}", fmt::join(items, ", "));
}

}  // namespace udop::translator
