#include <gtest/gtest.h>

#include <QApplication>
#include <QTemporaryDir>
#include <random>

#include "base/files.hpp"
#include "editor/document/json_access.hpp"
#include "editor/session/prefix.hpp"
#include "editor/style/strings.hpp"
#include "editor/window/main_window.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

/// Gives a whole window whatever commands come to its mind, sensible or not.
class Monkey {
public:
    Monkey(MainWindow& window, unsigned seed) : window_(window), random_(seed) {}

    void act() {
        const std::vector<std::function<void()>> acts{
            [&] { commands_.add_udop(udop(), spot()); },
            [&] {
                with_wire([&](const Wire& wire) { commands_.add_udop_on_wire(udop(), spot(), wire.ends); });
            },
            [&] { wire_up(); },
            [&] { wire_up(); },
            [&] { set_value(); },
            [&] { set_value(); },
            [&] { commands_.add_note(spot()); },
            [&] { commands_.remove(); },
            [&] { commands_.nudge(spot()); },
            [&] { commands_.copy(); },
            [&] { commands_.paste(spot()); },
            [&] { commands_.duplicate(); },
            [&] { commands_.join_same_named(); },
            [&] { commands_.tidy(); },
            [&] { commands_.fold(name()); },
            [&] { with_block([&](const Block& block) { commands_.rename(block.name, name()); }); },
            [&] { with_block([&](const Block& block) { commands_.set_loop(block.name, !block.loop); }); },
            [&] {
                with_block(
                    [&](const Block& block) { session_.enter(session_.scope().prefix + block.name + '.'); });
            },
            [&] { session_.enter(""); },
            [&] { session_.undo(); },
            [&] { session_.redo(); },
            [&] { session_.change_document(&Document::save); }};
        select();
        pick(acts)();
        QApplication::processEvents();
    }

private:
    template <class Range>
    typename Range::value_type pick(const Range& range) {
        return *std::next(range.begin(), random_() % range.size());
    }
    QPointF spot() { return QPoint(static_cast<int>(random_() % 900), static_cast<int>(random_() % 500)); }
    Udop udop() { return pick(session_.survey().library).second->udop; }
    std::string name() {
        return pick(std::vector<std::string>{"x", "step", "größe", "a b", "<\"\\>", "a.b", ""});
    }

    void with_block(const std::function<void(const Block&)>& use) {
        if (!session_.diagram().blocks.empty()) use(pick(session_.diagram().blocks));
    }
    void with_wire(const std::function<void(const Wire&)>& use) {
        if (!session_.diagram().wires.empty()) use(pick(session_.diagram().wires));
    }

    void select() {
        Selection selection;
        for (unsigned count = random_() % 3; count > 0; count--)
            with_block([&](const Block& block) { selection.nodes.insert(block.name); });
        if (random_() % 4 == 0) with_wire([&](const Wire& wire) { selection.wires.insert(wire.ends); });
        if (random_() % 4 == 0) selection.notes.insert(0);
        window_.core().scene.select(selection);
        QApplication::processEvents();
    }

    void wire_up() {
        with_block([&](const Block& producer) {
            with_block([&](const Block& consumer) {
                if (producer.outputs.empty() || consumer.inputs.empty()) return;
                const Connection wire{{producer.name, pick(producer.outputs).name},
                                      {consumer.name, pick(consumer.inputs).name}};
                session_.edit("Connect", [&](Json& graph) {
                    const Connection made = add_wire(graph, wire);
                    if (random_() % 3 == 0) set_edge_key(graph, made, "delay", 1);
                });
            });
        });
    }

    void set_value() {
        const KeyPath key = pick(std::vector<KeyPath>{{"count"},
                                                      {"parallel"},
                                                      {"kernel"},
                                                      {"odd"},
                                                      {"params", "n"},
                                                      {"params", "ways"},
                                                      {"params", "H"},
                                                      {"params", "size"},
                                                      {"loop", "until"},
                                                      {"loop", "every"}});
        const Json value =
            pick(Json::parse(R"([null, 0, 3, -1, 0.5, "n", "1/0", "((", true, [2, 2], {}])").array());
        with_block([&](const Block& block) {
            session_.edit_values("Set", [&](Json& graph) {
                if (Json* node = find_member(object_in(graph, "nodes"), block.name))
                    assign(*node, key, value);
            });
        });
    }

    MainWindow& window_;
    Session& session_ = window_.core().session;
    Commands& commands_ = window_.core().commands;
    std::mt19937 random_;
};

class RandomEdits : public testing::TestWithParam<unsigned> {};

TEST_P(RandomEdits, UndoingAllRestoresEveryByte) {
    const QTemporaryDir scratch;
    const fs::path folder = file_identity(to_path(scratch.path()));
    fs::copy(shared_folder() / "examples", folder, fs::copy_options::recursive);
    const fs::path file =
        folder / std::array{"multigrid", "conjugate-gradients", "hello"}.at(GetParam() % 3) / "graph.json";
    if (GetParam() % 2 == 0) write_file(file, "\xEF\xBB\xBF// A comment\r\n" + read_file(file));
    std::map<fs::path, std::string> originals;
    for (const auto& entry : fs::recursive_directory_iterator(folder))
        if (entry.path().extension() == ".json") originals[entry.path()] = read_file(entry.path());

    MainWindow window;
    window.show();
    Session& session = window.core().session;
    session.open(Document::open(file), true);
    Monkey monkey(window, GetParam());
    for (int step = 0; step < 120; step++) monkey.act();
    const UnsavedFiles edited = session.document().texts();
    int steps = 0;
    for (; session.document().undoable() != nullptr; steps++) session.undo();
    EXPECT_GT(steps, 10);
    session.change_document(&Document::save);
    for (const auto& [path, bytes] : originals) EXPECT_EQ(read_file(path), bytes) << path;

    while (steps-- > 0) session.redo();
    for (const auto& [path, text] : edited) EXPECT_EQ(session.document().texts().at(path), text) << path;
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomEdits, testing::Range(0U, 6U));

}  // namespace
}  // namespace udop::editor
