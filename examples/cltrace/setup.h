/* What the examples share: the first device, and calls that end the program if they fail. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_device_id device;
static cl_context context;
static cl_program program;

static inline void check(cl_int status) {
    if (status == CL_SUCCESS) return;
    fprintf(stderr, "OpenCL failed with %d\n", status);
    exit(1);
}

static inline void start(cl_device_type type, const char* source, const char* options) {
    cl_platform_id platform = NULL;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, type, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 1, &device, options, NULL, NULL));
}

static inline cl_command_queue new_queue(cl_command_queue_properties properties) {
    return clCreateCommandQueue(context, device, properties, NULL);
}
static inline cl_mem new_buffer(cl_mem_flags flags, size_t bytes) {
    return clCreateBuffer(context, flags, bytes, NULL, NULL);
}
static inline cl_kernel new_kernel(const char* name) { return clCreateKernel(program, name, NULL); }

static inline void set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer) {
    check(clSetKernelArg(kernel, index, sizeof(cl_mem), (void*)&buffer));
}
static inline void set_number(cl_kernel kernel, cl_uint index, int number) {
    check(clSetKernelArg(kernel, index, sizeof number, &number));
}

static inline int is_mended(int argc, char** argv) { return argc > 1 && strcmp(argv[1], "mended") == 0; }
