// Cuts delimited text into records and cells.
#pragma once

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "text.hpp"

namespace components {

// The lines of a file, or else of a text. They may end in LF, CR LF or CR.
class LineReader {
public:
    LineReader(const char* path, const char* text) : name_(*path != '\0' ? path : "`text`"), text_(text) {
        if (*path == '\0' && text_.empty()) throw std::runtime_error("set `path` to the file to read");
        file_.reset(*path != '\0' ? std::fopen(path, "re") : fmemopen(text_.data(), text_.size(), "r"));
        if (!file_) fail(std::strerror(errno));
    }

    // That of the last line read, from 1.
    [[nodiscard]] long number() const { return number_; }

    bool read(std::string& line) {
        line.clear();
        int byte = 0;
        while ((byte = getc_unlocked(file_.get())) != EOF && byte != '\n' && byte != '\r') {
            if (byte == 0) fail("it is UTF-16, or no text at all; save it as CSV in UTF-8");
            line += static_cast<char>(byte);
        }
        if (byte == EOF && std::ferror(file_.get()) != 0) fail(std::strerror(errno));
        if (byte == EOF && line.empty()) return false;
        if (byte == '\r' && (byte = getc_unlocked(file_.get())) != '\n') std::ungetc(byte, file_.get());
        if (number_++ == 0 && line.starts_with("\uFEFF")) line.erase(0, std::strlen("\uFEFF"));
        return true;
    }

    [[noreturn]] void fail(const std::string& reason) const {
        throw std::runtime_error("cannot read " + name_ + ": " + as_utf8(reason));
    }

private:
    struct Closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    std::string name_;
    std::string text_;
    std::unique_ptr<std::FILE, Closer> file_;
    long number_ = 0;
};

// Follows RFC 4180, with any delimiter. It passes over comments, and over records whose cells are all empty.
class CsvRecords {
public:
    static constexpr char blanks = ' ';  // As a delimiter: any run of spaces and tabs.
    static constexpr char unknown = '\0';

    CsvRecords(const char* path, const char* text, long skip, char delimiter, char decimal)
        : lines_(path, text), delimiter_(delimiter) {
        for (long skipped = 0; skipped < skip && lines_.read(line_);) skipped++;
        const std::vector<std::string> samples = look_ahead();
        if (delimiter_ == unknown) delimiter_ = likely_delimiter(samples, decimal);
    }

    // The cells have no quotes or blanks round them.
    bool read(std::vector<std::string>& cells) {
        while (next_line()) {
            if (!holds_cells(line_)) continue;
            start_ = lines_.number() - (std::ssize(ahead_) - taken_);
            split(cells);
            for (const std::string& cell : cells)
                if (!cell.empty()) return true;
        }
        return false;
    }

    [[noreturn]] void fail(const std::string& reason) const { lines_.fail(reason); }

    [[noreturn]] void fail_here(const std::string& reason) const {
        fail("line " + std::to_string(start_) + " " + reason);
    }

private:
    // Past the top of the file a comment needs its space, since "#N/A" is a spreadsheet's cell.
    static bool holds_cells(std::string_view line) {
        line = trimmed(line);
        return line.find_first_not_of(",;\t ") != std::string_view::npos && line != "#" &&
               !line.starts_with("# ");
    }

    // Gives the first two records without what they quote.
    std::vector<std::string> look_ahead() {
        constexpr std::size_t most_lines = 1000;  // A stray quote would otherwise take in the whole file.
        std::vector<std::string> samples;
        bool quoted = false;
        while ((quoted ? ahead_.size() < most_lines : samples.size() < 2) && lines_.read(line_)) {
            if (samples.empty() && line_.size() == 5 && line_.starts_with("sep=")) {  // As Excel has it.
                if (delimiter_ == unknown) delimiter_ = line_[4];
                line_.clear();
            }
            if (samples.empty() && line_.starts_with('#')) line_.clear();
            ahead_.push_back(line_);
            if (!quoted && !holds_cells(line_)) continue;
            if (!quoted) samples.emplace_back();
            for (const char letter : line_) {
                if (letter == '"') quoted = !quoted;
                if (!quoted) samples.back() += letter;
            }
        }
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

    void split(std::vector<std::string>& cells) {
        cells.clear();
        for (std::size_t at = 0; at <= line_.size(); at++) {
            while (line_[at] == ' ' || (line_[at] == '\t' && delimiter_ != '\t')) at++;
            if (delimiter_ == blanks && at == line_.size()) return;
            std::string& cell = cells.emplace_back();
            if (line_[at] == '"') at = read_quoted(at + 1, cell);
            const std::size_t start = at;
            while (at < line_.size() && !is_delimiter(line_[at])) at++;
            cell.append(line_, start, at - start);
            if (const std::string_view bare = trimmed(cell); bare.size() < cell.size())
                cell = std::string(bare);
        }
    }

    // Returns the place after the closing quote, which may be on a later line.
    std::size_t read_quoted(std::size_t at, std::string& cell) {
        for (;; at++) {
            while (at == line_.size()) {
                if (!next_line()) fail_here("opens a quote that is never closed");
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
    long start_ = 0;  // The line on which the last record starts.
};

}  // namespace components
