udop_library(embedder UNITY USES udop_model)
if(UDOP_TESTS)
    target_link_libraries(embedder_test PRIVATE udop_planning_testing)
endif()
