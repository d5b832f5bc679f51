#include "editor/document/saving.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <list>

#include "base/error.hpp"
#include "base/files.hpp"

namespace udop::editor {

void save_together(const std::vector<FileToSave>& files) {
    std::list<DraftFile> drafts;
    for (const auto& [path, bytes] : files) {
        std::error_code reported_by_the_draft;
        // Replacing a file takes only its folder's permission.
        if (exists(path, reported_by_the_draft) && faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0)
            throw Error("cannot write " + path.string() + ": it is read-only");
        std::filesystem::create_directories(path.parent_path(), reported_by_the_draft);
        DraftFile& draft = drafts.emplace_back(path);
        draft.append(bytes);
        draft.flush();
    }
    for (DraftFile& draft : drafts) draft.commit();
}

}  // namespace udop::editor
