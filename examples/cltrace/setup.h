/* What the examples share: a device, and calls that end the program if they fail. */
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

static inline int find_device(cl_device_type type) {
    enum { MOST_PLATFORMS = 16 };
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    check(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count));
    for (cl_uint index = 0; index < count && index < MOST_PLATFORMS; index++)
        if (clGetDeviceIDs(platforms[index], type, 1, &device, NULL) == CL_SUCCESS) return 1;
    return 0;
}

/* Where any type will do, it takes a GPU if there is one. */
static inline void start(cl_device_type type, const char* source, const char* options) {
    const int is_found = (type == CL_DEVICE_TYPE_ALL && find_device(CL_DEVICE_TYPE_GPU)) || find_device(type);
    check(is_found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND);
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
