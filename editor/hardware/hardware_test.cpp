#include <gmock/gmock.h>

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTemporaryDir>
#include <QTest>
#include <QToolButton>
#include <QTreeWidget>

#include "base/files.hpp"
#include "editor/hardware/cluster_dialog.hpp"
#include "editor/hardware/machine_detector.hpp"
#include "editor/hardware/placement_panel.hpp"
#include "editor/style/form_table.hpp"
#include "editor/style/labels_testing.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr int patience_ms = 60'000;

class ClusterDialogTest : public testing::Test {
protected:
    void open(const std::string& text) {
        write_file(file, text);
        dialog.emplace(file, folder).show();
    }
    static void type(QWidget* field, const QString& text) {
        QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClick(field, Qt::Key_Delete);
        QTest::keyClicks(field, text);
    }
    void type(const char* name, const QString& text) { type(dialog->findChild<QLineEdit*>(name), text); }
    void click(const char* name) { QTest::mouseClick(dialog->findChild<QPushButton*>(name), Qt::LeftButton); }
    bool summary_becomes(const std::string& text) {
        return QTest::qWaitFor([&] { return label(*dialog, "summary") == text; }, patience_ms);
    }
    std::string first_problem() {
        return dialog->findChild<QListWidget*>("problems")->item(0)->text().toStdString();
    }

    QTemporaryDir temporary;
    fs::path folder = to_path(temporary.path());
    fs::path file = folder / "lab.json";
    std::optional<ClusterDialog> dialog;
};

TEST_F(ClusterDialogTest, ChangesOnlyWhatWasEdited) {
    const auto text = [](const std::string& cores) {
        return "\xEF\xBB\xBF// The lab.\r\n{\"hosts\": [{\"cores\": " + cores +
               ", /* each */ \"count\": 4e0, \"memory\": \"24 GiB\", \"rack\": 7}]}\r\n";
    };
    open(text("2"));
    EXPECT_THAT(first_problem(), HasSubstr("Group 1: unknown key 'rack'"));
    type("cores", "8");
    EXPECT_TRUE(summary_becomes("4 hosts, 32 cores"));
    click("save");
    EXPECT_EQ(dialog->result(), QDialog::Accepted);
    EXPECT_EQ(read_file(file), text("8"));
}

TEST_F(ClusterDialogTest, ARemovedGroupTakesOnlyItsOwnText) {
    const std::string second = "  // New.\n  {\"names\": \"b\", /* of 64 */ \"cores\": 6e1}\n]}";
    open("{\"hosts\": [\n  // Old.\n  {\"names\": \"a\", \"cores\": 2},\n" + second);
    click("remove_group");
    QTest::keyClick(&*dialog, Qt::Key_Return);
    EXPECT_EQ(read_file(file), "{\"hosts\": [\n" + second);
}

TEST_F(ClusterDialogTest, RemovesUnknownKeysWhenAsked) {
    open(R"({"owner": "me", "hosts": [{"cores": 2, "gpus": [{"modl": "A100"}]}]})");
    click("remove_unknown");
    EXPECT_EQ(first_problem(), "No problems");
    click("save");
    EXPECT_EQ(Json::parse(read_file(file)), Json::parse(R"({"hosts": [{"cores": 2, "gpus": [{}]}]})"));
}

