#include "editor/sources/new_udop_dialog.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QRegularExpression>
#include <QScrollArea>

#include "base/error.hpp"
#include "editor/style/form_table.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/widgets.hpp"
#include "model/library/text.hpp"

namespace udop::editor {
namespace {

enum PortColumn { port_name, port_type, port_dimensions };
enum InputColumn { halo = port_dimensions + 1, edge_mode };
enum OutputColumn { border = port_dimensions + 1, reduce };
enum ParameterColumn { default_value = port_type + 1 };

constexpr const char* no_choice = "–";

std::vector<FormColumn> port_columns(std::initializer_list<FormColumn> further) {
    std::vector<FormColumn> columns{
        {.title = "Name", .tip = "What the kernel's argument is called"},
        {.title = "Type",
         .tip = "The type of the elements. With float|double, each node takes the type that it is given.",
         .choices = QString("float double float|double int32 int64 int16 int8 uint8 uint16 uint32 uint64 "
                            "complex64 complex128 char")
                        .split(' ')},
        {.title = "Dimensions",
         .tip = "Names, numbers or expressions, the slowest first: H, W, 3.\n"
                "One name has one size on all ports.",
         .placeholder = "none: a scalar"}};
    columns.insert(columns.end(), further);
    return columns;
}

/// Takes "H, W", "H W", "H x W" and "[H][W]".
QStringList dimensions_of(QString written) {
    static const QRegularExpression separator(R"((?<=\w)\s+x\s+(?=\w)|[×\[\]]|(?<=\w)\s+(?=\w))");
    const std::string list = written.replace(separator, ",").toStdString();
    QStringList dimensions;
    for (const std::string_view dimension : text::split(list, ','))
        if (!dimension.empty()) dimensions << qt(dimension);
    return dimensions;
}

/// Throws Error.
QStringList named_row(const FormTable& table, int row, const char* what) {
    QStringList texts = table.texts(row);
    const std::string name = texts[port_name].toStdString();
    const std::string subject = std::string(what) + ' ' + std::to_string(row + 1);
    if (name.empty()) throw Error(subject + " needs a name.");
    if (!text::is_name(name))
        throw Error(subject + " cannot be called '" + name +
                    "'. A name has letters, digits and '_', and starts with no digit.");
    return texts;
}

/// Names each choice of types, such as "float|double". Ports with the same choice share its name.
class TypeNames {
public:
    QString name_of(QString type) {
        if (!type.remove(' ').contains('|')) return type;
        if (!choices_.contains(type)) choices_ << type;
        return name_at(choices_.indexOf(type));
    }

    [[nodiscard]] QStringList options() const {
        QStringList options;
        for (const QString& choice : choices_)
            options << "--type=" + name_at(options.size()) + " = " + choice;
        return options;
    }

private:
    /// Not T, which is a common name for time and temperature.
    static QString name_at(qsizetype index) {
        return index == 0 ? QString("Element") : QString("Element%1").arg(index + 1);
    }

