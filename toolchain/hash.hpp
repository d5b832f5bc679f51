#pragma once

#include <string>
#include <string_view>

namespace udop {

/// Builds a 128-bit content hash from a list of texts. Where one text ends and the next begins counts.
class Hasher {
public:
    Hasher& add(std::string_view text);
    /// 32 hexadecimal digits.
    [[nodiscard]] std::string hex() const;

private:
    std::string digests_;
};

}  // namespace udop
