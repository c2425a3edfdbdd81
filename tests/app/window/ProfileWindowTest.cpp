#include "app/storage/Files.h"
#include "app/window/ProfileController.h"
#include "app/window/Recordings.h"
#include "core/profile/file/ProfileFormat.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/ScriptedServer.h"
#include "tests/support/world/WindowDriver.h"
#include "ui/charts/ChartImage.h"
#include "ui/charts/ChartStack.h"
#include "ui/window/Banner.h"

#include <QApplication>
#include <QDropEvent>
#include <QListWidget>
#include <QMenu>
#include <QMimeData>
#include <QSlider>

namespace ratescope::test {
namespace {

QString putProfile(const WindowDriver& window, const QString& stem, const QString& url)
{
    return putFile(
        window.folder.filePath(stem + ".ratescope.json"),
        QByteArray::fromStdString(formatProfile({.requests = {{.url = url.toStdString()}}})));
}

} // namespace

class ProfileWindowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() { forgetEarlierWindows(); }

    void whatIsTypedIsWhatIsSentSavedAndOpenedAgain()
    {
        const ScriptedServer server({response(200)});
        WindowDriver window;
        window.press(QKeySequence::New);
        window.type("url", server.url("/items?page=2"));
        window.choose("method", "PUT");
        window.type("Query name 1", "q");
        window.type("Query value 1", "a&b");
        window.click("Query switch 0");
        window.type("Headers name 0", "X-On");
        window.type("Headers value 0", "{{$call}}");
        window.type("Headers name 1", "X-Off");
        window.click("Headers switch 1");
        window.choose("Body type", "json");
        window.type("Body text", R"({"to":"{{who}}"})");
        window.type("Variables name 0", "who");
        window.type("Variables value 0", "a\\b");
        QVERIFY(window.runToEnd());

        const auto seen = server.requests().value(0);
        QCOMPARE(seen.method + ' ' + seen.target, "PUT /items?q=a%26b");
        QCOMPARE(seen.headers.value("x-on"), "1");
        QVERIFY(!seen.headers.contains("x-off"));
        QCOMPARE(seen.body, R"({"to":"a\\b"})");

        const auto edited = window.profile();
        window.typeInDialog(window.folder.filePath("items"));
        window.press(QKeySequence::Save);
        window.press(QKeySequence::New);
        window.clickEntry("Profiles", "items");
        QVERIFY(window.profile() == edited);
        QCOMPARE(server.requests().size(), 1);
    }

    void undoAndRedoCrossEditorsAndADragIsOneStep()
    {
        WindowDriver window;
        const auto original = window.profile();
        window.type("url", "http://localhost/a");
        window.type("traffic.calls", "1234");
        auto& slider = window.find<QSlider>("policy.base slider");
        slider.setSliderDown(true);
        for (const int position : {70, 80, 90})
            slider.setValue(position);
        slider.setSliderDown(false);
        const auto edited = window.profile();

        for (int step = 0; step < 3; ++step)
            window.press(QKeySequence::Undo);
        QVERIFY(window.profile() == original);
        QCOMPARE(window.textOf("url") + window.textOf("traffic.calls") +
                     window.textOf("policy.base"),
                 "demo601s");
        QVERIFY(!window.bench.window.isWindowModified());
        for (int step = 0; step < 3; ++step)
            window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
        QVERIFY(window.profile() == edited);
    }

