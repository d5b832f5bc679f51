#pragma once

#include <QByteArray>
#include <QStringList>
#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "model/application.hpp"

namespace udop::editor {

/// Cuts a process's output into lines. Of more than can be shown, it keeps the end.
class LineBuffer {
public:
    void add(const QByteArray& bytes);
    /// The lines since the last time. An unfinished one waits, unless this is the end.
    QStringList take(bool at_end);

private:
    QByteArray bytes_;
    bool overflowed_ = false;
    bool is_flooded_ = false;  // The last lines taken were too many.
};

/// "a.c:3:5", "a.c:3" or nvcc's "a.cu(3)" in a line of text.
struct Mention {
    std::filesystem::path file;
    int line = 0;
    int column = 1;
    qsizetype begin = 0;  ///< In that text.
    qsizetype end = 0;
};

/// The first place that the text names in a file that exists, or that is unsaved.
std::optional<Mention> find_mention(const QString& text, const std::filesystem::path& folder,
                                    const UnsavedFiles& unsaved);

/// That of a line such as "a.c:3:5: error: …" or "Warning: …".
std::optional<Severity> severity_of(const QString& line);

/// Finds the problems in what udopc, the compilers and a run say.
class ProblemReader {
public:
    ProblemReader() = default;
    /// Relative paths start at `folder`.
    ProblemReader(std::filesystem::path folder, UnsavedFiles unsaved)
        : folder_(std::move(folder)), unsaved_(std::move(unsaved)) {}

    void read(const QString& line);
    [[nodiscard]] const std::vector<Diagnostic>& problems() const { return problems_; }

private:
    void add(Severity severity, const QString& message, const std::optional<Mention>& mention);
    Place place_of(const Mention& mention);

    std::filesystem::path folder_;
    UnsavedFiles unsaved_;
    std::map<std::filesystem::path, SourcePtr> sources_;
    std::vector<Diagnostic> problems_;
    std::optional<Mention> announced_;  // gfortran gives the place some lines before the message.
    bool last_is_heading_ = false;      // "cannot build kernel 'a':", until a compiler says why.
};

}  // namespace udop::editor
