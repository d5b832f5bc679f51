#include "editor/run/token_file.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "base/error.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {

template <class Element>
std::string exact_text(Element value) {
    if constexpr (std::is_same_v<Element, char>) {
        return value >= ' ' && value <= '~' ? fmt::format("'{}'", value) : std::to_string(value);
    } else if constexpr (std::is_integral_v<Element>) {
        return std::to_string(value);
    } else if constexpr (std::is_floating_point_v<Element>) {
        return std::isnan(value) ? "NaN" : fmt::format("{}", value);
    } else {
        return fmt::format("{} {} {}i", exact_text(value.real()), value.imag() < 0 ? '-' : '+',
                           exact_text(std::abs(value.imag())));
    }
}

}  // namespace

TokenFile::TokenFile(const std::filesystem::path& path) : header_(read_npy_header(path)), file_(qt(path)) {
    if (header_.fortran_order || header_.byte_swapped)
        throw Error(path.string() + " is not in the order in which a probe writes");
    if (header_.shape.rank() == 0) header_.shape = {1};
    const uchar* bytes = file_.open(QFile::ReadOnly) ? file_.map(0, file_.size()) : nullptr;
    if (bytes == nullptr)
        throw Error("cannot read " + path.string() + ": " + file_.errorString().toStdString());
    elements_ = bytes + header_.data_offset;
}

template <class Element>
Element TokenFile::element(long index) const {
    Element value;
    std::memcpy(&value, elements_ + index * sizeof value, sizeof value);
    return value;
}

double TokenFile::number(long index, Part part) const {
    return visit_element(type(), [&]<class Element>(Element) -> double {
        if constexpr (std::is_arithmetic_v<Element>) {
            return static_cast<double>(element<Element>(index));
        } else {
            const std::complex<double> value = element<Element>(index);
            if (part == Part::magnitude) return std::abs(value);
            if (part == Part::phase) return std::arg(value);
            return part == Part::real ? value.real() : value.imag();
        }
    });
}

QString TokenFile::text(long index) const {
    return qt(
        visit_element(type(), [&]<class Element>(Element) { return exact_text(element<Element>(index)); }));
}

Slice::Slice(std::shared_ptr<const TokenFile> token, const Point& at, int row_axis, int column_axis,
             Part part)
    : token_(std::move(token)), row_axis_(row_axis), column_axis_(column_axis), part_(part) {
    long step = 1;
    for (int axis = at.rank() - 1; axis >= 0; axis--) {
        if (axis == row_axis) row_step_ = step;
        if (axis == column_axis) column_step_ = step;
        if (axis != row_axis && axis != column_axis) first_ += at[axis] * step;
        step *= token_->shape()[axis];
    }
}

QString Slice::reading(long row, long column) const {
    return qt(to_string(unravel(index(row, column), token_->shape()))) + " = " + text(row, column);
}

}  // namespace udop::editor
