#include "verifier/examiner/elements.hpp"

#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

namespace udop::examiner {
namespace {

template <class Element>
Element poison_value(Poison poison) {
    if constexpr (!std::is_arithmetic_v<Element>) {
        const auto part = poison_value<typename Element::value_type>(poison);
        return {part, part};
    } else if constexpr (std::is_integral_v<Element>) {
        using Limits = std::numeric_limits<Element>;
        const std::array values{Element{}, static_cast<Element>(0xA5A5A5A5A5A5A5A5), Limits::max(),
                                Limits::lowest()};
        return values.at(static_cast<int>(poison));
    } else {
        // No kernel makes a NaN with this payload, so one that writes a NaN is seen to have written.
        const std::array values{0.0, std::nan("0x5A5A500000000"), 1e30, -1e30};
        return static_cast<Element>(values.at(static_cast<int>(poison)));
    }
}

template <class Element>
bool same_bits(const Element& a, const Element& b) {
    return std::memcmp(&a, &b, sizeof a) == 0;  // NOLINT(bugprone-suspicious-memory-comparison)
}

template <class Element>
double magnitude(Element value) {
    if constexpr (std::is_arithmetic_v<Element>) {
        return std::abs(static_cast<double>(value));
    } else {
        return std::abs(std::complex<double>(value));
    }
}

template <class Element>
bool are_alike(Element a, Element b, const Slack& slack) {
    if (same_bits(a, b)) return true;
    if constexpr (std::is_integral_v<Element>) {
        return false;
    } else {
        const double size = magnitude(a) + magnitude(b);
        if (std::isfinite(size))
            return !slack.is_none() && magnitude(a - b) <= slack.relative * size / 2 + slack.absolute;
        if constexpr (std::is_arithmetic_v<Element>) {
            return std::isnan(a) && std::isnan(b);
        } else {
            return are_alike(a.real(), b.real(), slack) && are_alike(a.imag(), b.imag(), slack);
        }
    }
}

/// Calls `visit` with the magnitude of each finite element of `a`, less that of `b` if there is one.
template <class Visitor>
void for_each_magnitude(const Block& a, const Block* b, Visitor visit) {
    visit_element(a.type(), [&]<class Element>(Element) {
        for_each_row(a.box(), [&](const Point& first, long length) {
            const std::span row = row_of<Element>(a, first, length);
            const std::span other = b != nullptr ? row_of<Element>(*b, first, length) : std::span<Element>();
            for (long index = 0; index < length; index++) {
                const double size =
                    b != nullptr ? magnitude(row[index] - other[index]) : magnitude(row[index]);
                if (std::isfinite(size)) visit(size);
            }
        });
    });
}

double largest(const Block& a, const Block* b) {
    double most = 0;
    for_each_magnitude(a, b, [&](double size) { most = std::max(most, size); });
    return most;
}

template <class Element>
std::string text_of(Element value) {
    if constexpr (std::is_arithmetic_v<Element>) {
        std::array<char, 32> digits{};
        return {digits.data(), std::to_chars(digits.begin(), digits.end(), +value).ptr};
    } else {
        return "(" + text_of(value.real()) + ", " + text_of(value.imag()) + ")";
    }
}

}  // namespace

void fill(std::span<std::byte> bytes, ElementType type, Poison poison) {
    visit_element(type, [&]<class Element>(Element) {
        std::fill_n(reinterpret_cast<Element*>(bytes.data()), bytes.size() / sizeof(Element),
                    poison_value<Element>(poison));
    });
}

void fill(Block& block, const Box& box, Poison poison) {
    for_each_row(box, [&](const Point& first, long length) {
        fill({block.address(first), length * size_of(block.type())}, block.type(), poison);
    });
}

const std::byte* find_other_than(Poison poison, std::span<const std::byte> bytes, ElementType type) {
    // Sixteen bytes hold a whole number of any elements, and the rest must repeat them.
    alignas(16) std::array<std::byte, 16> unit{};
    fill(unit, type, poison);
    const auto repeats = [&] {
        return std::memcmp(bytes.data(), unit.data(), unit.size()) == 0 &&
               std::memcmp(bytes.data(), bytes.data() + unit.size(), bytes.size() - unit.size()) == 0;
    };
    if (bytes.size() >= unit.size() && repeats()) return nullptr;
    for (std::size_t index = 0; index < bytes.size(); index++)
        if (bytes[index] != unit[index % unit.size()]) return &bytes[index];
    return nullptr;
}

bool holds(const Block& block, const Point& at, Poison poison) {
    return find_other_than(poison, {block.address(at), size_of(block.type())}, block.type()) == nullptr;
}

std::optional<Point> first_mismatch(const Block& found, const Block& expected, const Slack& slack) {
    std::optional<Point> mismatch;
    visit_element(found.type(), [&]<class Element>(Element) {
        for_each_row(found.box(), [&](Point at, long length) {
            const std::span a = row_of<Element>(found, at, length), b = row_of<Element>(expected, at, length);
            if (mismatch || std::memcmp(a.data(), b.data(), a.size_bytes()) == 0) return;
            long index = 0;
            while (index < length && are_alike(a[index], b[index], slack)) index++;
            if (index == length) return;
            if (index > 0) at[at.rank() - 1] += index;
            mismatch = at;
        });
    });
    return mismatch;
}

double mean_magnitude(const Block& block) {
    double mean = 0;
    const auto count = static_cast<double>(block.box().volume());
    for_each_magnitude(block, nullptr, [&](double size) { mean += size / count; });
    return mean;
}

double largest_magnitude(const Block& block) { return largest(block, nullptr); }

double largest_gap(const Block& a, const Block& b) { return largest(a, &b); }

bool is_finite(const Block& block, const Point& at) {
    return visit_element(block.type(), [&]<class Element>(Element) {
        return std::isfinite(magnitude(row_of<Element>(block, at, 1).front()));
    });
}

std::string element_text(const Block& block, const Point& at) {
    return visit_element(
        block.type(), [&]<class Element>(Element) { return text_of(row_of<Element>(block, at, 1).front()); });
}

}  // namespace udop::examiner
