find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

udop_library(toolchain UNITY USES udop_codegen PkgConfig::HWLOC Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(udop_toolchain SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
