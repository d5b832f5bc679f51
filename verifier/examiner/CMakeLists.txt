udop_library(examiner USES udop_runtime)
