add_subdirectory(document)

set(CMAKE_AUTOMOC ON)
udop_library(editor OWN_HEADERS UNITY USES udop_document Qt6::Widgets Qt6::Svg
             FOLDERS canvas hardware inspector panels run session sources style timeline window)
qt_add_resources(udop_editor style PREFIX / FILES style/icons.svg style/style.qss style/tick.svg)
# Without the keywords, `signals` and `emit` stay free as names.
target_compile_definitions(udop_editor PUBLIC QT_NO_KEYWORDS)
target_precompile_headers(udop_editor PRIVATE <QtWidgets> <filesystem> <fmt/format.h>)

find_package(CLI11 REQUIRED)
add_executable(udop-editor main.cpp)
qt_add_resources(udop-editor icon PREFIX / BASE ../packaging FILES ../packaging/udop-editor.svg)
target_compile_options(udop-editor PRIVATE ${UDOP_WARNINGS} -O0)
target_compile_definitions(udop-editor PRIVATE UDOP_VERSION="${PROJECT_VERSION}")
target_link_libraries(udop-editor PRIVATE udop_editor CLI11::CLI11)
add_dependencies(udop-editor udopc)
install(TARGETS udop-editor DESTINATION bin)

if(TARGET editor_test)
    find_package(Qt6 REQUIRED COMPONENTS Test)
    target_link_libraries(editor_test PRIVATE Qt6::Test)
    target_precompile_headers(editor_test PRIVATE <QtWidgets> <QTest> <gmock/gmock.h>)
    add_dependencies(editor_test udopc)
    add_subdirectory(scenarios)
endif()
