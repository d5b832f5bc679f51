#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace udop::editor {

/// The note in a workspace that says it belongs to a Slurm job. It outlasts the editor, and goes when an
/// editor has seen the job's end.
struct Ticket {
    std::string number;
    std::filesystem::path graph;
    std::filesystem::path cluster;
    std::vector<std::string> probes;
    bool cancelled = false;
};

/// Nothing if the folder has none, or a broken one.
std::optional<Ticket> read_ticket(const std::filesystem::path& folder);
/// Throws Error.
void write_ticket(const std::filesystem::path& folder, const Ticket& ticket);
void remove_ticket(const std::filesystem::path& folder);

/// Whether the text is a Slurm job's number, and so is safe to give to scancel.
bool is_job_number(const std::string& text);

}  // namespace udop::editor
