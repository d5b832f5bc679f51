find_package(X11)
if(NOT X11_XTest_FOUND)
    message(NOTICE "libXtst was not found: the editor is not tested in a real window.")
    return()
endif()

add_library(udop_screen_testing STATIC virtual_screen.cpp)
target_link_libraries(udop_screen_testing PUBLIC udop_editor)

add_executable(window_test robot.cpp scenario.cpp building_test.cpp cluster_test.cpp files_test.cpp
               released_test.cpp)
set_source_files_properties(released_test.cpp PROPERTIES
                            COMPILE_DEFINITIONS UDOP_RELEASED="${PROJECT_SOURCE_DIR}/tests/released/1.0")
set_target_properties(window_test PROPERTIES UNITY_BUILD ON)
target_compile_options(window_test PRIVATE -O0)
target_precompile_headers(window_test PRIVATE <QtWidgets> <gmock/gmock.h>)
target_link_libraries(window_test PRIVATE udop_screen_testing GTest::gmock X11::X11 X11::Xtst)
add_dependencies(window_test udopc)
gtest_discover_tests(window_test TEST_PREFIX window. DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 120)

add_executable(editor_bench ${PROJECT_SOURCE_DIR}/bench/editor.cpp)
target_compile_options(editor_bench PRIVATE ${UDOP_WARNINGS})
target_link_libraries(editor_bench PRIVATE udop_screen_testing)
add_dependencies(editor_bench udopc)

set_target_properties(window_test editor_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
