udop_library(pipeline UNITY USES udop_scheduler udop_opencl EXCEPT pipeline.cpp)
target_include_directories(udop_pipeline PUBLIC include)

# What users link. It shows no symbol of the libraries inside it.
add_library(udop SHARED pipeline.cpp)
target_compile_options(udop PRIVATE ${UDOP_WARNINGS})
target_include_directories(udop PUBLIC include)
target_link_libraries(udop PRIVATE udop_pipeline)
target_link_options(udop PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/package/exports.map
                    LINKER:--no-undefined)
set_target_properties(udop PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib SOVERSION 1)

# These find the prefix from their own place, so they serve in the build tree too, and after a move.
include(CMakePackageConfigHelpers)
configure_file(include/udop/pipeline.hpp ${PROJECT_BINARY_DIR}/include/udop/pipeline.hpp COPYONLY)
configure_file(package/udopConfig.cmake ${PROJECT_BINARY_DIR}/lib/cmake/udop/udopConfig.cmake COPYONLY)
configure_file(package/udop.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/udop.pc @ONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/lib/cmake/udop/udopConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(TARGETS udop DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ DESTINATION include)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake ${PROJECT_BINARY_DIR}/lib/pkgconfig DESTINATION lib)

function(udop_pipeline_program name)
    add_executable(${name} ${ARGN})
    target_compile_options(${name} PRIVATE ${UDOP_WARNINGS})
    target_link_libraries(${name} PRIVATE udop)
    set_target_properties(${name} PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
endfunction()

udop_pipeline_program(pipeline-diamond ../examples/pipeline-diamond/diamond.cpp)

udop_pipeline_program(pipeline_bench EXCLUDE_FROM_ALL ../bench/pipeline.cpp ../bench/pipeline_by_hand.cpp)
target_link_libraries(pipeline_bench PRIVATE udop_opencl)
set_target_properties(pipeline_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

if(UDOP_TESTS)
    target_link_libraries(pipeline_test PRIVATE udop)
endif()
