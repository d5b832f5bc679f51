find_package(CLI11 REQUIRED)
udop_library(udopc UNITY
    USES udop_explainer udop_prober udop_profiler udop_verifier udop_starter udop_scheduler udop_embedder
         udop_toolchain CLI11::CLI11)
target_compile_definitions(udop_udopc PRIVATE UDOP_VERSION="${PROJECT_VERSION}")
# Optimising CLI11 takes longer than all the command lines that it will ever parse.
set_source_files_properties(command_line.cpp new_options.cpp probe_options.cpp
    PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

add_executable(udopc main.cpp)
target_compile_options(udopc PRIVATE ${UDOP_WARNINGS})
target_link_libraries(udopc PRIVATE udop_udopc)
