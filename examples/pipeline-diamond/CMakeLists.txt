# Builds the example against an installed UDOP: cmake -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.16)
project(diamond LANGUAGES CXX)

find_package(udop REQUIRED)
add_executable(diamond diamond.cpp)
target_link_libraries(diamond PRIVATE udop::pipeline)
