#include "base/timings.hpp"

#include "base/json_schema.hpp"

namespace udop {
namespace schema {

template <>
constexpr auto fields<StageTiming> =
    std::tuple(Field("node", &StageTiming::node), Field("firings", &StageTiming::firings),
               Field("iterations", &StageTiming::iterations), Field("seconds", &StageTiming::seconds),
               Field("calc_seconds", &StageTiming::calc_seconds), Field("flops", &StageTiming::flops),
               Field("samples", &StageTiming::samples));

template <>
constexpr auto fields<Timings> =
    std::tuple(Field("stages", &Timings::stages), Field("bytes_between_hosts", &Timings::bytes_between_hosts),
               Field("seconds", &Timings::seconds));

}  // namespace schema

constexpr int timings_version = 1;

Json to_json(const Timings& timings) { return schema::encode_document(timings, timings_version); }

Timings timings_from_json(const Json& json) {
    return schema::decode_document<Timings>(json, timings_version);
}

}  // namespace udop
