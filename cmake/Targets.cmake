# The build tree has the layout of an installed prefix, so programs find their files one way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(UDOP_CCACHE ccache)
if(UDOP_CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${UDOP_CCACHE})
endif()

# Debug information and assertions would otherwise carry the checkout's path into an installation.
add_compile_options($<$<NOT:$<CONFIG:Release>>:-ffile-prefix-map=${PROJECT_SOURCE_DIR}=.>
                    $<$<NOT:$<CONFIG:Release>>:-ffile-prefix-map=${PROJECT_BINARY_DIR}=build>)

if(UDOP_SANITIZER)
    add_compile_options(-fsanitize=${UDOP_SANITIZER} -fno-sanitize-recover=all -O1 -g1)
    add_link_options(-fsanitize=${UDOP_SANITIZER})
endif()

if(UDOP_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link -D_GLIBCXX_ASSERTIONS -Wno-deprecated-declarations)
endif()

if(UDOP_TESTS)
    enable_testing()
    find_package(GTest REQUIRED)
    include(GoogleTest)
endif()

# Designated initialisers leave out the members whose default is right, which -Wextra would flag.
set(UDOP_WARNINGS -Wall -Wextra -Werror -Wno-missing-field-initializers)

# Most of the time to compile a file goes into the standard headers, so all targets of a sort share them, compiled.
set(standard_headers <algorithm> <atomic> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <mutex>
    <optional> <set> <span> <sstream> <string> <thread> <variant> <vector>)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(udop_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
target_precompile_headers(udop_headers PRIVATE ${standard_headers})
if(UDOP_TESTS)
    add_library(udop_headers_testing OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
    target_compile_options(udop_headers_testing PRIVATE -O0)
    target_precompile_headers(udop_headers_testing PRIVATE ${standard_headers} <gmock/gmock.h>)
    target_link_libraries(udop_headers_testing PRIVATE GTest::gmock)
endif()

# udop_library(<name> [OWN_HEADERS] [UNITY] [USES <target>...] [FOLDERS <subfolder>...] [EXCEPT <file>...])
# Makes udop_<name> from the folder's sources, and <name>_test from its *_test.cpp and *_testing.cpp files.
# With OWN_HEADERS, the caller precompiles headers for both. With UNITY, several sources are compiled as one, which
# takes half the time.
function(udop_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "OWN_HEADERS;UNITY" "" "USES;FOLDERS;EXCEPT")
    list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp ${arg_FOLDERS})
    list(REMOVE_ITEM sources ${arg_EXCEPT} main.cpp)
    set(tests ${sources})
    list(FILTER sources EXCLUDE REGEX "_test(ing)?\\.cpp$")
    list(FILTER tests INCLUDE REGEX "_test(ing)?\\.cpp$")

    add_library(udop_${name} STATIC ${sources})
    target_include_directories(udop_${name} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
    target_compile_options(udop_${name} PRIVATE ${UDOP_WARNINGS})
    target_link_libraries(udop_${name} PUBLIC ${arg_USES})
    set_target_properties(udop_${name} PROPERTIES UNITY_BUILD ${arg_UNITY} UNITY_BUILD_BATCH_SIZE 12)
    if(NOT arg_OWN_HEADERS)
        target_precompile_headers(udop_${name} REUSE_FROM udop_headers)
    endif()

    if(UDOP_TESTS AND tests)
        add_executable(${name}_test ${tests})
        set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
                              UNITY_BUILD ${arg_UNITY} UNITY_BUILD_BATCH_SIZE 12)
        target_compile_options(${name}_test PRIVATE -O0)  # Optimising tests costs more than it saves.
        target_link_libraries(${name}_test PRIVATE udop_${name} GTest::gmock GTest::gtest_main)
        if(NOT arg_OWN_HEADERS)
            set_target_properties(${name}_test PROPERTIES POSITION_INDEPENDENT_CODE OFF)
            target_compile_options(${name}_test PRIVATE -fPIC)  # As the headers were compiled, not -fPIE.
            target_precompile_headers(${name}_test REUSE_FROM udop_headers_testing)
        endif()
        gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 120)
    endif()
endfunction()

# Makes the target `programs`: every target but the tests. It is deferred until all folders have been read.
function(udop_add_programs_target)
    add_custom_target(programs)
    set(folders ${PROJECT_SOURCE_DIR})
    while(folders)
        list(POP_FRONT folders folder)
        get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
        list(APPEND folders ${subfolders})
        get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
        list(FILTER targets EXCLUDE REGEX "^programs$|_test(ing)?$|_bench$")
        if(targets)
            add_dependencies(programs ${targets})
        endif()
    endwhile()
endfunction()
cmake_language(DEFER CALL udop_add_programs_target)
