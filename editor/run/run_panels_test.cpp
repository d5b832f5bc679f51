#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <QAbstractButton>
#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QSlider>
#include <QTableView>
#include <QTemporaryDir>
#include <QTest>
#include <cmath>
#include <numeric>

#include "base/files.hpp"
#include "editor/run/probe_panel.hpp"
#include "editor/run/results_panel.hpp"
#include "editor/run/value_scale.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {
using testing::ElementsAre;
using testing::IsEmpty;

RunRecord run_on(int workers, double seconds) {
    const StageRecord sweep{.kernel = "sweep_c", .workers = std::vector<Seat>(workers), .seconds = seconds};
    return {.stages = {{"read", {.kernel = "ReadNpy", .seconds = 0.1}}, {"sweep", sweep}},
            .seconds = seconds,
            .bottleneck = "sweep",
            .settings = {{"n", "64"}}};
}

std::string label_in(const QWidget& panel, const char* name) {
    return panel.findChild<QLabel*>(name)->text().toStdString();
}

void click_row(QListWidget& list, int row) {
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(row)).center());
}

TEST(Results, RunsAreLabelledWithWhatDiffers) {
    const RunRecord first = run_on(1, 2);
    RunRecord second = run_on(2, 1);
    second.settings["n"] = "128";
    second.stages["extra"] = {};
    EXPECT_THAT(differences({&first, &second}),
                ElementsAre(ElementsAre("n = 64", "sweep: 1 worker"),
                            ElementsAre("n = 128", "sweep: 2 workers", "with extra")));
    EXPECT_THAT(differences({&first, &first}), ElementsAre(IsEmpty(), IsEmpty()));
}

TEST(Results, ComparesWithTheRunBeforeAndKeepsTen) {
    Runner runner;
    ResultsPanel panel(runner);
    panel.resize(900, 230);
    panel.show();
    for (int run = 0; run < 11; run++) Q_EMIT runner.finished({.succeeded = true, .record = run_on(1, 3)});
    Q_EMIT runner.finished({.succeeded = true, .record = run_on(2, 2)});
    Q_EMIT runner.finished({.succeeded = true, .record = RunRecord{}});
    QListWidget& runs = *panel.findChild<QListWidget*>("runs");
    EXPECT_EQ(runs.count(), 10);
    EXPECT_EQ(label_in(panel, "summary"), "2.00 s in all, 1.50× faster. Bottleneck: sweep");

    std::string node;
    double seconds = 0;
    QObject::connect(&panel, &ResultsPanel::node_chosen, [&](const std::string& name) { node = name; });
    QObject::connect(&panel, &ResultsPanel::run_chosen,
                     [&](const RunRecord& run) { seconds = *run.seconds; });
    click_row(*panel.findChild<QListWidget*>("stages"), 0);
    click_row(runs, 1);
    EXPECT_EQ(node, "sweep");
    EXPECT_EQ(seconds, 3);
}

class Probing : public testing::Test {
protected:
    /// Has the panel show a token, as after a run.
    template <class Element>
    void probe(ElementType type, const Point& shape, const std::vector<Element>& elements) {
        const std::filesystem::path file = to_path(folder.filePath("token.npy"));
        std::string contents = make_npy_header(type, shape);
        write_file(file, contents.append(reinterpret_cast<const char*>(elements.data()),
                                         elements.size() * sizeof(Element)));
        panel.set_probes({"other.out", "a.out"});
        panel.show_probe("a.out");
        Q_EMIT runner.finished({.succeeded = true, .was_run = true, .probes = {{"a.out", {file}}}});
        std::filesystem::remove(file);
        panel.resize(900, 230);
        panel.show();
    }

    void choose(const char* view) { panel.findChild<QAbstractButton*>(view)->click(); }
    std::string cell(int row, int column) {
        return panel.findChild<QTableView*>()->model()->index(row, column).data().toString().toStdString();
    }

    const QTemporaryDir folder;
    Runner runner;
    ProbePanel panel{runner};
};

TEST_F(Probing, SlicesAlongAnyAxis) {
    std::vector<int> numbers(3 * 5 * 7);
    std::iota(numbers.begin(), numbers.end(), 0);
    probe(ElementType::int32, {3, 5, 7}, numbers);
    EXPECT_EQ(label_in(panel, "form"), "int32[3][5][7], the last token");
    EXPECT_EQ(label_in(panel, "caption"), "From 35 to 69");
    QCoreApplication::processEvents();
    QTest::mouseMove(panel.windowHandle(),
                     panel.findChild<QWidget*>("view")->geometry().center() - QPoint(15, 8));
    EXPECT_EQ(label_in(panel, "caption"), "[1][2][3] = 52");

    choose("Numbers");
    QTest::keyClick(panel.findChild<QComboBox*>("axes"), Qt::Key_End);
    panel.findChild<QSlider*>()->setValue(6);
    EXPECT_EQ(cell(2, 1), "83");
    choose("Line");
    EXPECT_EQ(label_in(panel, "caption"), "From 41 to 69");
}

TEST_F(Probing, ShowsAwkwardValues) {
    probe<std::complex<float>>(ElementType::complex64, {3}, {{3, -4}, {NAN, 0}, {0.1F, 0}});
    EXPECT_EQ(label_in(panel, "caption"), "From 0.1 to 5; 1 NaN or infinite");
    choose("Numbers");
    EXPECT_EQ(cell(0, 0), "3 - 4i");
    probe<std::uint64_t>(ElementType::uint64, {1}, {UINT64_MAX});
    EXPECT_EQ(cell(0, 0), "18446744073709551615");
    probe<char>(ElementType::character, {4, 0}, {});
    EXPECT_EQ(label_in(panel, "view"), "The token has no points.");
}

TEST(ValueScale, TicksAreRoundAndInRange) {
    const auto ticks = [](bool logarithmic, double least, double most) {
        ValueScale scale(logarithmic);
        for (const double value : {least, most}) scale.include(value);
        QStringList labels;
        for (const double tick : scale.ticks(4)) labels << scale.label(tick);
        return labels.join(' ').toStdString();
    };
    EXPECT_EQ(ticks(false, -0.3, 1.2), "0 0.5 1");
    EXPECT_EQ(ticks(true, 3e-9, 0.5), "1e-06 0.001");
    EXPECT_EQ(ticks(true, -1, 7), "7");
    EXPECT_EQ(ticks(false, 1000000.5, 1000003.5), "1000001 1000002 1000003");
    EXPECT_EQ(ticks(false, -1.7e308, 1.7e308), "-1e+308 0 1e+308");
}

}  // namespace
}  // namespace udop::editor
