udop_library(base)
