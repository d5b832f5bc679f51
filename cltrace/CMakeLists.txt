# This goes into the traced process, where LLVM would clash with a driver's own.
file(GLOB layer_sources CONFIGURE_DEPENDS layer/*.cpp)
add_library(udop_cltrace_layer MODULE ${layer_sources})
target_include_directories(udop_cltrace_layer PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(udop_cltrace_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR})
target_compile_options(udop_cltrace_layer PRIVATE ${UDOP_WARNINGS} -fvisibility=hidden)
target_link_options(udop_cltrace_layer PRIVATE -Wl,-z,nodelete -Wl,--no-undefined)
set_target_properties(udop_cltrace_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/udop)

find_package(CLI11 REQUIRED)
find_path(UDOP_CLANG_INCLUDES opencl-c-base.h HINTS ${UDOP_CLANG_HEADERS}/../lib/clang PATH_SUFFIXES 16/include 16.0.6/include)
udop_library(cltrace UNITY USES udop_toolchain udop_clang FOLDERS trace kernels analysis report command)
set_source_files_properties(kernels/compile.cpp PROPERTIES COMPILE_DEFINITIONS UDOP_CLANG_INCLUDES="${UDOP_CLANG_INCLUDES}")
# Their time is all inside libraries, whose headers are slow to optimise.
set_source_files_properties(main.cpp kernels/compile.cpp kernels/lines.cpp kernels/uses.cpp
    PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

add_executable(udop-cltrace main.cpp)
target_compile_options(udop-cltrace PRIVATE ${UDOP_WARNINGS})
target_compile_definitions(udop-cltrace PRIVATE UDOP_VERSION="${PROJECT_VERSION}")
target_link_libraries(udop-cltrace PRIVATE udop_cltrace CLI11::CLI11)
add_dependencies(udop-cltrace udop_cltrace_layer)
install(TARGETS udop-cltrace DESTINATION bin)
install(TARGETS udop_cltrace_layer DESTINATION lib/udop)
