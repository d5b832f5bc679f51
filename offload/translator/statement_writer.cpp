#include "offload/translator/statement_writer.hpp"

#include "offload/translator/updates.hpp"

namespace udop::translator {

void check_atomic(QualType type, const ASTContext& context) {
    if (!type->isArithmeticType() || context.getTypeSize(type) < 32)
        throw Refusal("it updates a '" + type.getAsString() +
                      "' atomically, which the GPU does only for numbers of 4 or 8 bytes");
}

std::string StatementWriter::write(const Stmt* statement) {
    if (std::optional<std::string> lines = replace ? replace(statement) : std::nullopt) return *lines;
    if (const auto* expression = dyn_cast<Expr>(statement)) return expressions.write(expression) + ";\n";
    if (isa<CompoundStmt>(statement)) return write_block(statement) + "\n";
    if (const auto* declarations = dyn_cast<DeclStmt>(statement)) return write_declarations(declarations);
    if (const auto* directive = dyn_cast<OMPExecutableDirective>(statement))
        return write_directive(directive);
    if (const auto* attributed = dyn_cast<AttributedStmt>(statement)) return write(attributed->getSubStmt());
    if (isa<NullStmt>(statement)) return ";\n";
    if (isa<BreakStmt>(statement)) return "break;\n";
    if (isa<ContinueStmt>(statement)) return "continue;\n";
    if (const auto* exit = dyn_cast<ReturnStmt>(statement))
        return exit->getRetValue() == nullptr ? "return;\n"
                                              : "return " + expressions.write(exit->getRetValue()) + ";\n";
    return write_control(statement);
}

std::string StatementWriter::write_control(const Stmt* statement) {
    if (const auto* choice = dyn_cast<IfStmt>(statement);
        choice != nullptr && !choice->hasInitStorage() && !choice->hasVarStorage()) {
        const std::string first =
            fmt::format("if ({}) {}", expressions.write(choice->getCond()), write_block(choice->getThen()));
        const Stmt* other = choice->getElse();
        return other == nullptr
                   ? first + "\n"
                   : first + " else " + (isa<IfStmt>(other) ? write(other) : write_block(other) + "\n");
    }
    if (const auto* loop = dyn_cast<ForStmt>(statement);
        loop != nullptr && loop->getConditionVariable() == nullptr)
        return write_for(loop);
    if (const auto* loop = dyn_cast<WhileStmt>(statement); loop != nullptr && !loop->hasVarStorage())
        return fmt::format("while ({}) {}\n", expressions.write(loop->getCond()),
                           write_block(loop->getBody()));
    if (const auto* loop = dyn_cast<DoStmt>(statement))
        return fmt::format("do {} while ({});\n", write_block(loop->getBody()),
                           expressions.write(loop->getCond()));
    if (const auto* choice = dyn_cast<SwitchStmt>(statement);
        choice != nullptr && !choice->hasInitStorage() && !choice->hasVarStorage())
        return write_switch(choice);
    if (const auto* label = dyn_cast<CaseStmt>(statement); label != nullptr && !label->caseStmtIsGNURange())
        return fmt::format("case {}:\n{}", expressions.write_constant(label->getLHS()),
                           write(label->getSubStmt()));
    if (const auto* label = dyn_cast<DefaultStmt>(statement))
        return "default:\n" + write(label->getSubStmt());
    const unsigned line = place_of(statement, context_).getLine();
    if (isa<GotoStmt, LabelStmt>(statement))
        throw Refusal(fmt::format("line {} has a goto or a label", line));
    throw Refusal(fmt::format("line {} has a statement that cannot be translated ({})", line,
                              statement->getStmtClassName()));
}

std::string StatementWriter::write_contents(const Stmt* statement) {
    std::string lines;
    for (const Stmt* part : statements_of(statement)) lines += write(part);
    return lines;
}

std::string StatementWriter::write_block(const Stmt* statement) {
    return "{\n" + indented(write_contents(statement)) + "}";
}

/// C++ lets no case jump past an initialisation.
std::string StatementWriter::write_switch(const SwitchStmt* choice) {
    std::string lines;
    for (const Stmt* part : statements_of(choice->getBody())) {
        if (!isa<DeclStmt>(part)) lines += write(part);
        for (const VarDecl* variable : isa<DeclStmt>(part) ? declared_in(part) : Variables()) {
            if (!variable->hasLocalStorage() || (variable->hasInit() && !variable->getType()->isScalarType()))
                throw Refusal(quoted(variable) + " is set up between the cases of a switch");
            lines += declare(variable) + ";\n";
            if (variable->hasInit())
                lines +=
                    fmt::format("{} = {};\n", names_.of(variable), expressions.write(variable->getInit()));
        }
    }
    return fmt::format("switch ({}) {{\n{}}}\n", expressions.write(choice->getCond()), indented(lines));
}

std::string StatementWriter::write_for(const ForStmt* loop) {
    const std::string start = loop->getInit() == nullptr ? ";\n" : write(loop->getInit());
    const auto part = [&](const Expr* expression) {
        return expression == nullptr ? "" : " " + expressions.write(expression);
    };
    const std::string rest =
        fmt::format("{};{}) {}\n", part(loop->getCond()), part(loop->getInc()), write_block(loop->getBody()));
    if (std::ranges::count(start, '\n') == 1) return "for (" + start.substr(0, start.size() - 1) + rest;
    return "{\n" + indented(start + "for (;" + rest) + "}\n";
}

std::string StatementWriter::declare(const VarDecl* variable) {
    constexpr long most_bytes = 16 << 10;
    const QualType type = variable->getType();
    types_.require(type);
    std::string declaration = types_.declare(type, names_.of(variable));
    if (is_on_device && context_.getTypeSizeInChars(type).getQuantity() > most_bytes)
        throw Refusal(quoted(variable) + " is too large for each of the GPU's threads to have one");
    return declaration;
}

std::string StatementWriter::write_declarations(const DeclStmt* declarations) {
    std::string lines;
    for (const VarDecl* variable : declared_in(declarations)) {
        if (variable->hasGlobalStorage() &&
            !context_.getBaseElementType(variable->getType()).isConstQualified())
            throw Refusal("it has the static variable " + quoted(variable));
        if (variable->hasAttr<CleanupAttr>()) throw Refusal(quoted(variable) + " has a cleanup function");
        const auto* made = dyn_cast_or_null<CXXConstructExpr>(variable->getInit());
        const bool is_set = variable->hasInit() &&
                            (made == nullptr || made->getNumArgs() > 0 ||
                             made->requiresZeroInitialization() || !made->getConstructor()->isTrivial());
        lines += declare(variable) + (is_set ? " = " + expressions.write(variable->getInit()) : "") + ";\n";
    }
    return lines;
}

std::string StatementWriter::write_function(const FunctionDecl* function, std::string_view qualifiers) {
    std::vector<std::string> parameters;
    std::string sizes;
    for (const ParmVarDecl* parameter : function->parameters()) {
        parameters.push_back(declare(parameter));
        if (!parameter->getType()->isPointerType()) continue;
        for (QualType row = parameter->getType()->getPointeeType();
             const ArrayType* array = context_.getAsArrayType(row); row = array->getElementType())
            if (const auto* varying = dyn_cast<VariableArrayType>(array)) {
                const std::string value = expressions.write(varying->getSizeExpr());
                sizes += fmt::format("const long {} = {};\n",
                                     expressions.extents[varying->getSizeExpr()] =
                                         names_.fresh(names_.of(parameter) + "_size"),
                                     value);
            }
    }
    types_.require(function->getReturnType());
    return fmt::format("{}{} {{\n{}}}\n",
                       types_.declare(function->getReturnType(), fmt::format("{}({})", names_.of(function),
                                                                             fmt::join(parameters, ", "))),
                       qualifiers, indented(sizes + write_contents(function->getBody())));
}

std::string StatementWriter::write_directive(const OMPExecutableDirective* directive) {
    if (const auto* atomic = dyn_cast<OMPAtomicDirective>(directive); atomic != nullptr && is_on_device)
        return write_atomic(atomic);
    const bool is_serial = isa<OMPSimdDirective, OMPParallelForDirective, OMPParallelForSimdDirective,
                               OMPParallelSectionsDirective, OMPSectionDirective>(directive);
    if (is_on_device && !is_serial)
        throw Refusal(fmt::format("it has '{}' inside a shared loop or section",
                                  llvm::omp::getOpenMPDirectiveName(directive->getDirectiveKind()).str()));
    return directive->isStandaloneDirective() ? "" : write(directive->getRawStmt());
}

std::string StatementWriter::write_atomic(const OMPAtomicDirective* atomic) {
    if (atomic->hasClausesOfKind<OMPCompareClause>() || atomic->hasClausesOfKind<OMPSeqCstClause>() ||
        atomic->hasClausesOfKind<OMPAcquireClause>() || atomic->hasClausesOfKind<OMPReleaseClause>() ||
        atomic->hasClausesOfKind<OMPAcqRelClause>())
        throw Refusal("it has an 'atomic' that compares, or orders memory");
    check_atomic(atomic->getX()->getType(), context_);
    const std::string place = expressions.write(atomic->getX());
    const std::string result = atomic->getV() == nullptr ? "" : expressions.write(atomic->getV()) + " = ";
    if (atomic->hasClausesOfKind<OMPReadClause>())
        return fmt::format("{}offload::read_atomically({});\n", result, place);
    std::string operation = "offload::Assign";
    if (atomic->getUpdateExpr() != nullptr) {
        operation =
            "offload::" + std::string(operator_for(
                              cast<BinaryOperator>(atomic->getUpdateExpr()->IgnoreImpCasts())->getOpcode()));
        if (!atomic->isXLHSInRHSPart() && operation != "offload::Add")
            operation = "offload::Reversed<" + operation + ">";
    }
    return fmt::format("{}offload::atomically<{}>({}, {}){};\n", result, operation, place,
                       expressions.write(atomic->getExpr()),
                       result.empty()              ? ""
                       : atomic->isPostfixUpdate() ? ".before"
                                                   : ".after");
}

}  // namespace udop::translator
