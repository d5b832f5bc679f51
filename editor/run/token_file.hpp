#pragma once

#include <QFile>
#include <QString>
#include <filesystem>
#include <memory>

#include "base/npy.hpp"

namespace udop::editor {

/// What a plot shows of a complex number. A real one is its own real part.
enum class Part { real, imaginary, magnitude, phase };

/// A probe's .npy file, mapped into memory. It stays readable once the file is removed.
class TokenFile {
public:
    /// Throws Error.
    explicit TokenFile(const std::filesystem::path& path);

    [[nodiscard]] ElementType type() const { return header_.type; }
    [[nodiscard]] const Point& shape() const { return header_.shape; }
    [[nodiscard]] long size() const { return Box::of_shape(shape()).volume(); }

    /// Both count elements in row-major order.
    [[nodiscard]] double number(long index, Part part) const;
    /// With as many digits as it takes to be exact.
    [[nodiscard]] QString text(long index) const;

private:
    template <class Element>
    [[nodiscard]] Element element(long index) const;

    NpyHeader header_;
    QFile file_;
    const uchar* elements_ = nullptr;
};

/// A plane or a line through a token that has points. A line is one row.
class Slice {
public:
    static constexpr int no_axis = -1;

    /// `at` gives the position on the other axes.
    Slice(std::shared_ptr<const TokenFile> token, const Point& at, int row_axis, int column_axis, Part part);

    [[nodiscard]] long rows() const { return row_axis_ == no_axis ? 1 : token_->shape()[row_axis_]; }
    [[nodiscard]] long columns() const { return token_->shape()[column_axis_]; }
    [[nodiscard]] bool is_line() const { return row_axis_ == no_axis; }

    [[nodiscard]] double number(long row, long column) const {
        return token_->number(index(row, column), part_);
    }
    [[nodiscard]] QString text(long row, long column) const { return token_->text(index(row, column)); }
    /// "[3][0][17] = 0.25".
    [[nodiscard]] QString reading(long row, long column) const;

private:
    [[nodiscard]] long index(long row, long column) const {
        return first_ + row * row_step_ + column * column_step_;
    }

    std::shared_ptr<const TokenFile> token_;
    int row_axis_;
    int column_axis_;
    Part part_;
    long first_ = 0;
    long row_step_ = 0;
    long column_step_ = 0;
};

}  // namespace udop::editor
