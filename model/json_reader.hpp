#pragma once

#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "model/diagnostic.hpp"

namespace udop {

/// A user's JSON file, with access that checks. Nothing throws: a fault is reported at its place and the
/// call gives null, nothing or false, so that the caller can go on and find the other faults too.
/// `what` names a value in messages: "a node", "'cores'". Copies share the one document.
class JsonReader {
public:
    /// Gives nothing if the file cannot be read, which is reported at `named_at`, or is not JSON.
    static std::optional<JsonReader> open(const std::filesystem::path& path, const Place& named_at,
                                          Diagnostics& diagnostics);
    static std::optional<JsonReader> parse(SourcePtr file, Diagnostics& diagnostics);

    [[nodiscard]] const Json& root() const { return *root_; }
    [[nodiscard]] const SourcePtr& file() const { return file_; }
    [[nodiscard]] Diagnostics& diagnostics() const { return *diagnostics_; }

    [[nodiscard]] Place place(const Json& value) const { return {file_, value.span()}; }
    [[nodiscard]] Place key_place(const Json::Member& member) const { return {file_, member.key_span}; }
    void error(const Json& value, std::string message, std::string hint = {}) const;

    /// Whether the value is of this kind. An integer passes as a real.
    bool expect(const Json& value, Json::Kind kind, std::string_view what) const;
    /// Whether the value is an object. Reports each of its keys that is not among `keys`.
    bool expect_object(const Json& value, std::string_view what, const std::vector<std::string>& keys) const;
    /// A whole number in the range, which may be written as 1e3.
    [[nodiscard]] std::optional<long> integer(const Json& value, std::string_view what, long least,
                                              long most = std::numeric_limits<long>::max()) const;

    /// The member, if it is there and of this kind. Its absence is no fault.
    [[nodiscard]] const Json* optional(const Json& object, std::string_view key, Json::Kind kind) const;
    /// The member, of any kind or of the given one. `what` names the object.
    [[nodiscard]] const Json* required(const Json& object, std::string_view what, std::string_view key,
                                       std::optional<Json::Kind> kind = std::nullopt) const;

    /// Whether the root's `version` is 1 or absent. If it is not, nothing else in the file should be judged.
    [[nodiscard]] bool check_version() const;

private:
    JsonReader(SourcePtr file, Json root, Diagnostics& diagnostics);

    SourcePtr file_;
    std::shared_ptr<const Json> root_;
    Diagnostics* diagnostics_;
};

}  // namespace udop
