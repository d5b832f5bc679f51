/* What the C half of a Fortran kernel's adapter uses. */
#ifndef UDOP_FORTRAN_H
#define UDOP_FORTRAN_H

#include <ISO_Fortran_binding.h>
#include <stdio.h>

#include "udop/adapter.h"

/* Describes the box that is there as a Fortran pointer: axes reversed, and global bounds from 1. */
static inline CFI_cdesc_t* udop_pointer(void* storage, const struct udop_array* array, int rank, int category,
                                        long size) {
    CFI_cdesc_t* pointer = storage;
    long offset = 0;
    for (int axis = 0; axis < rank; axis++) {
        offset += array->begin[axis] * array->stride[axis] * size;
        pointer->dim[rank - 1 - axis] = (CFI_dim_t){.lower_bound = array->begin[axis] + 1,
                                                    .extent = array->end[axis] - array->begin[axis],
                                                    .sm = array->stride[axis] * size};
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

#define UDOP_POINTER(array, rank, category, size) \
    udop_pointer(&(CFI_CDESC_T(rank + 1)){0}, array, rank, CFI_type_##category, size)

/* NOLINTNEXTLINE(misc-definitions-in-headers): Fortran calls it, and each kernel's copy is made private. */
void udop_too_large(udop_context call, const char* name, long number) {
    snprintf(call->message, UDOP_MESSAGE_SIZE, "%s is %ld, which its kind of integer cannot hold", name,
             number);
}

#endif
