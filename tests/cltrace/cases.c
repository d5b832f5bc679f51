/* Small programs with a known graph. The argument names one. */
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

#include "../../examples/cltrace/setup.h"

enum { N = 256, BYTES = N * sizeof(float) };

static const char* const source =
    "#define I get_global_id(0)\n"
    "typedef struct { __global float* to; } Holder;\n"
    "void put(Holder holder, float value) { holder.to[I] = value; }\n"
    "__kernel void set(__global float* out) { Holder holder = {out}; put(holder, I); }\n"
    "__kernel void copy(__global float* in, __global float* out) { out[I] = in[I] + 1; }\n"
    "__kernel void lane(__global float4* out) { out[I / 4].x = 1; out[I / 4].yz = 2; }\n"
    "inline void fractal(__global float4* v) { *v = (*v).wzyx; }\n"
    "__kernel void turn(__global float4* out) { if (I % 4 == 0) fractal(out + I / 4); }\n"
    "__kernel void idle_read(__global float* out) { float unused = out[I]; out[I] = 1; }\n"
    "__kernel void chosen(__global float* out) {\n#if READS\n out[I] += 1;\n#else\n vstore2((float2)(1), I / "
    "2, out);\n#endif\n}\n"
    "__kernel void paint(__write_only image2d_t image) { write_imagef(image, (int2)(I % 16, I / 16), "
    "(float4)(1)); }\n";

static cl_command_queue queue;
static float data[N], other[N];

static cl_event launch(cl_command_queue on, const char* name, cl_mem first, cl_mem second, cl_event after) {
    const size_t range = N;
    cl_event event = NULL;
    cl_kernel kernel = new_kernel(name);
    set_buffer(kernel, 0, first);
    if (second != NULL) set_buffer(kernel, 1, second);
    check(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &range, NULL, after != NULL,
                                 after != NULL ? &after : NULL, &event));
    clReleaseKernel(kernel);
    return event;
}

static cl_mem plain(void) { return new_buffer(CL_MEM_READ_WRITE, BYTES); }
static void fetch(cl_mem buffer, float* to) {
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, to, 0, NULL, NULL));
}
static void send(cl_mem buffer, cl_bool blocks, const float* from) {
    check(clEnqueueWriteBuffer(queue, buffer, blocks, 0, BYTES, from, 0, NULL, NULL));
}

/* Two kernels that depend on each other, and one way to order them. */
static void pair(const char* way) {
    cl_command_queue first = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
                     second = strstr(way, "queues") != NULL ? queue : first;
    cl_mem middle = plain();
    cl_event done = launch(first, "set", middle, NULL, NULL);
    if (strstr(way, "barrier") != NULL) check(clEnqueueBarrierWithWaitList(first, 0, NULL, NULL));
    if (strstr(way, "marker") != NULL) check(clEnqueueMarkerWithWaitList(first, 0, NULL, &done));
    if (strstr(way, "wait") != NULL) check(clFinish(first));
    check(clFlush(first));
    for (cl_int status = strstr(way, "poll") != NULL; status > CL_COMPLETE;)
        clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    cl_event gate = strstr(way, "gate") != NULL ? clCreateUserEvent(context, NULL) : NULL;
    cl_event both[2] = {launch(second, "copy", middle, plain(), strstr(way, "event") != NULL ? done : gate),
                        done};
    if (gate != NULL) check(clWaitForEvents(1, &done) | clSetUserEventStatus(gate, CL_COMPLETE));
    check(clWaitForEvents(2, both));
}

static void halves(void) {
    cl_mem whole = new_buffer(CL_MEM_READ_WRITE, 2UL * BYTES);
    for (size_t half = 0; half < 2; half++) {
        const cl_buffer_region region = {half * BYTES, BYTES};
        cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
        launch(queue, "copy", part, part, NULL);
    }
    launch(queue, "copy", whole, plain(), NULL);
}

static void through_everything(void) {
    const cl_image_format format = {CL_R, CL_FLOAT};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 16};
    const size_t origin[3] = {0}, region[3] = {16, 16, 1};
    cl_mem image = clCreateImage(context, CL_MEM_WRITE_ONLY, &format, &shape, NULL, NULL), first = plain(),
           second = plain();
    launch(queue, "paint", image, NULL, NULL);
    check(clEnqueueFillBuffer(queue, second, data, sizeof(float), 0, BYTES, 0, NULL, NULL));
    check(clEnqueueCopyImageToBuffer(queue, image, first, origin, region, 0, 0, NULL, NULL));
    check(clEnqueueCopyBuffer(queue, first, second, 0, 64, 128, 0, NULL, NULL));
    float* mapped =
        clEnqueueMapBuffer(queue, second, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, NULL);
    mapped[0] += mapped[16];
    check(clEnqueueUnmapMemObject(queue, second, mapped, 0, NULL, NULL));
    launch(queue, "copy", second, plain(), NULL);
}

