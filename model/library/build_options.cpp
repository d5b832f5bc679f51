#include "model/library/build_options.hpp"

#include <fmt/format.h>

#include "model/library/source_files.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;

std::string take_word(const AnnotationBlock& block, std::string_view& rest) {
    std::string word;
    std::string_view quote;
    for (; !rest.empty() && (!quote.empty() || !is_blank(rest.front())); rest.remove_prefix(1)) {
        if (rest.front() == '\\' && rest.size() > 1 && quote != "'") {
            rest.remove_prefix(1);
            word += rest.front();
        } else if (quote.empty() && (rest.front() == '"' || rest.front() == '\'')) {
            quote = rest.substr(0, 1);
        } else if (quote.starts_with(rest.front())) {
            quote = {};
        } else {
            word += rest.front();
        }
    }
    if (!quote.empty()) block.fail(quote, "this quote is never closed");
    return word;
}

bool takes_a_path(std::string_view option) {
    return is_any_of(option, {"-I", "-L", "-isystem", "-iquote", "-idirafter"});
}

/// Whether a word that is no option names a file, rather than a package or an option's value.
bool is_file(const AnnotationBlock& block, const std::string& word) {
    std::error_code error;
    return !word.starts_with('-') && word.find_first_of("./") != std::string::npos &&
           std::filesystem::is_regular_file(beside(*block.file, word), error);
}

}  // namespace

std::vector<Word> read_words(const AnnotationBlock& block, const Directive& directive) {
    if (directive.text.empty())
        block.fail(directive.keyword, fmt::format("nothing follows {}", directive.keyword));
    std::vector<Word> found;
    for (std::string_view rest = directive.text; !rest.empty(); rest = trim(rest)) {
        const std::string_view start = rest;
        std::string word = take_word(block, rest);
        found.push_back({std::move(word), block.place(start.substr(0, start.size() - rest.size()))});
    }
    return found;
}

std::vector<std::string> read_options(const AnnotationBlock& block, const Directive& directive) {
    std::vector<std::string> options;
    for (const Word& word : read_words(block, directive)) {
        const std::string option = word.text.substr(0, 2);
        if ((!options.empty() && takes_a_path(options.back())) || is_file(block, word.text))
            options.push_back(absolute_beside(*block.file, word.text));
        else if (word.text.size() > option.size() && takes_a_path(option))
            options.push_back(option +
                              absolute_beside(*block.file, word.text.substr(option.size())).string());
        else
            options.push_back(word.text);
    }
    return options;
}

}  // namespace udop
