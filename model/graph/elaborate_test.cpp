#include "model/graph/elaborate.hpp"

#include <gmock/gmock.h>

#include "model/graph/graph_testing.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

class Graph : public testing::Test, public GraphFolder {
protected:
    Graph() {
        write_array("u.npy", ElementType::float32, {6, 5});
        write_array("scalar.npy", ElementType::int64, {});
        write_graph("step.json", {"fine: Smooth 'params': {'rate': 'rate'};"
                                  "coarse: Smooth 'loop': {'count': 3, 'carry': {'next': 'u'}}",
                                  "coarse.next fine.u",
                                  "'params': {'rate': 0.0}, 'inputs': {'u': ['coarse.u']},"
                                  "'outputs': {'next': 'fine.next', 'change': 'fine.change'}"});
        write_graph("twice.json", {"add: Plus; square: Square", "add.out square.in",
                                   "'inputs': {'x': ['add.a', 'add.b']}, 'outputs': {'y': 'square.out'}"});
    }

    [[nodiscard]] std::vector<std::string> links() const {
        std::vector<std::string> lines;
        for (const Link& link : flow().links)
            lines.push_back(describe(link) + (link.carry ? " carried" : "") +
                            (link.constant ? " constant" : "") + (link.delay > 0 ? " delayed" : "") +
                            (link.loop != none ? " in " + flow().loops[link.loop].name : ""));
        return lines;
    }
};

const std::string read_u = "read: ReadNpy 'params': {'path': 'u.npy'};";

TEST_F(Graph, FlattensNestedLoopsInOrder) {
    ASSERT_TRUE(load(
        {"write: WriteNpy 'params': {'path': 'out.npy'};"
         "step: step.json 'params': {'rate': 0.1}, 'parallel': [2, 1],"
         "  'loop': {'count': 10, 'carry': {'next': 'u'}, 'until': 'change < tol*rate && iteration > 2'};" +
             read_u,
         "read.out step.u; step.next write.in", "'params': {'tol': 1e-7}, 'layout': [1], 'comment': ''"}))
        << findings();
    EXPECT_THAT(names_of(flow().nodes), ElementsAre("read", "step.coarse", "step.fine", "write"));
    EXPECT_THAT(links(), UnorderedElementsAre("read.out step.coarse.u", "step.fine.next write.in",
                                              "step.coarse.next step.coarse.u carried in step.coarse",
                                              "step.coarse.next step.fine.u in step",
                                              "step.fine.next step.coarse.u carried in step"));
    const Loop& outer = flow().loops.at(0);
    const Loop& inner = flow().loops.at(1);
    EXPECT_EQ(std::tuple(outer.first_node, outer.end_node, inner.parent, inner.first_node, inner.end_node),
              std::tuple(1, 3, 0, 1, 2));
    ASSERT_THAT(names_of(outer.variables), ElementsAre("change", "tol", "rate"));
    EXPECT_EQ(outer.variables[0].port, (PortRef{2, 1}));
    EXPECT_EQ(flow().settings[outer.variables[2].setting].name, "step.rate");
    EXPECT_EQ(setting("step.fine.rate").value, Value(0.1));
    EXPECT_EQ(origin("step.coarse").iterations, 30);
    EXPECT_EQ(origin("step.fine").parallel.parts, Point({2, 1}));
    EXPECT_EQ(origin("write").parallel.workers, std::nullopt);
    EXPECT_EQ(node("step.fine").flops->text(), "6*reach*H*W");
    EXPECT_EQ(output_of("step.fine"), "float[6][5]");
}

TEST_F(Graph, DissolvesSubgraphsAndKeepsTheirEdgesKeys) {
    ASSERT_TRUE(load({"a: Counter; once: twice.json 'parallel': 3; late: twice.json",
                      "a.out once.x 'constant': true; a.out late.x 'delay': 2, 'initial': 7"}))
        << findings();
    EXPECT_THAT(links(), UnorderedElementsAre("a.out once.add.a constant", "a.out once.add.b constant",
                                              "once.add.out once.square.in", "a.out late.add.a delayed",
                                              "a.out late.add.b delayed", "late.add.out late.square.in"));
    EXPECT_EQ(origin("once.square").parallel.workers, 3);
    EXPECT_EQ(origin("once.square").tokens, 1);
    EXPECT_TRUE(origin("once.square").may_copy);
}

