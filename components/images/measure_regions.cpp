#include <cmath>
#include <unordered_map>
#include <vector>

#include "../support/extent.hpp"
#include "runs.hpp"
#include "window.hpp"

/// UDOP MeasureRegions
/// Makes a table with a row for each label above 0, in their order, and a column for each of `measures`:
/// label, area, centroid_y, centroid_x, top, left, height, width, major_axis, minor_axis, eccentricity,
/// and of `image` under the label, sum, mean, min and max.
/// TYPE T = uint8|uint16|int32|float|double
/// + int32[H][W]  in
/// + T[H][W]      image
/// - double[R][C] out
/// PARAM string measures = "label,area,centroid_y,centroid_x,mean"
/// PURE
/// CATEGORY Images

namespace components {

// clang-format off
enum class Measure {
    label, area, centroid_y, centroid_x, top, left, height, width, major_axis, minor_axis, eccentricity,
    sum, mean, min, max
};
// clang-format on

inline std::vector<Measure> measures_in(std::string_view list) {
    std::vector<Measure> measures;
    for (std::size_t begin = 0, end = 0; begin <= list.size(); begin = end + 1) {
        end = std::min(list.find(',', begin), list.size());
        std::string_view name = list.substr(begin, end - begin);
        while (name.starts_with(' ')) name.remove_prefix(1);
        while (name.ends_with(' ')) name.remove_suffix(1);
        measures.push_back(
            choose<Measure>("measure", name,
                            {"label", "area", "centroid_y", "centroid_x", "top", "left", "height", "width",
                             "major_axis", "minor_axis", "eccentricity", "sum", "mean", "min", "max"}));
    }
    return measures;
}

// Its moments are about its first pixel, so that they stay exact far from the image's corner.
class MeasuredRegion {
public:
    MeasuredRegion(std::int32_t label, long y, long x)
        : label_(label), first_x_(x), rows_{y, y}, columns_{x, x} {}

    [[nodiscard]] std::int32_t label() const { return label_; }

    // Runs come in reading order.
    template <class T>
    void add(long y, Span run, const T* row) {
        const double count = run.size();
        const double down = y - rows_.begin;
        const double middle = run.begin - first_x_ + (count - 1) / 2;
        area_ += count;
        y_ += count * down;
        x_ += count * middle;
        yy_ += count * down * down;
        xy_ += count * down * middle;
        xx_ += count * middle * middle + count * (count * count - 1) / 12;
        rows_.end = y + 1;
        columns_ = {std::min(columns_.begin, run.begin), std::max(columns_.end, run.end)};

        double sum = 0;
        double low = low_;
        double high = high_;
        for (long x = run.begin; x < run.end; x++) {
            const double pixel = row[x];
            sum += pixel;
            low = pixel < low ? pixel : low;
            high = pixel > high ? pixel : high;
        }
        sum_ += sum;
        low_ = low;
        high_ = high;
    }

    [[nodiscard]] double get(Measure measure) const {
        // clang-format off
        switch (measure) {
            case Measure::label: return label_;
            case Measure::area: return area_;
            case Measure::centroid_y: return (rows_.begin * area_ + y_) / area_;
            case Measure::centroid_x: return (first_x_ * area_ + x_) / area_;
            case Measure::top: return rows_.begin;
            case Measure::left: return columns_.begin;
            case Measure::height: return rows_.size();
            case Measure::width: return columns_.size();
            case Measure::major_axis: return 4 * std::sqrt(variance(+1));
            case Measure::minor_axis: return 4 * std::sqrt(variance(-1));
            case Measure::eccentricity: return area_ > 1 ? std::sqrt(1 - variance(-1) / variance(+1)) : 0;
            case Measure::sum: return sum_;
            case Measure::mean: return sum_ / area_;
            case Measure::min: return low_;
            case Measure::max: return high_;
        }
        // clang-format on
        throw std::logic_error("unknown measure");
    }

private:
    // Along the major axis for +1, and the minor for -1.
    [[nodiscard]] double variance(int sign) const {
        const double yy = (yy_ - y_ * y_ / area_) / area_;
        const double xx = (xx_ - x_ * x_ / area_) / area_;
        const double xy = (xy_ - x_ * y_ / area_) / area_;
        return std::max(0.0, (xx + yy) / 2 + sign * std::sqrt((xx - yy) * (xx - yy) / 4 + xy * xy));
    }

    std::int32_t label_;
    long first_x_;
    Span rows_, columns_;
    double area_ = 0, y_ = 0, x_ = 0, yy_ = 0, xy_ = 0, xx_ = 0;
    double sum_ = 0, low_ = highest<double>, high_ = lowest<double>;
};

class RegionTable {
public:
    explicit RegionTable(std::vector<Measure> measures) : measures_(std::move(measures)) {}

    template <class T>
    void survey(const std::int32_t* labels, const T* image, long height, long width) {
        regions_.clear();
        strays_.clear();
        for (long y = 0; y < height; y++) {
            const std::int32_t* row = labels + y * width;
            for_each_run(
                row, width, [](std::int32_t label) { return label; },
                [&](long begin, long end) {
                    if (row[begin] > 0)
                        region_of(row[begin], y, begin).add(y, {begin, end}, image + y * width);
                });
        }
        if (!strays_.empty())
            std::sort(regions_.begin(), regions_.end(),
                      [](const MeasuredRegion& one, const MeasuredRegion& other) {
                          return one.label() < other.label();
                      });
    }

    [[nodiscard]] long rows() const { return std::ssize(regions_); }
    [[nodiscard]] long columns() const { return std::ssize(measures_); }

    void write(double* cells) const {
        for (const MeasuredRegion& region : regions_)
            for (const Measure measure : measures_) *cells++ = region.get(measure);
    }

private:
    // Labels that first appear as 1, 2, 3…, as Label's do, are their own index. Any others are looked up.
    MeasuredRegion& region_of(std::int32_t label, long y, long x) {
        long index = label - 1;
        const bool is_in_place =
            index < rows() ? regions_[index].label() == label : index == rows() && strays_.empty();
        if (!is_in_place) index = strays_.try_emplace(label, rows()).first->second;
        return index < rows() ? regions_[index] : regions_.emplace_back(label, y, x);
    }

    std::vector<Measure> measures_;
    std::vector<MeasuredRegion> regions_;
    std::unordered_map<std::int32_t, long> strays_;
};

void measure_regions_setup(RegionTable** state, const char* measures) {
    *state = new RegionTable(measures_in(measures));
}

void measure_regions_finish(RegionTable* state) { delete state; }

template <class T>
void measure_regions_shape(RegionTable* state, const std::int32_t* in, const T* image, long H, long W,
                           long* R, long* C) {
    state->survey(in, image, H, W);
    set_extent(R, state->rows(), "R", "the number of regions");
    set_extent(C, state->columns(), "C", "the number of measures");
}

/// KERNEL measure_regions_cpu
/// > MeasureRegions
/// @cpu
/// SETUP measure_regions_setup
/// SHAPE measure_regions_shape
/// FINISH measure_regions_finish
void measure_regions_cpu(const RegionTable* state, double* out) { state->write(out); }

}  // namespace components