    void theLibraryCreatesRenamesDuplicatesSearchesAndTrashes()
    {
        WindowDriver window;
        const auto files = [&] {
            return QDir(window.folder.path())
                .entryList(QDir::Files)
                .join(' ')
                .remove(".ratescope.json");
        };
        window.typeInDialog("orders");
        window.click("New");
        window.clickEntry("Profiles", "orders");
        window.typeInDialog("invoices");
        window.press(Qt::Key_F2);
        QTRY_COMPARE(files(), "invoices");
        VERIFY_CONTAINS(window.bench.window.windowTitle(), "invoices");

        window.clickEntry("Profiles", "invoices");
        window.press(Qt::CTRL | Qt::Key_D);
        QTRY_COMPARE(files(), "invoices-copy invoices");
        window.type("Profiles search", "COPY");
        auto& list = window.find<QListWidget>("Profiles list");
        QCOMPARE(list.item(0)->isHidden() + list.item(1)->isHidden(), 1);

        window.clickEntry("Profiles", "invoices-copy");
        window.press(QKeySequence::Delete);
        QCOMPARE(files(), "invoices");
        QVERIFY(QFileInfo::exists(dataFolder({}) + "../Trash/files/invoices-copy.ratescope.json"));
    }

    void aDroppedFileOpensAndBecomesRecent()
    {
        WindowDriver window;
        const auto path = putProfile(window, "dropped", "http://localhost/dropped");
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window.bench.window, &enter);
        QApplication::sendEvent(&window.bench.window, &drop);
        QCOMPARE(window.textOf("url"), "http://localhost/dropped");

        auto& recent = window.find<QMenu>("recentFiles");
        recent.popup({});
        QCOMPARE(recent.actions().first()->text(), path);
        recent.hide();

