#include "editor/panels/palette.hpp"

#include <QDrag>
#include <QEvent>
#include <QMimeData>
#include <QPainter>
#include <QSplitter>
#include <QToolButton>
#include <QVBoxLayout>

#include "editor/canvas/canvas.hpp"
#include "editor/canvas/picker.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"
#include "editor/style/widgets.hpp"
#include "model/library/declaration_text.hpp"

namespace udop::editor {
namespace {

class UdopTree : public QTreeWidget {
protected:
    void startDrag(Qt::DropActions /*actions*/) override {
        if (currentItem() == nullptr || currentItem()->parent() == nullptr) return;
        auto* data = new QMimeData;
        data->setData(udop_mime_type, currentItem()->text(0).toUtf8());
        auto* drag = new QDrag(this);
        drag->setMimeData(data);
        drag->setPixmap(viewport()->grab(visualItemRect(currentItem())));
        drag->setHotSpot({-8, -8});  // Beside the pointer, so that the wire under it can be seen.
        drag->exec(Qt::CopyAction);
    }
};

QIcon swatch(const QColor& colour) {
    QPixmap picture(48, 48);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(QRectF(9, 9, 30, 30), 8, 8);
    painter.end();
    return picture;
}

QString link_to(const Place& place, const QString& text) {
    if (!place.file) return text;
    QUrl url = QUrl::fromLocalFile(qt(file_identity(place.file->path)));
    url.setFragment(QString::number(place.line()));
    return QString("<a style='text-decoration:none; color:%1' href=\"%2\">%3</a>")
        .arg(theme().accent.name(), url.toString(QUrl::FullyEncoded), text);
}

QString details_of(const Component& component) {
    const Udop& udop = component.udop;
    QString html = QString("<p><b>%1</b><br>%2</p><table cellspacing=0 cellpadding=1>")
                       .arg(link_to(udop.place, escaped(udop.name)), qt(udop.description).toHtmlEscaped());
    const auto add_row = [&](const char* role, const QString& name, const std::string& detail) {
        html +=
            QString("<tr><td style='color:%1'>%2&nbsp;</td><td>%3 <span style='color:%1'>%4</span></td></tr>")
                .arg(theme().faint_text.name(), role, name, escaped(detail));
    };
    const Block block = block_for(udop);
    for (const Pin& pin : block.inputs) add_row("in", escaped(pin.name), describe(pin.form));
    for (const Pin& pin : block.outputs) add_row("out", escaped(pin.name), describe(pin.form));
    for (const ParameterDeclaration& parameter : udop.parameters)
        add_row("set", escaped(parameter.name), to_string(parameter.type));
    for (const Kernel& kernel : component.kernels) {
        std::string target =
            kernel.architecture.empty() ? std::string(to_string(kernel.target)) : kernel.architecture;
        for (const std::string& feature : kernel.features) target += ' ' + feature;
        add_row("runs", link_to(kernel.place, escaped(kernel.name)), target);
    }
    return html + "</table>" + (component.faulty ? "<p>Its annotations have errors; see Problems.</p>" : "");
}

QString searchable_text(const Udop& udop) {
    std::string text = udop.category + ' ' + udop.description;
    for (const auto* ports : {&udop.inputs, &udop.outputs})
        for (const PortDeclaration& port : *ports) text += ' ' + port.name;
    return qt(text);
}

}  // namespace

Palette::Palette(Session& session, const QList<QAction*>& buttons, QWidget* parent)
    : QWidget(parent), session_(session), tree_(new UdopTree) {
    search_->setObjectName("palette_search");
    search_->setPlaceholderText("Search UDOPs");
    search_->setClearButtonEnabled(true);
    search_->addAction(icon("find"), QLineEdit::LeadingPosition);
    tree_->setObjectName("palette");
    tree_->setHeaderHidden(true);
    tree_->setIndentation(12);
    tree_->setDragEnabled(true);
    details_->setObjectName("palette_details");
    details_->setOpenLinks(false);
    details_->setPlaceholderText("Choose a UDOP to read about it.");
    details_->document()->setDocumentMargin(8);

    auto* top = new QVBoxLayout;
    top->setContentsMargins(8, 8, 8, 4);
    top->setSpacing(4);
    top->addWidget(search_);
    auto* row = new QHBoxLayout;
    for (QAction* action : buttons) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        row->addWidget(button);
    }
    row->addStretch();
    top->addLayout(row);
    auto* halves = new QSplitter(Qt::Vertical);
    halves->addWidget(tree_);
    halves->addWidget(details_);
    halves->setSizes({600, 400});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(halves, 1);

