#include "offload/translator/parse.hpp"

#include <clang/Frontend/ASTUnit.h>
#include <clang/Lex/Lexer.h>
#include <clang/Tooling/Tooling.h>

namespace udop::translator {
namespace {

/// What gcc's view of the system's headers has and Clang lacks.
const std::vector<std::string> dialect{"-fopenmp",
                                       "-undef",
                                       "-nostdinc",
                                       "-Wno-everything",
                                       "-ferror-limit=0",
                                       "-fbracket-depth=2048",
                                       "-fsized-deallocation",
                                       "-D__malloc__(...)=__malloc__",
                                       "-D__builtin_va_arg_pack()=0",
                                       "-D__builtin_va_arg_pack_len()=0",
                                       "-D_Float128=__float128"};
const std::vector<std::string> c_dialect{"-D_Float32=float", "-D_Float64=double", "-D_Float32x=double",
                                         "-D_Float64x=long double"};

class FirstError : public DiagnosticConsumer {
public:
    void HandleDiagnostic(DiagnosticsEngine::Level level,
                          const Diagnostic& diagnostic) override {  // NOLINT(readability-identifier-naming)
        if (level < DiagnosticsEngine::Error || !message.empty()) return;
        const SourceLocation where = diagnostic.getLocation();
        const bool has_place = where.isValid() && diagnostic.hasSourceManager();
        if (has_place && level != DiagnosticsEngine::Fatal &&
            diagnostic.getSourceManager().isInSystemHeader(
                diagnostic.getSourceManager().getExpansionLoc(where)))
            return;
        llvm::SmallString<128> text;
        diagnostic.FormatDiagnostic(text);
        message = has_place ? fmt::format("Clang cannot read line {}: {}",
                                          diagnostic.getSourceManager().getPresumedLineNumber(where),
                                          text.str().str())
                            : "Clang cannot read it: " + text.str().str();
    }

    std::string message;
};

void collect(const DeclContext* scope, std::vector<const FunctionDecl*>& functions) {
    for (const Decl* declaration : scope->decls()) {
        if (const auto* pattern = dyn_cast<TemplateDecl>(declaration))
            declaration = pattern->getTemplatedDecl();
        if (declaration == nullptr) continue;
        if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
            if (function->doesThisDeclarationHaveABody() && function->getBody() != nullptr &&
                !function->isImplicit() && !function->isDefaulted() &&
                !function->getASTContext().getSourceManager().isInSystemHeader(function->getLocation()))
                functions.push_back(function);
        } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(declaration)) {
            collect(cast<DeclContext>(declaration), functions);
        }
    }
}

/// Whether it has nothing but semicolons, line marks and pragmas.
bool is_blank(StringRef text) {
    for (; !(text = text.ltrim(" \t\r\n;")).empty(); text = text.split('\n').second)
        if (!text.starts_with("#")) return false;
    return true;
}

}  // namespace

void parse(const Source& source, const std::function<void(const Unit&)>& use) {
    std::vector<std::string> flags = dialect;
    if (!source.is_cpp) llvm::append_range(flags, c_dialect);
    flags.emplace_back(source.is_cpp ? "-std=gnu++17" : "-std=gnu17");
    llvm::append_range(flags, source.flags);
    FirstError errors;
    const std::unique_ptr<ASTUnit> tree =
        tooling::buildASTFromCodeWithArgs(source.text, flags, source.is_cpp ? "source.cpp" : "source.c",
                                          "udop-cc", std::make_shared<PCHContainerOperations>(),
                                          tooling::getClangStripDependencyFileAdjuster(), {}, &errors);
    if (tree == nullptr) throw Refusal(errors.message.empty() ? "Clang cannot read it" : errors.message);
    Unit unit{tree->getASTContext(), {}, errors.message};
    collect(unit.context.getTranslationUnitDecl(), unit.functions);
    use(unit);
}

void check_whole(const FunctionDecl* function) {
    const ASTContext& context = function->getASTContext();
    if (!context.getDiagnostics().hasErrorOccurred()) return;
    const SourceManager& sources = context.getSourceManager();
    const StringRef text = sources.getBufferData(sources.getMainFileID());
    const auto start = [&](const Stmt* statement) {
        return sources.getFileOffset(sources.getExpansionLoc(statement->getBeginLoc()));
    };
    const auto end = [&](const Stmt* statement) {
        std::size_t last = 0;
        walk(statement, [&](const Stmt* node) {
            const SourceLocation token = sources.getExpansionRange(node->getEndLoc()).getEnd();
            if (token.isValid() && !isa<CXXDefaultArgExpr>(node))
                last = std::max<std::size_t>(
                    last, sources.getFileOffset(token) +
                              Lexer::MeasureTokenLength(token, sources, context.getLangOpts()));
        });
        return last;
    };
    const auto is_damaged = [&](const Stmt* node) {
        if (const auto* expression = dyn_cast<Expr>(node)) return expression->containsErrors();
        if (isa<DeclStmt>(node)) return llvm::any_of(declared_in(node), std::mem_fn(&Decl::isInvalidDecl));
        if (!isa<CompoundStmt>(node)) return false;
        std::size_t done = start(node) + 1;
        for (const Stmt* child : children_of(node))
            if (!is_blank(text.slice(std::exchange(done, end(child)), start(child)))) return true;
        return !is_blank(text.slice(done, end(node) - 1));
    };
    if (function->isInvalidDecl() || has(function->getBody(), is_damaged))
        throw Refusal("Clang cannot read all of " + quoted(function));
}

}  // namespace udop::translator
