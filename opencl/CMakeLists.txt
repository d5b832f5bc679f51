udop_library(opencl UNITY USES udop_runtime OpenCL::OpenCL)

add_executable(udop-opencl-devices lister/main.cpp)
target_compile_options(udop-opencl-devices PRIVATE ${UDOP_WARNINGS})
target_link_libraries(udop-opencl-devices PRIVATE udop_opencl)
