#include "control/words.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

namespace udop::control {

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

Words split(std::string_view text, std::string_view separators) {
    Words words;
    for (std::size_t begin = 0; begin < text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, begin), text.size());
        if (end > begin) words.emplace_back(text.substr(begin, end - begin));
        begin = end + 1;
    }
    return words;
}

std::string join(const Words& words, std::string_view separator) {
    std::string text;
    for (std::size_t index = 0; index < words.size(); index++)
        text.append(index == 0 ? "" : separator).append(words[index]);
    return text;
}

std::string listed(const Words& words) {
    if (words.size() < 2) return join(words, "");
    return join({words.begin(), words.end() - 1}, ", ") + " and " + words.back();
}

std::string counted(long count, const std::string& noun) {
    return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::optional<std::string> variable(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

Words variables_like(std::string_view prefix) {
    Words names;
    for (char** entry = environ; *entry != nullptr; entry++)
        if (const std::string_view text = *entry; text.starts_with(prefix))
            names.emplace_back(text.substr(0, text.find('=')));
    return names;
}

void set_variable(const std::string& name, const std::string& value) {
    setenv(name.c_str(), value.c_str(), 1);
}

void set_unless_set(const std::string& name, const std::string& value) {
    setenv(name.c_str(), value.c_str(), 0);
}

double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace udop::control
