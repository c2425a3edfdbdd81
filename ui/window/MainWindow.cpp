#include "ui/window/MainWindow.h"

#include "ui/charts/ChartStack.h"
#include "ui/charts/TimeChart.h"
#include "ui/editors/RequestBar.h"
#include "ui/editors/Sections.h"
#include "ui/theme/PlainText.h"
#include "ui/window/Banner.h"
#include "ui/window/Keyboard.h"
#include "ui/window/RunPage.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QDragEnterEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QSplitter>
#include <QStatusBar>
#include <QTabWidget>
#include <QToolButton>

namespace ratescope {
namespace {

struct RailEntry {
    const char* title;
    Icon icon;
    const char* keys;
    const char* purpose;
};

/// In the order of PageId.
constexpr std::array<RailEntry, 6> railEntries{{
    {"Library", Icon::Library, "Alt+L", "Your profiles, earlier runs and the scenarios"},
    {"Request", Icon::Request, "Ctrl+1; Alt+Q", "Write the requests, and see a response"},
    {"Limits", Icon::Limits, "Ctrl+2", "Find, adopt or type the API's limits"},
    {"Plan", Icon::Plan, "Ctrl+3", "Choose a policy for the job, and take it as code"},
    {"Run", Icon::Run, "Ctrl+4", "Make the calls, and watch them"},
    {"Client", Icon::Client, "Ctrl+5", "See how your own program behaves"},
}};

QToolButton* railButton(QAction* action)
{
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setObjectName(action->objectName() + " button");
    button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    button->setIconSize({22, 22});
    button->setFocusPolicy(Qt::TabFocus);
    button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    button->hide();
    QObject::connect(action, &QAction::visibleChanged, button, &QWidget::show);
    return button;
}

} // namespace

MainWindow::MainWindow(ProfileDocument& document, RunModel& run)
    : document_(document), rail_(new QFrame), requestBar_(new RequestBar(document)),
      banner_(new Banner), runView_(new RunView(document, run)),
      runPage_(new RunPage(document, run, *runView_)), library_(new QWidget)
{
    setWindowIcon(QIcon(":/icons/ratescope.svg"));
    setAcceptDrops(true);
    resize(1280, 720);
    makeMenus();

    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout;
    column->setContentsMargins(gap, gap - 2, gap, gap - 2);
    column->setSpacing(gap - 2);
    auto* row = new QHBoxLayout(centralWidget());
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(rail_);
    row->addLayout(column, 1);
    column->addWidget(requestBar_);
    column->addWidget(banner_);
    statusBar()->setSizeGripEnabled(false);
    makePages(*column);

    (new QHBoxLayout(library_))->setContentsMargins({});
    library_->layout()->setSpacing(gap);
    page(PageId::Library).setContent([this] { return library_; });
    page(PageId::Library).content();
    page(PageId::Run).setContent([this] { return runPage_; });
    showPage(PageId::Run);

    new Keyboard(*this);
    connect(&document_, &ProfileDocument::savedStateChanged, this, &MainWindow::showDocumentState);
    showDocumentState();
}

void MainWindow::makePages(QVBoxLayout& column)
{
    rail_->setObjectName("rail");
    rail_->setAccessibleName("Pages");
    auto* rail = new QVBoxLayout(rail_);
    rail->setContentsMargins(5, gap - 2, 6, gap);
    rail->setSpacing(4);
    auto* group = new QActionGroup(this);
    for (std::size_t index = 0; const auto& [title, icon, keys, purpose] : railEntries) {
        const auto id = static_cast<PageId>(index);
        auto* made = pages_[index++] = new Page(title);
        auto* turn = addCommand(Menu::View, QString("go to ") + title, title, {},
                                [this, id] { showPage(id); });
        turn->setShortcuts(QKeySequence::listFromString(keys));
        turn->setIcon(iconOf(icon));
        turn->setIconVisibleInMenu(false);
        turn->setCheckable(true);
        turn->setVisible(false);
        group->addAction(turn);
        explainWithShortcut(*turn, purpose);
        rail->addWidget(railButton(turn));
        if (id == PageId::Library)
            rail->addSpacing(gap);

        column.addWidget(made, 1);
        requestBar_->append(made->buttons());
        statusBar()->addPermanentWidget(made->nextStep());
        connect(made, &Page::filled, turn, [turn] { turn->setVisible(true); });
        connect(made, &Page::opened, turn, [turn] { turn->setChecked(true); });
        connect(made, &Page::contentMade, this, [this, made] { restoreSplitters(*made); });
    }
    rail->addStretch();
    menu(Menu::View).addSeparator();
}

void MainWindow::showPage(PageId id)
{
    auto& shown = page(id);
    if (shown.isVisible())
        return;
    current_ = id;
    shown.content();
    QWidget* focus = focusWidget();
    // The old page goes first, or for a moment the window would need room for both.
    for (const bool visible : {false, true}) {
        for (auto* each : pages_) {
            if ((each == &shown) == visible) {
                for (auto* part : {static_cast<QWidget*>(each), each->buttons(), each->nextStep()})
                    part->setVisible(visible);
            }
        }
    }
    if (focus && !focus->isVisible())
        focusFirstInput(shown);
    Q_EMIT shown.opened();
}

Link MainWindow::linkTo(PageId id, const QString& text)
{
    return {text, [this, id] { showPage(id); }};
}

void MainWindow::reveal(QWidget& widget)
{
    for (auto* part = &widget; part->parentWidget(); part = part->parentWidget()) {
        auto* holder = part->parentWidget();
        if (auto* tabs = qobject_cast<QTabWidget*>(holder->parentWidget());
            tabs && tabs->isTabVisible(tabs->indexOf(part)))
            tabs->setCurrentWidget(part);
        else if (auto* section = dynamic_cast<Section*>(holder))
            section->setOpen(true);
        else if (auto* const* found = std::ranges::find(pages_, holder); found != pages_.end())
            showPage(static_cast<PageId>(found - pages_.begin()));
    }
    focusFirstInput(widget);
}

void MainWindow::makeMenus()
{
    menus_ = {menuBar()->addMenu("&File"), new QMenu("&Export", this),
              menuBar()->addMenu("&Edit"), menuBar()->addMenu("&Run"),
              menuBar()->addMenu("&View"), menuBar()->addMenu("&Help")};
    auto* undo = document_.undoStack().createUndoAction(this, "&Undo");
    auto* redo = document_.undoStack().createRedoAction(this, "&Redo");
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    menu(Menu::Edit).addActions({undo, redo});
    addActions({undo, redo});
    menu(Menu::Edit).addSeparator();
    addCommand(Menu::Edit, "focusUrl", "Go to the UR&L", Qt::CTRL | Qt::Key_L,
               [this] { requestBar_->focusUrl(); });
    addCommand(Menu::Edit, "focusTraffic", "Go to the &traffic", Qt::ALT | Qt::Key_T,
               [this] { reveal(runPage_->traffic()); });
    addCommand(Menu::Edit, "focusDemo", "Go to the demo AP&I", Qt::ALT | Qt::Key_D,
               [this] { reveal(runPage_->demo()); });
    addCommand(Menu::Edit, "focusPolicy", "Go to the &policy", Qt::ALT | Qt::Key_P,
               [this] { reveal(runPage_->policy()); });
    menu(Menu::Edit).addSeparator();
}

QAction* MainWindow::addCommand(Menu menu, const QString& name, const QString& text,
                                const QKeySequence& shortcut, const std::function<void()>& action)
{
    auto* command = this->menu(menu).addAction(text, shortcut, this, action);
    command->setObjectName(name);
    // On the window too, so that its shortcut works while the menu bar is hidden.
    addAction(command);
    return command;
}

bool MainWindow::attempt(const std::function<void()>& action)
{
    try {
        action();
        return true;
    } catch (const std::runtime_error& error) {
        banner_->complain(error.what());
        return false;
    }
}

void MainWindow::note(const QString& text)
{
    constexpr int shownMs = 20'000;
    statusBar()->showMessage(text, shownMs);
}

void MainWindow::addToLibrary(QWidget* list, int rank)
{
    auto& row = static_cast<QHBoxLayout&>(*library_->layout());
    row.insertWidget(std::min(rank, row.count()), list);
}

void MainWindow::showDocumentState()
{
    const auto& profile = document_.profile();
    const auto name =
        document_.path().isEmpty() ? qt(profile.name) : document_.path().section('/', -1);
    setWindowTitle((name.isEmpty() ? "Untitled" : QString(name).replace("[*]", "[*][*]")) +
                   "[*] – RateScope");
    setWindowModified(document_.isModified());
}

void MainWindow::setPresenting(bool presenting)
{
    layout_ = saveLayout();
    presenting_ = presenting;
    showPage(PageId::Run);
    for (auto* part : std::initializer_list<QWidget*>{menuBar(), statusBar(), rail_})
        part->setVisible(!presenting);
    runPage_->setPresenting(presenting);
    // A stray key must not land in the URL.
    charts().attempts().setFocus();
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
    if (!presenting)
        restoreLayout(layout_);
}

QVariantMap MainWindow::saveLayout() const
{
    auto layout = layout_;
    if (presenting_)
        return layout;
    layout["geometry"] = saveGeometry();
    for (const auto* splitter : findChildren<QSplitter*>())
        layout[splitter->objectName()] = splitter->saveState();
    return layout;
}

void MainWindow::restoreLayout(const QVariantMap& layout)
{
    layout_ = layout;
    restoreGeometry(layout_.value("geometry").toByteArray());
    restoreSplitters(*this);
}

void MainWindow::restoreSplitters(const QWidget& area)
{
    for (auto* splitter : area.findChildren<QSplitter*>())
        splitter->restoreState(layout_.value(splitter->objectName()).toByteArray());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    QStringList paths;
    for (const auto& url : event->mimeData()->urls()) {
        if (url.isLocalFile())
            paths.push_back(url.toLocalFile());
    }
    Q_EMIT filesDropped(paths);
}

bool MainWindow::focusNextPrevChild(bool next)
{
    const auto inputs = inputsWithin(*this);
    if (inputs.isEmpty())
        return false;
    const auto place = inputs.indexOf(focusWidget());
    inputs[(next ? place + 1 : std::max<qsizetype>(place, 0) + inputs.size() - 1) % inputs.size()]
        ->setFocus(next ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return true;
}

} // namespace ratescope
