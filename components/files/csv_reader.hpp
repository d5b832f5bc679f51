// Reads delimited text as a table of numbers.
#pragma once

#include <strings.h>

#include <cmath>
#include <deque>
#include <limits>
#include <optional>
#include <utility>

#include "csv_records.hpp"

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

// Whether the comma in a number may group thousands, as in 1,250.
inline bool may_group_thousands(std::string_view number) {
    constexpr std::string_view digits = "0123456789";
    number.remove_prefix(number.find_first_of(digits));
    const std::size_t comma = number.find_first_not_of(digits);
    return number[0] != '0' && comma <= 3 && number[comma] == ',' && number.size() == comma + 4 &&
           number.find_last_not_of(digits) == comma;
}

enum class CsvHeader : std::uint8_t { unknown, present, absent };

struct CsvOptions {
    std::vector<std::string> columns;
    long rows = 0, skip = 0;
    CsvHeader header = CsvHeader::unknown;
    char delimiter = CsvRecords::unknown, decimal = CsvRecords::unknown;
};

// Reads the file at `path` or, while that is empty, `text`. Bad text throws std::runtime_error.
template <class Number>
class CsvReader {
public:
    CsvReader(const char* path, std::string_view text, CsvOptions options)
        : options_(std::move(options)),
          records_(path, text, options_.skip, options_.delimiter, options_.decimal),
          decimal_(options_.decimal) {
        read_top();
        const CsvRecord& first = top_.front();
        width_ = first.width();
        if (is_header(first)) {
            names_ = first.cells;
            skip_hint_ = "if line " + std::to_string(first.line) +
                         " is not the header, pass over what stands above the table with `skip`";
            top_.pop_front();
        }
        for (const std::string& column : options_.columns) chosen_.push_back(position_of(column));
        for (long column = 0; options_.columns.empty() && column < width_; column++)
            chosen_.push_back(column);
    }

    // A file that is read as one token gives that even without rows.
    bool read_token(long& rows, long& columns) {
        values_.clear();
        for (rows = 0; (options_.rows == 0 || rows < options_.rows) && next_record(); rows++) add_row();
        if (decimal_ == CsvRecords::unknown && !doubt_.empty()) records_.fail(doubt_);
        columns = std::ssize(chosen_);
        const bool is_first = std::exchange(is_first_, false);
        return rows > 0 || (is_first && options_.rows == 0);
    }

    // The last token's, row by row.
    [[nodiscard]] const std::vector<Number>& values() const { return values_; }

private:
    struct Contents {
        bool numbers = false, words = false;
    };

    static Contents contents_of(const CsvRecord& record) {
        Contents found;
        for (const std::string& cell : record.cells) {
            if (is_missing(cell)) continue;
            const bool is_number = number_in<double>(cell, '.') || number_in<double>(cell, ',');
            (is_number ? found.numbers : found.words) = true;
        }
        return found;
    }

    // Of the records of words at the top, the first of the widest is the header, and those above it are titles.
    void read_top() {
        long titles = 0;
        while (top_.size() < CsvRecords::most_top_records && records_.read(record_)) {
            top_.push_back(record_);
            const Contents contents = contents_of(record_);
            if (contents.numbers || !contents.words || options_.header == CsvHeader::absent) break;
            if (record_.width() > top_[titles].width()) titles = std::ssize(top_) - 1;
        }
        if (top_.empty()) records_.fail("it holds no table");
        const bool has_only_titles = options_.header == CsvHeader::unknown &&
                                     records_.is_surely_delimited() && top_[titles].width() == 1 &&
                                     top_.back().width() > 1;
        top_.erase(top_.begin(), has_only_titles ? top_.end() - 1 : top_.begin() + titles);
        top_.front().empty_above.clear();
    }

