#include <algorithm>
#include <cmath>
#include <vector>

#include "show.h"

namespace physics {
constexpr int count = 200;
double damping = 0.5;

struct Vector {
    double x, y;
};

Vector operator+(const Vector& a, const Vector& b) { return {a.x + b.x, a.y + b.y}; }
void scale(Vector& v, double factor = 2) { v.x *= factor * damping; }

template <class T>
T squared(T value) {
    return value * value;
}
}  // namespace physics

static double step(physics::Vector* points, const physics::Vector& push, double& top) {
    double sum = 0, most = 0;
#pragma omp parallel for reduction(+ : sum) reduction(max : most)
    for (int i = 0; i < physics::count; i++) {
        physics::Vector& point = points[i];
        point = point + push;
        physics::scale(point);
        sum += std::sqrt(physics::squared(point.x)) + std::abs(static_cast<float>(point.y)) +
               std::min(i + 150, physics::count);
        most = std::max(most, point.y);
    }
    top = most;
    return sum;
}

int main() {
    auto* points = new physics::Vector[physics::count]();
    double top = 0;
    for (int round = 0; round < 3; round++) {
        std::vector<double> scratch(physics::count, round);
        double* values = scratch.data();
        const double sum = step(points, {1, 2}, top);
#pragma omp parallel for
        for (int i = 0; i < physics::count; i++) values[i] += points[i].x + sum;
        if (round > 0) show("values", values, physics::count);
    }
    printf("%g %g\n", top, points[5].y);
    delete[] points;
}