TEST_F(Graph, GivesCountsToSourcesAndLoops) {
    write_graph("made.json", {"one: One", "", "'outputs': {'out': 'one.out'}"});
    ASSERT_TRUE(
        load({"a: One; b: Counter; c: Counter 'count': 4; d: made.json 'count': 5;"
              "e: made.json 'count': 6, 'loop': {'until': 'out'}"}))
        << findings();
    EXPECT_EQ(flow().settings[node("a").count].value, Value(1L));
    EXPECT_EQ(node("b").count, none);
    EXPECT_EQ(origin("c").tokens, 4);
    EXPECT_EQ(origin("d.one").tokens, 5);
    EXPECT_EQ(node("e.one").count, none);
    EXPECT_EQ(flow().settings[flow().loops[0].firings].value, Value(6L));
    EXPECT_EQ(flow().loops[0].until->text(), "out != 0");
}

TEST_F(Graph, EvaluatesParametersInAnyOrder) {
    ASSERT_TRUE(
        load({"a: Note 'params': {'level': 'mode == `n` ? m + same : 0', 'text': '${m} ${mode} ${day} "
              "${pair} $${x}'};"
              "b: Rows 'params': {'N': 'big/${n}'}",
              "",
              "'params': {'m': '2*n', 'same': 'm', 'n': 4, 'mode': '`n`', 'day': '2024-1-5', 'pair': "
              "'${n}-${m}', 'big': '1e3'}"}))
        << findings();
    EXPECT_EQ(setting("a.level").value, Value(16L));
    EXPECT_EQ(setting("a.text").value, Value("8 'n' 2024-1-5 4-8 ${x}"));
    EXPECT_EQ(output_of("b"), "int64[250]");
}

TEST_F(Graph, SetsAnythingFromTheCommandLine) {
    ASSERT_TRUE(load({read_u + "step: step.json 'loop': {'count': 'n'}; note: Note", "read.out step.u",
                      "'params': {'n': 1}"},
                     {{"n", "7"},
                      {"step.rate", "1"},
                      {"step.fine.parallel", "[2, 3]"},
                      {"step.coarse.parallel", "n"},
                      {"step.coarse.kernel", "Smooth_c"},
                      {"step.coarse.loop.count", "9"},
                      {"step.loop.until", "change < 1"},
                      {"note.level", "3"},
                      {"note.count", "4"},
                      {"note.key.count", "5"}}))
        << findings();
    EXPECT_EQ(setting("step.rate").value, Value(1.0));
    EXPECT_EQ(origin("step.fine").parallel.workers, 6);
    EXPECT_EQ(origin("step.coarse").parallel.workers, 7);
    EXPECT_TRUE(origin("step.coarse").kernel_pinned);
    EXPECT_EQ(origin("step.coarse").iterations, 63);
    EXPECT_EQ(flow().loops[0].until->text(), "change < 1");
    EXPECT_EQ(setting("note.count").value, Value(4L));
    EXPECT_EQ(origin("note").tokens, 5);

    load({"smooth: Plane 'params': {'H': 'n', 'W': 2}; odd: Nothing", "", "'params': {'n': 1}"},
         {{"n", "x"}, {"smooth.paralel", "2"}, {"W", "2"}, {"odd.rate", "1"}});
    EXPECT_EQ(findings(),
              "bad value for --set n: the graph has no parameter 'x' [its parameters are n]\n"
              "unknown UDOP 'Nothing' [list the file that declares it under \"include\"]\n"
              "--set W: the graph has nothing of this name [did you mean 'smooth.W'?]\n"
              "--set smooth.paralel: the graph has nothing of this name [did you mean 'smooth.parallel'?]");
}

