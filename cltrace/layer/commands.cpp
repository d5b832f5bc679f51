#include "cltrace/layer/watch.hpp"

namespace udop::cltrace {
namespace {
using Size = std::size_t;
using Sizes = const std::size_t*;
using Table = cl_icd_dispatch;

Part part_of(cl_mem memory, Size offset, Size bytes) { return {handle_of(memory), offset, bytes}; }

std::uint64_t shape_of(Sizes origin, Sizes region) {
    std::uint64_t hash = 1;
    for (const Size number : {origin[0], origin[1], origin[2], region[0], region[1], region[2]})
        hash = hash * 1'000'003 + number;
    return hash;
}

/// From a rectangle's first byte to its last.
Part rectangle_of(cl_mem memory, Sizes origin, Sizes region, Size row, Size slice) {
    if (row == 0) row = region[0];
    if (slice == 0) slice = row * region[1];
    const Size bytes = (region[2] - 1) * slice + (region[1] - 1) * row + region[0];
    return {handle_of(memory), origin[2] * slice + origin[1] * row + origin[0], bytes,
            bytes != region[0] * region[1] * region[2] ? shape_of(origin, region) : 0};
}

Size element_bytes(cl_mem image) { return ask<Size>(next.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE); }
Size bytes_in(cl_mem image, Sizes region) { return element_bytes(image) * region[0] * region[1] * region[2]; }

Part image_part(cl_mem image, Sizes origin, Sizes region) {
    Size pixels = 1;
    for (const cl_image_info extent : {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE})
        pixels *= std::max<Size>(ask<Size>(next.clGetImageInfo, image, extent), 1);
    return {.memory = handle_of(image),
            .shape = region[0] * region[1] * region[2] < pixels ? shape_of(origin, region) : 0};
}

HostRange host_rectangle(const void* host, Sizes origin, Sizes region, Size row, Size slice) {
    const Part part = rectangle_of(nullptr, origin, region, row, slice);
    return {handle_of(host) + part.offset, part.bytes};
}

HostRange host_image(const void* host, cl_mem image, Sizes region, Size row, Size slice) {
    const Size origin[3] = {}, in_bytes[3] = {region[0] * element_bytes(image), region[1], region[2]};
    return host_rectangle(host, origin, in_bytes, row, slice);
}

/// Says which of the two sides of a transfer is the buffer's.
void transfer(CallRecord& call, const Part& part, const HostRange& host) {
    (call.operation == Operation::read ? call.from : call.to) = part;
    call.host = call.operation == Operation::read ? host : look_at(host);
}

/// Makes the call with an event, whether or not the program wants one. `describe` runs only if it succeeds.
cl_int enqueue(Operation operation, cl_command_queue queue, bool is_blocking, cl_uint count,
               const cl_event* waits, cl_event* wanted, const auto& submit, const auto& describe) {
    const bool is_wait = is_blocking && operation != Operation::write;
    if (is_wait) watch.before_waiting();
    CallRecord call = watch.begin(operation, queue, count, waits);
    cl_event event = nullptr;
    if (const cl_int status = submit(&event); status != CL_SUCCESS) return status;
    if (wanted != nullptr) next.clRetainEvent(*wanted = event);
    call.event = wanted != nullptr ? handle_of(event) : 0;
    call.is_blocking = is_blocking;
    describe(call);
    watch.end(call, event);
    if (is_blocking) watch.after_waiting();
    return CL_SUCCESS;
}

/// For a function that takes a queue, some arguments, and the three for events. `Describe` gets the call's record and those arguments.
template <auto Member, Operation Kind, auto Describe, class... Arguments>
void hook(cl_int (*&function)(cl_command_queue, Arguments...)) {
    function = [](cl_command_queue queue, Arguments... arguments) {
        constexpr Size own = sizeof...(Arguments) - 3;
        const std::tuple all(arguments...);
        return [&]<Size... Index>(std::index_sequence<Index...>) {
            bool is_blocking = false;
            if constexpr (Kind == Operation::read || Kind == Operation::write)
                is_blocking = std::get<1>(all) != CL_FALSE;
            if constexpr (Kind == Operation::launch) watch.before_launch(std::get<0>(all));
            return enqueue(
                Kind, queue, is_blocking, std::get<own>(all), std::get<own + 1>(all), std::get<own + 2>(all),
                [&](cl_event* event) {
                    return (next.*Member)(queue, std::get<Index>(all)..., std::get<own>(all),
                                          std::get<own + 1>(all), event);
                },
                [&](CallRecord& call) { Describe(call, std::get<Index>(all)...); });
        }(std::make_index_sequence<own>());
    };
}

void nothing_more(CallRecord& /*call*/) {}
void migration(CallRecord& /*call*/, cl_uint /*count*/, const cl_mem* /*objects*/,
               cl_mem_migration_flags /*flags*/) {}
void task(CallRecord& call, cl_kernel kernel) { call.kernel = handle_of(kernel); }

void range(CallRecord& call, cl_kernel kernel, cl_uint rank, Sizes offset, Sizes /*global*/,
           Sizes /*local*/) {
    call.kernel = handle_of(kernel);
    for (cl_uint axis = 0; offset != nullptr && axis < rank; axis++)
        call.work_offset = call.work_offset * 1'000'003 + offset[axis];
}

void buffer_transfer(CallRecord& call, cl_mem buffer, cl_bool /*blocks*/, Size offset, Size bytes,
                     const void* host) {
    transfer(call, part_of(buffer, offset, bytes), {handle_of(host), bytes});
}

void rectangle_transfer(CallRecord& call, cl_mem buffer, cl_bool /*blocks*/, Sizes origin, Sizes host_origin,
                        Sizes region, Size row, Size slice, Size host_row, Size host_slice,
                        const void* host) {
    transfer(call, rectangle_of(buffer, origin, region, row, slice),
             host_rectangle(host, host_origin, region, host_row, host_slice));
}

void image_transfer(CallRecord& call, cl_mem image, cl_bool /*blocks*/, Sizes origin, Sizes region, Size row,
                    Size slice, const void* host) {
    transfer(call, image_part(image, origin, region), host_image(host, image, region, row, slice));
}

void buffer_copy(CallRecord& call, cl_mem from, cl_mem to, Size from_offset, Size to_offset, Size bytes) {
    call.from = part_of(from, from_offset, bytes);
    call.to = part_of(to, to_offset, bytes);
}

void rectangle_copy(CallRecord& call, cl_mem from, cl_mem to, Sizes from_origin, Sizes to_origin,
                    Sizes region, Size from_row, Size from_slice, Size to_row, Size to_slice) {
    call.from = rectangle_of(from, from_origin, region, from_row, from_slice);
    call.to = rectangle_of(to, to_origin, region, to_row, to_slice);
}

void image_copy(CallRecord& call, cl_mem from, cl_mem to, Sizes from_origin, Sizes to_origin, Sizes region) {
    call.from = image_part(from, from_origin, region);
    call.to = image_part(to, to_origin, region);
}

void image_to_buffer(CallRecord& call, cl_mem from, cl_mem to, Sizes origin, Sizes region, Size offset) {
    call.from = image_part(from, origin, region);
    call.to = part_of(to, offset, bytes_in(from, region));
}

void buffer_to_image(CallRecord& call, cl_mem from, cl_mem to, Size offset, Sizes origin, Sizes region) {
    call.from = part_of(from, offset, bytes_in(to, region));
    call.to = image_part(to, origin, region);
}

void buffer_fill(CallRecord& call, cl_mem buffer, const void* /*pattern*/, Size /*pattern_bytes*/,
                 Size offset, Size bytes) {
    call.to = part_of(buffer, offset, bytes);
}
void image_fill(CallRecord& call, cl_mem image, const void* /*colour*/, Sizes origin, Sizes region) {
    call.to = image_part(image, origin, region);
}

void unmapping(CallRecord& call, cl_mem memory, void* pointer) {
    call.to = {handle_of(memory)};
    call.host.address = handle_of(pointer);
}

/// `to` is what the unmapping will write.
void mapping(CallRecord& call, cl_map_flags flags, const Part& part, const HostRange& host) {
    if ((flags & CL_MAP_WRITE_INVALIDATE_REGION) == 0) call.from = part;
    if ((flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0) call.to = part;
    call.is_for_reading = (flags & CL_MAP_READ) != 0;
    call.host = host;
}

void* map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, Size offset,
                 Size bytes, cl_uint count, const cl_event* waits, cl_event* wanted, cl_int* result) {
    void* pointer = nullptr;
    cl_int status = CL_SUCCESS;
    enqueue(
        Operation::map, queue, blocks != CL_FALSE, count, waits, wanted,
        [&](cl_event* event) {
            return pointer = next.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, bytes, count,
                                                     waits, event, &status),
                   status;
        },
        [&](CallRecord& call) {
            mapping(call, flags, part_of(buffer, offset, bytes), {handle_of(pointer), bytes});
        });
    if (result != nullptr) *result = status;
    return pointer;
}

void* map_image(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags, Sizes origin,
                Sizes region, Size* row, Size* slice, cl_uint count, const cl_event* waits, cl_event* wanted,
                cl_int* result) {
    void* pointer = nullptr;
    cl_int status = CL_SUCCESS;
    enqueue(
        Operation::map, queue, blocks != CL_FALSE, count, waits, wanted,
        [&](cl_event* event) {
            return pointer = next.clEnqueueMapImage(queue, image, blocks, flags, origin, region, row, slice,
                                                    count, waits, event, &status),
                   status;
        },
        [&](CallRecord& call) {
            mapping(call, flags, image_part(image, origin, region),
                    host_image(pointer, image, region, *row, slice == nullptr ? 0 : *slice));
        });
    if (result != nullptr) *result = status;
    return pointer;
}

cl_int note_barrier(cl_int status, cl_command_queue queue, cl_uint count, const cl_event* waits) {
    if (CallRecord call = watch.begin(Operation::barrier, queue, count, waits); status == CL_SUCCESS)
        watch.end(call);
    return status;
}

}  // namespace

