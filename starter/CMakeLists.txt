udop_library(starter USES udop_codegen)
