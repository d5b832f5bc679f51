/* What the adapter of an @opencl kernel hands the runtime. Its program has a kernel `udop_main`, which calls the
   user's, and a kernel `udop_fold<n>` for its nth scalar reduction. */
#ifndef UDOP_OPENCL_H
#define UDOP_OPENCL_H

#include "udop/call.h"

struct udop_opencl_program {
    const char* const* lines; /* Up to a null pointer. */
    const char* options;
    const char* kernel;   /* The user's. */
    int split_rank;       /* Without SPLIT, 0. */
    int uses_work_groups; /* It has a barrier, so no work-item of a group may be left out. */
    int has_global_slots; /* It has an argument of the kind UDOP_OPENCL_GLOBAL_SUM. */
};

/* What `udop_main` takes for each kind, after which it takes the end of the box in three longs. */
enum udop_opencl_kind {                    /* NOLINT(readability-identifier-naming) */
                        UDOP_OPENCL_VALUE, /* The value. */
                        UDOP_OPENCL_LIST,  /* A buffer with a copy of the bytes. */
                        UDOP_OPENCL_ARRAY, /* The port's buffer, and the offset of its origin in bytes. */
                        UDOP_OPENCL_LOCAL_SUM, /* Local memory with a slot for each work-item, and a buffer with one for each group. */
                        UDOP_OPENCL_GLOBAL_SUM /* The same, and a buffer with a slot for each work-item. */
};

struct udop_opencl_argument {
    enum udop_opencl_kind kind;
    const void* data;   /* The value, the list, or the port's udop_array. */
    unsigned long size; /* Of the value, the list, or one of the port's elements. */
    int rank;           /* Of the port. */
};

#ifdef __cplusplus
extern "C" {
#endif

/* All return 0, or a failure with the call's message. */
int udop_opencl_setup(struct udop_call* call, const struct udop_opencl_program* program);
int udop_opencl_finish(struct udop_call* call);
/* Calls `launch` with each part of the box that one launch can take. */
int udop_opencl_fire(struct udop_call* call, int (*launch)(struct udop_call*));
/* Runs a work-item for each point of the box, or without SPLIT of `range`, which is a port or null. */
int udop_opencl_launch(struct udop_call* call, const struct udop_opencl_argument* arguments, int count,
                       const struct udop_array* range, int range_rank);

#ifdef __cplusplus
}
#endif

#endif
