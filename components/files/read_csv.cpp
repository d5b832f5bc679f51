#include <strings.h>

#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "../support/extent.hpp"
#include "csv_records.hpp"

/// UDOP ReadCsv
/// Reads a table of numbers from delimited text, as one token or as tokens of `rows` rows. An empty cell is NaN.
/// `columns` picks some by name or by number from 0, as in "time, u". `skip` passes over lines above the table.
/// The `delimiter` and the `header` (auto, yes or no) are found from the first lines, unless they are given.
/// While `path` is empty, the table is `text`.
/// TYPE T = int32|int64|float|double default(double)
/// - T[R][C] out
/// PARAM path path = ""
/// PARAM string text = ""
/// PARAM string columns = ""
/// PARAM int64 rows = 0
/// PARAM int64 skip = 0
/// PARAM string header = "auto"
/// PARAM string delimiter = "auto"
/// PARAM string decimal = "."
/// STREAM
/// CATEGORY Files

namespace components {

inline bool is_missing(const std::string& cell) {
    for (const char* word : {"", "NA", "N/A", "#N/A", "null", "None"})
        if (strcasecmp(cell.c_str(), word) == 0) return true;
    return false;
}

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

// It also takes a plus sign, a typeset minus and Fortran's 1.0D+00, and as an integer 12.0 or 1e3.
template <class Number>
std::optional<Number> number_in(const std::string& cell, char decimal) {
    if (decimal != '.' && cell.find('.') != std::string::npos) return std::nullopt;
    if (const auto plain = whole_text_as<Number>(cell)) return plain;
    std::string text = cell;
    if (text.starts_with("−")) text.replace(0, std::strlen("−"), "-");
    if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
    for (char& letter : text)
        letter = letter == decimal ? '.' : letter == 'D' || letter == 'd' ? 'e' : letter;
    if (const auto mended = whole_text_as<Number>(text)) return mended;
    const auto wide = whole_text_as<long double>(text);
    using Limits = std::numeric_limits<Number>;
    if (!wide || *wide < Limits::lowest() || *wide > Limits::max()) return std::nullopt;
    if (Limits::is_integer && *wide != std::trunc(*wide)) return std::nullopt;
    return static_cast<Number>(*wide);
}

inline char delimiter_named(const std::string& name) {
    if (name == "auto") return CsvRecords::unknown;
    if (name == "tab") return '\t';
    if (name == "space") return CsvRecords::blanks;
    if (name.size() == 1 && name != "\"") return name[0];
    throw std::runtime_error("delimiter is \"" + name + "\"; give one character, or auto, tab or space");
}

inline char decimal_named(const std::string& name) {
    if (name == "." || name == ",") return name[0];
    throw std::runtime_error("decimal is \"" + name + "\"; give a point or a comma");
}

struct CsvOptions {
    std::vector<std::string> columns;
    long rows, skip;
    std::string header;
    char delimiter, decimal;
};

template <class Number>
class CsvReader {
public:
    CsvReader(const char* path, const char* text, CsvOptions options)
        : options_(std::move(options)),
          records_(path, text, options_.skip, options_.delimiter, options_.decimal) {
        if (!records_.read(cells_)) records_.fail("it holds no table");
        const bool has_header = first_record_is_header();
        width_ = cells_.size();
        if (has_header) names_ = cells_;
        while (cells_[width_ - 1].empty()) width_--;  // Some programs end each line with a delimiter.
        for (const std::string& column : options_.columns) chosen_.push_back(position_of(column));
        for (long column = 0; options_.columns.empty() && column < width_; column++)
            chosen_.push_back(column);
        holds_record_ = !has_header;
    }

    // A file that is read as one token gives that even without rows.
    bool read_token(long& rows, long& columns) {
        values_.clear();
        for (rows = 0; options_.rows == 0 || rows < options_.rows; rows++) {
            if (!std::exchange(holds_record_, false) && !records_.read(cells_)) break;
            add_row();
        }
        columns = std::ssize(chosen_);
        const bool is_first = std::exchange(is_first_, false);
        return rows > 0 || (is_first && options_.rows == 0);
    }

    void copy_to(Number* out) const {
        for (const Number value : values_) *out++ = value;
    }

private:
    static constexpr const char* skip_hint =
        "if there are lines above the header, pass over them with `skip`";

