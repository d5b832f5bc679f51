udop_library(document UNITY USES udop_model)
if(TARGET document_test)
    target_link_libraries(document_test PRIVATE udop_planning_testing)
endif()
