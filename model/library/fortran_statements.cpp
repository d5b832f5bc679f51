#include "model/library/fortran_statements.hpp"

#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;

constexpr std::size_t mark_column = 5;  // From 0, as is the next.
constexpr std::size_t sequence_column = 72;
constexpr std::size_t card_width = 80;

class StatementReader {
public:
    void read_free(std::string_view line) {
        line = trim(line);
        if (line.empty() || line.starts_with('!') || line.starts_with('#')) return;
        if (!continued_) end_statement();
        take(line, "&");
        read_code(line);
        continued_ = quote_ != 0 && line.ends_with('&');
        if (FortranStatement& statement = statements_.back(); !statement.empty() && statement.back() == "&") {
            statement.pop_back();
            continued_ = true;
        }
    }

    void read_fixed(std::string_view line) {
        if (trim(line).empty() || contains(std::string_view("cC*#"), line.front())) return;
        if (const std::size_t bang = line.find_first_not_of(" \t"); line[bang] == '!' && bang != mark_column)
            return;
        // Cards were numbered in their last columns; code there needs a flag that lengthens the lines.
        if (line.size() > sequence_column && line.size() <= card_width &&
            is_blank(line[sequence_column - 1]) &&
            std::ranges::all_of(line.substr(sequence_column), is_name_part))
            line = line.substr(0, sequence_column);
        const std::size_t tab = line.substr(0, mark_column + 1).find('\t');
        line.remove_prefix(std::min(tab == std::string_view::npos ? mark_column : tab + 1, line.size()));
        if (line.empty()) return;
        const bool has_mark = tab == std::string_view::npos || is_digit(line.front());
        if (!has_mark || line.front() == ' ' || line.front() == '0') end_statement();
        read_code(line.substr(has_mark ? 1 : 0));
    }

    std::vector<FortranStatement> finish() && {
        std::erase_if(statements_, [](const FortranStatement& statement) { return statement.empty(); });
        return std::move(statements_);
    }

private:
    void end_statement() {
        quote_ = 0;
        if (!statements_.back().empty()) statements_.emplace_back();
    }

    static std::size_t token_length(std::string_view code) {
        if (!is_name_part(code.front())) return code.starts_with("::") || code.starts_with("=>") ? 2 : 1;
        const bool is_number = is_digit(code.front());
        const auto continues = [&](char next) { return is_name_part(next) || (is_number && next == '.'); };
        return leading(code, continues).size();
    }

    /// A string leaves only its opening quote.
    void read_code(std::string_view code) {
        while (!code.empty() && (quote_ != 0 || code.front() != '!')) {
            const std::string_view token = code.substr(0, quote_ != 0 ? 1 : token_length(code));
            code.remove_prefix(token.size());
            if (quote_ != 0) {
                if (token.front() == quote_) quote_ = 0;
            } else if (token == ";") {
                end_statement();
            } else if (!is_blank(token.front()) && !(statements_.back().empty() && is_digit(token.front()))) {
                if (token == "'" || token == "\"") quote_ = token.front();
                statements_.back().push_back(token);
            }
        }
    }

    std::vector<FortranStatement> statements_{1};
    char quote_ = 0;
    bool continued_ = false;
};

}  // namespace

std::vector<FortranStatement> read_fortran_statements(std::string_view source, bool fixed_form) {
    StatementReader reader;
    for (const std::string_view line : lines(source)) {
        if (fixed_form)
            reader.read_fixed(line);
        else
            reader.read_free(line);
    }
    return std::move(reader).finish();
}

}  // namespace udop
