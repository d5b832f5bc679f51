/* What the C half of a Fortran kernel's adapter uses. */
#ifndef UDOP_FORTRAN_H
#define UDOP_FORTRAN_H

#include <ISO_Fortran_binding.h>
#include <stdio.h>

#include "udop/adapter.h"

/* Describes the box that is there as a Fortran pointer: axes reversed, and global bounds from 1. `cut` has a bit for
   each axis that is cut. The others leave out any margin that is there for another node, so `:` is their extent. */
static inline CFI_cdesc_t* udop_pointer(void* storage, const struct udop_array* array, int rank, unsigned cut,
                                        int category, long size) {
    CFI_cdesc_t* pointer = storage;
    long offset = 0;
    for (int axis = 0; axis < rank; axis++) {
        const unsigned is_cut = (cut >> axis) & 1;
        const long begin = is_cut ? array->begin[axis] : 0;
        const long end = is_cut ? array->end[axis] : array->extent[axis];
        offset += begin * array->stride[axis] * size;
        pointer->dim[rank - 1 - axis] =
            (CFI_dim_t){.lower_bound = begin + 1, .extent = end - begin, .sm = array->stride[axis] * size};
    }
    /* An empty array may have no address, but a pointer without one would not be associated. */
    void* first = (void*)((unsigned long)array->origin + offset);
    pointer->base_addr = first ? first : storage;
    pointer->elem_len = size;
    pointer->version = CFI_VERSION;
    pointer->rank = rank;
    pointer->attribute = CFI_attribute_pointer;
    pointer->type = category + ((category == CFI_type_Complex ? size / 2 : size) << CFI_type_kind_shift);
    return pointer;
}

#define UDOP_POINTER(array, rank, cut, category, size) \
    udop_pointer(&(CFI_CDESC_T(rank + 1)){0}, array, rank, cut, CFI_type_##category, size)

/* NOLINTNEXTLINE(misc-definitions-in-headers): Fortran calls it, and each kernel's copy is made private. */
void udop_too_large(udop_context call, const char* name, long number) {
    snprintf(call->message, UDOP_MESSAGE_SIZE, "%s is %ld, which its kind of integer cannot hold", name,
             number);
}

#endif
