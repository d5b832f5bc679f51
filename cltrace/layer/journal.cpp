#include "cltrace/layer/journal.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <mutex>

#include "cltrace/trace/codec.hpp"

namespace udop::cltrace {
namespace {

class Journal {
public:
    bool open(const std::string& folder) {
        if (!create(folder + "/trace.bin") &&
            !(errno == EEXIST && create(folder + "/trace-" + std::to_string(getpid()) + ".bin")))
            return give_up(errno);
        if (!make_room(signature.size())) return false;
        used_ = signature.copy(window_, signature.size());
        return is_open = true;
    }

    void append(Record& record) {
        const std::scoped_lock lock(mutex_);
        bytes_.clear();
        encode(record, bytes_);
        const auto length = static_cast<std::uint32_t>(bytes_.size());
        if (!is_open || !(is_open = make_room(sizeof length + length))) return;
        // Until its length is there, it is not part of the trace.
        bytes_.copy(window_ + used_ + sizeof length, length);
        std::atomic_signal_fence(std::memory_order_release);
        std::memcpy(window_ + used_, &length, sizeof length);
        used_ += sizeof length + length;
    }

    std::atomic<bool> is_open = false;

private:
    bool create(const std::string& path) {
        path_ = path;
        descriptor_ = ::open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        return descriptor_ >= 0;
    }

    [[nodiscard]] bool give_up(int reason) const {
        std::fprintf(stderr, "udop-cltrace: error: cannot write %s: %s. The program goes on unrecorded\n",
                     path_.c_str(), std::strerror(reason));
        return false;
    }

    bool make_room(std::size_t bytes) {
        constexpr std::size_t usual_window = 1 << 20;
        if (used_ + bytes <= size_) return true;
        if (window_ != nullptr) munmap(window_, size_);
        const std::size_t page = getpagesize();
        start_ += used_ / page * page;
        used_ %= page;
        size_ = std::max(usual_window, used_ + bytes);
        // A full disk would otherwise show as SIGBUS in the program.
        if (const int reason =
                posix_fallocate(descriptor_, static_cast<off_t>(start_), static_cast<off_t>(size_)))
            return give_up(reason);
        window_ = static_cast<char*>(mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
                                          descriptor_, static_cast<off_t>(start_)));
        return window_ != MAP_FAILED || give_up(errno);
    }

    std::mutex mutex_;
    std::string path_;
    std::string bytes_;
    int descriptor_ = -1;
    char* window_ = nullptr;
    std::size_t start_ = 0;
    std::size_t size_ = 0;
    std::size_t used_ = 0;
};

Journal& journal = *new Journal;  // The program's destructors may still call OpenCL.

}  // namespace

bool open_journal() {
    const char* const folder = std::getenv("UDOP_CLTRACE_FOLDER");
    if (folder == nullptr || !journal.open(folder)) return false;
    pthread_atfork(nullptr, nullptr, [] { journal.is_open = false; });
    std::atexit([] { write(EndRecord()); });
    write(ProcessRecord{program_invocation_name, working_folder()});
    return true;
}

void write(Record record) {
    if (journal.is_open) journal.append(record);
}

std::string working_folder() {
    std::error_code ignored;
    return std::filesystem::current_path(ignored);
}

}  // namespace udop::cltrace
