# find_package(udop) gives the target udop::pipeline, which is also called udop::udop.
if(NOT TARGET udop::pipeline)
    get_filename_component(udop_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
    add_library(udop::pipeline SHARED IMPORTED)
    set_target_properties(udop::pipeline PROPERTIES
        IMPORTED_LOCATION "${udop_PREFIX}/lib/libudop.so.1"
        IMPORTED_SONAME libudop.so.1
        INTERFACE_INCLUDE_DIRECTORIES "${udop_PREFIX}/include"
        INTERFACE_COMPILE_FEATURES cxx_std_17)
    add_library(udop::udop INTERFACE IMPORTED)
    set_target_properties(udop::udop PROPERTIES INTERFACE_LINK_LIBRARIES udop::pipeline)
endif()
