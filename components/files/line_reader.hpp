// The lines of a text file, as UTF-8.
#pragma once

#include <iconv.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "text.hpp"

namespace components {

// Reads a file or, while `path` is empty, `text`. Lines may end in LF, CR LF or CR.
class LineReader {
public:
    LineReader(const char* path, std::string_view text)
        : name_(*path != '\0' ? path : "`text`"), text_(text) {
        if (*path == '\0' && text_.empty()) throw std::runtime_error("set `path` to the file to read");
        adopt(*path != '\0' ? std::fopen(path, "re") : fmemopen(text_.data(), text_.size(), "r"));
        const int first = std::getc(file_.get());
        if (first != EOF) std::ungetc(first, file_.get());
        if (first == 0xFE || first == 0xFF) convert_from_utf16();  // Neither byte occurs in UTF-8.
    }

    // That of the last line read, from 1.
    [[nodiscard]] long number() const { return number_; }

    bool read(std::string& line) {
        line.clear();
        int byte = 0;
        while ((byte = getc_unlocked(file_.get())) != EOF && byte != '\n' && byte != '\r') {
            if (byte == 0) refuse_encoding();
            line += static_cast<char>(byte);
        }
        if (byte == EOF && std::ferror(file_.get()) != 0) fail(std::strerror(errno));
        if (byte == EOF && line.empty()) return false;
        if (byte == '\r' && (byte = getc_unlocked(file_.get())) != '\n') std::ungetc(byte, file_.get());
        if (number_++ == 0 && line.starts_with("\uFEFF")) line.erase(0, std::strlen("\uFEFF"));
        return true;
    }

    [[noreturn]] void fail(const std::string& reason) const {
        throw std::runtime_error("cannot read " + name_ + ": " + as_one_line(reason));
    }

private:
    struct Closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    void adopt(std::FILE* file) {
        if (file == nullptr) fail(std::strerror(errno));
        file_.reset(file);
    }

    [[noreturn]] void refuse_encoding() const {
        fail("it is neither UTF-8 nor UTF-16 with a byte order mark; save it as CSV in UTF-8");
    }

    // Spreadsheets write such files, so they are small enough to convert at once.
    void convert_from_utf16() {
        std::string wide;
        for (int byte = 0; (byte = getc_unlocked(file_.get())) != EOF;) {
            wide += static_cast<char>(byte);
            if (wide.size() == 2 && wide != "\xFF\xFE" && wide != "\xFE\xFF") refuse_encoding();
        }
        if (std::ferror(file_.get()) != 0) fail(std::strerror(errno));
        text_.assign(wide.size() / 2 * 3, '\0');
        char *from = wide.data(), *to = text_.data();
        std::size_t unread = wide.size(), room = text_.size();
        iconv_t converter = iconv_open("UTF-8", wide[0] == '\xFF' ? "UTF-16LE" : "UTF-16BE");
        iconv(converter, &from, &unread, &to, &room);
        iconv_close(converter);
        if (unread > 0) refuse_encoding();
        adopt(fmemopen(text_.data(), text_.size() - room, "r"));
    }

    std::string name_;
    std::string text_;
    std::unique_ptr<std::FILE, Closer> file_;
    long number_ = 0;
};

}  // namespace components
