#include "editor/sources/source_viewer.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QFile>
#include <QFileSystemWatcher>
#include <QPushButton>
#include <QShortcut>
#include <QSplitter>
#include <QTimer>
#include <QTreeWidget>
#include <map>
#include <set>

#include "base/error.hpp"
#include "editor/sources/code_view.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/widgets.hpp"
#include "model/diagnostic.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

constexpr const char* object_name = "source_viewer";
constexpr const char* list_of_outputs = ".udop-output";
constexpr std::uintmax_t largest_file = 4 << 20;
constexpr int settling_ms = 100;  // A program may save in several steps.

/// Throws Error.
QString text_of(const fs::path& file) {
    std::error_code error;
    if (fs::exists(file, error) && !fs::is_regular_file(file, error))
        throw Error(file.string() + " is not a file");
    if (const std::uintmax_t size = fs::file_size(file, error); !error && size > largest_file)
        throw Error(file.string() + " is too large to show here");
    QString text = qt(read_source(file)->text);
    if (text.contains(QChar::Null)) throw Error(file.string() + " is not text");
    return text;
}

/// Those that are there and are text, relative to the folder.
std::set<fs::path> generated_files(const fs::path& folder) {
    QFile list(qt(folder / list_of_outputs));
    if (!list.open(QFile::ReadOnly)) return {};
    std::set<fs::path> files;
    for (const QString& name : QString::fromUtf8(list.readAll() + "\nreport.json").split('\n'))
        if (std::error_code error; !name.startsWith("bin/") && !name.startsWith("build/") &&
                                   !name.startsWith('.') &&
                                   fs::is_regular_file(folder / to_path(name), error))
            files.insert(to_path(name));
    return files;
}

QString purpose_of(const fs::path& path) {
    static const std::map<fs::path, QString> purposes{
        {"roles", "A main program for each set of hosts that run the same nodes"},
        {"adapters", "For each kernel, the code that calls it"},
        {"sources", "Copies of the kernels' files"},
        {"udop", "The sources of the runtime and the control program"},
        {"plan.json", "The kernel and the workers of each node"},
        {"program.json", "What the runtime executes"},
        {"launch.json", "Which program each host runs"},
        {"launch.sh", "Runs the application"},
        {"report.json", "The times of the last run"}};
    return purposes.contains(path) ? purposes.at(path) : QString();
}

class SourceViewer : public QWidget {
public:
    explicit SourceViewer(QWidget* parent) : QWidget(parent, Qt::Window) {
        setObjectName(object_name);
        setAttribute(Qt::WA_DeleteOnClose);
        build();
        resize_within_screen(*this, 1060, 700);
        for (const QKeySequence& keys : {QKeySequence(Qt::Key_Escape), QKeySequence("Ctrl+W")})
            connect(new QShortcut(keys, this), &QShortcut::activated, this, &QWidget::close);
        settling_.setSingleShot(true);
        settling_.setInterval(settling_ms);
        connect(&settling_, &QTimer::timeout, this, &SourceViewer::refresh);
        connect(&watcher_, &QFileSystemWatcher::fileChanged, &settling_, qOverload<>(&QTimer::start));
        connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
            if (!settling_.isActive()) settling_.start();
        });
    }

    /// Either may be empty.
    void present(const fs::path& output_folder, const fs::path& file, int line) {
        const bool same_folder = !output_folder.empty() && output_folder == folder_;
        folder_ = output_folder;
        tree_->setVisible(!folder_.empty());
        setWindowState(windowState() & ~Qt::WindowMinimized);
        show();
        raise();
        activateWindow();
        if (same_folder) return refresh();
        listed_.clear();
        tree_->clear();
        open(file);
        code_->mark_line(line);
        code_->setFocus();
    }

