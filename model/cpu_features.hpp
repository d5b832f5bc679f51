#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace udop {

/// One spelling, of letters and digits, for `sse4.1` and `sse4_1`, or `sse3` and `pni`.
std::string plain_feature(std::string_view name);

/// Those that are nearly a known feature, each with that one. The flags of /proc/cpuinfo are taken as they are.
std::map<std::string, std::string> misspelt_features(const std::vector<std::string>& names);

/// What a CPU can execute.
class CpuFeatures {
public:
    /// Takes the compilers' names and Linux's, and adds what they imply: avx2 brings avx and SSE.
    explicit CpuFeatures(const std::vector<std::string>& names = {});

    [[nodiscard]] bool has(const std::string& name) const;
    [[nodiscard]] bool has_all(const std::vector<std::string>& names) const;
    /// "x86" or "arm". Empty if the features do not tell.
    [[nodiscard]] std::string architecture() const;
    [[nodiscard]] CpuFeatures shared_with(const CpuFeatures& other) const;

    /// Each in the one spelling of `plain_feature`.
    [[nodiscard]] const std::set<std::string>& names() const { return names_; }

    /// The options that let gcc use these features and no others. One that only a recent gcc knows is left
    /// out, unless it is `wanted`.
    [[nodiscard]] std::vector<std::string> flags(const std::string& architecture,
                                                 const std::string& wanted = {}) const;

private:
    std::set<std::string> names_;
};

}  // namespace udop