static void through_a_copy_on_the_host(void) {
    cl_mem first = plain(), second = plain();
    launch(queue, "set", first, NULL, NULL);
    fetch(first, data);
    memcpy(other, data, BYTES);
    send(second, CL_FALSE, other);
    launch(queue, "copy", second, plain(), NULL);
}

static void host_pointer(int is_changed) {
    cl_mem backed = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, data, NULL);
    launch(queue, "set", backed, NULL, NULL);
    check(clFinish(queue));
    if (is_changed) data[100] += 1;
    launch(queue, "copy", backed, plain(), NULL);
}

static void staging(void) {
    cl_mem first = plain(), second = plain();
    send(first, CL_TRUE, data);
    data[0] = 5;
    send(second, CL_FALSE, data);
    launch(queue, "copy", first, second, NULL);
}

/* The source of a write is gone, and another kernel changes a part of what a first has set. */
static void leftovers(void) {
    cl_mem buffer = plain();
    float* source = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    send(plain(), CL_TRUE, source);
    mprotect(source, BYTES, PROT_NONE);
    launch(queue, "set", buffer, NULL, NULL);
    fetch(buffer, data);
    launch(queue, "lane", buffer, NULL, NULL);
    launch(queue, "copy", buffer, plain(), NULL);
}

static void binary(void) {
    size_t size = 0;
    check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char* bytes = malloc(size);
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, (void*)&bytes, NULL));
    program =
        clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char**)&bytes, NULL, NULL);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL));
    cl_mem input = new_buffer(CL_MEM_READ_ONLY, BYTES), middle = plain();
    launch(queue, "copy", input, middle, NULL);
    launch(queue, "copy", middle, plain(), NULL);
    launch(queue, "copy", input, plain(), NULL);
}

static void* steps(void* count) {
    cl_command_queue own = new_queue(0);
    cl_mem buffers[2] = {plain(), plain()};
    for (int step = 0; step < *(int*)count; step++)
        clReleaseEvent(launch(own, "copy", buffers[step % 2], buffers[1 - step % 2], NULL));
    check(clFinish(own));
    return NULL;
}

static void threads(void) {
    int count = 200;
    pthread_t team[3];
    for (int index = 0; index < 3; index++) pthread_create(&team[index], NULL, steps, &count);
    for (int index = 0; index < 3; index++) pthread_join(team[index], NULL);
}

static void show_platforms(void) {
    cl_platform_id platforms[8];
    cl_uint count = 0;
    check(clGetPlatformIDs(8, platforms, &count));
    for (cl_uint index = 0; index < count && index < 8; index++) {
        char name[256];
        check(clGetPlatformInfo(platforms[index], CL_PLATFORM_NAME, sizeof name, name, NULL));
        puts(name);
    }
    cl_device_type type = 0;
    check(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    puts(type & CL_DEVICE_TYPE_GPU ? "on a GPU" : "on another device");
}

int main(int argc, char** argv) {
    const char* name = argv[argc - 1];
    start(strcmp(name, "accelerator") == 0 ? CL_DEVICE_TYPE_ACCELERATOR : CL_DEVICE_TYPE_ALL, source,
          strcmp(name, "mode_chosen_reads") == 0 ? "-D READS=1" : "");
    queue = new_queue(0);
    if (strncmp(name, "pair", 4) == 0) return pair(name), 0;
    if (strcmp(name, "threads") == 0) return threads(), 0;
    if (strcmp(name, "steps") == 0) return steps(&(int){20000}), 0;
    if (strncmp(name, "mode_", 5) == 0)
        launch(queue, strstr(name, "chosen") != NULL ? "chosen" : name + 5,
               new_buffer(CL_MEM_WRITE_ONLY, BYTES), NULL, NULL);
    if (strcmp(name, "read_only") == 0) launch(queue, "set", new_buffer(CL_MEM_READ_ONLY, BYTES), NULL, NULL);
    if (strcmp(name, "platforms") == 0) show_platforms();
    if (strcmp(name, "halves") == 0) halves();
    if (strcmp(name, "everything") == 0) through_everything();
    if (strcmp(name, "copied") == 0) through_a_copy_on_the_host();
    if (strncmp(name, "host_pointer", 12) == 0) host_pointer(name[12] != '\0');
    if (strcmp(name, "staging") == 0) staging();
    if (strcmp(name, "leftovers") == 0) leftovers();
    if (strcmp(name, "binary") == 0) binary();
    if (strcmp(name, "crash") == 0 || strcmp(name, "accelerator") == 0)
        launch(queue, "set", plain(), NULL, NULL);
    check(clFinish(queue));
    if (strcmp(name, "crash") == 0) raise(SIGKILL);
    return strcmp(name, "accelerator") == 0 ? 7 : 0;
}
