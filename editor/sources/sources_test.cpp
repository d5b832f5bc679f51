#include <gmock/gmock.h>

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>
#include <QTextBlock>
#include <QTreeWidget>

#include "base/files.hpp"
#include "editor/sources/new_udop_dialog.hpp"
#include "editor/sources/source_viewer.hpp"
#include "editor/style/form_table.hpp"
#include "editor/style/labels_testing.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

template <class Condition>
bool eventually(Condition condition) {
    constexpr int patience_ms = 60'000;
    return QTest::qWaitFor(condition, patience_ms);
}

class Sources : public testing::Test {
protected:
    fs::path write(const fs::path& name, const std::string& text) {
        fs::create_directories((folder / name).parent_path());
        write_file(folder / name, text);
        return folder / name;
    }
    [[nodiscard]] QPlainTextEdit& code() const { return *window.findChild<QPlainTextEdit*>(); }

    QTemporaryDir temporary;
    fs::path folder = to_path(temporary.path());
    QWidget window;
};

TEST_F(Sources, TheViewerMarksALineAndFollowsTheFile) {
    show_source(write("a.c", "one\r\ntwo\r\nthree"), 2, &window);
    EXPECT_EQ(code().extraSelections().at(0).cursor.block().text(), "two");
    for (const char* text : {"one\n2", "1\nsecond"}) {
        write("a.c", text);
        EXPECT_TRUE(eventually([&] { return code().toPlainText() == text; }));
    }
    EXPECT_EQ(code().extraSelections().at(0).cursor.block().text(), "second");

    show_source(folder / "missing.c", 9, &window);
    EXPECT_THAT(label(window, "notice"), HasSubstr("No such file"));
    show_source(write("a.out", std::string("ELF\0", 4)), 1, &window);
    EXPECT_THAT(label(window, "notice"), HasSubstr("is not text"));
    EXPECT_EQ(window.findChildren<QWidget*>("source_viewer").size(), 1);
}

TEST_F(Sources, TheViewerColoursByLanguage) {
    const auto colour_at = [&](int line, int column) {
        for (const auto& range : code().document()->findBlockByNumber(line).layout()->formats())
            if (column >= range.start && column < range.start + range.length)
                return range.format.foreground().color();
        return QColor();
    };
    show_source(write("a.cu", "/// UDOP A\n/* a\nint */ int x = \"//\"; // b"), 0, &window);
    ASSERT_TRUE(eventually([&] { return colour_at(0, 4) == theme().loop; }));
    EXPECT_EQ(colour_at(2, 0), theme().faint_text);
    EXPECT_EQ(colour_at(2, 7), theme().accent);
    EXPECT_EQ(colour_at(2, 11), QColor());
    EXPECT_EQ(colour_at(2, 16), theme().success);
    show_source(write("a.f90", "REAL :: x ! real"), 0, &window);
    EXPECT_EQ(colour_at(0, 0), theme().accent);
    EXPECT_EQ(colour_at(0, 13), theme().faint_text);
}

TEST_F(Sources, GeneratedFilesAppearOnceTheyAreWritten) {
    show_generated(folder / "out", &window);
    EXPECT_THAT(label(window, "notice"), HasSubstr("Compile"));
    for (const char* name : {"plan.json", "roles/role0.cpp", "bin/role0"})
        write(fs::path("out") / name, name);
    write("out/.udop-output", "bin/role0\nplan.json\nroles/role0.cpp\n");
    ASSERT_TRUE(eventually([&] { return code().toPlainText() == "roles/role0.cpp"; }));
    auto* const tree = window.findChild<QTreeWidget*>();
    ASSERT_EQ(tree->topLevelItemCount(), 2);
    tree->setCurrentItem(tree->topLevelItem(0));
    EXPECT_EQ(code().toPlainText(), "plan.json");
}

