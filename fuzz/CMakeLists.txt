# The trace's reader and analysis are compiled in directly, without the part that would fuzz Clang.
file(GLOB trace_sources ../cltrace/trace/*.cpp ../cltrace/analysis/*.cpp ../cltrace/report/*.cpp)
list(FILTER trace_sources EXCLUDE REGEX "_test\\.cpp$")
file(GLOB sources CONFIGURE_DEPENDS *.cpp)

# Without UDOP_FUZZ it is never built, and only tells the linters how to read the sources.
add_library(udop_fuzz_testing OBJECT EXCLUDE_FROM_ALL ${sources})
target_compile_options(udop_fuzz_testing PRIVATE ${UDOP_WARNINGS})
target_link_libraries(udop_fuzz_testing PUBLIC udop_model udop_clang)

if(UDOP_FUZZ)
    add_executable(udop-fuzz ${trace_sources} ../model/model_testing.cpp ../model/graph/graph_testing.cpp)
    target_link_libraries(udop-fuzz PRIVATE udop_fuzz_testing)
    target_link_options(udop-fuzz PRIVATE -fsanitize=fuzzer)
    set_target_properties(udop-fuzz udop_fuzz_testing PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
