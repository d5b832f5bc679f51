#pragma once

#include <QStringList>
#include <functional>
#include <map>
#include <string>

#include "editor/hardware/cluster_draft.hpp"

class QFormLayout;
class QWidget;

namespace udop::editor {

/// Widgets that each write one value of a draft as the user types.
class ClusterFields {
public:
    /// `locate` gives the field that a key stands for at the moment, or nothing while there is none.
    ClusterFields(ClusterDraft& draft, std::function<std::optional<ClusterField>(const std::string&)> locate,
                  std::function<void(const std::string& key)> edited)
        : draft_(draft), locate_(std::move(locate)), edited_(std::move(edited)) {}

    struct Row {
        std::string key;
        QString title;
        QString placeholder;
        QString tip;
    };
    void add_line(QFormLayout& form, const Row& row);
    /// For a list, with an entry on each line.
    void add_lines(QFormLayout& form, const Row& row);
    /// The first choice is what a file without the key means.
    void add_choice(QFormLayout& form, const Row& row, const QStringList& choices);
    /// For a value that is true unless the file denies it. The placeholder stands beside the box.
    void add_flag(QFormLayout& form, const Row& row);

    /// Shows the draft's values.
    void show() const;
    /// Null if there is none.
    [[nodiscard]] QWidget* widget(const std::string& key) const;

private:
    struct Entry {
        QWidget* widget;
        std::function<void(const QString&)> show;
    };

    void add(QFormLayout& form, const Row& row, Entry entry);
    void write(const std::string& key, const QString& text);

    ClusterDraft& draft_;
    std::function<std::optional<ClusterField>(const std::string&)> locate_;
    std::function<void(const std::string&)> edited_;
    std::map<std::string, Entry> entries_;
};

}  // namespace udop::editor
