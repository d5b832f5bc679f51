udop_library(document USES udop_model)
