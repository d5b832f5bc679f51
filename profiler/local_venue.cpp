#include "base/files.hpp"
#include "profiler/venue.hpp"
#include "toolchain/build.hpp"
#include "toolchain/scratch_folder.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

/// The runtime's first message, without its severity. A compiler's log makes it several lines long.
std::string first_message(const std::string& messages) {
    std::size_t end = messages.find_last_not_of('\n') + 1;
    for (const char* next : {"\nerror: ", "\nwarning: ", "\nnote: "})
        end = std::min(end, messages.find(next));
    std::string line = messages.substr(0, end);
    for (const std::string_view severity : {"error: ", "note: "})
        if (line.starts_with(severity)) return line.substr(severity.size());
    return line;
}

class LocalVenue final : public Venue {
public:
    LocalVenue(const Application& app, const std::vector<KernelUse>& uses, const Toolchain& toolchain)
        : executable_(build_program(app, uses, toolchain, folder_.path())) {}

    TrialResult run(Program program, double time_limit) override {
        program.hosts = {"localhost"};
        const ScratchFolder files(folder_.path());
        const ScratchFolder working_folder(files.path());
        const fs::path program_file = files.path() / "program.json";
        const fs::path timings = files.path() / "timings.json";
        const fs::path messages = files.path() / "messages.txt";
        write_file(program_file, to_json(program).dump());
        write_file(messages, "");

        const Outcome outcome =
            udop::run({.words = {executable_, program_file, "--timings", timings, "--messages", messages},
                       .folder = working_folder.path(),
                       .time_limit = std::chrono::duration<double>(time_limit)});
        if (outcome.succeeded() && fs::exists(timings))
            return {timings_from_json(Json::parse(read_file(timings)))};
        check_room(folder_.path());
        return {.outcome = outcome, .message = first_message(read_file(messages))};
    }

private:
    ScratchFolder folder_;
    fs::path executable_;
};

}  // namespace

std::unique_ptr<Venue> local_venue(const Application& app, const std::vector<KernelUse>& uses,
                                   const Toolchain& toolchain) {
    return std::make_unique<LocalVenue>(app, uses, toolchain);
}

}  // namespace udop
