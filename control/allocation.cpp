#include "control/allocation.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/error.hpp"
#include "base/text.hpp"
#include "control/children.hpp"

namespace udop::control {
namespace {

int number_in(std::string_view text) {
    return text::parse_number<int>(text::leading(text, text::is_digit)).value_or(0);
}

/// "0-3,8" has five.
int count_cpus(std::string_view ranges) {
    int count = 0;
    for (const std::string& range : split(ranges, ","))
        count += number_in(range.substr(range.find('-') + 1)) - number_in(range) + 1;
    return count;
}

/// "gpu:a100:2(IDX:0,2),nic:1" has two.
int count_gpus(std::string_view resources) {
    int count = 0;
    for (const std::string& resource : split(resources, ",")) {
        const Words fields = split(resource.substr(0, resource.find('(')), ":");
        if (fields.size() > 1 && fields.front() == "gpu") count += number_in(fields.back());
    }
    return count;
}

bool fits(const HostClaim& claim, const AllocatedNode& node) {
    return node.cpus >= claim.cores && node.gpus >= claim.gpus &&
           (node.mebibytes == 0 || node.mebibytes >= claim.planned_bytes >> 20);
}

std::string describe_size(int cores, int gpus, long mebibytes) {
    Words parts{counted(cores, "core"), counted(gpus, "GPU")};
    if (mebibytes > 0) parts.push_back(std::to_string(mebibytes) + " MiB");
    return listed(parts);
}

[[noreturn]] void refuse(const std::string& lack) {
    throw Error("this Slurm allocation is too small: " + lack + "; job.sbatch shows what to ask for");
}

}  // namespace

std::optional<std::string> enclosing_job() {
    const std::optional<std::string> job = variable("SLURM_JOB_ID");
    return job == "" ? std::nullopt : job;
}

std::vector<std::vector<AllocatedNode>> parse_allocation(std::string_view details) {
    std::vector<std::vector<AllocatedNode>> parts;
    for (const std::string& line : split(details, "\n")) {
        if (line.starts_with("JobId=")) parts.emplace_back();
        const Words fields = split(line, " ");
        if (parts.empty() || fields.empty() || !fields.front().starts_with("Nodes=")) continue;
        AllocatedNode& node = parts.back().emplace_back();
        for (const std::string& field : fields) {
            const std::string value = field.substr(field.find('=') + 1);
            if (field.starts_with("Nodes=")) node.name = value;
            if (field.starts_with("CPU_IDs=")) node.cpus = count_cpus(value);
            if (field.starts_with("Mem=")) node.mebibytes = number_in(value);
            if (field.starts_with("GRES=")) node.gpus = count_gpus(value);
        }
    }
    return parts;
}

std::vector<std::vector<AllocatedNode>> allocation_of(const std::string& job) {
    const auto scontrol = [&](const std::string& what, const std::string& which) {
        const Answer answer = ask({"scontrol", "-d", "show", what, which});
        if (answer.succeeded) return answer.output;
        throw Error("cannot ask Slurm about job " + job + ": " + join(split(answer.errors, "\n"), " "));
    };
    std::vector<std::vector<AllocatedNode>> parts;
    for (const std::vector<AllocatedNode>& ranges : parse_allocation(scontrol("job", job))) {
        if (ranges.empty()) continue;  // Such as the waiting rest of a job array.
        parts.emplace_back();
        for (const AllocatedNode& range : ranges) {
            const bool is_range = range.name.find_first_of("[,") != std::string::npos;
            for (const std::string& name :
                 split(is_range ? scontrol("hostnames", range.name) : range.name, "\n"))
                parts.back().push_back({name, range.cpus, range.gpus, range.mebibytes});
        }
    }
    if (parts.empty()) throw Error("SLURM_JOB_ID names job " + job + ", which has no nodes");
    return parts;
}

Words choose_nodes(std::vector<AllocatedNode> nodes, const std::vector<HostClaim>& claims) {
    if (nodes.size() < claims.size())
        refuse("the plan needs " + counted(std::ssize(claims), "node") + ", and it has " +
               std::to_string(nodes.size()));
    // The neediest host chooses first, and takes the least that will do.
    std::vector<std::size_t> hosts(claims.size());
    std::iota(hosts.begin(), hosts.end(), 0);
    std::ranges::stable_sort(hosts, std::greater(), [&](std::size_t host) {
        return std::tuple(claims[host].gpus, claims[host].cores, claims[host].planned_bytes);
    });
    std::ranges::stable_sort(nodes, {}, [](const AllocatedNode& node) {
        return std::tuple(node.gpus, node.cpus, node.mebibytes);
    });
    Words names(claims.size());
    for (const std::size_t host : hosts) {
        const HostClaim& claim = claims[host];
        const auto node =
            std::ranges::find_if(nodes, [&](const AllocatedNode& node) { return fits(claim, node); });
        if (node == nodes.end()) {
            const AllocatedNode& best = nodes.back();
            refuse("a host of the plan needs " +
                   describe_size(claim.cores, claim.gpus, claim.planned_bytes >> 20) + ", and " + best.name +
                   " offers " + describe_size(best.cpus, best.gpus, best.mebibytes));
        }
        names[host] = node->name;
        nodes.erase(node);
    }
    return names;
}

std::optional<double> parse_slurm_time(std::string_view text) {
    const Words fields = split(text, "-:");
    if (fields.size() < 2 || fields.size() > 4) return std::nullopt;
    double seconds = 0;
    auto field = fields.rbegin();
    for (const double unit : {1, 60, 3600, 86400})
        if (field != fields.rend()) seconds += unit * number_in(*field++);
    return seconds;
}

std::optional<double> seconds_until_drain(const std::string& job) {
    constexpr double patience_seconds = 2;  // The run is not watched meanwhile.
    const Words times = split(
        ask({"squeue", "--noheader", "--jobs=" + job, "--format=%L %l"}, patience_seconds).output, " \n");
    if (times.size() < 2) return std::nullopt;
    const std::optional<double> left = parse_slurm_time(times[0]);
    const std::optional<double> limit = parse_slurm_time(times[1]);
    if (!left || !limit) return std::nullopt;
    return *left - std::min(*limit / 10, 60.0);
}

}  // namespace udop::control
