find_package(SQLite3 REQUIRED)
udop_library(profiler USES udop_embedder udop_toolchain SQLite::SQLite3)
