#include "editor/window/main_window.hpp"

#include <QCloseEvent>
#include <QMenuBar>
#include <QProgressBar>
#include <QSettings>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>

#include "editor/canvas/canvas.hpp"
#include "editor/hardware/machine_detector.hpp"
#include "editor/inspector/inspector.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/widgets.hpp"
#include "editor/window/file_actions.hpp"
#include "editor/window/menus.hpp"
#include "editor/window/start_page.hpp"

namespace udop::editor {

MainWindow::MainWindow() {
    files_ = std::make_unique<FileActions>(*this);
    add_edit_menu(*this);
    add_graph_menu(*this);
    add_kernels_menu(*this);
    add_run_menu(*this);
    add_view_menu(*this);
    add_help_menu(*this);

    workbench_ = new Workbench(core_, {action("add_kernel_folder"), action("new_udop")}, *action("trace"),
                               *action("open_trace"));
    for (const auto& [entry, form] : actions_)
        if (form.is_on_canvas) workbench_->canvas().addAction(entry);
    auto* start = new StartPage(*action("new"), *action("open"), recent_files());
    pages_->addWidget(start);
    pages_->addWidget(workbench_);
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(banners_);
    column->addWidget(pages_, 1);
    add_tool_bar();
    add_status_bar();

    connect(start, &StartPage::file_chosen, this,
            [this](const std::filesystem::path& file) { files_->open(file); });
    connect(&core_.session, &Session::opened, this, [this] {
        pages_->setCurrentWidget(workbench_);
        workbench_->canvas().setFocus();
        workbench_->pick_up_job();
        enable_actions();
        show_title();
    });
    connect(&core_.scene, &GraphScene::mirrored, this, &MainWindow::show_title);
    connect(&core_.scene, &GraphScene::mirrored, this, &MainWindow::enable_actions);
    connect(&core_.scene, &GraphScene::selectionChanged, this, &MainWindow::enable_actions);
    connect(&core_.runner, &Runner::started, this, &MainWindow::enable_actions);
    connect(&core_.runner, &Runner::progressed, this, &MainWindow::enable_actions);
    connect(&core_.runner, &Runner::finished, this, &MainWindow::enable_actions);
    connect(&workbench_->canvas(), &Canvas::menu_wanted, this, &MainWindow::show_context_menu);

    auto* detector = new MachineDetector(this);
    connect(detector, &MachineDetector::detected, this,
            [this](const Cluster& machine) { core_.session.set_machine(machine); });
    connect(detector, &MachineDetector::failed, this, &MainWindow::say);
    detector->start();

    if (!restoreGeometry(QSettings().value("window/geometry").toByteArray()))
        resize_within_screen(*this, 1440, 900);
    enable_actions();
    show_title();
}

MainWindow::~MainWindow() {
    for (const QObject* source :
         std::initializer_list<const QObject*>{&core_.scene, &core_.session, &core_.runner})
        source->disconnect(this);
    qDeleteAll(findChildren<MachineDetector*>(Qt::FindDirectChildrenOnly));
    delete takeCentralWidget();
}

QAction* MainWindow::add_action(QMenu* menu, const ActionForm& form, const std::function<void()>& run) {
    auto* entry = new QAction(form.text, this);
    entry->setObjectName(form.name);
    if (form.icon != nullptr) entry->setIcon(icon(form.icon));
    entry->setShortcuts(form.keys);
    if (form.is_on_canvas) entry->setShortcutContext(Qt::WidgetShortcut);
    if (!form.keys.empty())
        entry->setToolTip(entry->toolTip() + "  (" + form.keys.front().toString(QKeySequence::NativeText) +
                          ')');
    connect(entry, &QAction::triggered, this, [this, run, is_possible = form.is_possible] {
        workbench_->inspector().finish_typing();
        if (!is_possible || is_possible()) run();
    });
    menu->addAction(entry);
    actions_.emplace_back(entry, form);
    return entry;
}

QAction* MainWindow::action(const char* name) const {
    return findChild<QAction*>(name, Qt::FindDirectChildrenOnly);
}

void MainWindow::enable_actions() {
    for (const auto& [entry, form] : actions_)
        entry->setEnabled(form.is_possible ? form.is_possible() : has_graph());
    const auto name_step = [this](const char* name, const QString& verb, const Document::Step* step) {
        action(name)->setText(step != nullptr ? verb + ": " + as_caption(qt(step->label)) : verb);
    };
    name_step("undo", "&Undo", core_.session.document().undoable());
    name_step("redo", "&Redo", core_.session.document().redoable());
}

void MainWindow::say(const QString& text) {
    constexpr int milliseconds = 8000;
    statusBar()->showMessage(text.section('\n', 0, 0), milliseconds);
}

void MainWindow::add_tool_bar() {
    QToolBar* bar = addToolBar("Tools");
    bar->setMovable(false);
    bar->setIconSize({20, 20});
    bar->toggleViewAction()->setVisible(false);
    for (const auto& group :
         {QList{"new", "open", "save"}, QList{"undo", "redo"}, QList{"note", "loop", "fold"}}) {
        for (const char* name : group) bar->addAction(action(name));
        bar->addSeparator();
    }
    for (const char* name : {"tidy", "fit", "find"}) bar->addAction(action(name));
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(gap);
    for (const char* name : {"hardware", "compile", "run", "stop"}) {
        bar->addAction(action(name));
        auto* button = qobject_cast<QToolButton*>(bar->widgetForAction(action(name)));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setPopupMode(QToolButton::InstantPopup);
    }
}

void MainWindow::add_status_bar() {
    statusBar()->setSizeGripEnabled(false);
    auto* busy = new QProgressBar;
    busy->setRange(0, 0);
    busy->setFixedWidth(120);
    busy->setTextVisible(false);
    QLabel* progress = make_label({}, "faint");
    progress->setObjectName("progress");
    progress->setMaximumWidth(600);
    QLabel* zoom = make_label({}, "faint");
    zoom->setFixedWidth(52);
    zoom->setAlignment(Qt::AlignCenter);
    for (QWidget* widget : std::initializer_list<QWidget*>{progress, busy, zoom})
        statusBar()->addPermanentWidget(widget);
    busy->hide();

    connect(&core_.session, &Session::refused, this,
            [this](QString reason) { say(reason.replace(0, 1, reason.left(1).toUpper())); });
    connect(&core_.runner, &Runner::started, busy, &QWidget::show);
    connect(&core_.runner, &Runner::progressed, progress, &QLabel::setText);
    connect(&core_.runner, &Runner::finished, busy, [busy, progress](const Outcome& outcome) {
        busy->hide();
        const bool is_timed = outcome.record && outcome.record->seconds;
        progress->setText(outcome.left_running ? "Left running"
                          : outcome.stopped    ? "Stopped"
                          : !outcome.succeeded ? "Failed"
                          : is_timed           ? "Ran in " + duration_text(*outcome.record->seconds)
                                               : "Compiled");
    });
    const Canvas* canvas = &workbench_->canvas();
    connect(canvas, &Canvas::moved, zoom, [this, canvas, zoom] {
        zoom->setText(has_graph()
                          ? QString::number(canvas->zoom() * 100, 'f', canvas->zoom() < 0.1 ? 1 : 0) + '%'
                          : QString());
    });
}

void MainWindow::show_title() {
    const Session& session = core_.session;
    const std::filesystem::path& file = session.document().root();
    const QString name =
        session.is_titled() ? qt(file.parent_path().filename() / file.filename()) : "Untitled";
    setWindowTitle(has_graph() ? as_title(name) + "[*] — UDOP" : "UDOP[*]");
    setWindowModified(session.document().is_modified());
}

void MainWindow::show_context_menu(const QPoint& on_screen) {
    const bool is_on_item = core_.scene.selection().size() > 0;
    const QList<QList<const char*>> groups =
        is_on_item ? QList<QList<const char*>>{{"probe", "enter", "view_source", "rename"},
                                               {"loop", "fold", "join", "new_kernel"},
                                               {"cut", "copy", "duplicate", "delete"}}
                   : QList<QList<const char*>>{{"add_node", "add_subgraph", "note", "paste"},
                                               {"tidy", "fit", "leave"}};
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const QList<const char*>& group : groups) {
        menu->addSeparator();
        for (const char* name : group)
            if (action(name)->isEnabled()) menu->addAction(action(name));
    }
    workbench_->canvas().anchor_to(*menu, on_screen);
    menu->popup(on_screen);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    workbench_->inspector().finish_typing();
    event->setAccepted(files_->may_close());
    if (!event->isAccepted()) return;
    QSettings().setValue("window/geometry", saveGeometry());
    if (has_graph()) workbench_->save_sizes();
}

MainWindow* show_new_window() {
    auto* window = new MainWindow;
    window->setAttribute(Qt::WA_DeleteOnClose);
    window->show();
    return window;
}

}  // namespace udop::editor