#define UDOP_HOOK(name, kind, describe) hook<&Table::name, Operation::kind, describe>(table.name)

void hook_commands(cl_icd_dispatch& table) {
    UDOP_HOOK(clEnqueueNDRangeKernel, launch, range);
    UDOP_HOOK(clEnqueueTask, launch, task);
    UDOP_HOOK(clEnqueueReadBuffer, read, buffer_transfer);
    UDOP_HOOK(clEnqueueWriteBuffer, write, buffer_transfer);
    UDOP_HOOK(clEnqueueReadBufferRect, read, rectangle_transfer);
    UDOP_HOOK(clEnqueueWriteBufferRect, write, rectangle_transfer);
    UDOP_HOOK(clEnqueueReadImage, read, image_transfer);
    UDOP_HOOK(clEnqueueWriteImage, write, image_transfer);
    UDOP_HOOK(clEnqueueCopyBuffer, copy, buffer_copy);
    UDOP_HOOK(clEnqueueCopyBufferRect, copy, rectangle_copy);
    UDOP_HOOK(clEnqueueCopyImage, copy, image_copy);
    UDOP_HOOK(clEnqueueCopyImageToBuffer, copy, image_to_buffer);
    UDOP_HOOK(clEnqueueCopyBufferToImage, copy, buffer_to_image);
    UDOP_HOOK(clEnqueueFillBuffer, fill, buffer_fill);
    UDOP_HOOK(clEnqueueFillImage, fill, image_fill);
    UDOP_HOOK(clEnqueueUnmapMemObject, unmap, unmapping);
    UDOP_HOOK(clEnqueueMigrateMemObjects, other, migration);
    UDOP_HOOK(clEnqueueMarkerWithWaitList, marker, nothing_more);
    UDOP_HOOK(clEnqueueBarrierWithWaitList, barrier, nothing_more);
    table.clEnqueueMapBuffer = map_buffer;
    table.clEnqueueMapImage = map_image;
    table.clEnqueueMarker = [](cl_command_queue queue, cl_event* wanted) {
        if (wanted == nullptr) return next.clEnqueueMarker(queue, wanted);
        return enqueue(
            Operation::marker, queue, false, 0, nullptr, wanted,
            [&](cl_event* event) { return next.clEnqueueMarker(queue, event); }, nothing_more);
    };
    table.clEnqueueBarrier = [](cl_command_queue queue) {
        return note_barrier(next.clEnqueueBarrier(queue), queue, 0, nullptr);
    };
    table.clEnqueueWaitForEvents = [](cl_command_queue queue, cl_uint count, const cl_event* waits) {
        return note_barrier(next.clEnqueueWaitForEvents(queue, count, waits), queue, count, waits);
    };
}

}  // namespace udop::cltrace
