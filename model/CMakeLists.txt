find_package(fmt REQUIRED)
udop_library(model USES udop_base fmt::fmt FOLDERS library graph planning)
