#include <sys/file.h>

#include <memory>
#include <vector>

#include "../support/output_file.hpp"
#include "hdf5_file.hpp"

/// UDOP WriteHdf5
/// Writes one token as a dataset of an HDF5 file or, with `stream`, all tokens along a new first axis.
/// The rest of the file is kept, so several nodes may write to one. `dataset` may lie in groups: "run1/u".
/// `compression` is gzip's level, from 0 for none to 9.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128
/// + T[shape...] in
/// PARAM path path
/// PARAM string dataset = "data"
/// PARAM bool stream = false
/// PARAM int compression = 0
/// EFFECTS
/// CATEGORY Files

namespace components::hdf5 {

// A draft may have no name but the one in /proc, which the default driver would try to resolve.
inline Handle open_draft(const OutputFile& draft, bool is_new) {
    const std::string name = "/proc/self/fd/" + std::to_string(draft.descriptor());
    const Handle access = owned(H5Pcreate(H5P_FILE_ACCESS));
    checked(H5Pset_fapl_stdio(access));
    return owned(is_new ? H5Fcreate(name.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access)
                        : H5Fopen(name.c_str(), H5F_ACC_RDWR, access));
}

inline Handle with_groups_as_needed() {
    Handle links = owned(H5Pcreate(H5P_LINK_CREATE));
    checked(H5Pset_create_intermediate_group(links, 1));
    checked(H5Pset_char_encoding(links, H5T_CSET_UTF8));
    return links;
}

// Keeps other processes from replacing a file in this folder, where the file system has such locks.
class FolderLock {
public:
    explicit FolderLock(const std::string& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
        while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) continue;
    }
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock() { close(descriptor_); }

private:
    int descriptor_;
};

