# Lays out lib/udop/ and share/udop/ in the build tree, and installs the same. Nothing in either names a path,
# so a prefix can be moved.
set(private_targets udop_base udop_runtime udop_examiner udop-control)
if(TARGET udop_opencl)
    list(APPEND private_targets udop_opencl udop-opencl-devices)
endif()
if(TARGET udop_offload)
    list(APPEND private_targets udop_offload)
    add_dependencies(udop-cc udop_prefix)
endif()
set_target_properties(${private_targets} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/udop
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/udop)

# Copies the files that match the globs to share/udop/<destination>, and adds the copies to `shared_files`.
function(udop_share folder destination)
    set(root ${PROJECT_SOURCE_DIR}/${folder})
    list(TRANSFORM ARGN PREPEND ${root}/)
    file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${root} ${ARGN})
    list(FILTER names EXCLUDE REGEX "_test(ing)?\\.[ch]pp$|(^|/)out/")
    foreach(name ${names})
        set(copy ${PROJECT_BINARY_DIR}/share/udop/${destination}/${name})
        add_custom_command(OUTPUT ${copy} DEPENDS ${root}/${name} COMMENT ""
            COMMAND ${CMAKE_COMMAND} -E copy ${root}/${name} ${copy} VERBATIM)
        list(APPEND shared_files ${copy})
    endforeach()
    set(shared_files ${shared_files} PARENT_SCOPE)
endfunction()

foreach(folder base runtime control opencl)
    udop_share(${folder} ${folder} *.cpp *.hpp)
endforeach()
udop_share(verifier/examiner verifier/examiner verify_main.hpp)
foreach(folder include components himeno examples clusters schemas)
    udop_share(${folder} ${folder} *)
endforeach()
udop_share(codegen/templates templates *)
udop_share(starter/templates templates/new *)
udop_share(prober/link link *)

# The copy of a source that has since been removed would still be compiled.
file(GLOB_RECURSE leftovers ${PROJECT_BINARY_DIR}/share/udop/*)
list(REMOVE_ITEM leftovers ${shared_files})
if(leftovers)
    file(REMOVE ${leftovers})
endif()

add_custom_target(udop_prefix ALL DEPENDS ${shared_files})
add_dependencies(udop_prefix ${private_targets})
add_dependencies(udopc udop_prefix)

install(TARGETS udopc DESTINATION bin)
install(TARGETS ${private_targets} DESTINATION lib/udop)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/udop DESTINATION share)
