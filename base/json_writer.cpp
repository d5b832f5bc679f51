#include <algorithm>
#include <cmath>

#include "base/json.hpp"
#include "base/text.hpp"

namespace udop {
namespace {

constexpr std::size_t line_width = 110;
constexpr std::size_t indent_width = 2;

void write_string(std::string& out, std::string_view string) {
    constexpr std::string_view special = "\"\\\n\r\t";
    constexpr std::string_view letters = "\"\\nrt";
    constexpr std::string_view hex = "0123456789abcdef";
    out += '"';
    for (const char c : string) {
        if (const std::size_t i = special.find(c); i != std::string_view::npos)
            out += {'\\', letters[i]};
        else if (text::is_control(c))
            out += {'\\', 'u', '0', '0', hex[c / 16], hex[c % 16]};
        else
            out += c;
    }
    out += '"';
}

void write_key(std::string& out, std::string_view key) {
    write_string(out, key);
    out += ": ";
}

bool is_container(const Json& json) { return json.kind() >= Json::Kind::array; }

void write_scalar(std::string& out, const Json& json) {
    if (json.kind() == Json::Kind::string)
        write_string(out, json.string());
    else if (json.kind() == Json::Kind::boolean)
        out += json.boolean() ? "true" : "false";
    else if (json.kind() == Json::Kind::integer)
        out += std::to_string(json.integer());
    else if (json.kind() == Json::Kind::real && std::isfinite(json.real()))
        out += text::real_literal(json.real());
    else
        out += "null";
}

/// Writes the value on one line, but skips what is left of a container once `out` is longer than `limit`.
void write_flat(std::string& out, const Json& json, std::size_t limit) {
    if (!is_container(json)) return write_scalar(out, json);
    const bool is_array = json.kind() == Json::Kind::array;
    const std::size_t count = is_array ? json.array().size() : json.object().size();
    out += is_array ? '[' : '{';
    for (std::size_t i = 0; i < count && out.size() <= limit; i++) {
        if (i > 0) out += ", ";
        if (!is_array) write_key(out, json.object()[i].key);
        write_flat(out, is_array ? json.array()[i] : json.object()[i].value, limit);
    }
    out += is_array ? ']' : '}';
}

/// A scalar or a few of them, like a point. A list of these fills its lines as words fill a paragraph.
bool is_word(const Json& json) {
    if (json.kind() != Json::Kind::array) return !is_container(json);
    return json.array().size() <= 4 && std::ranges::none_of(json.array(), is_container);
}

class Writer {
public:
    std::string document(const Json& json) && {
        write(json, 0);
        out_ += '\n';
        return std::move(out_);
    }

private:
    void write(const Json& json, std::size_t indent) {
        if (!is_container(json)) return write_scalar(out_, json);
        if (fits_on_line("", json)) return;
        if (json.kind() == Json::Kind::array)
            write_array(json.array(), indent);
        else
            write_object(json.object(), indent);
    }

    void write_array(const Json::Array& elements, std::size_t indent) {
        const bool fill = std::ranges::all_of(elements, is_word);
        out_ += '[';
        for (std::size_t i = 0; i < elements.size(); i++) {
            if (i > 0) out_ += ',';
            if (i > 0 && fill && fits_on_line(" ", elements[i])) continue;
            new_line(indent + indent_width);
            write(elements[i], indent + indent_width);
        }
        new_line(indent);
        out_ += ']';
    }

    void write_object(const Json::Object& members, std::size_t indent) {
        out_ += '{';
        for (std::size_t i = 0; i < members.size(); i++) {
            if (i > 0) out_ += ',';
            new_line(indent + indent_width);
            write_key(out_, members[i].key);
            write(members[i].value, indent + indent_width);
        }
        new_line(indent);
        out_ += '}';
    }

    /// Appends the separator and the value if the line has room for them and a comma.
    bool fits_on_line(std::string_view separator, const Json& json) {
        const std::size_t start = out_.size();
        const std::size_t limit = line_start_ + line_width - 1;
        out_ += separator;
        write_flat(out_, json, limit);
        if (out_.size() <= limit) return true;
        out_.resize(start);
        return false;
    }

    void new_line(std::size_t indent) {
        out_ += '\n';
        line_start_ = out_.size();
        out_.append(indent, ' ');
    }

    std::string out_;
    std::size_t line_start_ = 0;
};

}  // namespace

std::string Json::dump() const { return Writer().document(*this); }

}  // namespace udop
