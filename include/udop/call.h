/* What the runtime hands a generated adapter, which passes it on to the kernel by name. Plain C.
   It includes no system header, so that a kernel file may still define _GNU_SOURCE and the like. */
#ifndef UDOP_CALL_H
#define UDOP_CALL_H

#include "udop/kernel.h"

/* One port's array. */
struct udop_array {
    void* origin;       /* Where index 0 of every axis is, or would be: index by global coordinates. */
    const long* stride; /* In elements. */
    const long* extent; /* Of the whole token. */
    const long* begin;  /* The half-open box that is there to read or write. */
    const long* end;
};

/* Integers and bools are in `integer`, float and double in `real`, strings and paths in `text`. */
struct udop_parameter {
    long integer;
    double real;
    const char* text;
};

/* Arrays are in the order of the UDOP's declaration. SETUP and FINISH get no ports, SHAPE no outputs. */
struct udop_call {
    const struct udop_array* inputs;
    const struct udop_array* outputs;
    const struct udop_parameter* parameters;
    long* dimensions;  /* SHAPE sets those that are still -1. */
    const long* begin; /* The box to compute, for each split dimension. */
    const long* end;
    long firing;
    long iteration;
    char* label;   /* UDOP_LABEL_SIZE bytes. */
    void** state;  /* This worker's own slot. */
    void* stream;  /* A cudaStream_t on a GPU, or the runtime's queue on an OpenCL device. */
    char* message; /* UDOP_MESSAGE_SIZE bytes for the reason of a negative status, such as an exception's. */
    long steps;    /* The iterations to make, from `iteration` on. 1 but for a STEPS kernel. */
    int stopped;   /* For FINISH: the run was interrupted, so the stream may have been cut short. */
};

enum { UDOP_MESSAGE_SIZE = 1024 };

/* An adapter's entry points. Each returns a kernel's status, 0 for a void function. Only `fire` is needed. */
struct udop_kernel {
    int (*fire)(struct udop_call*);
    int (*setup)(struct udop_call*);
    int (*finish)(struct udop_call*);
    int (*shape)(struct udop_call*);
};

#endif