TEST_F(ClusterDialogTest, BuildsANewCluster) {
    dialog.emplace("", folder).show();
    click("add_group");
    type("names", "n[1-3,7], big");
    type("cores", "8");
    auto* const gpus = dialog->findChild<FormTable*>("gpus");
    gpus->findChild<QPushButton*>()->click();
    type(gpus->cell(0, 0), "A100");
    gpus->findChild<QPushButton*>()->click();
    gpus->findChild<QPushButton*>()->click();
    gpus->cell(1, 0)->parentWidget()->findChild<QToolButton*>()->click();
    type("network.latency", "2us");
    dialog->findChild<QListWidget*>("groups")->setCurrentRow(0);
    click("remove_group");
    EXPECT_TRUE(summary_becomes("5 hosts, 40 cores, 10 GPUs"));
    click("save");
    static_cast<QDialog*>(dialog->findChild<QFileDialog*>())->accept();
    EXPECT_EQ(dialog->file(), folder / "cluster.json");
    EXPECT_EQ(Json::parse(read_file(dialog->file())), Json::parse(R"({"version": 1,
        "hosts": [{"names": ["n[1-3,7]", "big"], "cores": 8, "gpus": [{"model": "A100"}, {"model": "A100"}]}],
        "network": {"latency": "2us"}})"));
}

TEST_F(ClusterDialogTest, EditsOpenClDevices) {
    const auto text = [](const std::string& devices) {
        return "{\n\t\"$schema\": \"s.json\",\n\t\"hosts\": [{\"cores\": 2, \"opencl\": [" + devices +
               ",]}],\n}";
    };
    open(text(R"({"type": "fpga"})"));
    EXPECT_THAT(first_problem(), HasSubstr("Group 1, OpenCL device 1: 'fpga' is no type"));
    auto* const devices = dialog->findChild<FormTable*>("opencl");
    qobject_cast<QComboBox*>(devices->cell(0, 2))->setCurrentText("cpu");
    devices->findChild<QPushButton*>()->click();
    type(devices->cell(1, 1), "2GB");
    click("save");
    EXPECT_EQ(read_file(file), text(R"({"type": "cpu"}, {"type": "cpu", "memory": "2GB"})"));
}

TEST_F(ClusterDialogTest, DescribesASlurmCluster) {
    open(R"({"hosts": [{"names": "localhost", "cores": 2}]})");
    const auto* const names = dialog->findChild<QLineEdit*>("names");
    EXPECT_TRUE(names->isVisible());
    QTest::keyClick(dialog->findChild<QComboBox*>("launcher"), Qt::Key_Down);
    QTest::keyClick(dialog->findChild<QComboBox*>("network.transport"), Qt::Key_Down);
    EXPECT_FALSE(names->isVisible());
    type("count", "3");
    type("partition", "gpu");
    type("slurm.partition", "short");
    type("slurm.account", "0042");
    type("slurm.time", "soon");
    type("network.interface", "eth1");
    dialog->findChild<QCheckBox*>("shared_files")->click();
    dialog->findChild<QPlainTextEdit*>("slurm.setup")->setPlainText("module load a,b\n\nexport X=\"[1\"\n");
    click("save");
    EXPECT_TRUE(dialog->isVisible());
    auto* const problems = dialog->findChild<QListWidget*>("problems");
    QTest::mouseClick(problems->viewport(), Qt::LeftButton, {},
                      problems->visualItemRect(problems->item(0)).center());
    EXPECT_EQ(dialog->focusWidget()->objectName().toStdString(), "slurm.time");
    EXPECT_TRUE(dialog->focusWidget()->isVisible());
    type("slurm.time", "2h");
    click("save");
    EXPECT_EQ(Json::parse(read_file(file)), Json::parse(R"({"launcher": "slurm", "shared_files": false,
        "hosts": [{"count": 3, "cores": 2, "partition": "gpu"}], "network": {"transport": "tcp", "interface": "eth1"},
        "slurm": {"partition": "short", "account": "0042", "time": "2h", "setup": ["module load a,b", "export X=\"[1\""]}})"));
}

TEST_F(ClusterDialogTest, KeepsWhatItHasNoFieldFor) {
    const auto text = [](const std::string& cores) {
        return R"({"launcher": "slurm", "shared_files": true, "slurm": {"setup": "a", "options": []},
            "hosts": [{"names": "n[1-2]", "cpu": "Z80", "features": ["avx2"], "cores": )" +
               cores + R"(}],
            "network": {"switches": [{"name": "s", "hosts": {"count": 2}}]}})";
    };
    open(text("2"));
    EXPECT_TRUE(dialog->findChild<QLineEdit*>("names")->isVisible());  // Or it could never be emptied.
    type("cores", "8");
    click("save");
    EXPECT_EQ(read_file(file), text("8"));
}

