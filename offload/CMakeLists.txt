add_subdirectory(runtime)
add_subdirectory(translator)
add_subdirectory(driver)