private:
    void build() {
        path_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        path_->setTextInteractionFlags(Qt::TextSelectableByMouse);
        notice_->setObjectName("notice");
        notice_->setContentsMargins(12, 0, 12, 8);
        tree_->setHeaderHidden(true);
        tree_->setTextElideMode(Qt::ElideMiddle);
        auto* const bar = new QHBoxLayout;
        bar->setContentsMargins(12, 8, 8, 8);
        bar->setSpacing(12);
        bar->addWidget(path_, 1);
        bar->addWidget(edit_);
        auto* const splitter = new QSplitter;
        splitter->addWidget(tree_);
        splitter->addWidget(code_);
        splitter->setStretchFactor(1, 1);
        splitter->setSizes({260, 800});
        auto* const layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->setSpacing(0);
        layout->addLayout(bar);
        layout->addWidget(notice_);
        layout->addWidget(splitter, 1);
        connect(edit_, &QPushButton::clicked, this,
                [this] { open_in_text_editor(file_, code_->textCursor().blockNumber() + 1, this); });
        connect(tree_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
            if (item != nullptr && item->childCount() == 0)
                open(folder_ / to_path(item->data(0, Qt::UserRole).toString()));
        });
    }

    void open(const fs::path& file) {
        file_ = file;
        text_.clear();
        code_->set_source({}, file_);
        refresh();
    }

    void refresh() {
        watch();
        if (!folder_.empty()) list_files();
        setWindowTitle(folder_.empty() ? as_title(qt(file_.filename())) : "Generated code");
        path_->setText(qt(file_.empty() ? folder_ : file_));
        QString notice = file_.empty() ? "Nothing has been generated here yet. Compile the graph first." : "";
        try {
            if (const QString text = file_.empty() ? QString() : text_of(file_); text != text_)
                code_->replace_text(text_ = text);
        } catch (const Error& error) {
            notice = error.what();
        }
        notice_->setText(notice);
        notice_->setVisible(!notice.isEmpty());
        std::error_code error;
        edit_->setEnabled(fs::is_regular_file(file_, error));
    }

    /// A file that is replaced or made anew shows only as a change to its folder.
    void watch() {
        if (const QStringList old = watcher_.files() + watcher_.directories(); !old.isEmpty())
            watcher_.removePaths(old);
        for (const fs::path& path : {file_, file_.parent_path(), folder_, folder_.parent_path()})
            if (std::error_code error; fs::exists(path, error)) watcher_.addPath(qt(path));
    }

    void list_files() {
        std::set<fs::path> files = generated_files(folder_);
        if (files == listed_) return;
        listed_ = std::move(files);
        const QSignalBlocker quiet(tree_);
        tree_->clear();
        std::map<fs::path, QTreeWidgetItem*> items{{"", tree_->invisibleRootItem()}};
        for (const fs::path& file : listed_) {
            fs::path path;
            for (const fs::path& part : file) {
                QTreeWidgetItem* const above = items.at(path);
                if (items.contains(path /= part)) continue;
                QTreeWidgetItem* const item = items[path] = new QTreeWidgetItem(above, {qt(part)});
                item->setData(0, Qt::UserRole, qt(path));
                item->setToolTip(0, purpose_of(path));
                item->setExpanded(path == "roles" || path == "adapters");
            }
        }
        if (listed_.empty()) return;
        fs::path current = file_.lexically_relative(folder_);
        if (!listed_.contains(current)) {
            const auto role = listed_.lower_bound("roles");
            current = role != listed_.end() && *role->begin() == "roles" ? *role : *listed_.begin();
            open(folder_ / current);
        }
        tree_->setCurrentItem(items.at(current));
    }

    QLabel* path_ = make_label({}, "faint");
    QLabel* notice_ = make_paragraph({}, "error");
    QPushButton* edit_ = new QPushButton(icon("code"), "Open in text editor");
    QTreeWidget* tree_ = new QTreeWidget;
    CodeView* code_ = new CodeView;
    QFileSystemWatcher watcher_;
    QTimer settling_;

    fs::path folder_;
    std::set<fs::path> listed_;
    fs::path file_;
    QString text_;
};

SourceViewer& viewer_for(QWidget* parent) {
    QWidget* const owner = parent == nullptr ? nullptr : parent->window();
    for (QWidget* window : QApplication::topLevelWidgets())
        if (auto* const viewer = dynamic_cast<SourceViewer*>(window);
            viewer != nullptr && viewer->isVisible() && viewer->parent() == owner)
            return *viewer;
    return *new SourceViewer(owner);
}

fs::path full_path(const fs::path& path) {
    std::error_code error;
    return fs::absolute(path, error);
}

}  // namespace

void show_source(const fs::path& file, int line, QWidget* parent) {
    viewer_for(parent).present({}, full_path(file), line);
}

void show_generated(const fs::path& output_folder, QWidget* parent) {
    viewer_for(parent).present(full_path(output_folder), {}, 0);
}

}  // namespace udop::editor
