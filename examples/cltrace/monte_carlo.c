/* Prices an Asian option at ten volatilities. The ten are independent, but share two buffers. `monte_carlo mended` gives each its
   own buffers and queue. The seconds of the loop go to standard error. */
#include <time.h>

#include "setup.h"

enum { TASKS = 10, PATHS = 64, DAYS = 20000 };

static const char* const source =
    "__kernel void simulate(__global float* price, __global float* vega, int task) {\n"
    "    const float sigma = 0.1f + 0.02f * task;\n"
    "    uint state = get_global_id(0) * 2654435761u + 1;\n"
    "    float walk = 0, mean = 0, slope = 0;\n"
    "    for (int day = 0; day < DAYS; day++) {\n"
    "        state = state * 1664525u + 1013904223u;\n"
    "        walk += ((state >> 8) / 16777216.0f - 0.5f) * sqrt(12.0f / DAYS);\n"
    "        mean += exp(sigma * walk) / DAYS;\n"
    "        slope += walk * exp(sigma * walk) / DAYS;\n"
    "    }\n"
    "    price[get_global_id(0)] = max(mean - 1, 0.0f);\n"
    "    vega[get_global_id(0)] = mean > 1 ? slope : 0;\n"
    "}\n";

static float prices[TASKS][PATHS], vegas[TASKS][PATHS];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char** argv) {
    const int copies = is_mended(argc, argv) ? TASKS : 1;
    char options[32];
    snprintf(options, sizeof options, "-D DAYS=%d", DAYS);
    start(CL_DEVICE_TYPE_ALL, source, options);
    cl_kernel simulate = new_kernel("simulate");
    cl_command_queue queues[TASKS];
    cl_mem price[TASKS], vega[TASKS];
    for (int copy = 0; copy < copies; copy++) {
        queues[copy] = new_queue(0);
        price[copy] = new_buffer(CL_MEM_WRITE_ONLY, sizeof prices[0]);
        vega[copy] = new_buffer(CL_MEM_WRITE_ONLY, sizeof vegas[0]);
    }

    const double since = now();
    const size_t paths = PATHS;
    for (int task = 0; task < TASKS; task++) {
        const int own = task % copies;
        set_buffer(simulate, 0, price[own]);
        set_buffer(simulate, 1, vega[own]);
        set_number(simulate, 2, task);
        check(clEnqueueNDRangeKernel(queues[own], simulate, 1, NULL, &paths, &paths, 0, NULL, NULL));
        check(clEnqueueReadBuffer(queues[own], price[own], CL_FALSE, 0, sizeof prices[0], prices[task], 0,
                                  NULL, NULL));
        check(clEnqueueReadBuffer(queues[own], vega[own], copies == 1, 0, sizeof vegas[0], vegas[task], 0,
                                  NULL, NULL));
        check(clFlush(queues[own]));
    }
    for (int task = 0; copies > 1 && task < TASKS; task++) check(clFinish(queues[task]));
    fprintf(stderr, "seconds = %.6f\n", now() - since);

    for (int task = 0; task < TASKS; task++) {
        double mean_price = 0, mean_vega = 0;
        for (int path = 0; path < PATHS; path++) {
            mean_price += prices[task][path] / PATHS;
            mean_vega += vegas[task][path] / PATHS;
        }
        printf("%.4f %.4f\n", mean_price, mean_vega);
    }
}
