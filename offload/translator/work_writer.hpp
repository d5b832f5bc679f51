#pragma once

#include "offload/translator/type_writer.hpp"
#include "offload/translator/work.hpp"

namespace udop::translator {

/// One entry of the list that the host hands to a launcher.
struct Handover {
    enum class Kind {
        value,    ///< The address of a copy will do.
        address,  ///< Of the variable itself.
        extent,   ///< Of a `long` with the size of one of its dimensions.
    };

    const VarDecl* variable;
    Kind kind;
    int dimension = 0;
};

struct WorkCode {
    std::string structs;
    std::string launcher;
    std::vector<Handover> handovers;
};

/// For the CUDA twin of a kernel, whose ports are on the GPU already.
struct TwinMemory {
    std::map<const VarDecl*, int> tables;  ///< The host's short lists, with their lengths.
    bool may_overlap = false;
};

/// The launcher is `int symbol(void** variables)`, or for a twin `void symbol(void* stream, void** variables)`. Throws Refusal.
WorkCode write_work(const Work& work, const std::string& symbol, const ASTContext& context, Names& names,
                    TypeWriter& types, const TwinMemory* twin = nullptr);

}  // namespace udop::translator
