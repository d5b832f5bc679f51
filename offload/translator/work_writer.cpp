#include "offload/translator/work_writer.hpp"

#include "offload/translator/kernel_writer.hpp"
#include "offload/translator/races.hpp"

namespace udop::translator {
namespace {
using Kind = Capture::Kind;

class WorkWriter {
public:
    WorkWriter(const Work& work, const ASTContext& context, Names& names, TypeWriter& types,
               const TwinMemory* twin)
        : work_(work),
          memory_(*work.memory),
          context_(context),
          names_(names),
          types_(types),
          twin_(twin),
          place_(place_of(work.directive, context)),
          desk_{work,
                context,
                names,
                types,
                {context, names, types},
                names.fresh(fmt::format("Line{}", place_.getLine()))} {
        desk_.is_remote = [this](const Expr* place) { return is_remote(place); };
    }

    WorkCode write(const std::string& symbol) && {
        check_for_races(work_, context_);
        for (const Capture& capture : work_.captures) add_capture(capture);
        for (const VarDecl* variable : work_.lasts) add_result(variable, false);
        for (const Reduction& reduction : work_.reductions)
            if (!reduction.is_element) add_result(reduction.variable, true);
        std::string functions;
        for (const FunctionDecl* function : memory_.functions())
            functions += "\nUDOP_ANYWHERE " + desk_.statements.write_function(function, " const");
        code_.structs = fmt::format("// {}\nstruct {} {{\n{}}};\n\n", quoted_place(), desk_.name,
                                    indented(members_ + "\n" + write_sums() + functions));

        const Spreading spread =
            (twin_ != nullptr && twin_->may_overlap ? spread_as_declared : spread_by_proof)(work_, context_);
        std::string kernels = desk_.name + "Spread";
        code_.structs += write_kernel(desk_, spread, kernels);
        if (!spread.guards.empty() || (spread.needs_arrays_apart && twin_ == nullptr)) {
            code_.structs += write_kernel(desk_, spread_as_declared(work_, context_), desk_.name + "Plain");
            kernels += ", " + desk_.name + "Plain";
        }
        const std::string run =
            fmt::format("{} loop{{}};\n{}return call.run<{}>(loop);\n", desk_.name, takes_, kernels);
        code_.launcher =
            twin_ != nullptr
                ? fmt::format(
                      "void {}(void* stream, void** variables) {{\n    offload::StreamCall call(stream, "
                      "variables);\n{}}}\n\n",
                      symbol, indented(run))
                : fmt::format(
                      "extern \"C\" int {}(void** variables) {{\n{}}}\n\n", symbol,
                      indented(fmt::format("{}std::size_t digest = 0;\n{}return offload::Call::offer(site, "
                                           "variables, digest, [](offload::Call& call) {{\n{}}});\n",
                                           write_site(), digests_, indented(run))));
        return std::move(code_);
    }

private:
    [[nodiscard]] std::string quoted_place() const {
        std::string text;
        llvm::raw_string_ostream(text).write_escaped(
            fmt::format("{}:{}", place_.getFilename(), place_.getLine()));
        return '"' + text + '"';
    }

    [[nodiscard]] bool is_remote(const Expr* place) const {
        return llvm::any_of(memory_.storage_of(place), [&](int index) {
            const VarDecl* variable = memory_.objects()[index].variable;
            const Capture* capture = work_.capture_of(variable);
            if (variable != nullptr) return capture != nullptr && capture->kind == Kind::address;
            return twin_ == nullptr || llvm::none_of(twin_->tables, [&](const auto& table) {
                       return work_.capture_of(table.first) != nullptr &&
                              memory_.targets_of(table.first).contains(index);
                   });
        });
    }

    [[nodiscard]] long size_of(QualType type) const {
        return type->isIncompleteType() || type->isVariableArrayType() ||
                       (type->isArrayType() && type->isVariablyModifiedType())
                   ? 0
                   : context_.getTypeSizeInChars(type).getQuantity();
    }

