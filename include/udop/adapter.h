/* What generated adapters use. It comes before the kernel's file, and what follows that file uses only names
   that start with udop_, so no name or macro of the kernel's can disturb either. */
#ifndef UDOP_ADAPTER_H
#define UDOP_ADAPTER_H

#pragma GCC system_header /* A kernel's warning flags are not meant for this file. */

#include "udop/call.h"

typedef char udop_char;
typedef __INT8_TYPE__ udop_int8;
typedef __INT16_TYPE__ udop_int16;
typedef __INT32_TYPE__ udop_int32;
typedef __INT64_TYPE__ udop_int64;
typedef __UINT8_TYPE__ udop_uint8;
typedef __UINT16_TYPE__ udop_uint16;
typedef __UINT32_TYPE__ udop_uint32;
typedef __UINT64_TYPE__ udop_uint64;
typedef float udop_float;
typedef double udop_double;

typedef struct udop_call* udop_context;

/* clang-format off */
static __inline__ const struct udop_array* udop_input(udop_context c, int i) { return &c->inputs[i]; }
static __inline__ const struct udop_array* udop_output(udop_context c, int i) { return &c->outputs[i]; }
static __inline__ void* udop_origin(const struct udop_array* array) { return array->origin; }
static __inline__ void* udop_stride(const struct udop_array* array) { return (void*)array->stride; }
static __inline__ long* udop_dimension(udop_context c, int i) { return &c->dimensions[i]; }
static __inline__ long udop_begin(udop_context c, int i) { return c->begin[i]; }
static __inline__ long udop_end(udop_context c, int i) { return c->end[i]; }
static __inline__ long udop_integer(udop_context c, int i) { return c->parameters[i].integer; }
static __inline__ double udop_real(udop_context c, int i) { return c->parameters[i].real; }
static __inline__ char* udop_text(udop_context c, int i) { return (char*)c->parameters[i].text; }
static __inline__ long udop_firing(udop_context c) { return c->firing; }
static __inline__ long udop_iteration(udop_context c) { return c->iteration; }
static __inline__ long udop_steps(udop_context c) { return c->steps; }
static __inline__ int udop_stopped(udop_context c) { return c->stopped; }
static __inline__ char* udop_label(udop_context c) { return c->label; }
static __inline__ void** udop_state(udop_context c) { return c->state; }
static __inline__ void* udop_stream(udop_context c) { return c->stream; }
/* clang-format on */

struct udop_range {
    int rank;
    long begin[8];
    long end[8];
};

/* The box along the `rank` dimensions of a pack, the first `split_rank` of which are split. */
static __inline__ struct udop_range udop_pack_range(udop_context c, int dimension, int rank, int split,
                                                    int split_rank) {
    struct udop_range range = {0, {0}, {0}};
    for (; range.rank < rank; range.rank++) {
        const int axis = range.rank;
        range.begin[axis] = axis < split_rank ? c->begin[split + axis] : 0;
        range.end[axis] = axis < split_rank ? c->end[split + axis] : c->dimensions[dimension + axis];
    }
    return range;
}

static __inline__ void udop_fetch(udop_context c, int input, void* room, unsigned long size) {
#ifdef UDOP_ON_GPU
    cudaMemcpyAsync(room, c->inputs[input].origin, size, cudaMemcpyDefault, (cudaStream_t)c->stream);
    cudaStreamSynchronize((cudaStream_t)c->stream);
#else
    __builtin_memcpy(room, c->inputs[input].origin, size);
#endif
}

/* The value of a scalar input, which may lie in a GPU's memory. */
#define UDOP_SCALAR(udop_type, udop_caller, udop_port)                        \
    __extension__({                                                           \
        udop_type udop_scalar = 0;                                            \
        udop_fetch(udop_caller, udop_port, &udop_scalar, sizeof udop_scalar); \
        udop_scalar;                                                          \
    })

#ifdef __cplusplus
#include "udop/adapter.hpp"
#else

__extension__ typedef float _Complex udop_complex64;
__extension__ typedef double _Complex udop_complex128;

/* Tells kinds of number apart, but not two names for one kind: 1 signed, 2 unsigned, 3 both, 4 floating. */
/* clang-format off */
#define UDOP_KIND(udop_type) _Generic(*(udop_type*)0, \
    char: 3, signed char: 1, short: 1, int: 1, long: 1, long long: 1, \
    unsigned char: 2, unsigned short: 2, unsigned: 2, unsigned long: 2, unsigned long long: 2, \
    float: 4, double: 4, default: 0)
/* clang-format on */

/* Whether a kernel may take elements of `udop_port` as `udop_declared`. Anything of the right size that is no
   plain number passes for a complex one: a struct of two, or an array of two as in FFTW. */
#define UDOP_FITS(udop_declared, udop_port)                                                              \
    (__builtin_types_compatible_p(udop_declared, void) ||                                                \
     (sizeof(udop_declared) == sizeof(udop_port) && (UDOP_KIND(udop_declared) == UDOP_KIND(udop_port) || \
                                                     (UDOP_KIND(udop_declared) & UDOP_KIND(udop_port)))))

#endif
#endif
