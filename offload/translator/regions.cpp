#include <iomanip>
#include <sstream>

#include "offload/translator/translate.hpp"

namespace udop::translator {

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
        if (first == "#" && words >> here.line >> std::quoted(here.file)) here.line--;
        if (std::string second; first != "#pragma" || !(words >> second) || second != "omp") continue;
        std::string word;
        while (words >> word && (word == "target" || word == "teams" || word == "distribute")) {
        }
        if (word == "parallel") regions.push_back(here);
    }
    return regions;
}

}  // namespace udop::translator
