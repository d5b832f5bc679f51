#include <gtest/gtest.h>

#include <QApplication>
#include <QTemporaryDir>

#include "editor/style/theme.hpp"

/// Widgets are tested without a display, and apart from the user's settings.
int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    const QTemporaryDir home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        qputenv(name, home.path().toUtf8());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("udop");
    udop::editor::use_theme(false);
    return RUN_ALL_TESTS();
}
