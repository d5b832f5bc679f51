// What the HDF5 reader and writer share. A kernel that includes this needs `LINK hdf5`.
#pragma once

#include <hdf5.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "text.hpp"

namespace components::hdf5 {

// Owns an identifier of any kind.
class Handle {
public:
    Handle() = default;
    explicit Handle(hid_t id) : id_(id) {}
    Handle(Handle&& other) noexcept : id_(other.release()) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(id_, other.id_);
        return *this;
    }
    ~Handle() {
        if (id_ >= 0) H5Idec_ref(id_);
    }

    operator hid_t() const { return id_; }
    hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

private:
    hid_t id_ = H5I_INVALID_HID;
};

// The library's own words for the innermost cause of the last failure.
inline std::string last_error() {
    const int system_error = errno;
    std::string cause;
    const auto note = [](unsigned, const H5E_error2_t* error, void* text) -> herr_t {
        if (error->maj_num == H5E_PLUGIN) return 1;  // From here on, a missing filter is a missing folder.
        if (error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, note, &cause);
    if (cause == "fwrite failed" || cause == "fflush failed" || cause == "fclose failed")
        return std::strerror(system_error);
    // A failed system call comes with a dump of all its arguments.
    constexpr std::string_view lead = "error message = '";
    const std::size_t start = cause.find(lead);
    if (start == std::string::npos) return cause;
    cause.erase(0, start + lead.size());
    return cause.substr(0, cause.find('\''));
}

template <class Status>
Status checked(Status status) {
    if (status < 0) throw std::runtime_error(last_error());
    return status;
}

inline Handle owned(hid_t id) { return Handle(checked(id)); }

// Every use of the library lies within one of these, which keeps it from printing errors on this thread.
// Where it was built without locks, nodes must take turns. They share no variable but the C library's,
// so the lock is that of standard input.
class Turn {
public:
    Turn() {
        if (!is_thread_safe) flockfile(stdin);
        H5dont_atexit();  // Its clean-up would race with the other nodes of a run that has failed.
        H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
        if (!is_thread_safe) funlockfile(stdin);
    }

private:
#ifdef H5_HAVE_THREADSAFE
    static constexpr bool is_thread_safe = true;
#else
    static constexpr bool is_thread_safe = false;
#endif
};

// Runs `work` in a turn, and words its failure as "cannot VERB PATH: REASON".
template <class Work>
auto attempt(const char* verb, const std::string& path, Work work) {
    const Turn turn;
    try {
        return work();
    } catch (const std::runtime_error& error) {
        const std::string lead = std::string("cannot ") + verb + " " + path + ": ";
        if (std::string_view(error.what()).starts_with(lead)) throw;
        throw std::runtime_error(lead + error.what());
    }
}

// A complex number is a compound of two reals, by default under h5py's names.
template <class Element>
Handle type_of(const char* real = "r", const char* imaginary = "i") {
    if constexpr (std::is_floating_point_v<Element>) {
        return owned(H5Tcopy(sizeof(Element) == sizeof(float) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE));
    } else if constexpr (std::is_integral_v<Element>) {
        Handle type = owned(H5Tcopy(sizeof(Element) == 1   ? H5T_NATIVE_INT8
                                    : sizeof(Element) == 2 ? H5T_NATIVE_INT16
                                    : sizeof(Element) == 4 ? H5T_NATIVE_INT32
                                                           : H5T_NATIVE_INT64));
        checked(H5Tset_sign(type, std::is_signed_v<Element> ? H5T_SGN_2 : H5T_SGN_NONE));
        return type;
    } else {
        const Handle part = type_of<typename Element::value_type>();
        Handle type = owned(H5Tcreate(H5T_COMPOUND, sizeof(Element)));
        checked(H5Tinsert(type, real, 0, part));
        checked(H5Tinsert(type, imaginary, sizeof(Element) / 2, part));
        return type;
    }
}

struct Extents {
    int rank = 0;
    hsize_t at[H5S_MAX_RANK] = {};

    [[nodiscard]] hsize_t points() const {
        hsize_t points = 1;
        for (int axis = 0; axis < rank; axis++) points *= at[axis];
        return points;
    }
};

// A dataspace of `count` indices of the first axis from `first` on, with all of the other axes.
inline Handle select_rows(hid_t dataset, Extents extents, hsize_t first, hsize_t count) {
    Handle space = owned(H5Dget_space(dataset));
    const hsize_t start[H5S_MAX_RANK] = {first};
    extents.at[0] = count;
    checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, nullptr, extents.at, nullptr));
    return space;
}

// The space in memory for those. With the same rank as the file's, the library copies whole runs.
inline Handle rows_in_memory(Extents extents, hsize_t count) {
    extents.at[0] = count;
    return owned(H5Screate_simple(extents.rank, extents.at, nullptr));
}

}  // namespace components::hdf5