    QStringList choices_;
};

QString port_text(const QStringList& row, TypeNames& types) {
    QString text = types.name_of(row[port_type]);
    for (const QString& dimension : dimensions_of(row[port_dimensions])) text += '[' + dimension + ']';
    return text + ' ' + row[port_name];
}

QString attribute(const char* name, const QString& argument) {
    return argument.isEmpty() || argument == no_choice ? "" : QString(" %1(%2)").arg(name, argument);
}

QCheckBox* add_check_box(QBoxLayout* layout, const QString& name, const QString& text) {
    auto* const box = new QCheckBox(text);
    box->setObjectName(name);
    layout->addWidget(box);
    return box;
}

}  // namespace

NewUdopDialog::NewUdopDialog(const std::filesystem::path& folder, std::vector<std::filesystem::path> includes,
                             QWidget* parent)
    : NewFileDialog(folder, std::move(includes), parent) {
    setObjectName("new_udop_dialog");
    setWindowTitle("New UDOP");
    auto* const page = new QWidget;
    auto* const layout = new QVBoxLayout(page);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->addLayout(make_names());
    add_tables(layout);
    add_behaviour(layout);
    layout->addStretch();
    auto* const scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidgetResizable(true);
    scroller->setWidget(page);
    set_form(scroller);
    inputs_->add_row({"in", "float", "H, W"});
    outputs_->add_row({"out", "float", "H, W"});
    follow_ports();
    name_->setFocus();
    resize_within_screen(*this, 820, 720);
}

QLayout* NewUdopDialog::make_names() {
    auto* const grid = new QGridLayout;
    grid->setHorizontalSpacing(12);
    const auto add = [&](const QString& title, const QString& placeholder, int row, int column, int span) {
        auto* const field = new QLineEdit;
        field->setObjectName(title.toLower());
        field->setPlaceholderText(placeholder);
        grid->addWidget(make_label(title), row, column);
        grid->addWidget(field, row, column + 1, 1, span);
        return field;
    };
    name_ = add("Name", "as in Smooth", 0, 0, 1);
    category_ = add("Category", "its group in the palette", 0, 2, 1);
    description_ = add("Description", "what it does", 1, 0, 3);
    connect(name_, &QLineEdit::textChanged, this,
            [this](const QString& name) { set_udop_name(name.trimmed()); });
    return grid;
}

void NewUdopDialog::add_tables(QVBoxLayout* layout) {
    inputs_ =
        new FormTable(port_columns({{.title = "Halo",
                                     .tip = "How many points away the kernel reads, in each split dimension",
                                     .placeholder = "none"},
                                    {.title = "Past the edge",
                                     .tip = "What the kernel finds before a b c.\n"
                                            "zero: 0 0, clamp: a a, mirror: c b, periodic: b c",
                                     .choices = {"never read", "zero", "clamp", "mirror", "periodic"},
                                     .editable = false}}),
                      "Add input");
    outputs_ = new FormTable(
        port_columns(
            {{.title = "Border from",
              .tip = "The kernel computes the interior only. The rim, as wide as this input's halo,\n"
                     "is copied from this input.",
              .choices = {no_choice},
              .editable = false},
             {.title = "Reduce",
              .tip = "The kernel accumulates into it, and the workers' parts are combined",
              .choices = {no_choice, "sum", "min", "max"},
              .editable = false}}),
        "Add output");
    parameters_ = new FormTable(
        {{.title = "Name"},
         {.title = "Type", .choices = {"double", "float", "int", "int64", "bool", "string", "path"}},
         {.title = "Default", .placeholder = "none: each node must set it", .stretch = 6}},
        "Add parameter");
    const auto add = [&](FormTable* table, const QString& title, const QString& type) {
        table->setObjectName(title.toLower());
        layout->addWidget(make_label(title, "heading"));
        layout->addWidget(table);
        connect(table, &FormTable::row_wanted, this, [=, this] {
            table->add_row({"", type});
            follow_ports();
        });
        connect(table, &FormTable::edited, this, &NewUdopDialog::follow_ports);
        connect(table, &FormTable::row_removed, this, &NewUdopDialog::follow_ports);
    };
    add(inputs_, "Inputs", "float");
    add(outputs_, "Outputs", "float");
    add(parameters_, "Parameters", "double");
}

void NewUdopDialog::add_behaviour(QVBoxLayout* layout) {
    layout->addWidget(make_label("How it runs", "heading"));
    split_line_ = new QHBoxLayout;
    split_line_->setSpacing(12);
    split_line_->addWidget(make_label("Split the work among cores and hosts along"));
    split_line_->addWidget(no_dimensions_ = make_label("a named dimension; there is none yet", "faint"));
    split_line_->addStretch();
    layout->addLayout(split_line_);
    pure_ = add_check_box(layout, "pure", "It keeps no state, so several tokens may run at once");
    stream_ = add_check_box(layout, "stream", "It is a source that fires until its kernel ends the stream");
    effects_ =
        add_check_box(layout, "effects", "It has side effects, so it must not be timed while compiling");
}

void NewUdopDialog::follow_ports() {
    QStringList names;
    QStringList borders{no_choice};
    for (const FormTable* table : {inputs_, outputs_})
        for (int row = 0; row < table->row_count(); row++) {
            const QStringList texts = table->texts(row);
            for (const QString& dimension : dimensions_of(texts[port_dimensions]))
                if (text::is_name(dimension.toStdString()) && !names.contains(dimension)) names << dimension;
            if (table != inputs_) continue;
            table->cell(row, edge_mode)->setEnabled(!texts[halo].isEmpty());
            if (!texts[port_name].isEmpty()) borders << texts[port_name];
        }

    for (int row = 0; row < outputs_->row_count(); row++) {
        auto* const list = qobject_cast<QComboBox*>(outputs_->cell(row, border));
        const QSignalBlocker quiet(list);
        // An input that is being renamed stays chosen.
        const int chosen = list->count() == borders.size()
                               ? list->currentIndex()
                               : static_cast<int>(borders.indexOf(list->currentText()));
        list->clear();
        list->addItems(borders);
        list->setCurrentIndex(std::max(chosen, 0));
    }

    const QStringList checked = split();
    qDeleteAll(std::exchange(split_, {}));
    for (const QString& name : names) {
        auto* const box = split_.emplace_back(new QCheckBox(name));
        box->setObjectName("split_" + name);
        box->setChecked(checked.contains(name));
        split_line_->insertWidget(split_line_->count() - 1, box);
    }
    // Each goes behind the next line's first box, which then moves on.
    for (QCheckBox* box : split_) {
        setTabOrder(pure_, box);
        setTabOrder(box, pure_);
    }
    no_dimensions_->setVisible(names.isEmpty());
    stream_->setEnabled(inputs_->row_count() == 0);
}

QStringList NewUdopDialog::split() const {
    QStringList names;
    for (const QCheckBox* box : split_)
        if (box->isChecked()) names << box->text();
    return names;
}

QStringList NewUdopDialog::command() const {
    if (name_->text().trimmed().isEmpty()) throw Error("The UDOP needs a name.");
    QStringList words{"udop"};
    TypeNames types;
    for (int index = 0; index < inputs_->row_count(); index++) {
        const QStringList row = named_row(*inputs_, index, "Input");
        if (!row[halo].isEmpty() && split().isEmpty())
            throw Error("A halo needs a dimension to split the work along. Tick one under 'How it runs'.");
        const bool has_mode = !row[halo].isEmpty() && row[edge_mode] != "never read";
        words << "--in=" + port_text(row, types) +
                     attribute("halo", has_mode ? row[halo] + ", " + row[edge_mode] : row[halo]);
    }
    for (int index = 0; index < outputs_->row_count(); index++) {
        const QStringList row = named_row(*outputs_, index, "Output");
        words << "--out=" + port_text(row, types) + attribute("border", row[border]) +
                     attribute("reduce", row[reduce]);
    }
    for (int index = 0; index < parameters_->row_count(); index++) {
        const QStringList row = named_row(*parameters_, index, "Parameter");
        words << "--param=" + row[port_type] + ' ' + row[port_name] +
                     (row[default_value].isEmpty() ? "" : " = " + row[default_value]);
    }
    if (!split().isEmpty()) words << "--split=" + split().join(',');
    for (const QCheckBox* flag : {pure_, stream_, effects_})
        if (flag->isEnabled() && flag->isChecked()) words << "--" + flag->objectName();
    for (const QLineEdit* field : {description_, category_})
        if (!field->text().trimmed().isEmpty()) words << "--" + field->objectName() + '=' + field->text();
    return words + types.options();
}

NewKernelDialog::NewKernelDialog(const std::string& udop, const std::filesystem::path& folder,
                                 std::vector<std::filesystem::path> includes, QWidget* parent)
    : NewFileDialog(folder, std::move(includes), parent) {
    setObjectName("new_kernel_dialog");
    setWindowTitle("New kernel");
    auto* const page = new QWidget;
    auto* const layout = new QVBoxLayout(page);
    layout->setContentsMargins({});
    layout->addWidget(make_paragraph("Another kernel for " + qt(udop), "title"));
    layout->addWidget(make_paragraph(
        "The new file has a function that takes every port and parameter, and writes zeros. Finish it before "
        "the next run: a plan chooses the fastest kernel, and this one is very fast."));
    layout->addStretch();
    set_form(page);
    set_udop_name(qt(udop));
    resize_within_screen(*this, 560, 200);
}

}  // namespace udop::editor
