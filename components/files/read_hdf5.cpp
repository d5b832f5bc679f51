#include <strings.h>
#include <unistd.h>

#include <cerrno>
#include <vector>

#include "../support/extent.hpp"
#include "hdf5_file.hpp"

/// UDOP ReadHdf5
/// Reads a dataset of an HDF5 file as one token or, with `stream`, one for each index of its first axis.
/// `shape_rank` is the number of a token's axes. The values are converted to T; an integer T must hold them exactly.
/// `dataset` may stay empty if the file has only one.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128 default(double)
/// - T[shape...] out
/// PARAM path path
/// PARAM string dataset = ""
/// PARAM bool stream = false
/// PARAM int shape_rank = 2
/// STREAM
/// CATEGORY Files

namespace components::hdf5 {

inline std::vector<std::string> datasets_in(hid_t file) {
    std::vector<std::string> names;
    const auto note = [](hid_t group, const char* name, const H5L_info_t* link, void* list) -> herr_t {
        if (link->type != H5L_TYPE_HARD) return 0;
        const Handle object(H5Oopen(group, name, H5P_DEFAULT));
        if (H5Iget_type(object) == H5I_DATASET)
            static_cast<std::vector<std::string>*>(list)->emplace_back(name);
        return 0;
    };
    checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, note, &names));
    return names;
}

inline std::string member_name(hid_t compound, unsigned member) {
    char* text = H5Tget_member_name(compound, member);
    std::string name = text == nullptr ? "" : text;
    H5free_memory(text);
    return name;
}

class Reader {
public:
    // `type_for` gives the type in memory, from the names of a complex number's parts.
    using TypeFor = Handle (*)(const char*, const char*);

    Reader(const char* path, std::string name, bool stream, int rank, TypeFor type_for)
        : name_(std::move(name)), stream_(stream) {
        open(path);
        const Handle space = owned(H5Dget_space(dataset_));
        if (H5Sget_simple_extent_type(space) == H5S_NULL) refuse("holds no data");
        extents_.rank = checked(H5Sget_simple_extent_dims(space, extents_.at, nullptr));
        check_rank(rank);
        choose_type(type_for);
        if (stream_) cache_one_layer();
        transfer_ = owned(H5Pcreate(H5P_DATASET_XFER));
        checked(H5Pset_type_conv_cb(transfer_, on_misfit, this));
    }

    // False at the end.
    bool measure(long* shape, const char* path) const {
        if (tokens_ == (stream_ ? extents_.at[0] : 1)) return false;
        const int first = stream_ ? 1 : 0;
        for (int axis = 0; first + axis < extents_.rank; axis++)
            set_extent(shape + axis, extents_.at[first + axis], ("shape" + std::to_string(axis)).c_str(),
                       path);
        return true;
    }

    void read(void* out) {
        const hsize_t index = tokens_++;
        if (extents_.points() == 0) return;
        const Handle memory = stream_ ? rows_in_memory(extents_, 1) : owned(H5Dget_space(dataset_));
        const Handle stored =
            stream_ ? select_rows(dataset_, extents_, index, 1) : owned(H5Dget_space(dataset_));
        if (H5Dread(dataset_, type_, memory, stored, transfer_, out) >= 0) return;
        refuse(misfit_ ? "has a value that the type T cannot hold; choose a wider T"
                       : "cannot be decoded: " + last_error());
    }

private:
    [[noreturn]] void refuse(const std::string& fault) const {
        throw std::runtime_error("the dataset \"" + name_ + "\" " + fault);
    }

    // Rounding to a real is fine. Left alone, the library would also clip and truncate integers without a word.
    static H5T_conv_ret_t on_misfit(H5T_conv_except_t, hid_t, hid_t to, void*, void*, void* reader) {
        if (H5Tget_class(to) == H5T_FLOAT) return H5T_CONV_UNHANDLED;
        static_cast<Reader*>(reader)->misfit_ = true;
        return H5T_CONV_ABORT;
    }

