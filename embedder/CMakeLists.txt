udop_library(embedder USES udop_model)
