udop_library(codegen USES udop_model)
