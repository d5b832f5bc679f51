#include "../support/choice.hpp"
#include "../support/extent.hpp"
#include "csv_reader.hpp"

/// UDOP ReadCsv
/// Reads a table of numbers from delimited text, as one token or as tokens of `rows` rows. An empty cell is NaN.
/// `columns` picks some by name or by number from 0, as in "time, u". `skip` passes over lines above the table.
/// The `delimiter`, the `decimal` mark and the `header` (auto, yes or no) are found in the text, unless they are given.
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
/// PARAM string decimal = "auto"
/// STREAM
/// CATEGORY Files

namespace components {

inline char delimiter_named(const std::string& name) {
    if (name == "auto") return CsvRecords::unknown;
    if (name == "tab") return '\t';
    if (name == "space") return CsvRecords::blanks;
    if (name.size() == 1 && name != "\"") return name[0];
    throw std::runtime_error("delimiter is \"" + name + "\"; give one character, or auto, tab or space");
}

inline char decimal_named(const std::string& name) {
    if (name == "auto") return CsvRecords::unknown;
    if (name == "." || name == ",") return name[0];
    throw std::runtime_error("decimal is \"" + name + "\"; give a point, a comma or auto");
}

template <class T>
void open_csv_reader(CsvReader<T>** state, const char* path, const char* text, const char* columns, long rows,
                     long skip, const char* header, const char* delimiter, const char* decimal) {
    if (rows < 0 || skip < 0) throw std::runtime_error("rows and skip cannot be negative");
    const CsvOptions options{list_items(columns),
                             rows,
                             skip,
                             choose<CsvHeader>("header", header, {"auto", "yes", "no"}),
                             delimiter_named(delimiter),
                             decimal_named(decimal)};
    *state = new CsvReader<T>(path, text, options);
}

template <class T>
void close_csv_reader(CsvReader<T>* state) {
    delete state;
}

template <class T>
int measure_csv(long* R, long* C, const char* path, CsvReader<T>* state) {
    long rows = 0, columns = 0;
    if (!state->read_token(rows, columns)) return UDOP_END;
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
void read_csv(T* out, const char* path, char* label, CsvReader<T>* state) {
    for (const T value : state->values()) *out++ = value;
    std::snprintf(label, UDOP_LABEL_SIZE, "%s", file_name_of(path));
}

}  // namespace components
