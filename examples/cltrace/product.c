/* A matrix product that blocks and waits more than it must. `product mended` does not. */
#include "setup.h"

enum { N = 128 };

static const char* const source =
    "__kernel void multiply(__global const float* a, __global const float* b, __global float* c, int n) {\n"
    "    const int i = get_global_id(1), j = get_global_id(0);\n"
    "    float sum = 0;\n"
    "    for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];\n"
    "    c[i * n + j] = sum;\n"
    "}\n";

static float a[N * N], b[N * N], c[N * N];

int main(int argc, char** argv) {
    const int is_wasteful = !is_mended(argc, argv);
    for (int i = 0; i < N * N; i++) {
        a[i] = (float)(i % 7);
        b[i] = (float)(i % 5);
    }
    start(CL_DEVICE_TYPE_ALL, source, "");
    cl_command_queue queue = new_queue(0);
    cl_mem left = new_buffer(CL_MEM_READ_ONLY, sizeof a), right = new_buffer(CL_MEM_READ_ONLY, sizeof b),
           result = new_buffer(CL_MEM_WRITE_ONLY, sizeof c);
    cl_kernel multiply = new_kernel("multiply");
    set_buffer(multiply, 0, left);
    set_buffer(multiply, 1, right);
    set_buffer(multiply, 2, result);
    set_number(multiply, 3, N);

    const size_t range[2] = {N, N};
    cl_event multiplied = NULL, fetched = NULL;
    check(clEnqueueWriteBuffer(queue, left, is_wasteful, 0, sizeof a, a, 0, NULL, NULL));
    check(clEnqueueWriteBuffer(queue, right, is_wasteful, 0, sizeof b, b, 0, NULL, NULL));
    check(clEnqueueNDRangeKernel(queue, multiply, 2, NULL, range, NULL, 0, NULL, &multiplied));
    if (is_wasteful) check(clWaitForEvents(1, &multiplied));
    check(clEnqueueReadBuffer(queue, result, CL_TRUE, 0, sizeof c, c, 0, NULL, &fetched));
    if (is_wasteful) check(clWaitForEvents(1, &fetched));
    printf("%g %g\n", c[0], c[N * N - 1]);
}
