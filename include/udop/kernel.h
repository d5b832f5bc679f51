/* What a C, C++ or CUDA kernel may use. Every kernel file is compiled with this header already included. */
#ifndef UDOP_KERNEL_H
#define UDOP_KERNEL_H

/* Statuses that a kernel may return. Zero is success, and any negative value stops the run. */
#define UDOP_END 1
#define UDOP_SKIP 2

/* The room in the buffer that a kernel gets as `char *label`, with its closing zero. */
#define UDOP_LABEL_SIZE 4096

#ifdef __cplusplus

#ifdef __CUDACC__
#define UDOP_HOST_DEVICE __host__ __device__
#else
#define UDOP_HOST_DEVICE
#endif

#include "udop/array.hpp"

namespace udop {

// A port's array, indexed by global coordinates. It may be passed by value to a CUDA kernel.
template <class T, int Rank>
struct View {
    T* origin;
    long stride[Rank > 0 ? Rank : 1];
    long extent[Rank > 0 ? Rank : 1];

    template <class... Index>
    UDOP_HOST_DEVICE T& operator()(Index... index) const {
        static_assert(sizeof...(Index) == Rank, "a View takes one index for each dimension");
        const long at[] = {static_cast<long>(index)..., 0};
        long offset = at[Rank > 0 ? Rank - 1 : 0];
        for (int axis = 0; axis + 1 < Rank; axis++) offset += at[axis] * stride[axis];
        return origin[offset];
    }
};

}  // namespace udop

#endif
#endif
