cmake_minimum_required(VERSION 3.25)
project(udop VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(UDOP_TESTS "Build the tests" ON)
set(UDOP_SANITIZER "" CACHE STRING "A value for -fsanitize=, such as thread or address,undefined")

include(cmake/Targets.cmake)
include(cmake/CudaKernels.cmake)

add_subdirectory(base)
add_subdirectory(runtime)
add_subdirectory(model)
add_subdirectory(scheduler)
add_subdirectory(embedder)