    /// Its place in the site's table.
    int number_of(int object) {
        if (!llvm::is_contained(objects_, object)) objects_.push_back(object);
        return static_cast<int>(llvm::find(objects_, object) - objects_.begin());
    }

    void add_member(const std::string& declaration, const std::string& take, Handover handover) {
        members_ += declaration + ";\n";
        takes_ += "call." + take + ";\n";
        if (work_.agreed.contains(handover.variable) && handover.kind != Handover::Kind::extent)
            digests_ += fmt::format("digest = offload::Call::digest(variables[{}], {}, digest);\n",
                                    code_.handovers.size(),
                                    size_of(type_of(handover.variable).getNonReferenceType()));
        code_.handovers.push_back(handover);
    }

    void add_capture(const Capture& capture) {
        const VarDecl* variable = capture.variable;
        const QualType type = type_of(variable);
        const std::string name = names_.of(variable);
        const Handover by_value{variable,
                                type->isRecordType() ? Handover::Kind::address : Handover::Kind::value};
        if (capture.kind == Kind::constant) {
            members_ +=
                fmt::format("static constexpr {} = {};\n", types_.declare(type, name),
                            desk_.statements.expressions.write_constant(variable->getAnyInitializer()));
        } else if (twin_ != nullptr && twin_->tables.contains(variable)) {
            add_member(fmt::format("offload::Table<{}, {}> {}", types_.spell(type->getPointeeType()),
                                   twin_->tables.at(variable), name),
                       fmt::format("take_value(loop.{})", name), by_value);
        } else if (capture.kind == Kind::value || (capture.kind == Kind::pointer && twin_ != nullptr)) {
            types_.require(type);
            add_member(types_.declare(type, name), fmt::format("take_value(loop.{})", name), by_value);
        } else if (capture.kind == Kind::pointer) {
            add_member(types_.declare(type, name),
                       fmt::format("take_pointer(loop.{}, {})", name,
                                   number_of(*memory_.targets_of(variable).begin())),
                       by_value);
        } else {
            add_address(variable);
        }
        const bool is_in_function = llvm::any_of(memory_.functions(), [&](const FunctionDecl* function) {
            return mentioned_in(function->getBody()).contains(variable);
        });
        const bool is_table = twin_ != nullptr && twin_->tables.contains(variable);
        if ((capture.kind == Kind::pointer || type->isArrayType()) && !is_in_function && !is_table)
            desk_.restricted.push_back(variable);
        add_extents(variable);
    }

    void add_address(const VarDecl* variable) {
        const QualType type = type_of(variable), target = type.getNonReferenceType();
        const std::string name = names_.of(variable);
        const int object =
            type->isReferenceType() ? *memory_.targets_of(variable).begin() : memory_.index_of(variable);
        if (!target->isArrayType()) desk_.statements.expressions.spellings[variable] = "(*" + name + ")";
        if (twin_ != nullptr && (size_of(target) == 0 || holds_pointers(type)))
            throw Refusal("its loop uses " + quoted(variable) + ", which cannot be copied to the GPU");
        add_member(types_.declare(target->isArrayType() ? pointer_type_of(variable, context_)
                                                        : context_.getPointerType(target),
                                  name),
                   twin_ != nullptr ? fmt::format("take_copy(loop.{}, {}, {})", name, size_of(target),
                                                  memory_.objects()[object].is_written)
                                    : fmt::format("take_address(loop.{}, {}, {})", name, number_of(object),
                                                  type->isReferenceType() ? 0 : size_of(type)),
                   {variable, Handover::Kind::address});
    }

    void add_extents(const VarDecl* variable) {
        QualType type = variable->getType();
        const bool is_pointer = type->isPointerType();
        if (is_pointer) type = type->getPointeeType();
        for (int dimension = is_pointer ? 1 : 0; const ArrayType* array = context_.getAsArrayType(type);
             type = array->getElementType(), dimension++) {
            const auto* varying = dyn_cast<VariableArrayType>(array);
            if (varying == nullptr || dimension == 0) continue;
            if (twin_ != nullptr) throw Refusal("the rows of " + quoted(variable) + " vary in length");
            const std::string name = names_.fresh(fmt::format("{}_size{}", names_.of(variable), dimension));
            desk_.statements.expressions.extents[varying->getSizeExpr()] = name;
            add_member("long " + name, fmt::format("take_value(loop.{})", name),
                       {variable, Handover::Kind::extent, dimension});
        }
    }

