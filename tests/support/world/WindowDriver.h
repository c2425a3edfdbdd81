#pragma once

#include "app/program/Workbench.h"
#include "core/profile/Profile.h"
#include "tests/support/Test.h"

#include <QTemporaryDir>

namespace ratescope::test {

/// The real window, used as a person would: by clicks and keys on widgets found by name.
class WindowDriver {
public:
    WindowDriver();

    template <class Widget = QWidget>
    Widget& find(const QString& name)
    {
        if (!bench.window.findChild<Widget*>(name))
            makeEverything();
        auto* found = static_cast<Widget*>(nearest(bench.window.findChildren<Widget*>(name)));
        if (!found)
            qFatal("The window has nothing of that type named %s", qPrintable(name));
        return *found;
    }

    /// Null if there is none.
    QWidget* findInSight(const QString& name) const;
    /// The pages and sections that are made only when first needed.
    void makeEverything() const;
    /// Clicks the pages, tabs and section headings that hide a widget, and returns it.
    QWidget& reveal(const QString& name);
    void click(const QString& name);
    /// Replaces an input's text, key by key.
    void type(const QString& name, const QString& text);
    void paste(const QString& name, const QString& text);
    void choose(const QString& comboBox, const QString& item);
    /// Clicks the entry of a list whose title holds `title`.
    void clickEntry(const QString& list, const QString& title);
    void press(const QKeySequence& shortcut);
    /// For a menu command with no shortcut, by its object name.
    void command(const QString& name);

    /// Queues an answer to the next modal dialog. Answers are given in order.
    void whenDialogOpens(const std::function<void(QWidget& dialog)>& answer);
    void answerDialog(const QString& button);
    /// Types into a file, name or value dialog, and presses Enter.
    void typeInDialog(const QString& text);

    QString textOf(const QString& name);
    QString banner() const;
    /// Clicks Run and waits for the run's end.
    [[nodiscard]] bool runToEnd();
    [[nodiscard]] bool waitForEnd();

    const Profile& profile() const { return bench.document.profile(); }
    const Rows& rows() const { return bench.run.store().rows(); }

    /// A folder of this test's own, which is also the sidebar's folder of profiles.
    QTemporaryDir folder;
    Workbench bench;
    /// The text of each dialog that was answered.
    QStringList dialogs;

private:
    /// Some fields stand on several pages, and a person takes the one in sight.
    template <class Widget>
    static QObject* nearest(const QList<Widget*>& candidates)
    {
        const auto seen = std::ranges::find_if(
            candidates, [](const QObject* each) { return each->property("visible").toBool(); });
        return seen == candidates.end() ? candidates.value(0) : *seen;
    }

    QList<std::function<void(QWidget&)>> answers_;
};

/// Forgets the settings, history and recovery files of earlier tests. For a test class's init().
void forgetEarlierWindows();

} // namespace ratescope::test