    void open(const char* path) {
        if (access(path, R_OK) != 0) throw std::runtime_error(std::strerror(errno));
        if (H5Fis_hdf5(path) <= 0) throw std::runtime_error("it is no HDF5 file");
        file_ = owned(H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT));
        if (!name_.empty()) dataset_ = Handle(H5Dopen2(file_, name_.c_str(), H5P_DEFAULT));
        if (dataset_ >= 0) return;
        const std::vector<std::string> names = datasets_in(file_);
        if (names.empty()) throw std::runtime_error("it has no datasets");
        if (!name_.empty() || names.size() > 1)
            throw std::runtime_error((name_.empty() ? "" : "it has no dataset \"" + name_ + "\"; ") +
                                     "set `dataset` to one of " + list_text(names));
        name_ = names[0];
        dataset_ = owned(H5Dopen2(file_, name_.c_str(), H5P_DEFAULT));
    }

    void check_rank(int rank) const {
        if (stream_ && extents_.rank == 0) refuse("is a scalar, which cannot be read as a stream");
        const int token_rank = extents_.rank - (stream_ ? 1 : 0);
        if (token_rank == rank) return;
        const std::vector<long> shape(extents_.at, extents_.at + extents_.rank);
        refuse("is " + shape_text(shape.data(), extents_.rank) + ", but shape_rank is " +
               std::to_string(rank) + "; set it to " + std::to_string(token_rank) +
               (token_rank == rank + 1 && !stream_ ? ", or set `stream`" : ""));
    }

    void choose_type(TypeFor type_for) {
        const Handle stored = owned(H5Dget_type(dataset_));
        const H5T_class_t kind = H5Tget_class(stored);
        const bool is_pair = kind == H5T_COMPOUND && H5Tget_nmembers(stored) == 2;
        const std::string real = is_pair ? member_name(stored, 0) : "r";
        const std::string imaginary = is_pair ? member_name(stored, 1) : "i";
        const bool is_complex =
            is_pair && strncasecmp(real.c_str(), "r", 1) == 0 && strncasecmp(imaginary.c_str(), "i", 1) == 0;
        if (!is_complex && kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM)
            refuse("holds something other than plain numbers, such as text or records");
        type_ = type_for(real.c_str(), imaginary.c_str());
        if (is_complex != (H5Tget_class(type_) == H5T_COMPOUND))
            refuse(is_complex ? "is complex; set T to complex64 or complex128" : "is real, but T is complex");
    }

    // A chunk may reach into many tokens. Unless all that one token touches stay in the cache, each is
    // unpacked again for every token.
    void cache_one_layer() {
        constexpr hsize_t most_bytes = 1L << 30;
        constexpr hsize_t most_slots = 1L << 20;
        Extents chunk{extents_.rank};
        if (H5Pget_chunk(owned(H5Dget_create_plist(dataset_)), chunk.rank, chunk.at) < 0) return;
        hsize_t chunks = 1;
        for (int axis = 1; axis < chunk.rank; axis++)
            chunks *= (extents_.at[axis] + chunk.at[axis] - 1) / chunk.at[axis];
        const hsize_t bytes = chunks * chunk.points() * H5Tget_size(owned(H5Dget_type(dataset_)));
        if (chunk.at[0] == 1 || bytes > most_bytes) return;
        const Handle access = owned(H5Pcreate(H5P_DATASET_ACCESS));
        checked(H5Pset_chunk_cache(access, chunks < most_slots / 16 ? 16 * chunks + 1 : most_slots + 1, bytes,
                                   H5D_CHUNK_CACHE_W0_DEFAULT));
        dataset_ = Handle();  // An open dataset keeps the cache that it has.
        dataset_ = owned(H5Dopen2(file_, name_.c_str(), access));
    }

    std::string name_;
    bool stream_;
    Handle file_, dataset_, type_, transfer_;
    Extents extents_;
    hsize_t tokens_ = 0;
    bool misfit_ = false;
};

template <class T>
void open_reader(Reader** state, const char* path, const char* dataset, bool stream, int shape_rank) {
    *state = attempt("read", path, [&] { return new Reader(path, dataset, stream, shape_rank, type_of<T>); });
}

void close_reader(Reader* state) {
    const Turn turn;
    delete state;
}

int measure_token(long* shape, const char* path, Reader* state) {
    return state->measure(shape, path) ? 0 : UDOP_END;
}

/// KERNEL read_hdf5
/// > ReadHdf5
/// @cpu
/// SETUP open_reader
/// FINISH close_reader
/// SHAPE measure_token
/// FLAGS -O1
/// LINK hdf5
template <class T>
void read_hdf5(T* out, const char* path, char* label, Reader* state) {
    attempt("read", path, [&] { state->read(out); });
    std::snprintf(label, UDOP_LABEL_SIZE, "%s", file_name_of(path));
}

}  // namespace components::hdf5