TEST_F(Graph, KeepsAPathRelativeToWhereItWasWritten) {
    write_graph("sub/log.json", {"passed: Note 'params': {'level': 0, 'file': '${file}.txt'};"
                                 "own: Note 'params': {'level': 0, 'file': 'logs/${file}'}",
                                 "", "'params': {'file': 'default'}"});
    const GraphText graph{"a: sub/log.json; b: sub/log.json 'params': {'file': '${name}'}", "",
                          "'params': {'name': 'top'}"};
    ASSERT_TRUE(load(graph)) << findings();
    EXPECT_EQ(relative(to_string(setting("a.passed.file").value)), "sub/default.txt");
    EXPECT_EQ(relative(to_string(setting("b.passed.file").value)), "top.txt");
    EXPECT_EQ(relative(to_string(setting("b.own.file").value)), "sub/logs/top");
    ASSERT_TRUE(load(graph, {{"name", "typed"}})) << findings();
    EXPECT_EQ(setting("b.passed.file").value,
              Value((std::filesystem::current_path() / "typed.txt").string()));
}

TEST_F(Graph, FixesOnlyWhatTheCompilationDependsOn) {
    ASSERT_TRUE(load(
        {read_u + "s: Smooth 'params': {'reach': 'r', 'rate': 'r/10.0'}, 'parallel': 'p', 'loop': {'count': "
                  "'n', 'every': 2};"
                  "c: Counter 'count': 'n'; thin: Every 'params': {'n': 2}; cut: Take 'params': {'n': 'n'}",
         "read.out s.u; c.out thin.in; thin.out cut.in", "'params': {'r': 1, 'p': 2, 'n': 3}"}))
        << findings();
    std::vector<std::string> fixed;
    for (const Setting& setting : flow().settings)
        if (!setting.fixed_because.empty()) fixed.push_back(setting.name + ": " + setting.fixed_because);
    EXPECT_THAT(fixed, ElementsAre("r: it decides the halo of s.u", "p: it decides s.parallel",
                                   "read.stream: it decides the tokens of read",
                                   "s.reach: it decides the halo of s.u"));
}

TEST_F(Graph, InfersTypesAndShapes) {
    const std::string rows = "three: Rows 'params': {'N': 3}; four: Rows 'params': {'N': 4}; any: Ragged;";
    const std::pair<GraphText, std::string> cases[] = {
        {{"x: ReadNpy 'params': {'path': 'u.npy', 'stream': true}"}, "float[5]"},
        {{rows + "x: Halve 'params': {'cut': 1}", "four.out x.in"}, "int64[1]"},
        {{rows + "x: Halve", "any.out x.in"}, "int64[?]"},
        {{rows + "x: Add", "any.out x.a; three.out x.b"}, "int64[3]"},
        {{rows + "x: Pass 'params': {'N': 2}", "any.out x.in"}, "int64[2]"},
        {{rows + "x: Sized", "three.out x.in"}, "int64[3]"},
        {{rows + "x: Sized", "any.out x.in"}, "int64[16]"},
        {{"x: Sized", "x.out x.in 'delay': 1"}, "int64[16]"},
        {{rows + "x: Pass; later: Add", "later.out x.in 'delay': 1; x.out later.a; three.out later.b"},
         "int64[3]"},
        {{"z: Zeros 'params': {'T': 'double', 'N': 0}; x: Add", "z.out x.b; x.out x.a 'delay': 1"},
         "double[0]"},
        {{rows + "x: Merge", "three.out x.in0; three.out x.in1"}, "int64[3]"},
        {{rows + "m: Merge; x: Pass", "three.out m.in0; four.out m.in1; m.out x.in"}, "int64[?]"},
        {{rows + "x: Merge", "three.out x.in0; any.out x.in1"}, "int64[?]"},
        {{rows + "x: Shrink 'loop': {'count': 2, 'carry': {'out': 'in'}}", "three.out x.in"}, "int64[?]"},
        {{read_u + "x: Window 'params': {'size': 4, 'tail': 'pad'}", "read.out x.in"}, "float[4][5]"},
        {{read_u + "x: Window 'params': {'size': 4, 'tail': 'keep'}", "read.out x.in"}, "float[?][5]"},
        {{"c: Counter; x: Window 'params': {'size': 4}", "c.out x.in"}, "int64[4]"},
        {{read_u + "d: Deal 'params': {'ways': 3}; x: Collect", "read.out d.in; d.out2 x.in"}, "float[?][5]"},
    };
    for (const auto& [graph, expected] : cases) {
        ASSERT_TRUE(load(graph)) << graph.nodes << findings();
        EXPECT_EQ(output_of("x"), expected) << graph.nodes;
    }
}