    const auto choose = [this](const QTreeWidgetItem* entry) {
        if (const auto component = component_of(entry)) Q_EMIT chosen(component);
    };
    connect(&session_, &Session::changed, this, &Palette::fill);
    connect(search_, &QLineEdit::textChanged, this, &Palette::fill);
    connect(search_, &QLineEdit::returnPressed, this, [this, choose] { choose(tree_->currentItem()); });
    const auto note_fold = [this](const QTreeWidgetItem* group) {
        if (!search_->text().isEmpty() || !group->data(0, Qt::UserRole).toBool()) return;
        if (group->isExpanded())
            opened_.insert(group->text(0));
        else
            opened_.remove(group->text(0));
    };
    connect(tree_, &QTreeWidget::itemExpanded, this, note_fold);
    connect(tree_, &QTreeWidget::itemCollapsed, this, note_fold);
    connect(tree_, &QTreeWidget::itemActivated, this, choose);
    connect(tree_, &QTreeWidget::currentItemChanged, this, &Palette::describe_current);
    connect(details_, &QTextBrowser::anchorClicked, this, [this](const QUrl& url) {
        Q_EMIT place_chosen(to_path(url.toLocalFile()), url.fragment().toInt());
    });
    fill();
}

void Palette::focus_search() {
    search_->setFocus();
    search_->selectAll();
}

std::shared_ptr<const Component> Palette::component_of(const QTreeWidgetItem* row) const {
    if (row == nullptr || row->parent() == nullptr) return nullptr;
    const auto found = session_.survey().library.find(row->text(0).toStdString());
    return found == session_.survey().library.end() ? nullptr : found->second;
}

void Palette::fill() {
    // The graph's own categories come before the standard ones.
    std::map<std::pair<bool, QString>, std::vector<const Component*>> groups;
    QStringList shown;
    std::pair<int, QString> best{std::numeric_limits<int>::max(), {}};
    for (const auto& [name, component] : session_.survey().library) {
        const Udop& udop = component->udop;
        const std::optional<int> rank = match_rank(search_->text(), qt(name), searchable_text(udop));
        if (!rank || udop.name.empty()) continue;
        const bool is_standard = udop.builtin || component->is_standard;
        groups[{is_standard, udop.category.empty() ? "Your UDOPs" : qt(udop.category)}].push_back(
            component.get());
        shown << qt(name + '\n' + udop.category + (component->faulty ? "!" : ""));
        best = std::min(best, {*rank, qt(name)});
    }
    shown << search_->text();
    if (shown != shown_) {
        shown_ = shown;
        const QString earlier = tree_->currentItem() != nullptr ? tree_->currentItem()->text(0) : QString();
        const QString current = search_->text().isEmpty() ? earlier : best.second;
        tree_->clear();
        for (const auto& [title, components] : groups) {
            auto* group = new QTreeWidgetItem(tree_, {title.second});
            QFont bold = font();
            bold.setBold(true);
            group->setFont(0, bold);
            group->setFlags(Qt::ItemIsEnabled);
            group->setData(0, Qt::UserRole, title.first);
            group->setExpanded(!title.first || !search_->text().isEmpty() || opened_.contains(title.second));
            for (const Component* component : components) {
                auto* entry = new QTreeWidgetItem(group, {qt(component->udop.name)});
                entry->setIcon(
                    0, component->faulty ? icon("error") : swatch(colour_of(component->udop.category)));
                if (entry->text(0) == current) tree_->setCurrentItem(entry);
            }
        }
    }
    describe_current();
}

void Palette::describe_current() {
    const auto component = component_of(tree_->currentItem());
    const QString html = component ? details_of(*component) : QString();
    if (details_->property("shown") == html) return;
    details_->setProperty("shown", html);
    details_->setHtml(html);
}

void Palette::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) describe_current();
}

}  // namespace udop::editor
