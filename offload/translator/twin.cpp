#include "base/error.hpp"
#include "offload/translator/parse.hpp"
#include "offload/translator/statement_writer.hpp"
#include "offload/translator/work_writer.hpp"

namespace udop::translator {
namespace {

constexpr std::string_view twin_file = R"(// Written by udop-cc: the CUDA twin of {name}.
#include <cstdio>
#include <udop/offload/stream_call.hpp>

namespace {{
namespace offload = udop::offload;

{types}
{loops}struct Twin {{
    offload::StreamCall udop_call;
{members}}};

thread_local void* stream;
thread_local int status;

}}  // namespace

extern "C" void udop_twin_begin(void* next_stream) {{
    stream = next_stream;
    status = 0;
}}

extern "C" int udop_twin_end() {{ return status; }}

extern "C" {signature} try {{
    return Twin{{offload::StreamCall(stream)}}.{name}({arguments});
}} catch (const std::exception& error) {{
    std::fprintf(stderr, "{name}: %s\n", error.what());
    return ({result})(status = -1);
}}
)";

/// The function runs on the host as it would without OpenMP, but for its shared loops.
class TwinWriter {
public:
    TwinWriter(const FunctionDecl* function, const TwinRequest& request)
        : function_(function),
          context_(function->getASTContext()),
          names_(context_),
          types_(context_, names_),
          statements_(context_, names_, types_),
          memory_(function->getBody(), Variables(function->param_begin(), function->param_end()), {},
                  context_) {
        for (const VarDecl* parameter : function->parameters()) {
            const std::string name = parameter->getNameAsString();
            if (parameter->getType()->isRecordType())
                throw Refusal("it takes " + quoted(parameter) +
                              " as a struct; an OFFLOAD kernel takes pointers and strides");
            if (llvm::is_contained(request.ports, name)) ports_.merge(memory_.targets_of(parameter));
            if (request.tables.contains(name) && !written_in(function->getBody()).contains(parameter))
                twin_.tables[parameter] = request.tables.at(name);
        }
        statements_.is_on_device = false;
        statements_.expressions.is_remote = [this](const Expr* place) {
            return llvm::any_of(memory_.storage_of(place),
                                [&](int object) { return ports_.contains(object); });
        };
        statements_.replace = [this](const Stmt* statement) { return replace(statement); };
    }

    std::string write() {
        std::string members;
        std::vector<const FunctionDecl*> functions{function_};
        for (std::size_t index = 0; index < functions.size(); index++) {
            check_whole(current_ = functions[index]);
            members += "\n" + statements_.write_function(current_, "");
            find_host_calls(current_->getBody(), functions);
        }
        if (count_ == 0) throw Refusal("it has no '#pragma omp parallel for' to run on the GPU");
        std::vector<std::string> parameters, arguments;
        for (const VarDecl* parameter : function_->parameters()) {
            parameters.push_back(statements_.declare(parameter));
            arguments.push_back(names_.of(parameter));
        }
        const std::string result = types_.spell(function_->getReturnType());
        members = indented(write_constants() + members);
        return fmt::format(
            twin_file, fmt::arg("name", names_.of(function_)), fmt::arg("types", types_.definitions()),
            fmt::arg("loops", loops_), fmt::arg("members", members),
            fmt::arg("signature", fmt::format("{} udop_twin({})", result, fmt::join(parameters, ", "))),
            fmt::arg("arguments", fmt::join(arguments, ", ")), fmt::arg("result", result));
    }

private:
    void find_host_calls(const Stmt* statement, std::vector<const FunctionDecl*>& functions) {
        if (shares_work(statement)) return;
        if (const auto* call = dyn_cast<CallExpr>(statement)) {
            if (llvm::is_contained(memory_.functions(), definition_of(call)) &&
                !llvm::is_contained(functions, definition_of(call)))
                functions.push_back(definition_of(call));
            for (const Expr* argument : call->arguments())
                if (definition_of(call) == nullptr && argument->getType()->isPointerType() &&
                    !is_within(memory_.targets_of(argument), false))
                    throw Refusal("outside its parallel loops, it passes a port to " +
                                  quoted(call->getDirectCallee()));
        }
        for (const Stmt* child : children_of(statement)) find_host_calls(child, functions);
    }

