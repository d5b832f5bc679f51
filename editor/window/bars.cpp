#include "editor/window/bars.hpp"

#include <QPushButton>
#include <QToolButton>

#include "editor/style/strings.hpp"
#include "editor/style/widgets.hpp"

namespace udop::editor {
namespace {

void discard(QWidget* widget) {
    widget->hide();
    widget->setObjectName({});
    widget->deleteLater();
}

}  // namespace

Banners::Banners(QWidget* parent) : QWidget(parent) {
    setObjectName("banners");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
}

void Banners::post(const QString& topic, const QString& text, const std::vector<Answer>& answers) {
    auto* banner = new QFrame;
    banner->setObjectName(topic);
    banner->setProperty("role", "banner");
    auto* row = new QHBoxLayout(banner);
    row->setContentsMargins(12, 6, 8, 6);
    row->addWidget(make_paragraph(text), 1);
    for (const Answer& answer : answers) {
        auto* button = new QPushButton(answer.label);
        row->addWidget(button);
        connect(button, &QPushButton::clicked, this, [banner, take = answer.take] {
            discard(banner);
            if (take) take();
        });
    }
    layout()->addWidget(banner);
}

void Banners::withdraw(const QString& topic) {
    for (QFrame* banner : findChildren<QFrame*>(topic, Qt::FindDirectChildrenOnly)) discard(banner);
}

Breadcrumbs::Breadcrumbs(Session& session, QWidget* parent) : QWidget(parent), session_(session) {
    setObjectName("breadcrumbs");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row_->setContentsMargins(6, 3, 10, 3);
    row_->setSpacing(2);
    connect(&session_, &Session::changed, this, &Breadcrumbs::follow);
    follow();
}

void Breadcrumbs::add_crumb(const QString& text, const std::string& prefix) {
    auto* crumb = new QToolButton;
    crumb->setText(as_caption(text));
    crumb->setFocusPolicy(Qt::StrongFocus);  // So that a field that is being typed in stores its text.
    crumb->setCheckable(prefix == session_.scope().prefix);
    crumb->setChecked(true);
    connect(crumb, &QToolButton::clicked, this, [this, crumb, prefix] {
        crumb->setChecked(true);
        session_.enter(prefix);
    });
    row_->addWidget(crumb);
}

void Breadcrumbs::follow() {
    if (std::exchange(shown_, session_.scope()) == session_.scope()) return;
    while (const std::unique_ptr<QLayoutItem> item{row_->takeAt(0)})
        if (item->widget() != nullptr) discard(item->widget());
    const std::string& prefix = session_.scope().prefix;
    add_crumb(qt(session_.document().root().stem()), "");
    for (std::size_t start = 0, dot = prefix.find('.'); dot != std::string::npos;
         start = dot + 1, dot = prefix.find('.', start)) {
        row_->addWidget(make_label("›", "faint"));
        add_crumb(qt(prefix.substr(start, dot - start)), prefix.substr(0, dot + 1));
    }
    row_->addStretch();
    const auto uses = std::ranges::count_if(session_.survey().nodes, [&](const auto& node) {
        return node.second.subgraph &&
               file_identity(node.second.subgraph->file->path) == session_.scope().file;
    });
    const QString sharing = uses > 1 ? QString(", which %1 nodes share").arg(uses) : QString();
    row_->addWidget(make_label(qt(session_.scope().file.filename()) + sharing, "faint"));
    setHidden(prefix.empty());
}

}  // namespace udop::editor
