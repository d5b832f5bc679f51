#include "cltrace/kernels/uses.hpp"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <set>

#include "base/error.hpp"
#include "cltrace/kernels/compile.hpp"

namespace udop::cltrace {
namespace {
using namespace llvm;

constexpr unsigned global_space = 1, constant_space = 2;

/// After this, a pointer's uses show in the instructions that have it, even if it passes through a local struct.
void inline_and_promote(Module& module) {
    for (Function& function : module) {
        function.removeFnAttr(Attribute::NoInline);
        for (User* user : function.users())
            if (auto* call = dyn_cast<CallInst>(user)) call->removeFnAttr(Attribute::NoInline);
        if (!function.isDeclaration()) function.addFnAttr(Attribute::AlwaysInline);
    }
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(
        LLVMRunPasses(wrap(&module), "function(sroa),always-inline,function(sroa)", nullptr, options));
    LLVMDisposePassBuilderOptions(options);
}

/// "vload4" for "_Z6vload4mPU3AS1Kf". Nothing for a function that is the program's own.
StringRef built_in_name(const Function& function) {
    StringRef name = function.getName();
    std::size_t length = 0;
    if (name == "printf" || name == "__to_global") return name;
    return function.isDeclaration() && name.consume_front("_Z") && !name.consumeInteger(10, length)
               ? name.take_front(length)
               : "";
}

/// Clang writes `v[i].x = a` as a load of the vector, an insertion and a store.
bool only_keeps_other_lanes(const LoadInst& load) {
    if (!load.hasOneUse() || !isa<InsertElementInst, ShuffleVectorInst>(load.user_back()) ||
        load.user_back()->getOperand(0) != &load)
        return false;
    if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(load.user_back())) {
        const ArrayRef<int> lanes = shuffle->getShuffleMask();
        const auto width = static_cast<int>(cast<FixedVectorType>(load.getType())->getNumElements());
        for (int lane = 0; lane < std::ssize(lanes); lane++)
            if (lanes[lane] >= 0 && lanes[lane] < width && lanes[lane] != lane) return false;
    }
    const auto* store =
        load.user_back()->hasOneUse() ? dyn_cast<StoreInst>(load.user_back()->user_back()) : nullptr;
    return store != nullptr && store->getPointerOperand() == load.getPointerOperand();
}

class Follower {
public:
    explicit Follower(ArgumentUse& use) : use_(use) {}

    void follow(const Value* pointer) {
        if (!seen_.insert(pointer).second) return;
        for (const Use& use : pointer->uses()) visit(use);
    }

private:
    void lose() { use_.is_guess = use_.is_read = use_.is_written = true; }

    void visit(const Use& use) {
        const User* user = use.getUser();
        if (const auto* load = dyn_cast<LoadInst>(user)) {
            use_.is_read |= !only_keeps_other_lanes(*load);
        } else if (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex()) {
            use_.is_written = true;
        } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(user) && use.getOperandNo() == 0) {
            use_.is_read = use_.is_written = true;
        } else if (isa<GetElementPtrInst, CastInst, PHINode, SelectInst, InsertValueInst, ExtractValueInst>(
                       user) ||
                   (isa<BinaryOperator>(user) && !is_difference(*user))) {
            follow(user);
        } else if (const auto* call = dyn_cast<CallInst>(user);
                   call != nullptr && call->getCalledFunction() != nullptr) {
            visit_call(*call, use.getOperandNo());
        } else if (!isa<ICmpInst, BinaryOperator>(user)) {
            lose();
        }
    }

    static bool is_difference(const User& user) {
        return cast<BinaryOperator>(user).getOpcode() == Instruction::Sub &&
               isa<PtrToIntInst>(user.getOperand(0)) && isa<PtrToIntInst>(user.getOperand(1));
    }

    void visit_call(const CallInst& call, unsigned position) {
        const Function& callee = *call.getCalledFunction();
        const StringRef name = built_in_name(callee);
        const auto starts = [&](std::initializer_list<StringRef> prefixes) {
            return any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
        };
        if (isa<MemIntrinsic>(call) || starts({"async_work_group"}))
            (position == 0 ? use_.is_written : use_.is_read) = true;
        else if (starts({"vload", "read_image", "atomic_load", "printf"}))
            use_.is_read = true;
        else if (starts({"vstore", "write_image", "atomic_store", "atomic_init", "fract", "frexp", "modf",
                         "sincos", "remquo", "lgamma_r"}))
            use_.is_written = true;
        else if (starts({"atom"}))
            use_.is_read = use_.is_written = true;
        else if (starts({"__to_global"}))
            follow(&call);
        else if (!starts({"get_image_", "prefetch", "get_fence"}))
            lose();
    }

    ArgumentUse& use_;
    std::set<const Value*> seen_;
};

std::vector<ArgumentUse> uses_of(const Function& kernel) {
    std::vector<ArgumentUse> uses;
    for (const Argument& argument : kernel.args()) {
        const auto* pointer = dyn_cast<PointerType>(argument.getType());
        const auto note = [&](const char* kind) {
            return cast<MDString>(kernel.getMetadata(kind)->getOperand(argument.getArgNo()))->getString();
        };
        ArgumentUse& use = uses.emplace_back(ArgumentUse{note("kernel_arg_name").str()});
        use.is_memory =
            pointer != nullptr &&
            (pointer->getAddressSpace() == global_space || pointer->getAddressSpace() == constant_space) &&
            note("kernel_arg_base_type") != "sampler_t";
        if (use.is_memory) Follower(use).follow(&argument);
        if (use.is_memory && pointer->getAddressSpace() == constant_space) use.is_written = false;
    }
    return uses;
}

}  // namespace

ProgramUses find_uses(const std::string& source, const BuildRecord& build) try {
    if (source.empty()) throw udop::Error("it was loaded as a binary, or linked from parts");
    LLVMContext context;
    const std::unique_ptr<Module> module = compile_opencl(source, build, context);
    inline_and_promote(*module);
    ProgramUses uses{.has_variables = any_of(module->globals(), [](const GlobalVariable& variable) {
                         return variable.getAddressSpace() == global_space && !variable.isConstant();
                     })};
    for (const Function& function : *module)
        if (!function.isDeclaration() && function.getCallingConv() == CallingConv::SPIR_KERNEL)
            uses.of_kernel[function.getName().str()] = uses_of(function);
    return uses;
} catch (const udop::Error& error) {
    return {.failure = error.what()};
}

}  // namespace udop::cltrace
