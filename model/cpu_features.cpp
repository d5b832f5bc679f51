#include "model/cpu_features.hpp"

#include <algorithm>
#include <cctype>

#include "model/spelling.hpp"

namespace udop {
namespace {
using Strings = std::vector<std::string>;

/// Each pair comes before those that start with its second.
const std::vector<std::pair<std::string, std::string>> implications{
    {"avx512f", "avx2"}, {"avx512f", "fma"}, {"avx2", "avx"},     {"fma", "avx"},     {"f16c", "avx"},
    {"avx", "sse42"},    {"sse42", "sse41"}, {"sse42", "popcnt"}, {"sse41", "ssse3"}, {"ssse3", "sse3"},
    {"sse3", "sse2"},    {"sse2", "sse"},    {"sve2", "sve"},     {"sve", "neon"}};

// As gcc spells them.
const Strings x86_options{
    "sse3",      "ssse3",      "sse4.1",     "sse4.2",      "sse4a",      "popcnt",       "cx16",
    "aes",       "pclmul",     "sha",        "avx",         "f16c",       "fma",          "avx2",
    "bmi",       "bmi2",       "lzcnt",      "movbe",       "adx",        "rdrnd",        "rdseed",
    "gfni",      "vaes",       "vpclmulqdq", "avx512f",     "avx512cd",   "avx512bw",     "avx512dq",
    "avx512vl",  "avx512ifma", "avx512vbmi", "avx512vbmi2", "avx512vnni", "avx512bitalg", "avx512vpopcntdq",
    "avx512bf16"};
const Strings recent_x86_options{"avxvnni", "avx512fp16", "amx-tile", "amx-int8", "amx-bf16"};
const Strings arm_extensions{"crc", "lse", "aes", "sha2", "fp16", "dotprod", "sve", "sve2"};

}  // namespace

std::string plain_feature(std::string_view name) {
    static const std::map<std::string, std::string> synonyms{
        {"pni", "sse3"},     {"bmi1", "bmi"},     {"pclmulqdq", "pclmul"}, {"shani", "sha"},
        {"abm", "lzcnt"},    {"asimd", "neon"},   {"atomics", "lse"},      {"crc32", "crc"},
        {"asimdhp", "fp16"}, {"rdrand", "rdrnd"}, {"asimddp", "dotprod"}};
    std::string letters;
    for (const unsigned char c : name)
        if (std::isalnum(c) != 0) letters += static_cast<char>(std::tolower(c));
    const auto synonym = synonyms.find(letters);
    return synonym == synonyms.end() ? letters : synonym->second;
}

std::map<std::string, std::string> misspelt_features(const Strings& names) {
    if (std::ranges::count(names, "fpu") + std::ranges::count(names, "fp") > 0) return {};
    Strings known{"sse", "sse2", "neon"};
    for (const Strings* options : {&x86_options, &recent_x86_options, &arm_extensions})
        known.insert(known.end(), options->begin(), options->end());
    const CpuFeatures all(known);
    std::map<std::string, std::string> misspelt;
    for (const std::string& name : names)
        if (const std::optional<std::string> meant =
                all.has(name) ? std::nullopt : closest_spelling(name, known))
            misspelt[name] = *meant;
    return misspelt;
}

CpuFeatures::CpuFeatures(const Strings& names) {
    for (const std::string& name : names) {
        names_.insert(plain_feature(name));
        if (plain_feature(name).starts_with("avx512")) names_.insert("avx512f");
    }
    for (const auto& [feature, implied] : implications)
        if (names_.contains(feature)) names_.insert(implied);
}

bool CpuFeatures::has(const std::string& name) const { return names_.contains(plain_feature(name)); }

bool CpuFeatures::has_all(const Strings& names) const {
    return std::ranges::all_of(names, [&](const std::string& name) { return has(name); });
}

std::string CpuFeatures::architecture() const { return has("sse") ? "x86" : has("neon") ? "arm" : ""; }

CpuFeatures CpuFeatures::shared_with(const CpuFeatures& other) const {
    CpuFeatures shared = *this;
    std::erase_if(shared.names_, [&](const std::string& name) { return !other.names_.contains(name); });
    return shared;
}

Strings CpuFeatures::flags(const std::string& architecture, const std::string& wanted) const {
    if (architecture == "arm") {
        std::string flag = has("sve") || has("dotprod") ? "-march=armv8.2-a" : "-march=armv8-a";
        for (const std::string& extension : arm_extensions)
            if (has(extension)) flag += "+" + extension;
        return {flag};
    }
    if (architecture != "x86") return {};
    Strings flags{"-march=x86-64"};
    for (const std::string& option : x86_options)
        if (has(option)) flags.push_back("-m" + option);
    for (const std::string& option : recent_x86_options)
        if (has(option) && plain_feature(option) == plain_feature(wanted)) flags.push_back("-m" + option);
    return flags;
}

}  // namespace udop
