#include "tests/support/world/ScriptedServer.h"
#include "tests/support/world/WindowDriver.h"
#include "ui/run/RunName.h"
#include "ui/theme/EntryDelegate.h"
#include "ui/window/Keyboard.h"

#include <QAbstractButton>
#include <QLineEdit>
#include <QListWidget>
#include <QSplitter>
#include <QTableWidget>
#include <QTextBrowser>

namespace ratescope::test {

/// The frame that the pages share, the Library and the manual.
class PagesTest : public QObject {
    Q_OBJECT

    static constexpr std::array pagesByNumber{PageId::Request, PageId::Limits, PageId::Plan,
                                              PageId::Run};

    static QKeySequence keysOf(std::size_t place)
    {
        return Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + place);
    }

private Q_SLOTS:
    void init() { forgetEarlierWindows(); }

    void everyPageHasOnePrimaryButtonNamedInputsAndRoom()
    {
        WindowDriver window;
        auto& frame = window.bench.window;
        QCOMPARE(frame.currentPage(), PageId::Run);
        for (std::size_t place = 0; place < pagesByNumber.size(); ++place) {
            window.press(keysOf(place));
            QCOMPARE(frame.currentPage(), pagesByNumber[place]);
            const auto inputs = inputsWithin(frame);
            QCOMPARE(std::ranges::count_if(frame.findChildren<QAbstractButton*>(),
                                           [](const QWidget* button) {
                                               return button->isVisible() &&
                                                      button->property("primary").toBool();
                                           }),
                     1);
            for (const auto* input : inputs) {
                QVERIFY2(!input->accessibleName().isEmpty() || input->inherits("QTabBar") ||
                             (input->inherits("QAbstractButton") &&
                              !input->property("text").toString().isEmpty()),
                         input->metaObject()->className());
            }
            QVERIFY(frame.minimumSizeHint().width() <= 1280);
            QVERIFY(frame.minimumSizeHint().height() <= 680);
        }
    }

    void tabReachesEveryInputOfEveryPage()
    {
        WindowDriver window;
        // Nothing is then being searched for, so the Plan page holds still.
        window.type("url", "https://api.example.invalid/");
        for (std::size_t place = 0; place < pagesByNumber.size(); ++place) {
            window.press(keysOf(place));
            auto unreached = inputsWithin(window.bench.window);
            for (auto presses = unreached.size(); presses > 0; --presses) {
                QTest::keyClick(window.bench.window.focusWidget(), Qt::Key_Tab);
                unreached.removeAll(window.bench.window.focusWidget());
            }
            QCOMPARE(unreached, QList<QWidget*>());
        }
    }

    void aMillionIsNotClipped()
    {
        WindowDriver window;
        window.type("url", "https://api.example.invalid/");
        for (const auto page : {PageId::Run, PageId::Plan}) {
            window.bench.window.showPage(page);
            window.type("traffic.calls", "1,000,000");
            const auto& calls = window.find<QLineEdit>("traffic.calls");
            QVERIFY(calls.width() > calls.fontMetrics().horizontalAdvance(calls.text()) + 10);
        }
    }

    void theLayoutOfAPageIsRememberedThoughItWasNotOpened()
    {
        QList<int> sizes;
        {
            WindowDriver window;
            auto& divider = static_cast<QSplitter&>(window.reveal("requests"));
            divider.setSizes({333, divider.width() - 333 - divider.handleWidth()});
            sizes = divider.sizes();
            window.press(Qt::CTRL | Qt::Key_Q);
        }
        WindowDriver().press(Qt::CTRL | Qt::Key_Q);
        WindowDriver window;
        QCOMPARE(static_cast<QSplitter&>(window.reveal("requests")).sizes().first(), sizes.first());
    }

    void historyTellsRunsApartAndComparesAnyTwo()
    {
        const ScriptedServer server({response(429), response(200)});
        QStringList starts;
        for (const auto* preset : {"none", "default"}) {
            WindowDriver earlier;
            earlier.type("url", server.url("/orders"));
            earlier.type("traffic.calls", "3");
            earlier.choose("preset", preset);
            QVERIFY(earlier.runToEnd());
            starts.prepend(describeStart(earlier.bench.run.store().info()));
        }

        WindowDriver window;
        auto& list = static_cast<QListWidget&>(window.reveal("History list"));
        QTRY_COMPARE(list.count(), 2);
        VERIFY_CONTAINS(list.item(1)->text(), "/orders");
        VERIFY_CONTAINS(list.item(1)->data(EntryDelegate::detailsRole).toString(),
                        "Policy: none\n2 of 3 calls succeeded");
        window.click("Compare");
        VERIFY_CONTAINS(window.banner(), "Tick from 2");
        for (int row = 0; row < 2; ++row) {
            QCOMPARE(list.item(row)->data(EntryDelegate::remarkRole).toString(), starts[row]);
            const auto area = list.visualItemRect(list.item(row));
            QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                              {area.left() + 9, area.center().y()});
        }
        window.click("Compare");
        const auto& scores = window.find<QTableWidget>("comparison");
        QTRY_COMPARE_WITH_TIMEOUT(scores.rowCount(), 2, 90'000);
        QVERIFY(scores.isVisible());
        QCOMPARE(window.bench.run.state(), RunState::Empty);
        VERIFY_CONTAINS(scores.item(1, 0)->text(), "none on " + starts[1]);
    }

    void helpOpensTheManualAndEachOfItsPages()
    {
        WindowDriver window;
        window.press(Qt::SHIFT | Qt::Key_F1);
        VERIFY_CONTAINS(window.textOf("manualText"), "Getting started");
        auto& contents = window.find<QListWidget>("manualContents");
        QVERIFY(contents.count() > 10);
        QSet<QString> pages;
        for (int row = 0; row < contents.count(); ++row) {
            pages.insert(window.textOf("manualText"));
            QTest::keyClick(&contents, Qt::Key_Down);
        }
        QCOMPARE(pages.size(), contents.count());

        Q_EMIT window.find<QTextBrowser>("manualText")
            .anchorClicked(QUrl("getting-started.md#words"));
        QCOMPARE(contents.currentRow(), 0);
    }
};

RATESCOPE_TEST(PagesTest)

} // namespace ratescope::test

#include "PagesTest.moc"
