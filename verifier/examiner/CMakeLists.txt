udop_library(examiner UNITY USES udop_runtime)
