find_package(Threads REQUIRED)
udop_library(prober UNITY USES udop_embedder udop_toolchain udop_control Threads::Threads)