TEST_F(Graph, ChoosesTheKernelsThatFit) {
    write("scale.c", R"(/// UDOP Scale
/// TYPE T = float|double|int64
/// + T[N] in
/// PARAM int least = 1
/// KERNEL single
/// > Scale
/// @cpu
/// REQUIRE N >= least
void single(const float *in) {}
/// KERNEL twice
/// > Scale
/// @cpu
void twice(const double *in) {}
/// UDOP Bare
/// - int out
)");
    const auto scale = [](const std::string& source, const std::string& keys) {
        return GraphText{source + "; s: Scale " + keys, "z.out s.in", "'include': ['scale.c']"};
    };
    const std::string floats = "z: Zeros 'params': {'T': 'float', 'N': 2}";
    ASSERT_TRUE(load(scale(floats, ""))) << findings();
    ASSERT_EQ(origin("s").kernels.size(), 1);
    EXPECT_EQ(origin("s").kernels[0]->name, "single");
    EXPECT_EQ(setting("s.least").fixed_because, "");
    load(scale(floats, "'kernel': 'twice'"));
    EXPECT_EQ(findings(), "the pinned kernel does not fit s: twice takes T = double, not float");
    load(scale("bare: Bare; z: Ragged", ""));
    EXPECT_EQ(
        findings(),
        "bare cannot run, since Bare has no kernel [include a file with a KERNEL block that says > Bare]\n"
        "no kernel can fit s: single takes T = float, not int64; twice takes T = double, not int64");
}

