add_subdirectory(document)

set(CMAKE_AUTOMOC ON)
udop_library(editor USES udop_document Qt6::Widgets Qt6::Svg
             FOLDERS canvas hardware inspector panels run session sources style window)
qt_add_resources(udop_editor style PREFIX / FILES style/icons.svg style/style.qss)
# Without the keywords, `signals` and `emit` stay free as names.
target_compile_definitions(udop_editor PUBLIC QT_NO_KEYWORDS)
target_precompile_headers(udop_editor PRIVATE <QtWidgets> <filesystem> <fmt/format.h>)

if(TARGET editor_test)
    find_package(Qt6 REQUIRED COMPONENTS Test)
    target_link_libraries(editor_test PRIVATE Qt6::Test)
    target_precompile_headers(editor_test PRIVATE <QtWidgets> <QTest> <gmock/gmock.h>)
    add_dependencies(editor_test udopc)
endif()