/// The only programs on the PATH are those that the test makes, and they note their arguments.
class TextEditor : public Sources {
protected:
    TextEditor() {
        qputenv("PATH", folder.c_str());
        qunsetenv("VISUAL");
    }
    ~TextEditor() override {
        qputenv("PATH", path_);
        QSettings().remove("text_editor");
    }
    void install(const std::string& name, const std::string& script) {
        fs::permissions(write(name, "#!/bin/sh\n" + script + '\n'), fs::perms::owner_all);
    }
    void install_editor(const std::string& name) {
        install(name, R"({ printf '%s|' "${0##*/}" "$@"; echo; } >"${0%/*}/called")");
    }
    std::string call() {
        const fs::path note = folder / "called";
        if (!eventually([&] { return fs::exists(note) && read_file(note).ends_with('\n'); })) return {};
        return read_file(note);
    }

private:
    QByteArray path_ = qgetenv("PATH");
};

TEST_F(TextEditor, TheChosenCommandGetsTheNameAsOneWord) {
    install_editor("mine");
    QSettings().setValue("text_editor", R"(mine "a b" --at={line} {file})");
    open_in_text_editor("/my $HOME; {line}.c", 7, &window);
    EXPECT_EQ(call(), "mine|a b|--at=7|/my $HOME; {line}.c|\n");
}

TEST_F(TextEditor, AGraphicalVisualIsSentToTheLine) {
    install_editor("code");
    qputenv("VISUAL", "code --wait");
    open_in_text_editor("/a.c", 7, &window);
    EXPECT_EQ(call(), "code|--wait|--goto|/a.c:7|\n");
}

TEST_F(TextEditor, TheDesktopsComesBeforeOneForTheTerminal) {
    for (const char* name : {"emacs", "pad"}) install_editor(name);
    qputenv("VISUAL", "emacs -nw");
    install("xdg-mime", "echo pad.desktop");
    write(fs::path(qgetenv("XDG_DATA_HOME").data()) / "applications/pad.desktop",
          "[Desktop Entry]\nExec=pad --new %i %U\n");
    open_in_text_editor("/a.c", 7, &window);
    EXPECT_EQ(call(), "pad|--new|/a.c|\n");
}

TEST_F(TextEditor, WithoutAnyItAsksAndRemembers) {
    install_editor("mine");
    open_in_text_editor("/a.c", 7, &window);
    ASSERT_TRUE(eventually([&] { return window.findChild<QDialog*>() != nullptr; }));
    auto* const dialog = window.findChild<QDialog*>();
    dialog->findChild<QComboBox*>()->setCurrentText("mien");
    dialog->accept();
    EXPECT_THAT(label(*dialog, "complaint"), HasSubstr("There is no program 'mien'"));
    dialog->findChild<QComboBox*>()->setCurrentText("mine");
    dialog->accept();
    EXPECT_EQ(call(), "mine|/a.c|\n");
    EXPECT_EQ(QSettings().value("text_editor"), "mine");
}

void fill(const QDialog& dialog, const char* name, int row, const QStringList& texts) {
    auto* const table = dialog.findChild<FormTable*>(name);
    if (row == table->row_count()) table->findChild<QPushButton*>()->click();
    for (int column = 0; column < texts.size(); column++) {
        QWidget* const cell = table->cell(row, column);
        cell->setProperty(cell->inherits("QComboBox") ? "currentText" : "text", texts[column]);
    }
}

/// Gives the complaint, or nothing if the file was written.
std::string create(QDialog& dialog) {
    dialog.show();
    auto* const button = dialog.findChild<QPushButton*>("create");
    QTest::mouseClick(button, Qt::LeftButton);
    if (!eventually([&] { return button->isEnabled(); })) return "no answer";
    return dialog.result() == QDialog::Accepted ? "" : label(dialog, "complaint");
}

TEST_F(Sources, TheFormDeclaresAUdopAndThenAKernel) {
    NewUdopDialog dialog(folder, {});
    QTest::keyClicks(dialog.findChild<QLineEdit*>("name"), "FastBlur");
    QTest::keyClicks(dialog.findChild<QLineEdit*>("description"), "Softens $it.");
    fill(dialog, "inputs", 0, {"u", "float|double", "H x W", "1"});
    fill(dialog, "inputs", 1, {"mask", "uint8", "[H][W]", "2", "clamp"});
    fill(dialog, "outputs", 0, {"next", "float|double", "H, W", "u"});
    fill(dialog, "outputs", 1, {"change", "double", "", "–", "sum"});
    fill(dialog, "parameters", 0, {"rate", "float", "-0.2"});
    for (const char* name : {"split_H", "split_W"}) dialog.findChild<QCheckBox*>(name)->click();
    ASSERT_EQ(create(dialog), "");
    EXPECT_EQ(dialog.file(), folder / "fast_blur_c.c");
    EXPECT_THAT(read_file(dialog.file()), HasSubstr(R"(/// UDOP FastBlur
/// Softens $it.
/// TYPE Element = float|double
/// + Element[H][W] u halo(1)
/// + uint8[H][W] mask halo(2, clamp)
/// - Element[H][W] next border(u)
/// - double change reduce(sum)
/// PARAM float rate = -0.2
/// SPLIT H W
)"));

    NewKernelDialog kernel("FastBlur", folder, {dialog.file()});
    auto* const file = kernel.findChild<QLineEdit*>("file");
    EXPECT_EQ(file->text(), "fast_blur_c2.c");
    file->clear();
    QTest::keyClicks(file, "more/blur.f90");
    ASSERT_EQ(create(kernel), "");
    EXPECT_THAT(read_file(folder / "more/blur.f90"), HasSubstr("!/// > FastBlur"));
}

TEST_F(Sources, TheFormShowsWhatIsWrongAndReplacesNothing) {
    NewUdopDialog dialog(folder, {});
    EXPECT_EQ(create(dialog), "The UDOP needs a name.");
    dialog.findChild<QLineEdit*>("name")->setText("-x");
    EXPECT_THAT(create(dialog), StartsWith("'-x' cannot name a UDOP"));
    dialog.findChild<QLineEdit*>("name")->setText("Blur");
    fill(dialog, "inputs", 0, {"my input"});
    EXPECT_THAT(create(dialog), StartsWith("Input 1 cannot be called 'my input'"));
    fill(dialog, "inputs", 0, {"u", "flaot"});
    EXPECT_THAT(create(dialog),
                AllOf(HasSubstr("In: + flaot[H][W] u\n"), HasSubstr("Hint: did you mean 'float'?")));
    fill(dialog, "inputs", 0, {"u", "float", "H, W", "1"});
    EXPECT_THAT(create(dialog), StartsWith("A halo needs a dimension"));
    fill(dialog, "inputs", 0, {"u", "float", "H, W", ""});
    write("blur_c.c", "mine");
    EXPECT_THAT(create(dialog), HasSubstr("exists already"));
    EXPECT_EQ(read_file(folder / "blur_c.c"), "mine");
}

}  // namespace
}  // namespace udop::editor
