#include "toolchain/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace udop {

FolderLock::FolderLock(const std::filesystem::path& folder, Patience patience)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
      is_held_(flock(descriptor_, patience == Patience::wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0) {}

FolderLock::~FolderLock() {
    if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace udop
