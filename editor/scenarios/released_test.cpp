// The files of the first release must open for ever.
#include <gmock/gmock.h>

#include "editor/hardware/cluster_draft.hpp"
#include "editor/session/session.hpp"
#include "editor/timeline/trace_reader.hpp"

namespace udop::editor {
namespace {

using testing::IsEmpty;

std::filesystem::path released(const char* name) { return std::filesystem::path(UDOP_RELEASED) / name; }

TEST(Released, TheGraphAndTheClusterOpenWithNoProblem) {
    Session session;
    session.open(Document::open(released("graph.json")), true);
    session.use_cluster_file(released("cluster.json"));
    EXPECT_EQ(session.diagram().wires.size(), 4);
    EXPECT_NE(session.cluster(), nullptr);
    for (const Diagnostic& problem : session.survey().diagnostics) ADD_FAILURE() << problem.message;
    EXPECT_THAT(ClusterDraft(read_source(released("cluster.json"))).check().problems, IsEmpty());
}

TEST(Released, TheTimelineOpensWhole) {
    const Trace trace = read_trace(released("timeline.json"), [](double /*share*/) { return true; }).value();
    EXPECT_EQ(trace.span_count, 61);
    EXPECT_FALSE(trace.is_cut_short);
}

}  // namespace
}  // namespace udop::editor
