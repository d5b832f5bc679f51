udop_library(scheduler USES udop_model)
if(UDOP_TESTS)
    target_link_libraries(scheduler_test PRIVATE udop_planning_testing)
endif()
