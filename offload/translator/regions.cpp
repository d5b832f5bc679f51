#include <sstream>

#include "offload/translator/translate.hpp"

namespace udop::translator {
namespace {

/// In a line mark, gcc escapes quotes, backslashes and newlines.
std::string read_file_name(std::istream& words) {
    std::string name;
    if (char quote = 0; !(words >> quote) || quote != '"') return name;
    for (char letter = 0; words.get(letter) && letter != '"'; name += letter)
        if (letter == '\\' && words.get(letter) && letter == 'n') letter = '\n';
    return name;
}

}  // namespace

std::vector<Region> find_regions(const std::string& preprocessed, const std::string& reason) {
    std::vector<Region> regions;
    Region here{.reason = reason};
    std::istringstream lines(preprocessed);
    for (std::string line; std::getline(lines, line); here.line++) {
        if (const std::size_t start = line.find_first_not_of(" \t");
            start == std::string::npos || line[start] != '#')
            continue;
        std::istringstream words(line);
        std::string first;
        words >> first;
        if (unsigned next = 0; first == "#" && words >> next) {
            here.file = read_file_name(words);
            here.line = next - 1;
        }
        if (std::string second; first != "#pragma" || !(words >> second) || second != "omp") continue;
        std::string word;
        while (words >> word && (word == "target" || word == "teams" || word == "distribute")) {
        }
        if (word == "parallel") regions.push_back(here);
    }
    return regions;
}

}  // namespace udop::translator
