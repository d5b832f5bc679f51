#include "verifier/examiner/arena.hpp"

#include <sys/mman.h>

#include <cstring>
#include <new>

#include "verifier/examiner/tripwire.hpp"

namespace udop::examiner {
namespace {

long round_up(long bytes, long unit) { return (bytes + unit - 1) / unit * unit; }

long whole_pages(long bytes) { return round_up(bytes, static_cast<long>(page_size())); }

Point last_point(const Box& box) { return translate(box, Point::filled(box.rank(), -1)).end; }

void protect(std::span<std::byte> pages, int access) {
    if (mprotect(pages.data(), pages.size(), access) != 0) throw std::bad_alloc();
}

void copy_bytes(Device& device, std::byte* to, const std::byte* from, std::size_t count) {
    device.copy({.to = to, .from = from, .width = static_cast<long>(count)});
    device.synchronize();
}

}  // namespace

Arena::Arena(const Port& port, const Point& shape, const Box& present, const Staging& staging, int ordinal,
             Memory& host, Memory& memory)
    : type_(port.type),
      size_(static_cast<long>(size_of(type_))),
      present_(present),
      poison_(staging.poison),
      memory_(memory) {
    const bool on_gpu = memory.device() != nullptr;
    geometry_ =
        lay_out(port, shape, present,
                on_gpu && staging.spacing == Spacing::fenced ? Spacing::padded : staging.spacing, ordinal);
    reserve(shape, staging, on_gpu);
    on_host_.emplace(host, first_, type_, geometry_.shown, geometry_.strides);
    if (geometry_.fenced_axis == none)
        open(geometry_.shown, margin_);
    else
        open_rows();
}

Arena::~Arena() { munmap(region_.data(), region_.size()); }

void Arena::reserve(const Point& shape, const Staging& staging, bool has_margins) {
    const Box& shown = geometry_.shown;
    const long widest_stride = shown.rank() > 0 ? geometry_.strides[0] * size_ : size_;
    if (has_margins) margin_ = whole_pages(std::min(4 * widest_stride, 4 * mebibyte) + 1);

    // Whatever a kernel takes for the array, with these strides or with dense ones, lies within the guards.
    const Box array = hull(Box::of_shape(shape), shown);
    const long beyond = whole_pages(std::min(32 * widest_stride, 1024 * mebibyte) + 16 * mebibyte);
    const long before = whole_pages(std::max(-geometry_.offset_of(array.begin), 0L) * size_) + beyond;
    const long after =
        whole_pages(std::max(geometry_.offset_of(last_point(array)) + 1, array.volume()) * size_) + beyond;
    void* mapping =
        mmap(nullptr, before + after, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    region_ = {static_cast<std::byte*>(mapping), static_cast<std::size_t>(before + after)};

    first_ = region_.data() + before;
    if (!staging.flush_end || has_margins || shown.empty()) return;
    long bytes = (geometry_.offset_of(last_point(shown)) + 1) * size_;
    // A kernel may count on the alignment that the runtime gives a dense array.
    if (geometry_.fenced_axis == none) bytes = round_up(bytes, Memory::alignment);
    first_ += whole_pages(bytes) - bytes;
}

void Arena::open_rows() {
    const int axes = geometry_.fenced_axis;
    Box starts = present_;
    for (int axis = axes; axis < starts.rank(); axis++) starts.end[axis] = starts.begin[axis] + 1;
    for_each_point(starts, [&](const Point& start) {
        Box row{start, present_.end};
        for (int axis = 0; axis < axes; axis++) row.end[axis] = start[axis] + 1;
        open(row, 0);
    });
}

void Arena::open(const Box& box, long margin) {
    const long begin = address_of(box.begin) - region_.data();
    const long end = box.empty() ? begin : address_of(last_point(box)) + size_ - region_.data();
    const long first_page = begin - begin % static_cast<long>(page_size()) - margin;
    const std::span pages = region_.subspan(first_page, whole_pages(end) + margin - first_page);
    protect(pages, PROT_READ | PROT_WRITE);
    if (std::ssize(pages) > 4 * mebibyte) madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
    if (poison_ != Poison::zero) fill(pages, type_, poison_);
    open_.push_back(pages);
}

std::byte* Arena::address_of(const Point& at) const { return first_ + geometry_.offset_of(at) * size_; }

Point Arena::point_at(const std::byte* address) const {
    return geometry_.point_at((address - region_.data()) / size_ - (first_ - region_.data()) / size_);
}

void Arena::put(const Block& source) { copy_box(source, *on_host_, present_); }

const Block& Arena::hand_over(bool read_only) {
    if (Device* device = memory_.device()) {
        const std::span pages = open_.front();
        on_gpu_.emplace(memory_.acquire(pages.size()), first_ - pages.data(), type_, geometry_.shown,
                        geometry_.strides);
        copy_bytes(*device, on_gpu_->buffer().data(), pages.data(), pages.size());
        return *on_gpu_;
    }
    if (read_only)
        for (const std::span pages : open_) protect(pages, PROT_READ);
    return *on_host_;
}

void Arena::fetch(std::byte* to) const {
    copy_bytes(*memory_.device(), to, on_gpu_->buffer().data(), open_.front().size());
}

std::optional<Point> Arena::altered_point() const {
    if (!on_gpu_) return std::nullopt;
    const std::span given = open_.front();
    std::vector<std::byte> now(given.size());
    fetch(now.data());
    if (std::memcmp(given.data(), now.data(), now.size()) == 0) return std::nullopt;
    return point_at(&*std::ranges::mismatch(given, now).in1);
}

std::optional<Point> Arena::take(Block& target) {
    if (on_gpu_) fetch(open_.front().data());
    copy_box(*on_host_, target, present_);
    fill(*on_host_, present_, poison_);
    for (const std::span pages : open_)
        if (const std::byte* written = find_other_than(poison_, pages, type_)) return point_at(written);
    return std::nullopt;
}

}  // namespace udop::examiner
