#include "base/launch_file.hpp"

#include <array>

#include "base/json_schema.hpp"

namespace udop {
namespace schema {

template <>
constexpr auto names<Launcher> = std::array{"mpirun", "slurm"};

template <>
constexpr auto names<TransportKind> = std::array{"mpi", "tcp"};

template <>
constexpr auto fields<SlurmSettings> =
    std::tuple(Field("partition", &SlurmSettings::partition), Field("account", &SlurmSettings::account),
               Field("seconds", &SlurmSettings::seconds), Field("mpi", &SlurmSettings::mpi),
               Field("setup", &SlurmSettings::setup), Field("options", &SlurmSettings::options));

template <>
constexpr auto fields<Access> =
    std::tuple(Field("launcher", &Access::launcher), Field("transport", &Access::transport),
               Field("interface", &Access::interface), Field("shared_files", &Access::shared_files),
               Field("slurm", &Access::slurm));

template <>
constexpr auto fields<HostClaim> = std::tuple(
    Field("kind", &HostClaim::kind), Field("partition", &HostClaim::partition),
    Field("constraint", &HostClaim::constraint), Field("cores", &HostClaim::cores),
    Field("gpus", &HostClaim::gpus), Field("planned_bytes", &HostClaim::planned_bytes),
    Field("has_unknown_sizes", &HostClaim::has_unknown_sizes), Field("memory", &HostClaim::memory));

template <>
constexpr auto fields<LaunchFile> =
    std::tuple(Field("programs", &LaunchFile::programs), Field("debug", &LaunchFile::debug),
               Field("access", &LaunchFile::access), Field("claims", &LaunchFile::claims));

}  // namespace schema

Json to_json(const LaunchFile& file) { return schema::encode(file); }

LaunchFile launch_file_from_json(const Json& json) { return schema::decode<LaunchFile>(json); }

}  // namespace udop
