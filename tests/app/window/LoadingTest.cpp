#include "app/storage/RecordingFile.h"
#include "core/profile/file/ProfileFormat.h"
#include "tests/support/Test.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/ScriptedServer.h"
#include "tests/support/world/WindowDriver.h"

#include <QAction>
#include <QTableView>
#include <QTextBrowser>

namespace ratescope::test {
namespace {

/// Enough for several parts.
constexpr std::uint32_t manyAttempts = 60'000;

void record(const QString& path, std::uint32_t calls)
{
    RunBatch batch{.progress = {calls, calls, calls}, .now = Instant{(calls + 1) * 1ms}};
    for (std::uint32_t call = 1; call <= calls; ++call)
        batch.attempts.push_back({.sent = Instant{call * 1ms},
                                  .call = call,
                                  .number = 1,
                                  .status = 200,
                                  .outcome = Outcome::Success,
                                  .reason = Reason::Succeeded});
    batch.details.emplace_back(
        0, SealedDetail({"GET", "http://h/first"}, 0, std::make_shared<Redactor>()));
    RecordingFile(path, {.profile = {.requests = {{.url = "http://h/"}}}}).append({&batch, 1});
}

/// Opens the recording, and acts at the moment when only its first part is on show.
[[nodiscard]] bool whileLoading(WindowDriver& window, const QString& path,
                                const std::function<void()>& act)
{
    bool acted = false;
    const QObject watching;
    QObject::connect(&window.bench.run, &RunModel::stateChanged, &watching, [&] {
        if (window.bench.run.state() == RunState::Loading && !std::exchange(acted, true))
            act();
    });
    window.bench.open(path);
    return QTest::qWaitFor([&] { return acted; }, 60'000);
}

} // namespace

class LoadingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        record(long_, manyAttempts);
        record(short_, 3);
    }

    void init() { forgetEarlierWindows(); }

    void aLongRecordingIsShownBeforeItIsWholeButNoTotalIs()
    {
        WindowDriver window;
        QVERIFY(whileLoading(window, long_, [&] {
            QVERIFY(!window.rows().empty() && window.rows().size() < manyAttempts);
            QCOMPARE(window.textOf("summary Attempts"), "…");
            VERIFY_CONTAINS(window.find<QTextBrowser>("findingsPane").toPlainText(),
                            "still loading");
            for (const auto* command : {"saveRecording", "keepRun", "export csv", "explainRun"})
                QVERIFY2(!window.find<QAction>(command).isEnabled(), command);
            window.bench.run.select(0);
        }));
        QVERIFY(window.waitForEnd());
        QCOMPARE(window.textOf("summary Attempts"), "60,000");
        QCOMPARE(window.find<QTableView>("attemptTable").model()->rowCount(), 60'000);
        QVERIFY(window.find<QAction>("export csv").isEnabled());
        VERIFY_CONTAINS(window.banner(), "Recording of");
        QTRY_VERIFY(
            window.find<QTextBrowser>("detailPane").toPlainText().contains("http://h/first"));
    }

    void anotherRecordingTakesItsPlace()
    {
        WindowDriver window;
        QVERIFY(whileLoading(window, long_, [&] { window.bench.open(short_); }));
        QVERIFY(window.waitForEnd());
        QCOMPARE(window.rows().size(), 3U);
        QCOMPARE(window.bench.recordings.path(), short_);
        QVERIFY(!window.bench.run.previousRun());
    }

    void aProfileOrARunTakesItsPlace()
    {
        const ScriptedServer server(QByteArrayList{response(200)});
        WindowDriver window;
        const auto profile =
            putFile(window.folder.filePath("p.ratescope.json"),
                    formatProfile({.requests = {{.url = server.url().toStdString()}}}).c_str());
        QVERIFY(whileLoading(window, long_, [&] { window.bench.open(profile); }));
        QCOMPARE(window.bench.run.state(), RunState::Empty);

        QVERIFY(whileLoading(window, long_, [&] {
            window.bench.window.showPage(PageId::Run);
            window.click("run button");
        }));
        QVERIFY(window.waitForEnd());
        QCOMPARE(window.rows().size(), static_cast<std::size_t>(server.requests().size()));
    }

    void damageFurtherOnBringsBackWhatWasOnShow()
    {
        WindowDriver window;
        window.bench.open(short_);
        QVERIFY(window.waitForEnd());
        auto bytes = contentsOf(long_);
        bytes.replace(bytes.indexOf("succeeded", bytes.size() * 3 / 4), 3, "odd");
        QVERIFY(whileLoading(window, putFile(window.folder.filePath("odd.ratescope.db"), bytes),
                             [] {}));
        QVERIFY(window.waitForEnd());
        VERIFY_CONTAINS(window.banner(), "the recording is damaged");
        QCOMPARE(window.rows().size(), 3U);
        QCOMPARE(window.bench.recordings.currentFile(), short_);
    }

    void theWindowClosesMeanwhile()
    {
        WindowDriver window;
        QVERIFY(whileLoading(window, long_, [&] { QVERIFY(window.bench.window.close()); }));
    }

private:
    QTemporaryDir folder_;
    QString long_ = folder_.filePath("long.ratescope.db");
    QString short_ = folder_.filePath("short.ratescope.db");
};

RATESCOPE_TEST(LoadingTest)

} // namespace ratescope::test

#include "LoadingTest.moc"