    [[nodiscard]] bool is_within(const Objects& objects, bool ports) const {
        return llvm::all_of(objects, [&](int object) { return ports_.contains(object) == ports; });
    }

    std::string write_constants() {
        std::string lines;
        for (const Object& object : std::vector(memory_.objects())) {
            const VarDecl* variable = object.variable;
            if (variable == nullptr || !variable->isFileVarDecl()) continue;
            if (!context_.getBaseElementType(variable->getType()).isConstQualified() ||
                variable->getAnyInitializer() == nullptr || holds_pointers(variable->getType()))
                throw Refusal("it uses the global variable " + quoted(variable) + ", which is no constant");
            types_.require(type_of(variable));
            lines += fmt::format("{} = {};\n", types_.declare(type_of(variable), names_.of(variable)),
                                 statements_.expressions.write(variable->getAnyInitializer()));
        }
        return lines;
    }

    std::optional<std::string> replace(const Stmt* statement) {
        if (!shares_work(statement)) return std::nullopt;
        const auto* directive = cast<OMPExecutableDirective>(statement);
        const OMPExecutableDirective* region = nullptr;
        for (const Stmt* outer : path_to(statement, current_->getBody()))
            if (isa<OMPParallelDirective>(outer)) region = cast<OMPParallelDirective>(outer);
        try {
            const Work work = read_work(directive,
                                        isOpenMPParallelDirective(directive->getDirectiveKind())
                                            ? Team()
                                            : read_team(region, current_),
                                        current_);
            check_pointers(work);
            const std::string symbol = fmt::format("udop_loop{}", count_++);
            const WorkCode code = write_work(work, symbol, context_, names_, types_, &twin_);
            loops_ += code.structs + code.launcher;
            std::string list;
            for (const Handover& handover : code.handovers) list += "&" + names_.of(handover.variable) + ", ";
            return fmt::format(
                "{{\n    void* udop_variables[] = {{{}nullptr}};\n    {}(udop_call.stream(), "
                "udop_variables);\n}}\n",
                list, symbol);
        } catch (const Refusal& refusal) {
            throw Refusal(
                fmt::format("at line {}, {}", place_of(statement, context_).getLine(), refusal.what()));
        }
    }

    /// The loop's kernel also takes it that two of its pointers never lead to one port that it writes.
    void check_pointers(const Work& work) {
        std::map<int, bool> used;
        for (const Capture& capture : work.captures) {
            const VarDecl* variable = capture.variable;
            if (!type_of(variable)->isPointerType() || twin_.tables.contains(variable)) continue;
            const Objects targets = memory_.targets_of(variable);
            if (!is_within(targets, true))
                throw Refusal(quoted(variable) + " points to the host's memory, and not to a port");
            const bool is_written =
                work.memory->objects()[*work.memory->targets_of(variable).begin()].is_written;
            for (const int port : targets)
                if (const auto [entry, is_new] = used.emplace(port, is_written);
                    !is_new && (is_written || entry->second))
                    twin_.may_overlap = true;
        }
    }

    const FunctionDecl* function_;
    const FunctionDecl* current_ = nullptr;
    const ASTContext& context_;
    Names names_;
    TypeWriter types_;
    StatementWriter statements_;
    Memory memory_;
    Objects ports_;
    TwinMemory twin_;
    std::string loops_;
    int count_ = 0;
};

}  // namespace

std::string write_twin(const Source& source, const TwinRequest& request) {
    std::string code;
    parse(source, [&](const Unit& unit) {
        const auto found = llvm::find_if(unit.functions, [&](const FunctionDecl* function) {
            return function->getQualifiedNameAsString() == request.function;
        });
        if (found == unit.functions.end())
            throw Error(fmt::format("cannot find the function '{}'. {}", request.function, unit.error));
        try {
            if (!unit.error.empty()) throw Refusal(unit.error);
            if ((*found)->isTemplated()) throw Refusal("it is a template");
            code = TwinWriter(*found, request).write();
        } catch (const Refusal& refusal) {
            const PresumedLoc place = unit.context.getSourceManager().getPresumedLoc((*found)->getLocation());
            throw Error(fmt::format("{}:{}: '{}' is marked OFFLOAD, but {}", place.getFilename(),
                                    place.getLine(), request.function, refusal.what()));
        }
    });
    return code;
}

}  // namespace udop::translator
