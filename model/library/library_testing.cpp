#include "model/library/library_testing.hpp"

#include <gtest/gtest.h>

namespace udop {

TestLibrary::TestLibrary(const TestFolder::Files& files, const std::vector<std::string>& includes)
    : folder(files) {
    std::vector<Include> paths;
    paths.reserve(includes.size());
    for (const std::string& include : includes) paths.push_back({folder / include});
    Diagnostics diagnostics;
    library = load_library(paths, folder / "standard", diagnostics);
    messages = folder.messages(diagnostics);
}

std::string annotate(std::string_view pieces, std::string_view slashes) {
    std::string lines;
    while (!pieces.empty()) {
        const std::string_view piece = pieces.substr(0, pieces.find("; "));
        lines.append(slashes).append(" ").append(piece).append("\n");
        pieces.remove_prefix(std::min(piece.size() + 2, pieces.size()));
    }
    return lines;
}

std::string list_arguments(const Function& function) {
    std::string list;
    for (const Argument& argument : function.arguments)
        list += (list.empty() ? "" : ", ") + argument.name + ": " + argument.type;
    return list;
}

void expect_findings(const std::string& file, const std::vector<Finding>& findings) {
    const std::string prefix = file + ":";
    for (const auto& [text, message] : findings)
        EXPECT_EQ(TestLibrary(file, text).messages, std::vector{prefix + message}) << text;
}

}  // namespace udop
