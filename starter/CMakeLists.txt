udop_library(starter UNITY USES udop_codegen)