TEST_F(ClusterDialogTest, SavesNoValueThatTheModelRefuses) {
    const std::string text = R"({"hosts": [{"cores": 2}]})";
    open(text);
    type("memory", "lots");
    click("save");
    EXPECT_THAT(first_problem(), HasSubstr("Group 1: 'lots' does not start with a number"));
    EXPECT_TRUE(dialog->isVisible());
    EXPECT_EQ(read_file(file), text);
}

TEST_F(ClusterDialogTest, NeverSavesOverABrokenFile) {
    for (const std::string text : {"", R"({"hosts": [{"cores": 2})", R"({"nodes": {}})", R"({"hosts": [3]})",
                                   R"({"version": 2, "hosts": []})", R"({"hosts": [{"gpus": 1}]})", "[]"}) {
        open(text);
        EXPECT_THAT(label(*dialog, "breakage"), HasSubstr("lab.json:1:")) << text;
        dialog->accept();
        EXPECT_TRUE(dialog->isVisible());
        EXPECT_EQ(read_file(file), text);
    }
    write_file(file, R"({"hosts": [{"cores": 6}]})");
    click("read_again");
    EXPECT_EQ(label(*dialog, "summary"), "1 host, 6 cores");
}

TEST_F(ClusterDialogTest, KeepsAChangeMadeByAnotherProgram) {
    open(R"({"hosts": []})");
    click("add_group");
    write_file(file, "theirs");
    click("save");
    EXPECT_THAT(label(*dialog, "complaint"), HasSubstr("has changed this file"));
    EXPECT_EQ(read_file(file), "theirs");
}

TEST_F(ClusterDialogTest, DetectsThisMachine) {
    MachineDetector detector;
    std::optional<Cluster> machine;
    QObject::connect(&detector, &MachineDetector::detected, [&](const Cluster& found) { machine = found; });
    detector.start();
    ASSERT_TRUE(QTest::qWaitFor([&] { return machine.has_value(); }, patience_ms));
    machine->groups.at(0).names.resize(3);

    open(R"({"hosts": [{"names": "n[1-3]", "cores": 60000, "gpus": [{"model": "imagined"}]}]})");
    click("detect");
    EXPECT_TRUE(summary_becomes(cluster_summary(*machine).toStdString()));
    click("detect");
    dialog.reset();  // While udopc runs.
}

Cluster cluster_of(int hosts, int cores, int gpus) {
    HostGroup group{.cores = cores, .gpus = std::vector<Gpu>(gpus, {"A100"})};
    for (int host = 0; host < hosts; host++) group.names.push_back("n" + std::to_string(host));
    return {.groups = {group}};
}

std::vector<std::string> titles(const std::vector<HostCard>& cards) {
    std::vector<std::string> titles;
    for (const HostCard& card : cards) titles.push_back(card.title.toStdString());
    return titles;
}

