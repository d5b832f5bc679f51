/* Sorts by one byte at a time. The host turns each histogram into offsets, and a kernel reads a write-only buffer. */
#include "setup.h"

enum { GROUPS = 16, EACH = 256, KEYS = GROUPS * EACH, DIGITS = 256 };

static const char* const source =
    "__kernel void histogram(__global const uint* keys, __global uint* counts, int shift) {\n"
    "    uint own[256] = {0};\n"
    "    const int group = get_global_id(0);\n"
    "    for (int i = 0; i < 256; i++) own[keys[group * 256 + i] >> shift & 255]++;\n"
    "    for (int digit = 0; digit < 256; digit++) counts[digit * 16 + group] = own[digit];\n"
    "}\n"
    "__kernel void permute(__global const uint* keys, __global uint* offsets, __global uint* sorted, int "
    "shift) {\n"
    "    const int group = get_global_id(0);\n"
    "    for (int i = 0; i < 256; i++) {\n"
    "        const uint key = keys[group * 256 + i];\n"
    "        sorted[offsets[(key >> shift & 255) * 16 + group]++] = key;\n"
    "    }\n"
    "}\n";

static cl_uint keys[KEYS], table[DIGITS * GROUPS];

int main(void) {
    for (cl_uint i = 0; i < KEYS; i++) keys[i] = i * 2654435761U;
    start(CL_DEVICE_TYPE_ALL, source, "");
    cl_command_queue queue = new_queue(0);
    cl_mem unsorted = new_buffer(CL_MEM_READ_ONLY, sizeof keys),
           sorted = new_buffer(CL_MEM_WRITE_ONLY, sizeof keys);
    cl_mem counts = new_buffer(CL_MEM_WRITE_ONLY, sizeof table),
           offsets = new_buffer(CL_MEM_WRITE_ONLY, sizeof table);
    cl_kernel histogram = new_kernel("histogram"), permute = new_kernel("permute");
    set_buffer(histogram, 0, unsorted);
    set_buffer(histogram, 1, counts);
    set_buffer(permute, 0, unsorted);
    set_buffer(permute, 1, offsets);
    set_buffer(permute, 2, sorted);

    const size_t groups = GROUPS;
    for (int shift = 0; shift < 32; shift += 8) {
        set_number(histogram, 2, shift);
        set_number(permute, 3, shift);
        check(clEnqueueWriteBuffer(queue, unsorted, CL_FALSE, 0, sizeof keys, keys, 0, NULL, NULL));
        check(clEnqueueNDRangeKernel(queue, histogram, 1, NULL, &groups, NULL, 0, NULL, NULL));
        check(clEnqueueReadBuffer(queue, counts, CL_TRUE, 0, sizeof table, table, 0, NULL, NULL));
        for (cl_uint entry = 0, sum = 0; entry < DIGITS * GROUPS; entry++) {
            sum += table[entry];
            table[entry] = sum - table[entry];
        }
        check(clEnqueueWriteBuffer(queue, offsets, CL_FALSE, 0, sizeof table, table, 0, NULL, NULL));
        check(clEnqueueNDRangeKernel(queue, permute, 1, NULL, &groups, NULL, 0, NULL, NULL));
        check(clEnqueueReadBuffer(queue, sorted, CL_TRUE, 0, sizeof keys, keys, 0, NULL, NULL));
    }
    for (int i = 1; i < KEYS; i++)
        if (keys[i - 1] > keys[i]) return puts("not sorted"), 1;
    puts("sorted");
}
