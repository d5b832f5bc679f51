add_subdirectory(examiner)
udop_library(verifier USES udop_toolchain udop_examiner)
