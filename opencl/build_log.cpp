#include "opencl/build_log.hpp"

#include <iomanip>
#include <sstream>

#include "base/text.hpp"

namespace udop::opencl {
namespace {

/// Where "file:12:5" ends, or nothing.
std::optional<std::size_t> end_of_place(std::string_view line) {
    for (std::size_t colon = line.find(':'); colon != std::string_view::npos;
         colon = line.find(':', colon + 1)) {
        const std::size_t second = colon + 1 + text::leading(line.substr(colon + 1), text::is_digit).size();
        if (second == colon + 1 || line.substr(second, 1) != ":") continue;
        const std::size_t digits = text::leading(line.substr(second + 1), text::is_digit).size();
        if (digits > 0) return second + 1 + digits;
    }
    return std::nullopt;
}

/// PoCL puts the severity first.
std::string with_place_first(const std::string& line) {
    for (const std::string severity : {"error: ", "warning: ", "note: "}) {
        if (!line.starts_with(severity)) continue;
        const std::string rest = line.substr(severity.size());
        const std::optional<std::size_t> end = end_of_place(rest);
        // Inside a macro, "<Spelling=…>" stands between the place and the message.
        const std::size_t message = end ? rest.find(": ", *end) : std::string::npos;
        if (message != std::string::npos)
            return rest.substr(0, *end) + ": " + severity + rest.substr(message + 2);
    }
    return line;
}

/// NVIDIA's compiler ignores the marks, and counts the lines of the whole text.
std::string with_marked_place(const std::string& message, const std::string& source) {
    constexpr std::string_view unnamed = "<kernel>:", mark = "#line ";
    if (!message.starts_with(unnamed)) return message;
    const std::string_view digits =
        text::leading(std::string_view(message).substr(unnamed.size()), text::is_digit);
    std::string file = "<kernel>";
    long number = 1;
    std::istringstream lines(source);
    std::string line;
    for (long left = text::parse_number<long>(digits).value_or(1); left > 1 && std::getline(lines, line);
         left--) {
        number++;
        if (line.starts_with(mark))
            std::istringstream(line.substr(mark.size())) >> number >> std::quoted(file);
    }
    return file + ':' + std::to_string(number) + message.substr(unnamed.size() + digits.size());
}

}  // namespace

std::string tidy_log(const std::string& log, const std::string& source) {
    std::string tidy;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);)
        if (!line.empty() && line.find(" failed to build the program") == std::string::npos)
            tidy += '\n' + with_marked_place(with_place_first(line), source);
    return tidy;
}

}  // namespace udop::opencl
