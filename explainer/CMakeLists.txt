udop_library(explainer UNITY USES udop_embedder)
if(UDOP_TESTS)
    target_link_libraries(explainer_test PRIVATE udop_planning_testing udop_scheduler)
endif()
