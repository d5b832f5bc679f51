udop_library(offload OWN_HEADERS)
target_compile_options(udop_offload PRIVATE -fopenmp)
set_source_files_properties(heap.cpp PROPERTIES COMPILE_OPTIONS -fno-builtin)