    // A record of numbers and other cells could be either, and a wrong guess would lose a row or invent one.
    [[nodiscard]] bool first_record_is_header() const {
        if (options_.header != "auto") return options_.header == "yes";
        for (const std::string& column : options_.columns)
            if (!whole_text_as<long>(column)) return true;
        bool numbers = false;
        bool words = cells_[0].empty();  // As over the index that pandas writes.
        for (const std::string& cell : cells_) {
            if (is_missing(cell)) continue;
            (number_in<double>(cell, '.') || number_in<double>(cell, ',') ? numbers : words) = true;
        }
        if (numbers && words)
            records_.fail_here("may be a header or a row; set `header` to yes or no, and " +
                               std::string(skip_hint));
        return words;
    }

    [[nodiscard]] long position_of(const std::string& column) const {
        long found = -1;
        for (long i = 0; i < std::ssize(names_); i++) {
            if (names_[i] != column) continue;
            if (found >= 0) records_.fail("two columns are named \"" + column + "\"; pick one by its number");
            found = i;
        }
        if (found < 0) found = whole_text_as<long>(column).value_or(-1);
        if (found >= 0 && found < width_) return found;
        records_.fail("it has no column \"" + column + "\", only " +
                      (names_.empty() ? "0 to " + std::to_string(width_ - 1) : list_text(names_)) + "; " +
                      skip_hint);
    }

    void add_row() {
        long count = std::ssize(cells_);
        while (count > width_ && cells_[count - 1].empty()) count--;
        if (count != width_)
            records_.fail_here("has " + std::to_string(count) + " cells, but the table starts with " +
                               std::to_string(width_) + "; check `delimiter` and `decimal`, and " +
                               skip_hint);
        for (const long column : chosen_) {
            std::optional<Number> value = number_in<Number>(cells_[column], options_.decimal);
            if (!value && std::is_floating_point_v<Number> && is_missing(cells_[column]))
                value = std::numeric_limits<Number>::quiet_NaN();
            if (!value) refuse(column);
            values_.push_back(*value);
        }
    }

    [[noreturn]] void refuse(long column) const {
        constexpr std::size_t most_shown = 40;
        const std::string& cell = cells_[column];
        const char other = options_.decimal == '.' ? ',' : '.';
        const std::string name =
            names_.empty() || names_[column].empty() ? std::to_string(column) : names_[column];
        std::string fault = "is no number; leave the column out with `columns`, or " + std::string(skip_hint);
        if (is_missing(cell) || number_in<double>(cell, options_.decimal))
            fault = "does not fit the type T; set T to double";
        else if (number_in<double>(cell, other))
            fault = std::string("is no number; if '") + other + "' is the decimal mark, set `decimal` to it";
        records_.fail_here("has \"" + cell.substr(0, most_shown) + "\" in column " + name + ", which " +
                           fault);
    }

    CsvOptions options_;
    CsvRecords records_;
    std::vector<std::string> names_, cells_;
    long width_ = 0;
    std::vector<long> chosen_;
    bool holds_record_ = false;
    bool is_first_ = true;
    std::vector<Number> values_;
};

template <class T>
void open_csv_reader(void** state, const char* path, const char* text, const char* columns, long rows,
                     long skip, const char* header, const char* delimiter, const char* decimal) {
    const CsvOptions options{list_items(columns),   rows, skip, header, delimiter_named(delimiter),
                             decimal_named(decimal)};
    if (rows < 0 || skip < 0) throw std::runtime_error("rows and skip cannot be negative");
    if (options.header != "auto" && options.header != "yes" && options.header != "no")
        throw std::runtime_error("header is \"" + options.header + "\"; choose auto, yes or no");
    *state = new CsvReader<T>(path, text, options);
}

template <class T>
void close_csv_reader(void* state) {
    delete static_cast<CsvReader<T>*>(state);
}

template <class T>
int measure_csv(long* R, long* C, const char* path, void* state) {
    long rows = 0, columns = 0;
    if (!static_cast<CsvReader<T>*>(state)->read_token(rows, columns)) return UDOP_END;
    const char* source = *path != '\0' ? path : "`text`";
    set_extent(R, rows, "R", source);
    set_extent(C, columns, "C", source);
    return 0;
}

/// KERNEL read_csv
/// > ReadCsv
/// @cpu
/// SETUP open_csv_reader
/// FINISH close_csv_reader
/// SHAPE measure_csv
/// FLAGS -O1
template <class T>
void read_csv(T* out, const char* path, char* label, void* state) {
    static_cast<CsvReader<T>*>(state)->copy_to(out);
    std::snprintf(label, UDOP_LABEL_SIZE, "%s", file_name_of(path));
}

}  // namespace components
