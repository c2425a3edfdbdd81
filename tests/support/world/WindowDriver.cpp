#include "tests/support/world/WindowDriver.h"

#include "ui/editors/CodeView.h"
#include "ui/editors/Sections.h"
#include "ui/window/Banner.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QSettings>
#include <QTabBar>
#include <QTabWidget>
#include <QTimer>
#include <QToolButton>

namespace ratescope::test {

WindowDriver::WindowDriver()
{
    QSettings().setValue("profiles/folder", folder.path());
    bench.window.show();
    bench.window.activateWindow();
    std::ignore = QTest::qWaitForWindowActive(&bench.window);

    auto* watch = new QTimer(&bench.window);
    QObject::connect(watch, &QTimer::timeout, [this] {
        auto* dialog = QApplication::activeModalWidget();
        if (!dialog || answers_.isEmpty() || dialog->property("answered").toBool())
            return;
        dialog->setProperty("answered", true);
        QString text;
        for (const auto* label : dialog->findChildren<QLabel*>())
            text += label->text() + '\n';
        dialogs.push_back(text);
        // Not from this timer's own call, which a second dialog would keep from firing again.
        QTimer::singleShot(0, dialog, [dialog, answer = answers_.takeFirst()] { answer(*dialog); });
    });
    watch->start(20ms);
}

QWidget* WindowDriver::findInSight(const QString& name) const
{
    // Qt shows a widget that was added to a layout only on its next turn.
    QApplication::processEvents();
    auto* found = static_cast<QWidget*>(nearest(bench.window.findChildren<QWidget*>(name)));
    return found && found->isVisible() ? found : nullptr;
}

void WindowDriver::makeEverything() const
{
    for (auto* page : bench.window.findChildren<Page*>()) {
        if (bench.window.findChild<QAction*>("go to " + page->accessibleName())->isVisible())
            page->content();
    }
    for (auto* widget : bench.window.findChildren<QWidget*>()) {
        if (auto* section = dynamic_cast<Section*>(widget))
            section->content();
    }
}

QWidget& WindowDriver::reveal(const QString& name)
{
    if (auto* seen = findInSight(name))
        return *seen;
    auto& widget = find(name);
    for (const auto* page : bench.window.findChildren<Page*>()) {
        if (!page->isVisible() &&
            (page->isAncestorOf(&widget) || page->buttons()->isAncestorOf(&widget) ||
             page->nextStep()->isAncestorOf(&widget)))
            click("go to " + page->accessibleName() + " button");
    }
    QList<QWidget*> chain;
    for (auto* link = &widget; link; link = link->parentWidget())
        chain.prepend(link);
    for (qsizetype depth = 0; depth + 1 < chain.size(); ++depth) {
        if (auto* tabs = qobject_cast<QTabWidget*>(chain[depth]);
            tabs && depth + 2 < chain.size() && tabs->indexOf(chain[depth + 2]) >= 0)
            QTest::mouseClick(tabs->tabBar(), Qt::LeftButton, {},
                              tabs->tabBar()->tabRect(tabs->indexOf(chain[depth + 2])).center());
        else if (dynamic_cast<Section*>(chain[depth]) && chain[depth + 1]->isHidden())
            QTest::mouseClick(chain[depth]->findChild<QToolButton*>(), Qt::LeftButton);
        QApplication::processEvents();
    }
    if (!widget.isVisible())
        qFatal("%s is out of a user's sight", qPrintable(name));
    return widget;
}

void WindowDriver::click(const QString& name)
{
    auto& widget = reveal(name);
    // Near the left edge, where a check box takes its clicks.
    QTest::mouseClick(&widget, Qt::LeftButton, {}, QPoint(6, widget.height() / 2));
}

void WindowDriver::type(const QString& name, const QString& text)
{
    auto& input = reveal(name);
    input.setFocus();
    QTest::keySequence(&input, QKeySequence::SelectAll);
    if (text.isEmpty())
        QTest::keyClick(&input, Qt::Key_Delete);
    QTest::keyClicks(&input, text);
}

void WindowDriver::paste(const QString& name, const QString& text)
{
    auto& input = reveal(name);
    QApplication::clipboard()->setText(text);
    input.setFocus();
    QTest::keySequence(&input, QKeySequence::SelectAll);
    QTest::keySequence(&input, QKeySequence::Paste);
}

void WindowDriver::choose(const QString& comboBox, const QString& item)
{
    auto& choice = static_cast<QComboBox&>(reveal(comboBox));
    const int wanted = choice.findText(item);
    if (wanted < 0)
        qFatal("%s does not offer %s", qPrintable(comboBox), qPrintable(item));
    choice.showPopup();
    choice.view()->setCurrentIndex(choice.model()->index(wanted, 0));
    QTest::keyClick(choice.view(), Qt::Key_Return);
}

void WindowDriver::clickEntry(const QString& list, const QString& title)
{
    auto& entries = static_cast<QListWidget&>(reveal(list + " list"));
    if (!QTest::qWaitFor([&] { return !entries.findItems(title, Qt::MatchContains).isEmpty(); }))
        qFatal("%s does not list %s", qPrintable(list), qPrintable(title));
    const auto* item = entries.findItems(title, Qt::MatchContains).first();
    entries.scrollToItem(item);
    entries.setFocus();
    QTest::mouseClick(entries.viewport(), Qt::LeftButton, {},
                      entries.visualItemRect(item).center());
}

void WindowDriver::press(const QKeySequence& shortcut)
{
    bench.window.activateWindow();
    // With no window manager, nothing hands the focus back after a pop-up or a dialog.
    std::ignore = QTest::qWaitFor(
        [this] { return QApplication::focusWindow() == bench.window.windowHandle(); });
    QTest::keySequence(bench.window.focusWidget() ? bench.window.focusWidget() : &bench.window,
                       shortcut);
}

void WindowDriver::command(const QString& name)
{
    find<QAction>(name).trigger();
}

void WindowDriver::whenDialogOpens(const std::function<void(QWidget&)>& answer)
{
    answers_.push_back(answer);
}

void WindowDriver::answerDialog(const QString& button)
{
    whenDialogOpens([button](QWidget& dialog) {
        auto* found = dialog.findChild<QAbstractButton*>(button);
        if (!found)
            qFatal("The dialog has no button named %s", qPrintable(button));
        QTest::mouseClick(found, Qt::LeftButton);
    });
}

void WindowDriver::typeInDialog(const QString& text)
{
    whenDialogOpens([text](QWidget& dialog) {
        auto* input = dialog.findChild<QLineEdit*>("fileNameEdit");
        input = input ? input : dialog.findChild<QLineEdit*>();
        input->setFocus();
        input->setText(text);
        QTest::keyClick(input, Qt::Key_Return);
    });
}

QString WindowDriver::textOf(const QString& name)
{
    const auto& widget = find(name);
    if (const auto* code = qobject_cast<CodeView*>(widget.parentWidget()))
        return QString::fromStdString(code->text());
    return widget.property(widget.property("plainText").isValid() ? "plainText" : "text")
        .toString();
}

QString WindowDriver::banner() const
{
    return bench.window.banner().text();
}

bool WindowDriver::runToEnd()
{
    const auto earlier = bench.run.wholeRun();
    click("run button");
    return QTest::qWaitFor([&] { return bench.run.wholeRun() != earlier; }, 20'000) && waitForEnd();
}

bool WindowDriver::waitForEnd()
{
    // A real event loop, as in the program: polling would repaint in lumps.
    QEventLoop loop;
    QObject::connect(&bench.run, &RunModel::stateChanged, &loop, [&] {
        if (bench.run.state() == RunState::Finished)
            loop.quit();
    });
    QTimer::singleShot(90s, &loop, &QEventLoop::quit);
    if (bench.run.state() != RunState::Finished)
        loop.exec();
    return bench.run.state() == RunState::Finished;
}

void forgetEarlierWindows()
{
    QSettings().clear();
    QDir(dataFolder({})).removeRecursively();
}

} // namespace ratescope::test
