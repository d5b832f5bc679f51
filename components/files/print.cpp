#include <cstdio>

#include "text.hpp"

/// UDOP Print
/// Prints each token on standard output, after "`name` = " if there is a name. Characters are printed as text.
/// Of an array with more than `limit` elements only the corners are shown; 0 is no limit.
/// With `digits` = 0, numbers are exact.
/// TYPE T = char|int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double|complex64|complex128
/// + T[shape...] in
/// PARAM string name = ""
/// PARAM bool show_label = false
/// PARAM int digits = 6
/// PARAM int64 limit = 1000
/// EFFECTS
/// CATEGORY Files

namespace components {

// Nested brackets with a line for each row, as NumPy shows an array.
template <class Element>
class ArrayPrinter {
public:
    ArrayPrinter(std::string& text, const long* shape, int rank, int digits, bool abridged)
        : text_(text), shape_(shape), rank_(rank), digits_(digits), abridged_(abridged) {}

    void append(const Element* values, int axis) {
        constexpr long edge = 3;
        if (axis == rank_) return append_element(*values);
        if constexpr (std::is_same_v<Element, char>)
            if (axis + 1 == rank_) return append_characters(values, shape_[axis]);
        const long step = points_of(shape_, rank_, axis + 1);
        const std::string separator = axis + 1 == rank_ ? ", " : ",\n" + std::string(axis + 1, ' ');
        text_ += '[';
        for (long i = 0; i < shape_[axis]; i++) {
            if (i > 0) text_ += separator;
            if (abridged_ && i == edge && shape_[axis] > 2 * edge) {
                text_ += "..." + separator;
                i = shape_[axis] - edge;
            }
            append(values + i * step, axis + 1);
        }
        text_ += ']';
    }

private:
    // A zero ends the text, as in a buffer of fixed size.
    void append_characters(const char* characters, long count) {
        const std::string_view all(characters, count);
        text_ += all.substr(0, all.find('\0'));
    }

    void append_element(const Element& value) {
        if constexpr (std::is_same_v<Element, char>) {
            append_characters(&value, 1);
        } else if constexpr (std::is_arithmetic_v<Element>) {
            append_number(text_, value, digits_);
        } else {
            append_number(text_, value.real(), digits_);
            const std::size_t sign = text_.size();
            append_number(text_, value.imag(), digits_);
            if (text_[sign] != '-') text_.insert(sign, "+");
            text_ += 'j';
        }
    }

    std::string& text_;
    const long* shape_;
    int rank_;
    int digits_;
    bool abridged_;
};

void check_print(int digits) { check_digits(digits); }

/// KERNEL print_token
/// > Print
/// @cpu
/// SETUP check_print
/// FLAGS -O1
template <class T>
void print_token(const T* in, const long* shape, int shape_rank, const char* label, const char* name,
                 bool show_label, int digits, long limit) {
    std::string text = show_label ? as_one_line(label) + ": " : "";
    if (*name != '\0') text.append(name).append(" = ");
    if (shape_rank > 1 && !text.empty()) text.back() = '\n';
    const long points = points_of(shape, shape_rank);
    if (points == 0 && shape_rank > 1)
        text += "[]";
    else
        ArrayPrinter<T>(text, shape, shape_rank, digits, limit > 0 && points > limit).append(in, 0);
    text += '\n';
    std::fwrite(text.data(), 1, text.size(), stdout);  // One call, so that no other node's line cuts in.
}

}  // namespace components
