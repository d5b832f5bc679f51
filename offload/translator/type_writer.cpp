#include "offload/translator/type_writer.hpp"

namespace udop::translator {
namespace {

constexpr std::string_view reserved =
    " alignas alignof and and_eq asm bitand bitor bool catch char16_t char32_t char8_t class compl concept "
    "const_cast consteval constexpr"
    " constinit decltype delete dynamic_cast explicit export false friend mutable namespace new noexcept not "
    "not_eq nullptr operator or"
    " or_eq private protected public reinterpret_cast requires static_assert static_cast template this "
    "thread_local throw true try typeid"
    " typename using virtual wchar_t xor xor_eq"
    // What the generated code has around the program's names.
    " offload rank lanes Sums iterate measure commit merge linux unix errno stdin stdout stderr NULL EOF "
    "INFINITY NAN HUGE_VAL ";

}  // namespace

std::string Names::of(const NamedDecl* declaration) {
    std::string& name = given_[declaration->getCanonicalDecl()];
    if (!name.empty()) return name;
    name = declaration->getIdentifier() != nullptr ? declaration->getName().ltrim('_').str() : "";
    const bool is_own = declaration->getIdentifier() != nullptr && name == declaration->getName();
    const auto* variable = dyn_cast<VarDecl>(declaration);
    const bool reaches_far =
        isa<FunctionDecl>(declaration) || (variable != nullptr && variable->hasGlobalStorage());
    // A function's locals and the statics that it reaches through calls become members of one struct.
    const bool clashes =
        far_reaching_.contains(name) ||
        (reaches_far && llvm::count_if(given_, [&](const auto& entry) { return entry.second == name; }) > 1);
    if (!is_own || clashes || reserved.find(' ' + name + ' ') != std::string_view::npos ||
        name.starts_with("M_"))
        name = fresh(name.empty() || std::isdigit(name[0]) != 0 ? "unnamed" : name);
    if (reaches_far) far_reaching_.insert(name);
    return name;
}

std::string Names::fresh(const std::string& stem) {
    for (int number = 1;; number++) {
        std::string name = stem + "_" + (number > 1 ? std::to_string(number) : "");
        if (context_.Idents.find(name) == context_.Idents.end() && made_.insert(name).second) return name;
    }
}

std::string TypeWriter::declare(QualType type, const std::string& name) {
    type = type.getCanonicalType();
    if (type.isVolatileQualified()) throw Refusal("it uses something volatile");
    if (type->isPointerType() || type->isLValueReferenceType()) {
        QualType target = type->getPointeeType();
        if (target->isVariablyModifiedType()) target = context_.getBaseElementType(target);
        const std::string inner = (type->isPointerType()       ? "*"
                                   : target.isConstQualified() ? "const& "
                                                               : "&") +
                                  name;
        return declare(target, target->isArrayType() ? "(" + inner + ")" : inner);
    }
    if (const ConstantArrayType* array = context_.getAsConstantArrayType(type))
        return declare(array->getElementType(), fmt::format("{}[{}]", name, array->getSize().getZExtValue()));
    if (type->isArrayType()) throw Refusal("it declares an array whose size is not a constant");
    return name.empty() ? spell_simple(type) : spell_simple(type) + " " + name;
}

std::string TypeWriter::spell_simple(QualType type) {
    if (const RecordDecl* record = type->getAsRecordDecl()) return name_of(record);
    if (const auto* enumeration = type->getAs<EnumType>())
        return spell(enumeration->getDecl()->getIntegerType());
    if (type->isBooleanType()) return "bool";
    if (type->isSpecificBuiltinType(BuiltinType::Char_U)) return "unsigned char";
    const bool is_real =
        type->isSpecificBuiltinType(BuiltinType::Float) || type->isSpecificBuiltinType(BuiltinType::Double);
    if (type->isBuiltinType() &&
        (type->isVoidType() || is_real || (type->isIntegerType() && context_.getTypeSize(type) <= 64)))
        return type.getUnqualifiedType().getAsString();
    throw Refusal("it uses the type '" + type.getUnqualifiedType().getAsString() +
                  "', which the GPU does not have");
}

std::string TypeWriter::name_of(const RecordDecl* record) {
    std::string& name = records_[record->getCanonicalDecl()];
    if (!name.empty()) return name;
    const NamedDecl* named = record->getTypedefNameForAnonDecl() != nullptr
                                 ? record->getTypedefNameForAnonDecl()
                                 : static_cast<const NamedDecl*>(record);
    name = names_.fresh(named->getIdentifier() == nullptr ? "Struct" : named->getName().ltrim('_').str());
    declarations_ += "struct " + name + ";\n";
    return name;
}

std::string TypeWriter::member(const FieldDecl* field) {
    if (field->isBitField() || field->isAnonymousStructOrUnion() || field->hasAttr<PackedAttr>() ||
        field->hasAttr<AlignedAttr>() || field->getType()->isReferenceType())
        throw Refusal("it uses a struct with a bit-field, an unnamed member or a layout of its own");
    const QualType type = field->getType();
    if (type->isIncompleteArrayType())
        return declare(context_.getAsArrayType(type)->getElementType(), names_.of(field) + "[0]") + ";\n";
    try {
        require(type);
        return declare(type, names_.of(field)) + ";\n";
    } catch (const Refusal&) {
        // Any use of it is refused for its type.
        return fmt::format("alignas({}) char {}[{}];\n", context_.getTypeAlignInChars(type).getQuantity(),
                           names_.of(field), context_.getTypeSizeInChars(type).getQuantity());
    }
}

void TypeWriter::require(QualType type) {
    const RecordDecl* record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
    if (record == nullptr || record->getDefinition() == nullptr ||
        defined_.contains(record->getCanonicalDecl()))
        return;
    const auto* cpp = dyn_cast<CXXRecordDecl>(record);
    if (record->isUnion()) throw Refusal("it uses a union");
    if (cpp != nullptr && (!cpp->isTriviallyCopyable() || cpp->getNumBases() > 0))
        throw Refusal("it uses the class " + quoted(record));
    if (record->hasAttr<PackedAttr>() || record->hasAttr<MaxFieldAlignmentAttr>() || record->field_empty())
        throw Refusal("it uses a packed or empty struct");
    std::string members;
    for (const FieldDecl* field : record->fields()) members += member(field);
    const ASTRecordLayout& layout = context_.getASTRecordLayout(record);
    definitions_ +=
        fmt::format("\nstruct {1}{0} {{\n{2}}};\nstatic_assert(sizeof({0}) == {3});\n", name_of(record),
                    record->hasAttr<AlignedAttr>()
                        ? fmt::format("alignas({}) ", std::min<long>(layout.getAlignment().getQuantity(), 16))
                        : "",
                    indented(members), layout.getSize().getQuantity());
    defined_.insert(record->getCanonicalDecl());
}

std::string indented(const std::string& lines) {
    std::string result;
    for (const char letter : lines) {
        if (letter != '\n' && (result.empty() || result.back() == '\n')) result += "    ";
        result += letter;
    }
    return result;
}

}  // namespace udop::translator
