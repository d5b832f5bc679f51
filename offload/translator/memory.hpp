#pragma once

#include "offload/translator/ast.hpp"

namespace udop::translator {

using Objects = std::set<int>;

/// A variable, or all that one pointer in another object leads to.
struct Object {
    const VarDecl* variable = nullptr;
    std::string name;
    QualType element;
    bool is_shared = false;  ///< It is there before the code starts.
    bool is_read = false;
    bool is_written = false;
    bool is_indexed = false;
    bool looks_back = false;
    std::map<long, int> links;  ///< By the offset of a pointer in an element.
};

struct Touch {
    const Expr* place;  ///< Null inside a function that is called.
    Objects objects;
    bool is_write;
};

/// What some code and the functions that it calls may read and write, by an analysis of what each pointer may point to that
/// heeds neither the order of statements nor who calls.
class Memory {
public:
    /// Static variables are shared too, unless they are `own`. Throws Refusal.
    Memory(const Stmt* code, Variables shared, Variables own, const ASTContext& context);

    [[nodiscard]] const std::vector<Object>& objects() const { return objects_; }
    [[nodiscard]] const std::vector<const FunctionDecl*>& functions() const { return functions_; }
    [[nodiscard]] const Object& object_of(const VarDecl* variable) { return objects_[index_of(variable)]; }
    int index_of(const ValueDecl* declaration);

    Objects storage_of(const Expr* place);
    Objects targets_of(const Expr* pointer);
    Objects targets_of(const VarDecl* pointer);
    std::vector<Touch> touches_of(const Stmt* statement);

private:
    /// Which of an object's pointers is meant: a member, or else any of this type.
    struct Key {
        const FieldDecl* field = nullptr;
        QualType type;
    };

    /// What has been stored in an object that is not shared.
    struct Contents {
        Objects pointers;
        Objects copies;
        int parent = -1;
        const FieldDecl* reached_by = nullptr;
    };

    void find_functions(const Stmt* statement, std::vector<const FunctionDecl*>& callers);
    void visit(const Stmt* node, const FunctionDecl* function);
    void visit_call(const CallExpr* call);
    void note_looking_back(const Stmt* node);
    void store(const Objects& places, QualType type, const Expr* value);
    Objects load(const Objects& places, const Key& key);
    Objects load(const Expr* place);
    int follow(int owner, const Key& key, long offset);
    void find_offsets(QualType type, const FieldDecl* field, long offset, const Key& key,
                      std::vector<long>& offsets) const;
    Objects indexed(Objects objects);
    std::vector<Touch> touches_at(const Stmt* node);
    int add(Object object, QualType type);

    const ASTContext& context_;
    Variables shared_;
    Variables own_;
    std::vector<const FunctionDecl*> functions_;
    std::vector<Object> objects_;
    std::vector<Contents> contents_;
    std::map<const ValueDecl*, int> indices_;  ///< A function stands for its result.
    bool has_grown_ = false;
};

}  // namespace udop::translator
