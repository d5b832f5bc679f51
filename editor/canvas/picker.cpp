#include "editor/canvas/picker.hpp"

#include <QApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScreen>
#include <QVBoxLayout>
#include <algorithm>

#include "editor/style/theme.hpp"

namespace udop::editor {

std::optional<int> match_rank(const QString& query, const QString& name, const QString& other) {
    int rank = 0;
    for (const QString& word : query.split(' ', Qt::SkipEmptyParts)) {
        if (name.compare(word, Qt::CaseInsensitive) == 0) continue;
        const qsizetype at = name.indexOf(word, 0, Qt::CaseInsensitive);
        if (at < 0 && !other.contains(word, Qt::CaseInsensitive)) return std::nullopt;
        rank += at == 0 ? 1 : at > 0 ? 2 : 4;
    }
    return rank;
}

Picker::Picker(const QString& prompt, std::vector<Choice> choices, QWidget* parent)
    : QFrame(parent, Qt::Popup), choices_(std::move(choices)) {
    setObjectName("picker");
    setProperty("role", "card");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(360, 290);
    query_->setPlaceholderText(prompt);
    query_->installEventFilter(this);
    list_->setColumnCount(2);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->header()->resizeSection(0, 190);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addWidget(query_);
    layout->addWidget(list_);
    connect(query_, &QLineEdit::textChanged, this, &Picker::narrow);
    connect(query_, &QLineEdit::returnPressed, this, [this] { take(list_->currentItem()); });
    connect(list_, &QTreeWidget::itemClicked, this, &Picker::take);
}

void Picker::pop_up(const QPoint& on_screen, const QString& typed) {
    query_->setText(typed);
    narrow();
    const QRect space = parentWidget()->screen()->availableGeometry();
    move(std::max(space.left(), std::min(on_screen.x(), space.right() - width())),
         std::max(space.top(), std::min(on_screen.y(), space.bottom() - height())));
    show();
    query_->setFocus();
}

void Picker::narrow() {
    constexpr std::size_t most_rows = 200;
    std::vector<std::pair<int, int>> ranked;
    for (int index = 0; index < std::ssize(choices_); index++) {
        const Choice& choice = choices_[index];
        if (const auto rank =
                match_rank(query_->text(), choice.name, choice.detail + ' ' + choice.description))
            ranked.emplace_back(*rank, index);
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), most_rows));
    list_->clear();
    for (const auto& [rank, index] : ranked) {
        auto* row = new QTreeWidgetItem(list_, {choices_[index].name, choices_[index].detail});
        row->setData(0, Qt::UserRole, index);
        row->setForeground(1, theme().faint_text);
        if (!choices_[index].description.isEmpty())
            row->setToolTip(0, "<p>" + choices_[index].description.toHtmlEscaped() + "</p>");
    }
    if (ranked.empty()) (new QTreeWidgetItem(list_, {"Nothing matches"}))->setDisabled(true);
    if (!ranked.empty()) list_->setCurrentItem(list_->topLevelItem(0));
}

void Picker::take(const QTreeWidgetItem* row) {
    if (row == nullptr || row->isDisabled()) return;
    const std::function<void()> action = choices_[row->data(0, Qt::UserRole).toInt()].take;
    close();
    action();
}

bool Picker::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress) return false;
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key != Qt::Key_Up && key != Qt::Key_Down && key != Qt::Key_PageUp && key != Qt::Key_PageDown)
        return false;
    QApplication::sendEvent(list_, event);
    return true;
}

}  // namespace udop::editor
