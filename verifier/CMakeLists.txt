add_subdirectory(examiner)
udop_library(verifier UNITY USES udop_toolchain udop_examiner)
