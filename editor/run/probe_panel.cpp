#include "editor/run/probe_panel.hpp"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QScrollArea>
#include <QSignalBlocker>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>
#include <algorithm>
#include <limits>
#include <utility>

#include "base/probe.hpp"
#include "editor/run/slice_views.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/widgets.hpp"

namespace udop::editor {
namespace {

QLabel* make_hint(const QString& text) {
    QLabel* hint = make_paragraph(text, "faint");
    hint->setAlignment(Qt::AlignCenter);
    return hint;
}

QChar letter_of(int axis) { return QChar('i' + axis); }

/// "[i][:][:]", as NumPy would write it.
QString slice_text(int rank, int row_axis, int column_axis) {
    QString text;
    for (int axis = 0; axis < rank; axis++)
        text += QString("[%1]").arg(axis == row_axis || axis == column_axis ? QChar(':') : letter_of(axis));
    return text;
}

QString form_text(const TokenFile& token, bool is_series) {
    const QString type = qt(to_string(token.type()));
    if (!is_series) return type + qt(to_string(token.shape())) + ", the last token";
    if (token.size() == most_probed_values) return type + QString(", the last %L1 values").arg(token.size());
    return type + ", " + counted(token.size(), "value") + " in turn";
}

}  // namespace

void ProbePanel::Probe::take(const ProbeFile& file) {
    token = std::make_shared<const TokenFile>(file.path);
    is_series = file.is_series;
    excuse = is_series ? "This wire carried no value." : "The token has no points.";
    // The length of a series changes from run to run.
    const bool is_alike = shape == token->shape() || (shape.rank() == 1 && token->shape().rank() == 1);
    shape = token->shape();
    if (is_alike) return;

    at = shape;
    for (int axis = 0; axis < at.rank(); axis++) at[axis] /= 2;  // An edge is mostly a dull boundary.
    row_axis = Slice::no_axis;
    column_axis = shape.rank() - 1;
    const bool is_readable = token->size() == 1 || token->type() == ElementType::character;
    look_as(is_readable ? View::numbers : shape.rank() == 1 ? View::line : View::heat_map);
}

void ProbePanel::Probe::look_as(View new_view) {
    view = new_view;
    if (view == View::line || shape.rank() == 1) {
        row_axis = Slice::no_axis;
    } else if (row_axis == Slice::no_axis) {
        column_axis = std::max(column_axis, 1);
        row_axis = column_axis - 1;
    }
}

ProbePanel::ProbePanel(Runner& runner, QWidget* parent) : QStackedWidget(parent) {
    addWidget(make_hint("Right-click a wire and choose Probe, then run."));
    caption_ = make_label("");
    caption_->setObjectName("caption");
    caption_->setContentsMargins(10, 4, 10, 4);
    caption_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    stage_ = new QVBoxLayout;
    stage_->addWidget(caption_);

    auto* side = new QScrollArea;
    side->setFrameShape(QFrame::NoFrame);
    side->setWidgetResizable(true);
    side->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    side->setFixedWidth(fontMetrics().horizontalAdvance('0') * 34);
    side->setWidget(make_controls());
    auto* content = new QWidget;
    auto* row = new QHBoxLayout(content);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(side);
    row->addLayout(stage_, 1);
    addWidget(content);

    connect(&runner, &Runner::finished, this, &ProbePanel::take_tokens);
    connect(wires_, &QComboBox::currentIndexChanged, this, &ProbePanel::show_controls);
    connect(views_, &QButtonGroup::idClicked, this, [this](int view) {
        current().look_as(static_cast<View>(view));
        show_controls();
    });
    connect(axes_, &QComboBox::activated, this, [this] {
        const QPoint axes = axes_->currentData().toPoint();
        current().row_axis = axes.y();
        current().column_axis = axes.x();
        show_controls();
    });
    connect(parts_, &QComboBox::activated, this, [this](int part) {
        current().part = static_cast<Part>(part);
        show_view();
    });
    connect(logarithmic_, &QCheckBox::clicked, this, [this](bool checked) {
        current().logarithmic = checked;
        show_view();
    });
}

QWidget* ProbePanel::make_controls() {
    wires_ = new QComboBox;
    wires_->setObjectName("wires");
    wires_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    form_ = make_paragraph("", "faint");
    form_->setObjectName("form");

    views_ = new QButtonGroup(this);
    auto* buttons = new QHBoxLayout;
    for (const char* name : {"Numbers", "Line", "Heat map"}) {
        auto* button = new QToolButton;
        button->setObjectName(name);
        button->setText(name);
        button->setCheckable(true);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        views_->addButton(button, buttons->count());
        buttons->addWidget(button);
    }
    axes_ = new QComboBox;
    axes_->setObjectName("axes");
    axes_->setToolTip("The axes to show are marked with a colon");
    axes_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    parts_ = new QComboBox;
    parts_->addItems({"Real part", "Imaginary part", "Magnitude", "Phase"});
    logarithmic_ = new QCheckBox("Log scale");
    auto* scaling = new QHBoxLayout;
    scaling->addWidget(logarithmic_, 1);
    scaling->addWidget(parts_);
    sliders_ = new QFormLayout;

    options_ = new QWidget;
    auto* options = new QVBoxLayout(options_);
    options->setContentsMargins({});
    options->setSpacing(5);
    options->addLayout(buttons);
    options->addWidget(axes_);
    options->addLayout(sliders_);
    options->addLayout(scaling);

    auto* controls = new QWidget;
    auto* column = new QVBoxLayout(controls);
    column->setContentsMargins(8, 6, 8, 4);
    column->setSpacing(5);
    column->addWidget(wires_);
    column->addWidget(form_);
    column->addWidget(options_);
    column->addStretch();
    return controls;
}

void ProbePanel::set_probes(const std::vector<std::string>& names) {
    QStringList offered;
    for (const std::string& name : names) offered << qt(name);
    offered.removeDuplicates();
    const auto dropped =
        std::erase_if(probes_, [&](const auto& entry) { return !offered.contains(qt(entry.first)); });
    if (dropped == 0 && offered.size() == std::ssize(probes_)) return;
    for (const std::string& name : names) probes_.try_emplace(name);

    const QSignalBlocker quiet(wires_);
    const QString chosen = wires_->currentText();
    wires_->clear();
    wires_->addItems(offered);
    wires_->setCurrentText(chosen);
    show_controls();
}

void ProbePanel::show_probe(const std::string& name) { wires_->setCurrentText(qt(name)); }

void ProbePanel::take_tokens(const Outcome& outcome) {
    if (!outcome.was_run) return;
    for (auto& [name, probe] : probes_) {
        probe.token.reset();
        if (!outcome.probes.contains(name)) {
            probe.excuse = Probe().excuse;
        } else if (outcome.probes.at(name).path.empty()) {
            probe.excuse = outcome.succeeded ? "This wire carried no token in the last run."
                                             : "The last run did not complete, so there is nothing to show.";
        } else {
            try {
                probe.take(outcome.probes.at(name));
            } catch (const Error& error) {
                probe.excuse = error.what();
            }
        }
    }
    show_controls();
}

ProbePanel::Probe& ProbePanel::current() { return probes_.at(wires_->currentText().toStdString()); }

void ProbePanel::show_controls() {
    setCurrentIndex(probes_.empty() ? 0 : 1);
    while (sliders_->rowCount() > 0) sliders_->removeRow(0);
    show_view();
    if (probes_.empty()) return;

    const Probe& probe = current();
    form_->setText(probe.token ? form_text(*probe.token, probe.is_series) : "");
    options_->setVisible(probe.token && probe.token->size() > 0);
    if (options_->isHidden()) return;
    views_->button(static_cast<int>(probe.view))->setChecked(true);
    logarithmic_->setVisible(probe.view != View::numbers);
    logarithmic_->setChecked(probe.logarithmic);
    parts_->setVisible(probe.view != View::numbers && is_complex(probe.token->type()));
    parts_->setCurrentIndex(static_cast<int>(probe.part));
    offer_axes(probe);
    for (int axis = 0; axis < probe.shape.rank(); axis++)
        if (axis != probe.row_axis && axis != probe.column_axis) add_slider(axis);
}

void ProbePanel::offer_axes(const Probe& probe) {
    const int rank = probe.shape.rank();
    const auto offer = [&](int row_axis, int column_axis) {
        axes_->addItem("Slice " + slice_text(rank, row_axis, column_axis), QPoint(column_axis, row_axis));
    };
    axes_->clear();
    for (int column_axis = rank - 1; column_axis >= 0; column_axis--) {
        if (probe.row_axis == Slice::no_axis) {
            offer(Slice::no_axis, column_axis);
        } else {
            for (int row_axis = column_axis - 1; row_axis >= 0; row_axis--) offer(row_axis, column_axis);
        }
    }
    axes_->setCurrentIndex(axes_->findData(QPoint(probe.column_axis, probe.row_axis)));
    axes_->setVisible(axes_->count() > 1);
}

void ProbePanel::add_slider(int axis) {
    const auto last =
        static_cast<int>(std::min<long>(current().shape[axis] - 1, std::numeric_limits<int>::max()));
    auto* slider = new QSlider(Qt::Horizontal);
    auto* number = new QSpinBox;
    slider->setRange(0, last);
    number->setRange(0, last);
    connect(slider, &QSlider::valueChanged, number, &QSpinBox::setValue);
    connect(number, &QSpinBox::valueChanged, slider, &QSlider::setValue);
    slider->setValue(static_cast<int>(current().at[axis]));
    connect(slider, &QSlider::valueChanged, this, [this, axis](int position) {
        current().at[axis] = position;
        show_view();
    });
    auto* row = new QHBoxLayout;
    row->addWidget(slider, 1);
    row->addWidget(number);
    sliders_->addRow(letter_of(axis), row);
}

void ProbePanel::show_view() {
    delete std::exchange(view_, nullptr);
    if (probes_.empty()) return;
    const Probe& probe = current();
    caption_->clear();
    if (probe.token && probe.token->size() > 0) {
        const Slice slice(probe.token, probe.at, probe.row_axis, probe.column_axis, probe.part);
        const auto make_plot = probe.view == View::line ? make_line_plot : make_heat_map;
        view_ = probe.view == View::numbers ? make_number_table(slice, *caption_)
                                            : make_plot(slice, probe.logarithmic, *caption_);
    } else {
        view_ = make_hint(probe.excuse);
    }
    view_->setObjectName("view");
    caption_->setHidden(caption_->text().isEmpty());
    stage_->addWidget(view_, 1);
    view_->show();
}

}  // namespace udop::editor
