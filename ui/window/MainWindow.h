#pragma once

#include "ui/editors/ProfileDocument.h"
#include "ui/run/RunModel.h"
#include "ui/theme/Theme.h"
#include "ui/window/Page.h"
#include "ui/window/RunView.h"

#include <QMainWindow>

class QVBoxLayout;

namespace ratescope {

class Banner;
class RequestBar;
class RunPage;

/// The frame around the pages: the rail, the request bar, messages and menus. What the pages hold
/// and what the commands do is decided by the features in app/.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    enum class Menu : std::uint8_t { File, Export, Edit, Run, View, Help };

    MainWindow(ProfileDocument& document, RunModel& run);

    /// Adds a command to a menu. `name` is its object name; an empty shortcut means none.
    QAction* addCommand(Menu menu, const QString& name, const QString& text,
                        const QKeySequence& shortcut, const std::function<void()>& action);
    QMenu& menu(Menu menu) const { return *menus_[static_cast<std::size_t>(menu)]; }

    /// It stands in the rail once it has been given content.
    Page& page(PageId id) const { return *pages_[static_cast<std::size_t>(id)]; }
    PageId currentPage() const { return current_; }
    void showPage(PageId id);
    Link linkTo(PageId id, const QString& text);
    /// Turns to the page and the tab that hold `widget`, and puts the focus in it.
    void reveal(QWidget& widget);

    /// Runs `action`. If it throws, shows why in the banner and returns false.
    bool attempt(const std::function<void()>& action);
    /// A passing note in the status bar.
    void note(const QString& text);

    RequestBar& requestBar() const { return *requestBar_; }
    Banner& banner() const { return *banner_; }
    RunView& runView() const { return *runView_; }
    ChartStack& charts() const { return runView_->charts(); }
    RunPage& runPage() const { return *runPage_; }
    /// A column of the Library page. Those of a lower `rank` stand to the left.
    void addToLibrary(QWidget* list, int rank);

    /// Full screen, with only the Run page.
    void setPresenting(bool presenting);
    /// The window's geometry, and the sizes of its splitters by their names.
    QVariantMap saveLayout() const;
    void restoreLayout(const QVariantMap& layout);

Q_SIGNALS:
    void filesDropped(const QStringList& paths);
    /// Ignore the event to stay open.
    void closing(QCloseEvent* event);

protected:
    void closeEvent(QCloseEvent* event) override { Q_EMIT closing(event); }
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    bool focusNextPrevChild(bool next) override;

private:
    void makeMenus();
    void makePages(QVBoxLayout& column);
    void restoreSplitters(const QWidget& area);
    void showDocumentState();

    ProfileDocument& document_;
    std::array<QMenu*, 6> menus_{};
    std::array<Page*, 6> pages_{};
    PageId current_ = PageId::Run;
    QWidget* rail_;
    RequestBar* requestBar_;
    Banner* banner_;
    RunView* runView_;
    RunPage* runPage_;
    QWidget* library_;
    /// As last restored, for the pages that are not made yet.
    QVariantMap layout_;
    bool presenting_ = false;
};

} // namespace ratescope
