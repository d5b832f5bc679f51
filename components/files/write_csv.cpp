#include <memory>

#include "../support/output_file.hpp"
#include "text.hpp"

/// UDOP WriteCsv
/// Writes a table as comma-separated text, adding the rows of each token. A vector is a column, and a scalar a row.
/// `columns` names the columns, as in "x, y". A `label_column` comes first, and holds the token's label.
/// Without `append`, only the last token is written. With `digits` = 0, numbers are exact.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double
/// + T[shape...] in
/// PARAM path path
/// PARAM string columns = ""
/// PARAM string label_column = ""
/// PARAM bool append = true
/// PARAM int digits = 0
/// EFFECTS
/// CATEGORY Files

namespace components {

// A spreadsheet would run a cell that starts like a formula, quoted or not, so that one gets an apostrophe.
// Semicolons and tabs are quoted too, since some locales split at them.
inline std::string csv_cell(std::string_view bytes) {
    std::string text = as_utf8(bytes);
    const std::size_t first = text.find_first_not_of(' ');
    if (first != std::string::npos && std::strchr("=+-@\t\r\n", text[first]) != nullptr) text.insert(0, "'");
    if (text.find_first_of(",;\t\"\r\n") == std::string::npos && !text.starts_with('#')) return text;
    std::string quoted = "\"";
    for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

class CsvWriter {
public:
    CsvWriter(const char* path, const char* columns, const char* label_column, bool append, int digits)
        : file_(path),
          names_(list_items(columns)),
          label_column_(label_column),
          append_(append),
          digits_(digits) {
        check_digits(digits);
    }

    template <class Number>
    void add(const Number* values, long rows, long columns, const char* label) {
        if (!append_) pending_.clear();
        if (rows == 0) return;
        if (width_ < 0) begin(names_.empty() ? columns : std::ssize(names_));
        if (columns != width_)
            file_.fail("a token has " + std::to_string(columns) + " columns, but " +
                       (names_.empty() ? "the earlier ones have " : "`columns` names ") +
                       std::to_string(width_));
        const std::string start = label_column_.empty() ? "" : csv_cell(label) + ',';
        if (start.empty() && columns == 0) return;
        for (long row = 0; row < rows; row++) {
            pending_ += start;
            for (long column = 0; column < columns; column++) {
                append_number(pending_, *values++, digits_);
                pending_ += ',';
            }
            pending_.back() = '\n';
            if (!append_) continue;
            file_.write(pending_);
            pending_.clear();
        }
    }

    void finish(bool stopped) {
        if (width_ < 0) begin(std::ssize(names_));
        file_.write(pending_);
        file_.commit(stopped);
    }

private:
    // Beside a label, columns without names are numbered.
    void begin(long width) {
        width_ = width;
        if (names_.empty() && label_column_.empty()) return;
        std::string header = label_column_.empty() ? "" : csv_cell(label_column_) + ',';
        for (long column = 0; column < width; column++)
            header += (names_.empty() ? std::to_string(column) : csv_cell(names_[column])) + ',';
        header.back() = '\n';
        file_.write(header);
    }

    OutputFile file_;
    std::vector<std::string> names_;
    std::string label_column_;
    bool append_;
    int digits_;
    long width_ = -1;
    std::string pending_;
};

void open_csv_writer(CsvWriter** state, const char* path, const char* columns, const char* label_column,
                     bool append, int digits) {
    *state = new CsvWriter(path, columns, label_column, append, digits);
}

void close_csv_writer(CsvWriter* state, bool stopped) { std::unique_ptr<CsvWriter>(state)->finish(stopped); }

/// KERNEL write_csv
/// > WriteCsv
/// @cpu
/// SETUP open_csv_writer
/// FINISH close_csv_writer
template <class T>
void write_csv(const T* in, const long* shape, int shape_rank, const char* label, CsvWriter* state) {
    const long rows = shape_rank == 0 ? 1 : shape[0];
    state->add(in, rows, points_of(shape, shape_rank, 1), label);
}

}  // namespace components
