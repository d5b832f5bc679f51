#include "model/json_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/unicode.hpp"

namespace udop {
namespace {

constexpr long format_version = 1;

const Json* member_of(const Json& object, std::string_view key) {
    return object.kind() == Json::Kind::object ? object.find(key) : nullptr;
}

std::optional<long> whole_number(const Json& value) {
    if (value.kind() == Json::Kind::integer) return value.integer();
    if (std::trunc(value.real()) != value.real() || std::abs(value.real()) >= 0x1p63) return std::nullopt;
    return static_cast<long>(value.real());
}

/// What the way that the file was typed or saved may have to do with a fault of syntax.
std::string syntax_hint(std::string_view text, std::size_t offset) {
    if (text.find('\0') != std::string_view::npos)
        return "the file holds zero bytes, so it is no text in UTF-8 or UTF-16";
    const std::string_view rest = text.substr(offset);
    if (rest.starts_with('#')) return "a comment starts with //";
    if (find_invalid_utf8(rest.substr(0, 4)) == 0)
        return "this character is not UTF-8; save the file as UTF-8";
    const std::string_view line = text.substr(text.substr(0, offset).rfind('\n') + 1);
    if (find_curly_quote(line.substr(0, line.find('\n'))) != std::string_view::npos)
        return "this line has a curly quote, and a string needs \" at both ends";
    return {};
}

/// The first key or string that is not UTF-8.
std::optional<Span> find_foreign_text(const Json& value) {
    const auto is_foreign = [](std::string_view text) {
        return find_invalid_utf8(text) != std::string_view::npos;
    };
    if (value.kind() == Json::Kind::string && is_foreign(value.string())) return value.span();
    if (value.kind() == Json::Kind::array)
        for (const Json& element : value.array())
            if (const std::optional<Span> span = find_foreign_text(element)) return span;
    if (value.kind() == Json::Kind::object)
        for (const Json::Member& member : value.object())
            if (const auto span = is_foreign(member.key) ? member.key_span : find_foreign_text(member.value))
                return span;
    return std::nullopt;
}

}  // namespace

JsonReader::JsonReader(SourcePtr file, Json root, Diagnostics& diagnostics)
    : file_(std::move(file)),
      root_(std::make_shared<const Json>(std::move(root))),
      diagnostics_(&diagnostics) {}

std::optional<JsonReader> JsonReader::open(const std::filesystem::path& path, const Place& named_at,
                                           Diagnostics& diagnostics) {
    try {
        return parse(read_source(path), diagnostics);
    } catch (const Error& error) {
        diagnostics.error(named_at, error.what());
        return std::nullopt;
    }
}

std::optional<JsonReader> JsonReader::parse(SourcePtr file, Diagnostics& diagnostics) {
    try {
        Json root = Json::parse(file->text);
        // Latin-1, Shift JIS and their like cannot be told apart, and a file's name may be in any of them.
        if (const std::optional<Span> span = find_foreign_text(root))
            diagnostics.warning({file, *span}, "this text is not UTF-8, so its bytes are used as they are",
                                "save the file as UTF-8");
        return JsonReader(std::move(file), std::move(root), diagnostics);
    } catch (const TextError& error) {
        diagnostics.error({file, {error.offset(), 1}}, error.what(), syntax_hint(file->text, error.offset()));
        return std::nullopt;
    }
}

void JsonReader::error(const Json& value, std::string message, std::string hint) const {
    diagnostics_->error(place(value), std::move(message), std::move(hint));
}

bool JsonReader::expect(const Json& value, Json::Kind kind, std::string_view what) const {
    if (value.kind() == kind || (kind == Json::Kind::real && value.kind() == Json::Kind::integer))
        return true;
    if (kind == Json::Kind::integer && value.kind() == Json::Kind::real)
        error(value, fmt::format("{} must be a whole number, written without a point", what));
    else
        error(value, fmt::format("{} must be {}, not {}", what, describe(kind), describe(value.kind())));
    return false;
}

bool JsonReader::expect_object(const Json& value, std::string_view what,
                               const std::vector<std::string>& keys) const {
    if (!expect(value, Json::Kind::object, what)) return false;
    for (const Json::Member& member : value.object())
        if (std::ranges::find(keys, member.key) == keys.end())
            diagnostics_->error(key_place(member), fmt::format("unknown key '{}' in {}", member.key, what),
                                spelling_hint(member.key, keys, "the keys are"));
    return true;
}

std::optional<long> JsonReader::integer(const Json& value, std::string_view what, long least,
                                        long most) const {
    if (!expect(value, Json::Kind::real, what)) return std::nullopt;
    const std::optional<long> number = whole_number(value);
    if (number && *number >= least && *number <= most) return number;
    if (value.real() < static_cast<double>(least))
        error(value, fmt::format("{} must be at least {}", what, least));
    else if (value.real() >= static_cast<double>(most))
        error(value, fmt::format("{} must be at most {}", what, most));
    else
        error(value, fmt::format("{} must be a whole number", what));
    return std::nullopt;
}

const Json* JsonReader::optional(const Json& object, std::string_view key, Json::Kind kind) const {
    const Json* value = member_of(object, key);
    return value != nullptr && expect(*value, kind, fmt::format("'{}'", key)) ? value : nullptr;
}

const Json* JsonReader::required(const Json& object, std::string_view what, std::string_view key,
                                 std::optional<Json::Kind> kind) const {
    if (!expect(object, Json::Kind::object, what)) return nullptr;
    const Json* value = object.find(key);
    if (value == nullptr) error(object, fmt::format("{} needs the key '{}'", what, key));
    return kind ? optional(object, key, *kind) : value;
}

bool JsonReader::check_version() const {
    const Json* version = member_of(root(), "version");
    if (version == nullptr) return true;
    const std::optional<long> number = integer(*version, "'version'", 1);
    if (number > format_version)
        error(*version, fmt::format("version {} of this format is not supported", *number),
              fmt::format("this udopc reads version {}; a newer one may read this file", format_version));
    return number == format_version;
}

}  // namespace udop