        WindowDriver next;
        next.bench.profiles.offerLast();
        VERIFY_CONTAINS(next.banner(), "dropped.ratescope.json");
        next.click("Open it");
        QCOMPARE(next.textOf("url"), "http://localhost/dropped");
    }

    void aBrokenProfileIsNamedAndCostsNoEdits()
    {
        WindowDriver window;
        window.type("url", "http://localhost/unsaved");
        putFile(window.folder.filePath("bad.ratescope.json"),
                R"({"format":"ratescope-profile","version":1,"policy":{"bse":"1s"}})");
        window.clickEntry("Profiles", "bad");
        VERIFY_CONTAINS(window.banner(), "policy.bse: there is no such key; did you mean base?");
        QCOMPARE(window.textOf("url"), "http://localhost/unsaved");
    }

    void aChangeFromOutsideIsNoticedAndNeverOverwrittenUnasked()
    {
        WindowDriver window;
        const auto path = putProfile(window, "shared", "http://localhost/one");
        window.clickEntry("Profiles", "shared");
        window.type("traffic.calls", "7");
        putProfile(window, "shared", "http://localhost/two");
        QTRY_VERIFY(window.banner().contains("changed outside"));

        window.answerDialog("Cancel");
        window.press(QKeySequence::Save);
        VERIFY_CONTAINS(contentsOf(path), "/two");
        window.answerDialog("Overwrite");
        window.press(QKeySequence::Save);
        QCOMPARE(readProfile(path).traffic.calls, 7U);
    }

    void savingKeepsCommentsAndReplacesNoRecording()
    {
        WindowDriver window;
        const auto path = putProfile(window, "noted", "http://localhost/one");
        putFile(path, "// ask Ada first\n" + contentsOf(path));
        window.clickEntry("Profiles", "noted");
        window.type("traffic.calls", "7");
        window.press(QKeySequence::Save);
        QCOMPARE(readProfile(path).traffic.calls, 7U);
        QVERIFY(contentsOf(path).startsWith("// ask Ada first\n"));

        const auto recording = contentsOf(SOURCE_DIR "/tests/samples/formats/v1.ratescope.db");
        putFile(path, recording);
        window.answerDialog("Overwrite");
        window.press(QKeySequence::Save);
        VERIFY_CONTAINS(window.banner(), "is a recording");
        QCOMPARE(contentsOf(path), recording);
    }

    void unsavedEditsSurviveACrashWithoutTheirSecrets()
    {
        const QDir recovery(dataFolder("recovery"));
        QByteArray copy;
        {
            WindowDriver window;
            window.type("url", "http://localhost/lost?api_key=hunter2hunter2");
            QTRY_VERIFY(
                (copy = contentsOf(recovery.filePath(recovery.entryList({"*.json"}).value(0))))
                    .contains("api_key={{API_KEY}}"));
        }
        QVERIFY(!copy.contains("hunter2"));
        QVERIFY(recovery.entryList({"*.json"}).isEmpty());

        // What a killed process leaves: the copy, and nobody holding its lock.
        putFile(recovery.filePath("left.json"), copy);
        WindowDriver window;
        QTRY_VERIFY(window.banner().contains("unsaved edits"));
        window.click("Restore");
        QCOMPARE(window.textOf("url"), "http://localhost/lost?api_key={{API_KEY}}");
        QVERIFY(window.bench.window.isWindowModified());
    }

    void historyRestoresARunExactlyAndDeletesOnlyWhenAsked()
    {
        const ScriptedServer server(
            {response(429, {"X-RateLimit-Limit: 5", "X-RateLimit-Remaining: 2"}, "slow down"),
             response(500), response(200)});
        WindowDriver window;
        window.type("url", server.url("/orders"));
        window.type("traffic.calls", "12");
        window.type("policy.base", "20ms");
        QVERIFY(window.runToEnd());
        const auto picture = [&] {
            window.bench.window.banner().hide();
            QApplication::processEvents();
            return chartImage(window.bench.window.charts());
        };
        const auto live = window.bench.run.wholeRun();
        picture();
        const auto livePicture = picture();

        window.clickEntry("History", "orders");
        QTRY_VERIFY(window.bench.run.wholeRun() != live);
        QVERIFY(window.rows() == live->rows());
        QCOMPARE(window.bench.run.store().summary().progress, live->summary().progress);
        QTRY_COMPARE(picture(), livePicture);
        window.bench.run.select(0);
        QTRY_VERIFY(window.textOf("detailPane").contains("slow down"));

        window.reveal("History list").setFocus();
        VERIFY_CONTAINS(window.textOf("History footer"), "1 recording, ");
        const auto file = QDir(Recordings::historyFolder()).entryInfoList(QDir::Files).value(0);
        QCOMPARE(file.permissions() & (QFile::ReadGroup | QFile::ReadOther), QFile::Permissions());
        window.answerDialog("Cancel");
        window.press(QKeySequence::Delete);
        QVERIFY(QFileInfo::exists(file.filePath()));
        window.answerDialog("Delete");
        window.press(QKeySequence::Delete);
        QVERIFY(!QFileInfo::exists(file.filePath()));
    }

    void aDemoRunEntersHistoryOnlyWhenSaved()
    {
        WindowDriver window;
        window.type("traffic.calls", "3");
        QVERIFY(window.runToEnd());
        const auto recordings = [] {
            return QDir(Recordings::historyFolder()).entryInfoList({"*.db"});
        };
        QVERIFY(recordings().isEmpty());
        window.command("keepRun");
        window.press(Qt::ALT | Qt::Key_L);
        QTRY_COMPARE(window.find<QListWidget>("History list").count(), 1);
        QCOMPARE(RecordingFile(recordings().first().filePath()).attemptCount(),
                 window.rows().size());
    }

    void quittingMidRunKeepsEveryAttempt()
    {
        const ScriptedServer server([](const SeenRequest& request, QTcpSocket& socket) {
            if (request.index < 5)
                socket.write(response(200));
        });
        WindowDriver window;
        window.type("url", server.url());
        window.type("traffic.concurrency", "1");
        window.click("run button");
        QTRY_COMPARE(server.requests().size(), 6);
        window.answerDialog("Discard");
        window.press(Qt::CTRL | Qt::Key_Q);
        QVERIFY(!window.bench.window.isVisible());
        QCOMPARE(RecordingFile(
                     QDir(Recordings::historyFolder()).entryInfoList({"*.db"}).value(0).filePath())
                     .attemptCount(),
                 6U);
    }
};

RATESCOPE_TEST(ProfileWindowTest)

} // namespace ratescope::test

#include "ProfileWindowTest.moc"
