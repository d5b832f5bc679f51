// Cuts delimited text into records and cells.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "line_reader.hpp"

namespace components {

struct CsvRecord {
    long line = 0;                   // On which it starts.
    std::vector<std::string> cells;  // Without quotes or blanks round them. At least one is not empty.
    std::vector<long> empty_above;   // The lines since the last record that have cells, but only empty ones.

    // Some programs end each line with a delimiter, and spreadsheets pad a title to the table's width.
    [[nodiscard]] long width() const {
        long count = std::ssize(cells);
        while (cells[count - 1].empty()) count--;
        return count;
    }
};

// Follows RFC 4180, with any delimiter. It passes over comments and blank lines.
class CsvRecords {
public:
    static constexpr char blanks = ' ';  // As a delimiter: any run of spaces and tabs.
    static constexpr char unknown = '\0';
    static constexpr std::size_t most_top_records = 20;  // Titles and the header.

    CsvRecords(const char* path, std::string_view text, long skip, char delimiter, char decimal)
        : lines_(path, text), delimiter_(delimiter) {
        for (long skipped = 0; skipped < skip && lines_.read(line_);) skipped++;
        const std::vector<std::string> samples = look_ahead();
        if (delimiter_ == unknown) delimiter_ = likely_delimiter(samples, decimal);
    }

    bool read(CsvRecord& record) {
        record.empty_above.clear();
        while (next_line()) {
            const bool is_delimited = delimiter_ != blanks && line_.find(delimiter_) != std::string::npos;
            if (is_comment(line_) || !(is_delimited || holds_cells(line_))) continue;
            record.line = lines_.number() - (std::ssize(ahead_) - taken_);
            split(record);
            for (const std::string& cell : record.cells)
                if (!cell.empty()) return true;
            record.empty_above.push_back(record.line);
        }
        return false;
    }

    // Whether the delimiter cannot be part of a number.
    [[nodiscard]] bool is_surely_delimited() const { return delimiter_ != ',' && delimiter_ != blanks; }

    [[noreturn]] void fail(const std::string& reason) const { lines_.fail(reason); }

    [[noreturn]] void fail(const CsvRecord& record, const std::string& reason) const {
        fail("line " + std::to_string(record.line) + " " + reason);
    }

private:
    // Past the top of the file a comment needs its space, since "#N/A" is a spreadsheet's cell.
    static bool is_comment(std::string_view line) {
        return trimmed(line) == "#" || trimmed(line).starts_with("# ");
    }

    static bool is_top_comment(std::string_view line) {
        for (const char* cell : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"})
            if (line.starts_with(cell)) return false;
        return line.starts_with('#');
    }

    static bool holds_cells(std::string_view line) {
        return trimmed(line).find_first_not_of(",;\t ") != std::string_view::npos && !is_comment(line);
    }

    // Whether some cell looks like a number, whatever the delimiter is.
    static bool may_be_row(std::string_view sample) {
        for (std::size_t end = 0; end != std::string_view::npos; sample.remove_prefix(end + 1)) {
            end = sample.find_first_of(",;|\t");
            const std::string_view cell = sample.substr(0, end);
            if (cell.find_first_not_of("0123456789+-.eEdD ") == std::string_view::npos &&
                cell.find_first_of("0123456789") != std::string_view::npos)
                return true;
        }
        return false;
    }

    // Gives the first two records that are no titles, without what they quote.
    std::vector<std::string> look_ahead() {
        constexpr std::size_t most_lines = 1000;  // A stray quote would otherwise take in the whole file.
        std::vector<std::string> samples;
        bool quoted = false;
        const auto has_enough = [&] {
            if (quoted) return ahead_.size() >= most_lines;
            return samples.size() >= 2 && (samples.size() > most_top_records || may_be_row(samples.back()));
        };
        while (!has_enough() && lines_.read(line_)) {
            if (samples.empty() && line_.size() == 5 && line_.starts_with("sep=")) {  // As Excel has it.
                if (delimiter_ == unknown) delimiter_ = line_[4];
                line_.clear();
            }
            if (samples.empty() && is_top_comment(line_)) line_.clear();
            ahead_.push_back(line_);
            if (!quoted && !holds_cells(line_)) continue;
            if (!quoted) samples.emplace_back();
            for (const char letter : line_) {
                if (letter == '"') quoted = !quoted;
                if (!quoted) samples.back() += letter;
            }
        }
        if (samples.size() > 2) samples.erase(samples.begin(), samples.end() - 2);
        return samples;
    }

    // The mark that most samples hold. A comma comes last, since it may be a decimal one.
    static char likely_delimiter(const std::vector<std::string>& samples, char decimal) {
        const auto holders = [&](char mark) {
            long count = 0;
            for (const std::string& sample : samples) count += sample.find(mark) != std::string::npos ? 1 : 0;
            return count;
        };
        if (holders('\t') == std::ssize(samples)) return '\t';
        char best = ';';
        for (const char mark : {'|', ','})
            if (mark != decimal && holders(mark) > holders(best)) best = mark;
        if (holders(best) > 0) return best;
        // A space in the header alone is part of a name.
        return trimmed(samples.back()).find_first_of(" \t") != std::string::npos ? blanks : '\t';
    }

    bool next_line() {
        if (taken_ == std::ssize(ahead_)) return lines_.read(line_);
        line_ = ahead_[taken_++];
        return true;
    }

    [[nodiscard]] bool is_delimiter(char letter) const {
        return letter == delimiter_ || (delimiter_ == blanks && letter == '\t');
    }

    void split(CsvRecord& record) {
        record.cells.clear();
        for (std::size_t at = 0; at <= line_.size(); at++) {
            while (line_[at] == ' ' || (line_[at] == '\t' && delimiter_ != '\t')) at++;
            if (delimiter_ == blanks && at == line_.size()) return;
            std::string& cell = record.cells.emplace_back();
            if (line_[at] == '"') at = read_quoted(at + 1, record);
            const std::size_t start = at;
            while (at < line_.size() && !is_delimiter(line_[at])) at++;
            cell.append(line_, start, at - start);
            if (const std::string_view bare = trimmed(cell); bare.size() < cell.size())
                cell = std::string(bare);
        }
    }

    // Returns the place after the closing quote, which may be on a later line.
    std::size_t read_quoted(std::size_t at, CsvRecord& record) {
        std::string& cell = record.cells.back();
        for (;; at++) {
            while (at == line_.size()) {
                if (!next_line()) fail(record, "opens a quote that is never closed");
                cell += '\n';
                at = 0;
            }
            if (line_[at] == '"') {
                at++;
                if (line_[at] != '"') return at;
            }
            cell += line_[at];
        }
    }

    LineReader lines_;
    char delimiter_;
    std::vector<std::string> ahead_;  // The lines that were read to find the delimiter.
    long taken_ = 0;                  // Of those.
    std::string line_;
};

}  // namespace components
