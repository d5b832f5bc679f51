#include "editor/run/messages.hpp"

#include <QRegularExpression>
#include <algorithm>
#include <utility>

#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

constexpr qsizetype most_bytes = 1 << 20;
constexpr qsizetype most_lines = 5000;
constexpr qsizetype most_lines_of_flood = 300;
constexpr qsizetype longest_line = 2000;
constexpr std::size_t most_problems = 200;
constexpr std::size_t longest_message = 400;

/// Captures what comes before the severity, the severity, and the message.
QRegularExpressionMatch match_message(const QString& line) {
    static const QRegularExpression pattern(
        R"(^(?:(\S.*?): )??(?:fatal |internal |catastrophic )?(error|warning)(?: #[\w-]+)?: (.*)$)",
        QRegularExpression::CaseInsensitiveOption);
    return pattern.match(line);
}

Severity severity_in(const QRegularExpressionMatch& message) {
    return message.captured(2).toLower() == "error" ? Severity::error : Severity::warning;
}

bool is_file(const fs::path& path, const UnsavedFiles& unsaved) {
    std::error_code ignored;
    const auto is_this = [&](const auto& entry) {
        return entry.first.filename() == path.filename() && entry.first == file_identity(path);
    };
    return fs::is_regular_file(path, ignored) || std::ranges::any_of(unsaved, is_this);
}

std::size_t offset_of(const std::string& text, int line, int column) {
    std::size_t offset = 0;
    for (; line > 1 && text.find('\n', offset) != std::string::npos; line--)
        offset = text.find('\n', offset) + 1;
    for (; column > 1 && offset < text.size() && text[offset] != '\n'; column--) {
        offset++;
        while (offset < text.size() && (text[offset] & 0xC0) == 0x80) offset++;
    }
    return offset;
}

}  // namespace

void LineBuffer::add(const QByteArray& bytes) {
    bytes_ += bytes;
    if (bytes_.size() <= 2 * most_bytes) return;
    bytes_ = bytes_.last(most_bytes);
    overflowed_ = true;
}

QStringList LineBuffer::take(bool at_end) {
    if (!bytes_.isEmpty() && !bytes_.endsWith('\n')) {
        const qsizetype unfinished = bytes_.size() - bytes_.lastIndexOf('\n') - 1;
        if (at_end || unfinished > longest_line) bytes_ += '\n';
    }
    const qsizetype taken = bytes_.lastIndexOf('\n') + 1;
    QStringList lines;
    qsizetype begin = taken;
    while (begin > 0 && lines.size() < (is_flooded_ && !at_end ? most_lines_of_flood : most_lines)) {
        const qsizetype end = begin - 1;
        begin = end > 0 ? bytes_.lastIndexOf('\n', end - 1) + 1 : 0;
        QString line = QString::fromUtf8(bytes_.constData() + begin, std::min(end - begin, longest_line));
        if (line.endsWith('\r')) line.chop(1);
        // As on a terminal, a return starts the line again.
        lines.prepend(line.mid(line.lastIndexOf('\r') + 1) + (end - begin > longest_line ? "…" : ""));
    }
    is_flooded_ = std::exchange(overflowed_, false) || begin > 0;
    if (is_flooded_) lines.prepend("… (some lines came too fast to show)");
    bytes_.remove(0, taken);
    return lines;
}

std::optional<Mention> find_mention(const QString& text, const fs::path& folder,
                                    const UnsavedFiles& unsaved) {
    static const QRegularExpression pattern(R"(\.[A-Za-z]\w*()(?|:(\d{1,9})(?::(\d{1,9}))?|\((\d{1,9})\)))");
    const QRegularExpressionMatch match = pattern.match(text);
    if (!match.hasMatch()) return std::nullopt;
    // A path may hold spaces, so only the disk can tell where it starts.
    const qsizetype path_end = match.capturedStart(1);
    for (qsizetype begin = 0, tries = 0; begin < path_end && tries < 12; begin++) {
        if (text[begin] == ' ' || (begin > 0 && !QStringView(u" '\"(").contains(text[begin - 1]))) continue;
        tries++;
        const fs::path file = (folder / to_path(text.mid(begin, path_end - begin))).lexically_normal();
        if (is_file(file, unsaved))
            return Mention{file, match.captured(2).toInt(), match.captured(3).toInt(), begin,
                           match.capturedEnd()};
    }
    return std::nullopt;
}

std::optional<Severity> severity_of(const QString& line) {
    const QRegularExpressionMatch message = match_message(line);
    return message.hasMatch() ? std::optional(severity_in(message)) : std::nullopt;
}

void ProblemReader::read(const QString& line) {
    static const QRegularExpression hint(R"(^\s+= hint: (.*)$)");
    static const QRegularExpression bare_place(R"(^\S.*:\d+:\d+:$)");
    static const QRegularExpression unresolved("(undefined reference to|multiple definition of) .*");

    if (const auto message = match_message(line); message.hasMatch()) {
        const QString before = message.captured(1);
        add(severity_in(message), message.captured(3),
            before.isEmpty() ? announced_ : find_mention(before, folder_, unsaved_));
        announced_.reset();
    } else if (const auto symbol = unresolved.match(line); symbol.hasMatch()) {
        add(Severity::error, symbol.captured(), find_mention(line, folder_, unsaved_));
    } else if (bare_place.match(line).hasMatch()) {
        announced_ = find_mention(line, folder_, unsaved_);
    } else if (const auto advice = hint.match(line); advice.hasMatch() && !problems_.empty()) {
        problems_.back().hint = advice.captured(1).toStdString();
    } else if (last_is_heading_ && problems_.back().message.size() < longest_message) {
        problems_.back().message += ' ' + line.trimmed().toStdString();
    }
}

void ProblemReader::add(Severity severity, const QString& message, const std::optional<Mention>& mention) {
    static const QRegularExpression node(R"(\b(?:node|loop) '([^']+)')");
    if (message.startsWith("ld returned")) return;
    if (std::exchange(last_is_heading_, false)) problems_.pop_back();
    // The last error makes way, since a run ends with the one that stopped it.
    if (problems_.size() == most_problems && severity == Severity::error) problems_.pop_back();
    if (problems_.size() == most_problems) return;

    Diagnostic problem{.place = mention ? place_of(*mention) : Place{},
                       .message = message.toStdString(),
                       .node = node.match(message).captured(1).toStdString(),
                       .severity = severity};
    const auto is_same = [&](const Diagnostic& known) {
        return known.place.file == problem.place.file &&
               known.place.span.offset == problem.place.span.offset && known.message == problem.message;
    };
    if (std::ranges::any_of(problems_, is_same)) return;
    problems_.push_back(std::move(problem));
    last_is_heading_ = !mention && severity == Severity::error && message.endsWith(':');
}

Place ProblemReader::place_of(const Mention& mention) try {
    SourcePtr& source = sources_[mention.file];
    if (!source) {
        const auto text = unsaved_.find(file_identity(mention.file));
        source = text == unsaved_.end()
                     ? read_source(mention.file)
                     : std::make_shared<const SourceFile>(SourceFile{mention.file, text->second});
    }
    return {source, {offset_of(source->text, mention.line, mention.column)}};
} catch (const Error&) {
    return {};
}

}  // namespace udop::editor