TEST_F(Graph, ExplainsMistakes) {
    write_graph("self.json", {"again: graph.json"});
    write_graph("bad.json", {"c: Counter; e: Every 'params': {'n': 2}; one: One 'count': 2; s: Square "
                             "'loop': {'count': 2, 'every': 1}",
                             "c.out e.in; e.out s.in"});
    const std::string pair = "c: Counter; s: Square;";
    const std::string smooth = read_u + "s: Smooth ";
    const std::pair<GraphText, std::string> cases[] = {
        {{"c: Counter; s: Shwo", "c.out s.in"}, "unknown UDOP 'Shwo' [did you mean 'Show'?]"},
        {{"a.b: One 'paralel': 2", "", "'edge': 1"},
         "unknown key 'edge' in a graph [did you mean 'edges'?]\n"
         "the name of a node cannot hold a dot [a dot parts a node from its ports and parameters]\n"
         "unknown key 'paralel' in a node [did you mean 'parallel'?]"},
        {{pair + "t: Square", "c.ot s.in; c.out t.out; s.in x"},
         "'x' is not a node and its port [write both, as in \"read.out\"]\n"
         "c.ot is no output of c [did you mean 'out'?]\n"
         "t.out is no input of t ['out' is an output; tokens flow from an output to an input]\n"
         "s.in is no output of s ['in' is an input; tokens flow from an output to an input]"},
        {{pair, "c.out sq.in"}, "this graph has no node 'sq' [its nodes are c, s]"},
        {{pair + "p: Plus", "c.out s.in; c.out p.a; s.out p.a"},
         "p.a has two edges, but an input takes one [the other is at graph.json:7:27; a Merge node joins "
         "streams]\n"
         "p.b has no edge [each input takes exactly one]"},
        {{"n: Note 'params': {'txt': '', 'parallel': 2}"},
         "n needs a value for its parameter 'level' [add \"params\": {\"level\": ...}, since Note has no "
         "default for it]\n"
         "Note has no parameter 'txt' [did you mean 'text'?]\n"
         "Note has no parameter 'parallel' [write \"parallel\" beside \"params\", not in it]"},
        {{"n: Note 'params': {'level': 300, 'text': [], 'file': '${nme}'}", "", "'params': {'name': 1}"},
         "bad value for n.text: expected a number, a string, true or false, but found a list\n"
         "bad value for n.file: the graph has no parameter 'nme' [did you mean 'name'?]\n"
         "bad value for n.level: 300 does not fit uint8, which holds 0 to 255"},
        {{"c: One 'count': 'a'", "", "'params': {'a': 'b+1', 'b': '2*a', 'needed': null}"},
         "bad value for a: it depends on itself, in the cycle a -> b -> a\n"
         "bad value for needed: it is null, so it must be given a value"},
        {{"c: One 'count': '1/0'; d: One 'count': -1; e: One 'count': 'word'", "",
          "'params': {'word': 'two words'}"},
         "bad value for c.count: division by zero\n"
         "bad value for d.count: it must be at least 0, not -1\n"
         "bad value for word: expected an operator, but found 'words'"},
        {{"c: Counter; d: Drop", "c.out d.in"},
         "edge carries int64, but d.in takes int64[N] [c.out has rank 0, and d.in rank 1]"},
        {{read_u + "a: Add", "read.out a.a; read.out a.b"},
         "edge carries float[6][5], but a.a takes float[N] [read.out has rank 2, and a.a rank 1]\n"
         "edge carries float[6][5], but a.b takes float[N] [read.out has rank 2, and a.b rank 1]"},
        {{"z: Zeros 'params': {'T': 'float', 'N': 3}; r: Rows 'params': {'N': 3}; a: Add",
          "z.out a.a; r.out a.b"},
         "edge carries int64[3], but a.b takes float[3] [r.out gives int64, and an edge never converts; put "
         "a node that does between them]"},
        {{"x: Rows 'params': {'N': 3}; y: Rows 'params': {'N': 4}; a: Add", "x.out a.a; y.out a.b"},
         "edge carries int64[4], but a.b takes int64[3] [N is 3, from the edge to a.a]"},
        {{"x: Rows 'params': {'N': 8}; h: Halve 'loop': {'count': 2, 'carry': {'out': 'in'}}", "x.out h.in"},
         "the loop carries int64[4], but h.in takes int64[8] [N is 8, from the edge to h.in]"},
        {{"z: Zeros; y: Zeros 'params': {'T': 'flot', 'N': -1}"},
         "bad value for y.N: it must be at least 0, not -1\n"
         "bad value for y.T: Zeros does not take the type 'flot' [did you mean 'float'?]\n"
         "nothing fixes the dimension N of z [add \"params\": {\"N\": ...}, or let the kernel's SHAPE "
         "function set it]\n"
         "nothing fixes the TYPE T of z [add \"params\": {\"T\": ...}]"},
        {{"x: Rows 'params': {'N': 2}; h: Halve 'params': {'cut': 2}; d: Drop", "x.out h.in; h.out d.in"},
         "the extent N/2-cut of h.out is not valid: it is -1, which is negative"},
        {{"p: Plane 'params': {'H': 4e9, 'W': 4e9}"},
         "p.out is too large: float[4000000000][4000000000] has more than the 64 PiB that an array may have"},
        {{"p: Pass", "p.out p.in 'delay': 1"},
         "nothing fixes the dimension N of p [a delay takes its type and shape from elsewhere; add "
         "\"params\": {\"N\": ...}]"},
        {{"r: Ragged; j: Join", "r.out j.a; r.out j.b 'delay': 1"},
         "the initial tokens of the delay at j.b have no known shape [M differs from token to token; it must "
         "follow from another input or the node's params]"},
        {{pair + "t: Square; u: Square",
          "c.out s.in 'delay': 1, 'initial': 0.5; c.out t.in 'initial': 1; c.out u.in 'delay': 1, "
          "'constant': true"},
         "'initial' fills a delay's tokens, but this edge has no delay [add \"delay\": 1]\n"
         "an edge cannot be both constant and delayed [it would only ever deliver its initial token]\n"
         "bad 'initial' for s.in: expected an integer, but found 0.5"},
        {{pair + "p: Plus", "c.out p.a; p.out s.in; s.out p.b"},
         "this cycle has no delay, so it cannot start: p.out -> s.in, s.out -> p.b [put \"delay\": 1 on one "
         "of its edges]"},
        {{smooth + "'loop': {'carry': {'nxt': 'u'}}", "read.out s.u"},
         "the loop of s never ends [give it 'count', 'until' or both]\n"
         "s.nxt is no output of s [did you mean 'next'?]"},
        {{smooth + "'count': 2, 'loop': {'count': 0, 'until': 'chang < 1'}", "read.out s.u"},
         "s has inputs, so it cannot have a count [to repeat it on each token, write \"loop\": {\"count\": "
         "...}; to end a stream, use Take]\n"
         "bad value for s.loop.count: it must be at least 1, not 0\n"
         "bad value for s.loop.until: 'chang' is no port of s, and no parameter [did you mean 'change'?]"},
        {{smooth + "'loop': {'until': 'next < 1'}", "read.out s.u"},
         "'until' can test real scalars only, but s.next is an array [test an output that sums it up, such "
         "as one with reduce(max)]"},
        {{smooth + "'parallel': [2], 'kernel': 'Smooth_x'", "read.out s.u"},
         "'parallel' lists parts for 1 dimension, but s has SPLIT H W [give the parts of each split "
         "dimension, or just a number of workers]\n"
         "s pins the kernel 'Smooth_x', which Smooth does not have [did you mean 'Smooth_c'?]"},
        {{"c: Counter 'parallel': 2; s: Show 'parallel': 2; t: Square 'parallel': 0",
          "c.out s.in; c.out t.in"},
         "bad value for t.parallel: it must be at least 1, not 0\n"
         "c cannot run on 2 workers, since Counter is a STREAM [remove 'parallel': such a node fires in "
         "order, on one worker]\n"
         "s cannot run on 2 workers, since Show is neither PURE nor SPLIT [remove 'parallel': such a node "
         "fires in order, on one worker]"},
        {{"c: Counter; s: Square 'parallel': 2, 'loop': {'count': 4, 'every': 2}", "c.out s.in"},
         "warning: s runs on one worker, not 2, since its loop has 'every' [only a node with SPLIT can use "
         "several workers there]"},
        {{"b: bad.json 'loop': {'count': 2}"},
         "b.one cannot have a count, since it is inside a loop [it fires once in each iteration]\n"
         "b.s cannot have 'every', since it is inside the loop of b [an inner loop emits once in each outer "
         "iteration]\n"
         "b.c makes a stream, so it cannot be in a loop [each node in the loop of b fires once in an "
         "iteration; move b.c out of it]\n"
         "b.e changes the number of tokens, so it cannot be in a loop [each node in the loop of b fires once "
         "in an iteration; move b.e out of it]"},
        {{"s: self.json; m: missing.json"},
         "a graph cannot contain itself: graph.json -> self.json -> graph.json\n"
         "cannot read missing.json: No such file or directory"},
        {{"c: Counter; t: twice.json 'params': {'k': 1}, 'kernel': 'k'; s: Show", "t.square.out s.in"},
         "t has no parameter 'k'\n"
         "t is a subgraph, which has no kernel [pin the kernels of its nodes]\n"
         "this graph has no node 't.square' [an edge reaches into a subgraph through its \"inputs\" and "
         "\"outputs\" only]\n"
         "t.x has no edge [each input takes exactly one]"},
        {{"s: Show", "", "'inputs': {'x': 's.in'}"},
         "nothing feeds the input 'x' [this file is a subgraph; use it in another, as {\"graph\": ...}]"},
        {{"r: ReadNpy 'params': {'path': 'no.npy'}; s: ReadNpy 'params': {'path': 'scalar.npy', 'stream': "
          "true}; d: Drop",
          "r.out d.in"},
         "r: cannot read no.npy: No such file or directory\n"
         "s: scalar.npy holds a scalar, which has no axis to stream along"},
        {{"c: One; a: WriteNpy 'params': {'path': 'o'}; b: WriteNpy 'params': {'path': './o'}",
          "c.out a.in; c.out b.in"},
         "a and b both write o"},
        {{"c: One 'count': 3; w: WriteNpy 'params': {'path': 'o'}", "c.out w.in"},
         "warning: w writes one token, but gets up to 3 [the second stops the run; set \"stream\": true to "
         "write them all]"},
        {{"c: One; w: Window 'params': {'size': 0, 'tail': 'pda'}; d: Deal 'params': {'ways': 0}",
          "c.out w.in; c.out d.in"},
         "bad value for w.size: it must be at least 1, not 0\n"
         "a Window has no tail 'pda' [did you mean 'pad'?]\n"
         "bad value for d.ways: it must be at least 1, not 0"},
    };
    for (const auto& [graph, expected] : cases) {
        load(graph);
        EXPECT_EQ(findings(), expected) << graph.nodes;
    }
}

