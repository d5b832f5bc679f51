#include "verifier/examiner/protocol.hpp"

#include "base/json_schema.hpp"

namespace udop::schema {
using examiner::Brief, examiner::Fault, examiner::Finding, examiner::Report, examiner::Subject,
    examiner::Tally;

/// Both sides come from one build, so a number will do.
template <>
struct Codec<Fault> {
    static Json encode(Fault fault) { return static_cast<int>(fault); }
    static Fault decode(const Json& json) { return static_cast<Fault>(json.integer()); }
};

template <>
constexpr auto fields<Subject> =
    std::tuple(Field("node", &Subject::node), Field("kernel", &Subject::kernel),
               Field("on_gpu", &Subject::on_gpu), Field("uses_opencl", &Subject::uses_opencl),
               Field("exact", &Subject::exact), Field("parts", &Subject::parts),
               Field("strideless", &Subject::strideless), Field("steps", &Subject::steps),
               Field("dropped", &Subject::dropped), Field("takes_made_up_data", &Subject::takes_made_up_data),
               Field("runs_in_copies", &Subject::runs_in_copies));

template <>
constexpr auto fields<Brief> =
    std::tuple(Field("subjects", &Brief::subjects), Field("tokens", &Brief::tokens),
               Field("time_limit", &Brief::time_limit));

template <>
constexpr auto fields<Finding> =
    std::tuple(Field("subject", &Finding::subject), Field("fault", &Finding::fault),
               Field("ports", &Finding::ports), Field("point", &Finding::point), Field("box", &Finding::box),
               Field("found", &Finding::found), Field("expected", &Finding::expected),
               Field("distance", &Finding::distance), Field("halo", &Finding::halo),
               Field("other_subject", &Finding::other_subject), Field("function", &Finding::function),
               Field("firing", &Finding::firing), Field("iteration", &Finding::iteration),
               Field("steps", &Finding::steps), Field("made_up", &Finding::made_up),
               Field("in_spare_copy", &Finding::in_spare_copy), Field("concurrent", &Finding::concurrent));

template <>
constexpr auto fields<Tally> = std::tuple(Field("firings", &Tally::firings), Field("calls", &Tally::calls),
                                          Field("irreproducible", &Tally::irreproducible));

template <>
constexpr auto fields<Report> =
    std::tuple(Field("findings", &Report::findings), Field("tallies", &Report::tallies),
               Field("complete", &Report::complete), Field("cut_short", &Report::cut_short));

}  // namespace udop::schema

namespace udop::examiner {

bool is_repeat(const Finding& finding, const Finding& known) {
    const bool same_port = finding.ports.empty() || known.ports.empty() || finding.ports[0] == known.ports[0];
    return finding.subject == known.subject && finding.fault == known.fault &&
           (same_port || finding.fault >= Fault::depends_on_box) && (finding.made_up || !known.made_up);
}

Json to_json(const Brief& brief) { return schema::encode(brief); }
Json to_json(const Finding& finding) { return schema::encode(finding); }
Json to_json(const Report& report) { return schema::encode(report); }

Brief brief_from_json(const Json& json) { return schema::decode<Brief>(json); }
Finding finding_from_json(const Json& json) { return schema::decode<Finding>(json); }
Report report_from_json(const Json& json) { return schema::decode<Report>(json); }

}  // namespace udop::examiner
