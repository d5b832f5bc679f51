#include <llvm/DebugInfo/Symbolize/Symbolize.h>

#include "cltrace/kernels/uses.hpp"

namespace udop::cltrace {
namespace {

/// The innermost line that is the program's own, and not in a C++ wrapper or a system library.
std::string line_of(const SiteRecord& site, llvm::symbolize::LLVMSymbolizer& symbolizer) {
    for (const Frame& frame : site.frames) {
        if (frame.module.find("/libOpenCL.so") != std::string::npos) continue;
        if (frame.module.find("/libc.so") != std::string::npos) break;
        llvm::Expected<llvm::DIInliningInfo> lines = symbolizer.symbolizeInlinedCode(
            frame.module, {frame.offset, llvm::object::SectionedAddress::UndefSection});
        if (!lines) llvm::consumeError(lines.takeError());
        for (unsigned index = 0; lines && index < lines->getNumberOfFrames(); index++) {
            const llvm::DILineInfo& line = lines->getFrame(index);
            if (line.Line > 0 && line.FileName.find("/CL/") == std::string::npos &&
                !line.FileName.starts_with("/usr/include/"))
                return line.FileName + ":" + std::to_string(line.Line);
        }
    }
    return "";
}

}  // namespace

std::vector<std::string> find_lines(const std::vector<SiteRecord>& sites) {
    llvm::symbolize::LLVMSymbolizer symbolizer;
    std::vector<std::string> lines;
    for (const SiteRecord& site : sites) lines.push_back(line_of(site, symbolizer));
    return lines;
}

}  // namespace udop::cltrace
