udop_library(codegen UNITY USES udop_model)