TEST_F(Graph, IgnoresNoMisspeltOrRepeatedKey) {
    write_graph("typo.json", {"a: One", "", "'ouputs': {}"});
    const std::vector<std::pair<GraphText, std::string>> cases{
        {{"a: One", "", "'parms': {}"}, "unknown key 'parms'"},
        {{"a: One 'cuont': 2"}, "unknown key 'cuont'"},
        {{"a: One 'params': {'n': 2}"}, "no parameter 'n'"},
        {{"a: One 'loop': {'count': 2, 'untill': '1'}"}, "unknown key 'untill'"},
        {{"a: One 'loop': {'count': 2, 'carry': {'uot': []}}"}, "a.uot is no output"},
        {{"a: One 'tiling': {'dept': 2}"}, "unknown key 'dept'"},
        {{"a: One; s: Show", "a.out s.in 'dealy': 1"}, "unknown key 'dealy'"},
        {{"a: typo.json"}, "unknown key 'ouputs'"},
        {{"a: One; a: One"}, "\"a\" is given twice"},
        {{"a: One 'count': 1, 'count': 1"}, "\"count\" is given twice"},
        {{"a: One", "", "'params': {'n': 1, 'n': 1}"}, "\"n\" is given twice"},
        {{"a: One", "", "'layout': {'x': 1, 'x': 1}"}, "\"x\" is given twice"}};
    for (const auto& [graph, expected] : cases) {
        EXPECT_FALSE(load(graph)) << expected;
        EXPECT_THAT(findings(), testing::HasSubstr(expected));
    }
    EXPECT_TRUE(load({"a: One", "", "'$schema': 'graph.schema.json'"})) << findings();
}

TEST_F(Graph, ElaboratesUnsavedTextWithErrors) {
    const GraphText graph{"r: Rows 'params': {'N': 3}; p: Pass; s: Show; odd: Nothing",
                          "r.out p.in; p.out s.in"};
    Diagnostics found;
    const auto document =
        parse_graph(std::make_shared<SourceFile>(SourceFile{*this / "unsaved.json", graph.json()}), found);
    const Draft draft = elaborate(document.value(), {*this / "standard"}, found);
    ASSERT_THAT(
        messages(found),
        ElementsAre(testing::StartsWith("unsaved.json:5:19: error: unknown UDOP"),
                    testing::StartsWith("unsaved.json:8:27: error: edge carries int64[3], but s.in")));
    EXPECT_EQ(found.all()[1].node, "s");
    EXPECT_EQ(found.all()[1].port, "in");
    EXPECT_TRUE(draft.nodes[1].resolved);
    EXPECT_EQ(draft.flow.nodes[1].dimensions[0].extent, 3);
}

}  // namespace
}  // namespace udop
