// The part of udop/adapter.h for C++ and CUDA.
#pragma once
#pragma GCC system_header

#include <exception>
#include <new>
#include <type_traits>

#include "udop/call.h"

// Stands for any spelling of a complex number: std::complex, cuComplex, float2, _Complex, fftw_complex.
template <class Part>
struct udop_complex {
    Part parts[2];
};
using udop_complex64 = udop_complex<float>;
using udop_complex128 = udop_complex<double>;

// Tells kinds of number apart, but not two names for one kind.
template <class T>
constexpr int udop_kind() {
    if (std::is_same<T, char>::value) return 3;
    if (std::is_integral<T>::value) return std::is_signed<T>::value ? 1 : 2;
    return std::is_floating_point<T>::value ? 4 : 0;
}

// Whether a kernel may take elements of `Port` as `Declared`. A row of them, as in float (*)[3], will do.
template <class Declared, class Port>
struct udop_fits : std::integral_constant<bool, sizeof(Declared) == sizeof(Port) &&
                                                    (udop_kind<Declared>() == udop_kind<Port>() ||
                                                     (udop_kind<Declared>() & udop_kind<Port>()) != 0)> {};
template <class Port>
struct udop_fits<void, Port> : std::true_type {};
template <class Element, decltype(sizeof 0) Size, class Port>
struct udop_fits<Element[Size], Port>
    : std::integral_constant<bool, udop_fits<Element, Port>::value ||
                                       std::is_same<udop_complex<Element>, Port>::value> {};

template <class Declared, class Port>
using udop_if_fits =
    typename std::enable_if<udop_fits<typename std::remove_cv<Declared>::type, Port>::value>::type;

// Becomes a pointer to any type that fits `Port`, and to no other.
template <class Port>
struct udop_pointer_to {
    void* address;

    template <class Declared, class = udop_if_fits<Declared, Port>>
    operator Declared*() const {
        return static_cast<Declared*>(address);
    }
};

// Becomes such a pointer, a View or an Array, since a type's alias may stand for each.
template <class Port, int Rank>
struct udop_port_of {
    const udop_array* array;

    template <class Declared, class = udop_if_fits<Declared, Port>>
    operator Declared*() const {
        return static_cast<Declared*>(array->origin);
    }

    template <class Declared, class = udop_if_fits<Declared, Port>>
    operator udop::View<Declared, Rank>() const {
        udop::View<Declared, Rank> view{static_cast<Declared*>(array->origin), {1}, {1}};
        for (int axis = 0; axis != Rank; axis++) {
            view.stride[axis] = array->stride[axis];
            view.extent[axis] = array->extent[axis];
        }
        return view;
    }

    template <class Declared, class = udop_if_fits<Declared, Port>>
    operator udop::Array<Declared>() const {
        udop::Array<Declared> all{static_cast<Declared*>(array->origin), Rank, {}, {}};
        for (int axis = 0; axis != Rank; axis++) {
            all.stride[axis] = array->stride[axis];
            all.extent[axis] = array->extent[axis];
        }
        return all;
    }
};

static inline udop::Region udop_box_of(const udop_range& range) {
    udop::Region box{range.rank, {}, {}};
    for (int axis = 0; axis != range.rank; axis++) {
        box.begin[axis] = range.begin[axis];
        box.end[axis] = range.end[axis];
    }
    return box;
}

// Becomes any pointer, as void * does in C.
struct udop_any_pointer {
    void* address;

    template <class Declared>
    operator Declared*() const {
        return static_cast<Declared*>(address);
    }
};

static inline int udop_fail(udop_call* call, const char* what, const char* detail) {
    __builtin_snprintf(call->message, UDOP_MESSAGE_SIZE, "%s%s", what, detail);
    return -1;
}

// A sentence speaks for itself. One word, such as the "stoi" or "map::at" of the standard library, does not.
static inline int udop_thrown(udop_call* call, const char* text) {
    return udop_fail(call,
                     __builtin_strchr(text, ' ') != nullptr ? "" : "its kernel threw an exception: ", text);
}

// Makes a status and a message of a failed CUDA launch.
static inline int udop_after(__attribute__((unused)) udop_call* call, int status) {
#ifdef UDOP_ON_GPU
    const cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess) return udop_fail(call, "CUDA: ", cudaGetErrorString(error));
#endif
    return status;
}

// Makes a status and a message of an exception.
template <int (*Function)(udop_call*)>
static int udop_guarded(udop_call* call) {
#ifdef __cpp_exceptions
    try {
        return udop_after(call, Function(call));
    } catch (const std::bad_alloc&) {
        return udop_fail(call, "its kernel ran out of memory", "");
    } catch (const std::exception& error) {
        return udop_thrown(call, error.what());
    } catch (const char* text) {
        return udop_thrown(call, text);
    } catch (...) {
        return udop_fail(call, "its kernel threw something that is no std::exception", "");
    }
#else
    return udop_after(call, Function(call));
#endif
}
