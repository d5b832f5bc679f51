#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <QApplication>
#include <QIcon>
#include <QLoggingCategory>

#include "editor/canvas/picture.hpp"
#include "editor/style/theme.hpp"
#include "editor/window/file_actions.hpp"
#include "editor/window/menus.hpp"

namespace udop::editor {
namespace {

constexpr int wrong_command_line = 2;

constexpr const char* examples = R"(Examples:
  udop-editor                                 the start page, with the examples
  udop-editor graph.json
  udop-editor graph.json --export graph.svg)";

struct Options {
    std::string graph;
    std::string picture;
    std::string theme;
};

int fail(int status, std::string_view message) {
    fmt::print(stderr, "udop-editor: error: {}\n", message);
    return status;
}

int draw(const Options& options) try {
    use_theme(options.theme == "dark");
    Session session;
    session.open(Document::open(options.graph), true);
    for (const Diagnostic& diagnostic : session.survey().diagnostics)
        fmt::print(stderr, "{}", render(diagnostic));
    GraphScene scene(session);
    export_picture(scene, options.picture);
    return EXIT_SUCCESS;
} catch (const DiagnosticError& error) {
    fmt::print(stderr, "{}", error.what());
    return EXIT_FAILURE;
} catch (const Error& error) {
    return fail(EXIT_FAILURE, error.what());
}

int edit(const Options& options) {
    use_theme(options.theme.empty() ? prefers_dark() : options.theme == "dark");
    MainWindow* window = show_new_window();
    if (!options.graph.empty()) window->files().open(options.graph);
    window->files().offer_recovery();
    return QApplication::exec();
}

bool has_display() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

int run(int argc, char** argv) {
    Options options;
    CLI::App command("Builds, runs and draws UDOP applications.", "udop-editor");
    command.footer(examples)->set_version_flag("--version", "udop-editor " UDOP_VERSION);
    CLI::Option* graph =
        command.add_option("graph", options.graph, "The graph.json to open")->type_name("FILE");
    const CLI::Option* picture =
        command
            .add_option("--export", options.picture,
                        "Draw the graph into an .svg or .png file, with no display")
            ->type_name("FILE")
            ->needs(graph)
            ->check([](const std::string& file) {
                return is_picture_name(file) ? "" : "expected a name that ends in .svg or .png";
            });
    command.add_option("--theme", options.theme, "The colours")
        ->check(CLI::IsMember({"light", "dark"}).description(""))
        ->type_name("light|dark");
    try {
        command.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return command.exit(request);
    } catch (const CLI::ParseError& error) {
        return fail(wrong_command_line, fmt::format("{}\nSee udop-editor --help.", error.what()));
    }
    if (*picture) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qunsetenv("QT_QPA_PLATFORMTHEME");                    // A desktop's theme would want the display.
        QLoggingCategory::setFilterRules("*.warning=false");  // Qt would grumble about the missing desktop.
    }
    if (!has_display()) return fail(EXIT_FAILURE, "there is no display; --export draws a graph without one");

    int only_the_name = 1;  // Qt would take some of our words for its own options.
    const QApplication application(only_the_name, argv);
    QApplication::setOrganizationName("udop");
    QApplication::setApplicationName("udop-editor");
    QApplication::setApplicationVersion(UDOP_VERSION);
    QApplication::setDesktopFileName("udop-editor");
    QApplication::setWindowIcon(QIcon(":/udop-editor.svg"));
    return *picture ? draw(options) : edit(options);
}

}  // namespace
}  // namespace udop::editor

int main(int argc, char** argv) { return udop::editor::run(argc, argv); }
