udop_library(control UNITY USES udop_base)

add_executable(udop-control main.cpp)
target_compile_options(udop-control PRIVATE ${UDOP_WARNINGS})
target_link_libraries(udop-control PRIVATE udop_control)