// The dataset is written to a draft of its own. If the path holds an HDF5 file by the end, a copy of that takes
// the dataset in, and then replaces it. So no failure can harm what was there.
class Writer {
public:
    Writer(const char* path, const char* name, bool stream, int compression, Handle type)
        : draft_(path), name_(name), stream_(stream), compression_(compression), type_(std::move(type)) {
        if (compression < 0 || compression > 9) draft_.fail("compression must be from 0 to 9");
        if (name_.empty() || name_.ends_with('/')) draft_.fail("`dataset` must end in a name");
        if (draft_.is_direct()) draft_.fail("HDF5 needs a real file, not a device or a pipe");
        if (is_hdf5(path)) holds_dataset(owned(H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT)));
        file_ = open_draft(draft_, true);
    }

    void add(const void* values, const long* shape, int rank) {
        if (dataset_ < 0)
            create(shape, rank);
        else if (!stream_)
            draft_.fail("it got a second token; set \"stream\": true to write them all");
        else if (shape_ != std::vector(shape, shape + rank))
            draft_.fail("a token is " + shape_text(shape, rank) + ", but the earlier ones are " +
                        shape_text(shape_.data(), rank) + "; put a Collect node before it to join them");
        if (stream_) return append(static_cast<const char*>(values));
        if (extents_.points() > 0) checked(H5Dwrite(dataset_, type_, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    }

    void finish(bool stopped) {
        if (dataset_ < 0 && !stream_) {
            std::fprintf(stderr, "warning: no token came, so %s was not written\n", draft_.path().c_str());
            return;
        }
        if (dataset_ < 0) create(nullptr, 0);
        if (stream_) write_pending();
        checked(H5Dclose(dataset_.release()));
        const FolderLock lock(folder_of(draft_.destination(stopped)));
        if (is_hdf5(draft_.destination(stopped))) return merge(stopped);
        checked(H5Fclose(file_.release()));
        draft_.commit(stopped);
    }

private:
    static constexpr hsize_t least_chunk_bytes = 64 << 10;
    static constexpr hsize_t most_chunk_bytes = 1 << 20;

    static bool is_hdf5(const std::string& path) { return H5Fis_hdf5(path.c_str()) > 0; }

    // Throws if something else is in the dataset's way.
    bool holds_dataset(hid_t file) const {
        for (std::size_t end = name_.find('/', 1);; end = name_.find('/', end + 1)) {
            const std::string part = name_.substr(0, end);
            if (H5Lexists(file, part.c_str(), H5P_DEFAULT) <= 0) return false;
            const bool is_last = end == std::string::npos;
            if (H5Iget_type(Handle(H5Oopen(file, part.c_str(), H5P_DEFAULT))) !=
                (is_last ? H5I_DATASET : H5I_GROUP))
                draft_.fail("its \"" + part + "\" is no " + (is_last ? "dataset" : "group") +
                            "; choose another `dataset`");
            if (is_last) return true;
        }
    }

    void create(const long* shape, int rank) {
        shape_.assign(shape, shape + rank);
        token_bytes_ = points_of(shape, rank) * H5Tget_size(type_);
        if (stream_) extents_.rank = 1;
        for (const long extent : shape_) extents_.at[extents_.rank++] = extent;
        const Handle options = owned(H5Pcreate(H5P_DATASET_CREATE));
        checked(H5Pset_obj_track_times(options, false));  // The same data then gives the same bytes.
        Extents limits = extents_;
        if (stream_ || (compression_ > 0 && rank > 0 && token_bytes_ > 0)) {
            const Extents chunk = chunk_extents();
            batch_ = chunk.at[0];
            checked(H5Pset_chunk(options, chunk.rank, chunk.at));
            if (compression_ > 0) checked(H5Pset_shuffle(options));
            if (compression_ > 0) checked(H5Pset_deflate(options, compression_));
            for (int axis = 0; axis < limits.rank; axis++)
                if (limits.at[axis] == 0) limits.at[axis] = H5S_UNLIMITED;
        }
        const Handle space = owned(H5Screate_simple(extents_.rank, extents_.at, limits.at));
        dataset_ = owned(
            H5Dcreate2(file_, name_.c_str(), type_, space, with_groups_as_needed(), options, H5P_DEFAULT));
    }

    // Small tokens share a chunk, and large ones are cut along their leading axes.
    [[nodiscard]] Extents chunk_extents() const {
        Extents chunk = extents_;
        for (int axis = 0; axis < chunk.rank; axis++) chunk.at[axis] += chunk.at[axis] == 0 ? 1 : 0;
        const auto bytes = [&] { return chunk.points() * H5Tget_size(type_); };
        while (stream_ && bytes() < least_chunk_bytes) chunk.at[0] *= 2;
        for (int axis = 0; axis < chunk.rank; axis++)
            while (bytes() > most_chunk_bytes && chunk.at[axis] > 1)
                chunk.at[axis] = (chunk.at[axis] + 1) / 2;
        return chunk;
    }

    // A call costs the library far more than a small token does, so it gets whole chunks.
    void append(const char* token) {
        if (batch_ == 1) return write_rows(token, 1);
        pending_.append(token, token_bytes_);
        if (++pending_tokens_ == batch_) write_pending();
    }

    void write_pending() {
        write_rows(pending_.data(), std::exchange(pending_tokens_, 0));
        pending_.clear();
    }

    void write_rows(const void* values, hsize_t count) {
        const hsize_t first = extents_.at[0];
        extents_.at[0] += count;
        checked(H5Dset_extent(dataset_, extents_.at));
        if (count * token_bytes_ == 0) return;
        checked(H5Dwrite(dataset_, type_, rows_in_memory(extents_, count),
                         select_rows(dataset_, extents_, first, count), H5P_DEFAULT, values));
    }

    void merge(bool stopped) {
        OutputFile merged(draft_.path());
        copy_file(merged.destination(stopped), merged);
        Handle file = open_draft(merged, false);
        if (holds_dataset(file)) checked(H5Ldelete(file, name_.c_str(), H5P_DEFAULT));
        checked(H5Ocopy(file_, name_.c_str(), file, name_.c_str(), H5P_DEFAULT, with_groups_as_needed()));
        checked(H5Fclose(file.release()));
        merged.commit(stopped);
    }

    static void copy_file(const std::string& path, OutputFile& copy) {
        const auto closer = [](std::FILE* file) { std::fclose(file); };
        const std::unique_ptr<std::FILE, decltype(closer)> earlier(std::fopen(path.c_str(), "re"));
        if (!earlier) copy.fail(std::strerror(errno));
        std::string block(most_chunk_bytes, '\0');
        while (std::feof(earlier.get()) == 0) {
            const std::size_t count = std::fread(block.data(), 1, block.size(), earlier.get());
            if (std::ferror(earlier.get()) != 0) copy.fail(std::strerror(errno));
            copy.write(block.data(), count);
        }
        copy.flush();
    }

    OutputFile draft_;
    std::string name_;
    bool stream_;
    int compression_;
    Handle type_, file_, dataset_;
    std::vector<long> shape_;  // A token's.
    Extents extents_;          // The dataset's, without the pending tokens.
    hsize_t token_bytes_ = 0;
    hsize_t batch_ = 1;
    std::string pending_;
    hsize_t pending_tokens_ = 0;
};

template <class T>
void open_writer(Writer** state, const char* path, const char* dataset, bool stream, int compression) {
    *state =
        attempt("write", path, [&] { return new Writer(path, dataset, stream, compression, type_of<T>()); });
}

void close_writer(Writer* state, bool stopped, const char* path) {
    attempt("write", path, [&] { std::unique_ptr<Writer>(state)->finish(stopped); });
}

/// KERNEL write_hdf5
/// > WriteHdf5
/// @cpu
/// SETUP open_writer
/// FINISH close_writer
/// FLAGS -O1
/// LINK hdf5
template <class T>
void write_hdf5(const T* in, const long* shape, int shape_rank, const char* path, Writer* state) {
    attempt("write", path, [&] { state->add(in, shape, shape_rank); });
}

}  // namespace components::hdf5
