// The files that applications read.
#include "base/npy.hpp"
#include "components/files/csv_reader.hpp"
#include "fuzz/targets.hpp"
#include "model/model_testing.hpp"

namespace udop::fuzz {
namespace {

template <class Element>
void read_table(std::string_view text, const components::CsvOptions& options) try {
    components::CsvReader<Element> reader("", text, options);
    for (long rows = 0, columns = 0; reader.read_token(rows, columns);)
        require(std::ssize(reader.values()) == rows * columns);
} catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): a refusal is fine.
}

}  // namespace

void npy(std::string_view bytes) try {
    static const TestFolder folder;
    const NpyHeader header = read_npy_header(folder.write("input.npy", bytes));
    require(header.data_offset + checked_bytes(header.shape, size_of(header.type)).value() <=
            std::ssize(bytes));
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is fine.
}

void csv(std::string_view text) {
    read_table<double>(text, {});
    components::CsvOptions in_pairs;
    in_pairs.rows = 2;
    in_pairs.skip = 1;
    read_table<std::int32_t>(text, in_pairs);
}

}  // namespace udop::fuzz
