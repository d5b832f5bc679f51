#pragma once

#include "cltrace/analysis/schedule.hpp"

namespace udop::cltrace {

struct Finding {
    std::string kind;
    std::string message;
    std::vector<int> commands;  ///< Of the first time. The message is about the first of them.
    std::vector<int> buffers;
    long count = 1;
    std::uint64_t extra_bytes = 0;
};

struct Analysis {
    History history;
    std::vector<Dependence> dependences;
    /// For each call, the commands whose end the host learns of from it.
    std::vector<std::vector<int>> completed_by;
    int independent_tasks = 0;
    int as_written = 0;  ///< The same with the false dependences too.
    std::vector<Finding> findings;
    CriticalPath critical_path;
    Split split;
};

/// `slowness` may be empty.
Analysis analyse(History history, const std::vector<double>& slowness);

/// "4.0 MB", "12 ms".
std::string bytes_text(std::uint64_t bytes);
std::string seconds_text(double seconds);

}  // namespace udop::cltrace