    // A record of numbers and other cells could be either, and a wrong guess would lose a row or invent one.
    [[nodiscard]] bool is_header(const CsvRecord& first) const {
        if (options_.header != CsvHeader::unknown) return options_.header == CsvHeader::present;
        for (const std::string& column : options_.columns)
            if (!whole_text_as<long>(column)) return true;
        Contents contents = contents_of(first);
        if (first.cells[0].empty()) contents.words = true;  // As over the index that pandas writes.
        if (contents.numbers && contents.words)
            records_.fail(first, "may be a header or a row; set `header` to yes or no, and " + skip_hint_);
        return contents.words;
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
                      skip_hint_);
    }

    // Empty records count as rows only above another, since spreadsheets pad a table's end with them.
    bool next_record() {
        if (top_.empty()) {
            if (!records_.read(record_)) return false;
            if (record_.empty_above.empty()) return true;
            top_.push_back(record_);
        }
        if (const std::vector<long>& lines = top_.front().empty_above; empty_taken_ < lines.size()) {
            record_ = {lines[empty_taken_++], std::vector<std::string>(width_), {}};
            return true;
        }
        empty_taken_ = 0;
        record_ = std::move(top_.front());
        top_.pop_front();
        return true;
    }

    void add_row() {
        long count = std::ssize(record_.cells);
        while (count > width_ && record_.cells[count - 1].empty()) count--;
        if (count != width_)
            records_.fail(record_, "has " + std::to_string(count) + " cells, but the table starts with " +
                                       std::to_string(width_) + "; check `delimiter` and `decimal`, and " +
                                       skip_hint_);
        for (const long column : chosen_) {
            const std::string& cell = record_.cells[column];
            const char mark = decimal_ != CsvRecords::unknown ? decimal_ : learn_decimal(column);
            std::optional<Number> value = number_in<Number>(cell, mark);
            if (!value && std::is_floating_point_v<Number> && is_missing(cell))
                value = std::numeric_limits<Number>::quiet_NaN();
            if (!value) refuse(column, mark);
            values_.push_back(*value);
        }
    }

    // Gives the mark to read this cell with. The first number that leaves no doubt settles it for the file.
    char learn_decimal(long column) {
        const std::string& cell = record_.cells[column];
        const std::size_t at = cell.find_first_of(".,");
        if (at == std::string::npos || !number_in<double>(cell, cell[at])) return '.';
        if (cell[at] == '.' && !doubt_.empty()) records_.fail(doubt_);
        if (cell[at] == '.' || !may_group_thousands(cell))
            decimal_ = cell[at];
        else if (doubt_.empty())
            doubt_ = cell_text(column) +
                     ", whose comma may group thousands; if it is the decimal mark, set `decimal` to it";
        return cell[at];
    }

    [[nodiscard]] std::string cell_text(long column) const {
        constexpr std::size_t most_shown = 40;
        const bool is_named = !names_.empty() && !names_[column].empty();
        return "line " + std::to_string(record_.line) + " has \"" +
               record_.cells[column].substr(0, most_shown) + "\" in column " +
               (is_named ? names_[column] : std::to_string(column));
    }

    [[noreturn]] void refuse(long column, char mark) const {
        const std::string& cell = record_.cells[column];
        const char other = mark == '.' ? ',' : '.';
        std::string fault = "is no number; leave the column out with `columns`, or " + skip_hint_;
        if (is_missing(cell) || number_in<double>(cell, mark))
            fault = "does not fit the type T; set T to double";
        else if (number_in<double>(cell, other) && options_.decimal == CsvRecords::unknown)
            fault = std::string("is no number, since those before it have the decimal mark '") + mark +
                    "'; save the table with one mark, and without thousands separators";
        else if (number_in<double>(cell, other))
            fault = std::string("is no number; if '") + other + "' is the decimal mark, set `decimal` to it";
        records_.fail(cell_text(column) + ", which " + fault);
    }

    CsvOptions options_;
    CsvRecords records_;
    char decimal_;
    std::string doubt_;            // About the first number that left the decimal mark open.
    std::deque<CsvRecord> top_;    // Read ahead, as to find the header, and not yet used.
    std::size_t empty_taken_ = 0;  // Of the empty records above the first of those.
    CsvRecord record_;
    std::vector<std::string> names_;
    std::string skip_hint_ = "if there are lines above the header, pass over them with `skip`";
    long width_ = 0;
    std::vector<long> chosen_;
    bool is_first_ = true;
    std::vector<Number> values_;
};

}  // namespace components
