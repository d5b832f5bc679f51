udop_library(base UNITY)
