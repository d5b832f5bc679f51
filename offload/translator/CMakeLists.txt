find_package(fmt REQUIRED)
udop_library(translator OWN_HEADERS UNITY USES udop_base udop_clang fmt::fmt)
target_precompile_headers(udop_translator PRIVATE ast.hpp)
# Clang's own time dwarfs ours. gcc finds false faults in its inlined headers.
target_compile_options(udop_translator PRIVATE -O0)