    void add_result(const VarDecl* variable, bool is_read) {
        const QualType type = type_of(variable);
        const std::string name = desk_.results[variable] =
            names_.fresh(names_.of(variable) + (is_read ? "_total" : "_last"));
        add_member(types_.declare(context_.getPointerType(type), name),
                   twin_ != nullptr ? fmt::format("take_copy(loop.{}, {}, true)", name, size_of(type))
                                    : fmt::format("take_result(loop.{})", name),
                   {variable, Handover::Kind::address});
    }

    std::string write_sums() {
        if (work_.reductions.empty())
            return "using Sums = offload::NoSums;\nUDOP_ANYWHERE void commit(const Sums&) const {}\n";
        std::string sums, merges, commits;
        for (const Reduction& reduction : work_.reductions) {
            const std::string name = names_.of(reduction.variable);
            const QualType type = type_of(reduction.variable);
            const auto spelling = desk_.statements.expressions.spellings.find(reduction.variable);
            sums += fmt::format("{0} {1} = offload::{2}::identity<{0}>();\n",
                                types_.spell(reduction.is_element ? type->getPointeeType() : type), name,
                                reduction.operation);
            merges += fmt::format("offload::combine<offload::{0}>({1}, udop_other.{1});\n",
                                  reduction.operation, name);
            commits +=
                fmt::format("offload::combine<offload::{}>(*{}, udop_sums.{});\n", reduction.operation,
                            !reduction.is_element ? desk_.results.at(reduction.variable)
                            : spelling == desk_.statements.expressions.spellings.end() ? name
                                                                                       : spelling->second,
                            name);
        }
        return fmt::format(
            "struct Sums {{\n{}}};\n\nUDOP_ANYWHERE void commit(const Sums& udop_sums) const {{\n{}}}\n",
            indented(fmt::format("{}\nUDOP_ANYWHERE void merge(const Sums& udop_other) {{\n{}}}\n", sums,
                                 indented(merges))),
            indented(commits));
    }

    std::string write_site() {
        std::string objects;
        std::vector<std::string> links;
        for (std::size_t number = 0; number < objects_.size(); number++) {
            const Object object = memory_.objects()[objects_[number]];
            std::string use = object.is_written ? "offload::writes" : "offload::reads";
            use += fmt::format("{}{}", object.is_indexed ? " | offload::indexes" : "",
                               object.looks_back ? " | offload::looks_back" : "");
            objects += fmt::format("    {{{}, {}}},  // {}: {}\n", std::max(size_of(object.element), 1L), use,
                                   number, object.name);
            for (const auto& [offset, target] : object.links)
                links.push_back(fmt::format("{{{}, {}, {}}}", number, offset, number_of(target)));
        }
        return fmt::format(
            "static const auto& site = *new offload::Site{{{}, {{\n{}}}, {{{}}}, /*is_in_team=*/{}, "
            "/*needs_company=*/{}}};\n",
            quoted_place(), objects, fmt::join(links, ", "), work_.is_in_team, work_.needs_company);
    }

    const Work& work_;
    Memory& memory_;
    const ASTContext& context_;
    Names& names_;
    TypeWriter& types_;
    const TwinMemory* twin_;
    PresumedLoc place_;
    Desk desk_;
    WorkCode code_;
    std::string members_, takes_, digests_;
    std::vector<int> objects_;
};

}  // namespace

WorkCode write_work(const Work& work, const std::string& symbol, const ASTContext& context, Names& names,
                    TypeWriter& types, const TwinMemory* twin) {
    return WorkWriter(work, context, names, types, twin).write(symbol);
}

}  // namespace udop::translator
