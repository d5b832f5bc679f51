#include "model/cluster.hpp"

#include "model/cluster_reader.hpp"

namespace udop {

std::optional<Cluster> load_cluster(const std::filesystem::path& file, Diagnostics& diagnostics) {
    try {
        return read_cluster(read_source(file), diagnostics);
    } catch (const Error& error) {
        diagnostics.error({}, error.what());
        return std::nullopt;
    }
}

}  // namespace udop
