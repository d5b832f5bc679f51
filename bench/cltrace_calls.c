/* `cltrace_calls N` queues N commands on ten buffers, and prints the seconds that they took. */
#include <time.h>

#include "../examples/cltrace/setup.h"

enum { BUFFERS = 10, BATCH = 500 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char** argv) {
    const int commands = argc > 1 ? atoi(argv[1]) : 0;
    static float inputs[64], outputs[BATCH][64];
    start(CL_DEVICE_TYPE_ALL,
          "__kernel void advance(__global float* in, __global float* out) { out[0] = in[0] + 1; }", "");
    cl_command_queue queue = new_queue(0);
    cl_kernel kernel = new_kernel("advance");
    cl_mem buffers[BUFFERS];
    for (int index = 0; index < BUFFERS; index++)
        buffers[index] = new_buffer(CL_MEM_READ_WRITE, sizeof inputs);

    const size_t one = 1;
    double since = 0;
    for (int index = -BATCH; index < commands; index++) {
        const int turn = (index + BATCH) % BATCH;
        cl_mem from = buffers[turn * 7 % BUFFERS], to = buffers[turn / 3 % BUFFERS];
        if (index == 0) since = now();
        if (turn % 8 == 0) {
            check(clEnqueueWriteBuffer(queue, to, CL_FALSE, 0, sizeof inputs, inputs, 0, NULL, NULL));
        } else if (turn % 8 == 7) {
            check(clEnqueueReadBuffer(queue, from, CL_FALSE, 0, sizeof inputs, outputs[turn], 0, NULL, NULL));
        } else {
            set_buffer(kernel, 0, from);
            set_buffer(kernel, 1, to);
            check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
        }
        if (turn == BATCH - 1) check(clFinish(queue));
    }
    printf("seconds = %.6f\n", now() - since);
}
