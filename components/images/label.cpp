#include "label.hpp"

#include <vector>

#include "runs.hpp"

namespace components {

// Joins the runs that touch into trees. A run's parent always comes before it, so a root is an object's first run.
class Labeller {
public:
    explicit Labeller(bool connects_corners) : reach_(connects_corners ? 1 : 0) {}

    template <class T>
    void find_runs(const T* mask, long height, long width) {
        runs_.clear();
        std::int32_t above = 0;
        for (long y = 0; y < height; y++) {
            const auto row_start = static_cast<std::int32_t>(runs_.size());
            for_each_run(
                mask + y * width, width, [](T pixel) -> std::uint8_t { return pixel != 0 ? 1 : 0; },
                [&](long begin, long end) {
                    const auto run = static_cast<std::int32_t>(runs_.size());
                    runs_.push_back({static_cast<std::int32_t>(y), static_cast<std::int32_t>(begin),
                                     static_cast<std::int32_t>(end), run});
                    while (above < row_start && runs_[above].end <= begin - reach_) above++;
                    for (std::int32_t other = above; other < row_start && runs_[other].begin < end + reach_;
                         other++)
                        join(run, other);
                });
            above = row_start;
        }
    }

    // Returns the number of objects.
    std::int32_t paint(std::int32_t* labels, long height, long width) {
        std::int32_t objects = 0;
        long next = 0;
        for (long y = 0; y < height; y++) {
            std::int32_t* row = labels + y * width;
            std::fill_n(row, width, 0);
            for (; next < std::ssize(runs_) && runs_[next].y == y; next++) {
                Run& run = runs_[next];
                run.link = run.link == next ? ++objects : runs_[run.link].link;
                std::fill(row + run.begin, row + run.end, run.link);
            }
        }
        return objects;
    }

private:
    struct Run {
        std::int32_t y, begin, end;
        std::int32_t link;  // Its parent, and once it is painted, its label.
    };

    std::int32_t root_of(std::int32_t run) {
        while (runs_[run].link != run) {
            runs_[run].link = runs_[runs_[run].link].link;
            run = runs_[run].link;
        }
        return run;
    }

    void join(std::int32_t one, std::int32_t other) {
        const std::int32_t first = root_of(one);
        const std::int32_t second = root_of(other);
        runs_[std::max(first, second)].link = std::min(first, second);
    }

    long reach_;
    std::vector<Run> runs_;
};

void label_setup(Labeller** state, int connectivity) {
    *state = new Labeller(connects_corners(connectivity));
}

void label_finish(Labeller* state) { delete state; }

/// KERNEL label_cpu
/// > Label
/// @cpu
/// SETUP label_setup
/// FINISH label_finish
template <class T>
void label_cpu(Labeller* state, const T* in, std::int32_t* out, std::int32_t* objects, long H, long W) {
    check_labelled_size(H, W);
    state->find_runs(in, H, W);
    *objects = state->paint(out, H, W);
}

}  // namespace components
