#include "editor/window/start_page.hpp"

#include <QAction>
#include <QDir>
#include <QGridLayout>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>

#include "editor/canvas/graph_scene.hpp"
#include "editor/document/json_access.hpp"
#include "editor/session/prefix.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"
#include "editor/style/widgets.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

constexpr int columns = 4;
constexpr int card_width = 240;
constexpr int picture_height = 110;

std::vector<fs::path> example_files() {
    std::vector<fs::path> files{shared_folder() / "himeno/himeno.json"};
    for (const QFileInfo& folder :
         QDir(qt(shared_folder() / "examples")).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot))
        files.push_back(to_path(folder.filePath()) / "graph.json");
    std::erase_if(files, [](const fs::path& file) { return !QFileInfo::exists(qt(file)); });
    return files;
}

/// A button that shows the example's own graph.
class ExampleCard : public QAbstractButton {
public:
    explicit ExampleCard(const fs::path& file) {
        QString title = qt(file.parent_path().filename()).replace('-', ' ');
        setText(title.replace(0, 1, title.front().toUpper()));
        setFixedSize(card_width, picture_height + 5 * fontMetrics().lineSpacing() + 16);
        setCursor(Qt::PointingHandCursor);
        setAttribute(Qt::WA_Hover);
        session_.open(Document::open(file), true);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
        painter.setPen(underMouse() || hasFocus() ? theme().accent : theme().border);
        painter.setBrush(theme().surface);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
        const QRectF picture(6, 6, width() - 12, picture_height);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().canvas);
        painter.drawRoundedRect(picture, 5, 5);
        const QRectF graph = scene_.itemsBoundingRect();
        QRectF target({}, graph.size().scaled(picture.size() - QSizeF(8, 8), Qt::KeepAspectRatio));
        target.moveCenter(picture.center());
        scene_.render(&painter, target, graph);

        const QRectF words = QRectF(rect()).adjusted(12, picture.bottom() + 8, -12, -6);
        QFont bold = font();
        bold.setBold(true);
        painter.setFont(bold);
        painter.setPen(theme().text);
        painter.drawText(words, text());
        painter.setFont(font());
        painter.setPen(theme().faint_text);
        painter.drawText(words.adjusted(0, fontMetrics().lineSpacing() + 4, 0, 0), Qt::TextWordWrap,
                         qt(text_of(get(session_.graph(), "description"))));
    }

private:
    Session session_;
    GraphScene scene_{session_};
};

QPushButton* make_button(QAction& action, const QString& text) {
    auto* button = new QPushButton(text);
    button->setMinimumSize(140, 34);
    QObject::connect(button, &QPushButton::clicked, &action, &QAction::trigger);
    return button;
}

}  // namespace

StartPage::StartPage(QAction& create, QAction& open, const QStringList& recent_files, QWidget* parent)
    : QWidget(parent) {
    setObjectName("start_page");
    auto* column = new QVBoxLayout;
    column->setSpacing(8);
    column->addStretch(1);
    QLabel* title = make_label("UDOP");
    title->setStyleSheet("font-size: 30px; font-weight: bold");
    column->addWidget(title);
    column->addWidget(
        make_label("Wire kernels into an application, and run it on this machine or on a cluster.", "faint"));
    column->addSpacing(8);

    auto* buttons = new QHBoxLayout;
    QPushButton* first = make_button(create, "New graph");
    first->setProperty("role", "primary");
    buttons->addWidget(first);
    buttons->addWidget(make_button(open, "Open…"));
    buttons->addStretch();
    column->addLayout(buttons);
    column->addSpacing(8);
    column->addWidget(make_label("Examples", "heading"));
    column->addLayout(make_examples());
    if (!recent_files.empty()) column->addWidget(make_label("Recent", "heading"));
    for (const QString& file : recent_files.mid(0, 6)) column->addWidget(make_recent(file), 0, Qt::AlignLeft);
    column->addStretch(2);

    auto* content = new QWidget;
    auto* centred = new QHBoxLayout(content);
    centred->addStretch();
    centred->addLayout(column);
    centred->addStretch();
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidgetResizable(true);
    scroller->setWidget(content);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(scroller);
}

QLayout* StartPage::make_examples() {
    auto* grid = new QGridLayout;
    grid->setSpacing(12);
    grid->setAlignment(Qt::AlignLeft);
    for (const fs::path& file : example_files()) {
        try {
            auto* card = new ExampleCard(file);
            connect(card, &QAbstractButton::clicked, this, [this, file] { Q_EMIT file_chosen(file); });
            grid->addWidget(card, grid->count() / columns, grid->count() % columns);
        } catch (const Error&) {
            // A damaged example is no reason not to start.
        }
    }
    return grid;
}

QWidget* StartPage::make_recent(const QString& file) {
    auto* button = new QToolButton;
    button->setIcon(icon("open"));
    button->setText(as_caption(fontMetrics().elidedText(file, Qt::ElideMiddle, 3 * card_width)));
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(button, &QToolButton::clicked, this, [this, file] { Q_EMIT file_chosen(to_path(file)); });
    return button;
}

}  // namespace udop::editor
