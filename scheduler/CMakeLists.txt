udop_library(scheduler USES udop_model)
