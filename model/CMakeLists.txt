find_package(fmt REQUIRED)
udop_library(model UNITY USES udop_base fmt::fmt FOLDERS library graph planning)

# The test graphs of the passes that plan.
if(UDOP_TESTS)
    add_library(udop_planning_testing STATIC EXCLUDE_FROM_ALL model_testing.cpp planning/planning_testing.cpp)
    target_compile_options(udop_planning_testing PRIVATE -O0)
    target_link_libraries(udop_planning_testing PUBLIC udop_model)
endif()
