# Makes the target udop_clang, if Clang and LLVM 16 are there. Their own CMake packages insist on every tool and library
# that LLVM was built with, which distributions split over many packages.
set(hints /usr/lib/llvm-16)
find_path(UDOP_LLVM_HEADERS llvm/IR/Module.h HINTS ${hints} PATH_SUFFIXES include)
find_path(UDOP_CLANG_HEADERS clang/AST/StmtOpenMP.h HINTS ${hints} PATH_SUFFIXES include)
find_library(UDOP_LLVM_LIBRARY LLVM-16 HINTS ${hints} PATH_SUFFIXES lib)
find_library(UDOP_CLANG_LIBRARY NAMES libclang-cpp.so.16 HINTS ${hints} PATH_SUFFIXES lib)
if(UDOP_LLVM_HEADERS AND UDOP_CLANG_HEADERS AND UDOP_LLVM_LIBRARY AND UDOP_CLANG_LIBRARY)
    add_library(udop_clang INTERFACE IMPORTED)
    target_include_directories(udop_clang INTERFACE ${UDOP_LLVM_HEADERS} ${UDOP_CLANG_HEADERS})
    target_link_libraries(udop_clang INTERFACE ${UDOP_CLANG_LIBRARY} ${UDOP_LLVM_LIBRARY})
endif()