TEST(HostCards, RunsOfLikeHostsShareACard) {
    RunRecord plan;
    plan.stages["a"].workers = {{0, 0}};
    plan.stages["b"].workers = {{0, 1}, {1, 1}, {2, 1}, {4, 1}};
    const Cluster cluster = cluster_of(10'000, 2, 0);
    EXPECT_THAT(titles(host_cards(cluster, plan, false)),
                ElementsAre("n0", "n1", "n2", "n3", "n4", "9,995 hosts: n5 to n9999"));
    EXPECT_THAT(titles(host_cards(cluster, plan, true)),
                ElementsAre("n0", "2 hosts: n1 to n2", "n3", "n4", "9,995 hosts: n5 to n9999"));
}

TEST(CardLayout, NothingOverlapsAndAHundredHostsFit) {
    for (const auto& [hosts, cores, gpus] : {std::array{1, 2, 0}, {100, 8, 1}, {3, 128, 8}, {4, 1, 3}}) {
        const CardLayout layout = lay_out_cards(cluster_of(hosts, cores, gpus), std::vector<HostCard>(hosts),
                                                {680, 200}, QFontMetrics(QFont()));
        EXPECT_LE(layout.height, 200) << hosts;
        QRegion taken;
        for (const CardPlace& place : layout.places)
            for (int index = 0; index < cores + gpus; index++) {
                const QRect cell = index < cores ? place.core(index) : place.gpu(index - cores, gpus);
                ASSERT_TRUE(place.frame.contains(cell) && cell.right() < 680 && !taken.intersects(cell));
                taken += cell;
            }
    }
}

TEST(HostCards, AHybridNodeHasGpusOnlyUnderSomeWorkers) {
    RunRecord plan;
    plan.stages["a"] = {.kernel = "a_cuda+a_c", .workers = {{0, 0, 0}, {0, 1}, {1, 0}, {1, 1}}};
    const Cluster cluster = cluster_of(2, 2, 1);
    ASSERT_TRUE(fits(plan, cluster));
    const std::vector<HostCard> cards = host_cards(cluster, plan, true);
    ASSERT_EQ(cards.size(), 2);
    EXPECT_EQ(cards[0].cores.size(), 2);
    EXPECT_EQ(cards[0].gpus.size(), 1);
    EXPECT_TRUE(cards[1].gpus.empty());
}

TEST(PlacementPanel, ShowsAndChoosesWorkers) {
    PlacementPanel panel;
    panel.resize(900, 230);
    panel.show();
    panel.set_cluster(cluster_of(2, 2, 1));
    EXPECT_EQ(label(panel, "summary"), "2 hosts, 4 cores, 2 GPUs");
    EXPECT_THAT(label(panel, "status"), HasSubstr("Compile"));

    RunRecord plan;
    plan.stages["<read>"].workers = {{0, 0}};
    plan.stages["step.a"] = {.kernel = "a_cuda", .workers = {{0, 0, 0}, {1, 1, 0}}};
    plan.stages["steps"].workers = {{0, 1}};
    panel.set_plan(plan);
    EXPECT_EQ(label(panel, "status"), "The plan uses 3 cores and 2 GPUs.");
    const auto* const view = panel.findChild<PlacementView*>();
    const auto tip = [&](int host, int core) {
        return view->tip_at(view->core_rect(host, core).center()).toStdString();
    };
    EXPECT_THAT(tip(0, 0), AllOf(HasSubstr("Shared by 2"), HasSubstr("&lt;read&gt;")));
    EXPECT_THAT(tip(1, 0), HasSubstr("Idle"));
    EXPECT_THAT(tip(1, 1), AllOf(HasSubstr("n1, core 1"), HasSubstr("step.a (a_cuda), worker 2 of 2")));

    std::vector<std::string> chosen;
    QObject::connect(&panel, &PlacementPanel::node_chosen,
                     [&](const std::string& name) { chosen.push_back(name); });
    for (const QPoint point : {view->core_rect(0, 0).topLeft() + QPoint(3, 3), view->core_rect(1, 0).center(),
                               view->core_rect(0, 0).bottomRight() - QPoint(3, 3)})
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, point);
    EXPECT_THAT(chosen, ElementsAre("<read>", "step.a"));

    panel.highlight("step");
    const QList<QTreeWidgetItem*> selected = panel.findChild<QTreeWidget*>()->selectedItems();
    ASSERT_EQ(selected.size(), 1);
    EXPECT_EQ(selected[0]->text(0), "step.a");

    panel.set_cluster(cluster_of(1, 2, 0));
    EXPECT_THAT(label(panel, "status"), HasSubstr("other hardware"));
    EXPECT_THAT(tip(0, 0), Not(HasSubstr("step.a")));
}

}  // namespace
}  // namespace udop::editor
