udop_library(cc UNITY USES udop_translator udop_toolchain)
add_executable(udop-cc main.cpp)
target_link_libraries(udop-cc PRIVATE udop_cc)
target_compile_options(udop-cc PRIVATE ${UDOP_WARNINGS})
target_compile_definitions(udop-cc PRIVATE UDOP_VERSION="${PROJECT_VERSION}")
add_custom_command(TARGET udop-cc POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink udop-cc $<TARGET_FILE_DIR:udop-cc>/udop-c++)
install(TARGETS udop-cc DESTINATION bin)
install(FILES $<TARGET_FILE_DIR:udop-cc>/udop-c++ DESTINATION bin)
