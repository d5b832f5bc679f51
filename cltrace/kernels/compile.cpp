#include "cltrace/kernels/compile.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>

#include "base/error.hpp"

namespace udop::cltrace {
namespace {

std::vector<std::string> words_of(const std::string& text) {
    llvm::BumpPtrAllocator room;
    llvm::StringSaver saver(room);
    llvm::SmallVector<const char*> words;
    llvm::cl::TokenizeGNUCommandLine(text, saver, words);
    return {words.begin(), words.end()};
}

/// The device's macros, and those of the program's options that change what its text means.
std::vector<std::string> arguments_for(const BuildRecord& build) {
    std::vector<std::string> arguments{"-triple",
                                       "spir64-unknown-unknown",
                                       "-x",
                                       "cl",
                                       "-cl-std=CL1.2",
                                       "-O0",
                                       "-disable-O0-optnone",
                                       "-fgnu89-inline",
                                       "-w",
                                       "-cl-kernel-arg-info",
                                       "-finclude-default-header",
                                       "-fdeclare-opencl-builtins",
                                       "-internal-isystem",
                                       UDOP_CLANG_INCLUDES,
                                       "-working-directory",
                                       build.folder,
                                       "-I",
                                       ".",
                                       "-D__IMAGE_SUPPORT__=1",
                                       "-Wno-error=incompatible-pointer-types",
                                       "-Wno-error=int-conversion"};
    constexpr std::size_t major = std::string_view("OpenCL ").size();
    if (build.version.size() > major + 2)
        arguments.push_back("-D__OPENCL_VERSION__=" + build.version.substr(major, 1) +
                            build.version[major + 2] + "0");
    std::string extensions =
        "-cl-ext=-cl_khr_fp16,-cl_khr_subgroups,-cl_intel_subgroups,-cl_amd_media_ops,-cl_amd_media_ops2";
    for (const std::string& name : words_of(build.extensions)) {
        extensions += ",+" + name;
        if (!name.starts_with("cl_khr_")) arguments.push_back("-D" + name + "=1");
    }
    arguments.push_back(extensions);
    const std::vector<std::string> options = words_of(build.options);
    for (std::size_t index = 0; index < options.size(); index++) {
        const std::string& option = options[index];
        if (option.starts_with("-D") || option.starts_with("-U") || option.starts_with("-I") ||
            option.starts_with("-cl-std=") || option == "-cl-fast-relaxed-math" || option == "-include")
            arguments.push_back(option);
        if ((option == "-D" || option == "-U" || option == "-I" || option == "-include") &&
            index + 1 < options.size())
            arguments.push_back(options[++index]);
    }
    return arguments;
}

}  // namespace

std::unique_ptr<llvm::Module> compile_opencl(const std::string& source, const BuildRecord& build,
                                             llvm::LLVMContext& context) {
    for (const char* macro : {"__NV_CL_C_VERSION", "__POCL", "POCL_DEVICE", "__AMD", "__GPU__", "__CPU__",
                              "__x86_64__", "__NVPTX__"})
        if (source.find(macro) != std::string::npos)
            throw Error(std::string("it depends on ") + macro + ", which only its driver defines");
    constexpr const char* name = "program.cl";
    const std::vector<std::string> arguments = arguments_for(build);
    std::vector<const char*> words{name};
    for (const std::string& argument : arguments) words.push_back(argument.c_str());

    clang::CompilerInstance compiler;
    clang::TextDiagnosticBuffer messages;
    compiler.createDiagnostics(&messages, false);
    compiler.setVerboseOutputStream(llvm::nulls());
    clang::EmitLLVMOnlyAction action(&context);
    if (clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), words,
                                                  compiler.getDiagnostics())) {
        compiler.createDiagnostics(&messages, false);
        compiler.getPreprocessorOpts().addRemappedFile(
            name, llvm::MemoryBuffer::getMemBufferCopy(source).release());
        if (compiler.ExecuteAction(action)) return action.takeModule();
    }
    throw Error("Clang cannot compile it" +
                (messages.err_begin() == messages.err_end() ? "" : ": " + messages.err_begin()->second));
}

}  // namespace udop::cltrace
