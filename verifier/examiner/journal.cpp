#include "verifier/examiner/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "base/error.hpp"
#include "base/files.hpp"

namespace udop::examiner {

Journal::Journal(const std::filesystem::path& folder, std::size_t subjects)
    : path_(folder / report_file),
      pending_(open((folder / pending_file).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)),
      report_{.tallies = std::vector<Tally>(subjects)} {
    if (pending_ < 0) throw Error("cannot write in " + folder.string());
}

Journal::~Journal() { close(pending_); }

void Journal::save() const { write_file(path_, to_json(report_).dump()); }

void Journal::watch(const Finding& context, long seconds, const std::function<void()>& work) const {
    set_pending(to_json(context).dump());
    alarm(seconds);
    try {
        work();
    } catch (const Error& error) {
        die(context, error.what());
    }
    alarm(0);
    set_pending("");
}

void Journal::die(Finding context, const std::string& reason) const {
    context.found = reason;
    set_pending(to_json(context).dump());
    save();
    _exit(EXIT_FAILURE);
}

// The zero ends the text, which is far cheaper than cutting the file to size.
void Journal::set_pending(const std::string& text) const {
    if (pwrite(pending_, text.c_str(), text.size() + 1, 0) < 0)
        throw Error("cannot write in the scratch folder");
}

}  // namespace udop::examiner
