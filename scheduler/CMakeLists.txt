udop_library(scheduler UNITY USES udop_model)
if(UDOP_TESTS)
    target_link_libraries(scheduler_test PRIVATE udop_planning_testing)

    add_executable(planning_bench EXCLUDE_FROM_ALL ../bench/planning.cpp ../bench/planning_scale.cpp
                   brute_force_testing.cpp small_problems_testing.cpp)
    target_compile_options(planning_bench PRIVATE ${UDOP_WARNINGS})
    target_compile_definitions(planning_bench PRIVATE UDOPC_PATH="$<TARGET_FILE:udopc>")
    target_link_libraries(planning_bench PRIVATE udop_scheduler udop_embedder udop_codegen udop_planning_testing)
    set_target_properties(planning_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    add_dependencies(planning_bench udopc)
endif()
