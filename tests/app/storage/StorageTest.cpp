#include "app/storage/Exports.h"
#include "app/storage/Files.h"
#include "app/storage/Recorder.h"
#include "core/results/RunStore.h"
#include "tests/support/Test.h"
#include "tests/support/world/FullDisk.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/ScriptedServer.h"

#include <QDir>
#include <QTemporaryDir>

namespace ratescope::test {
namespace {

RunBatch batchOf(std::uint32_t calls)
{
    RunBatch batch{.events = {{Instant{1s}, RunEvent::Hold{RunEvent::Hold::Cause::Breaker, 2s}},
                              {Instant{2s}, RunEvent::Edit{"probe ended: banned"}},
                              {Instant{3s}, RunEvent::MissedDeadline{7}},
                              {Instant{3s}, RunEvent::EpochRetryAfter{}},
                              {Instant{4s}, RunEvent::Charges{1200, 1000}},
                              {Instant{5s}, RunEvent::ProbeEnd{ProbeEnding::LongHint}},
                              {Instant{6s}, RunEvent::Pace{2.5}},
                              {Instant{7s}, RunEvent::Level{RunEvent::Level::Source::Advertised,
                                                            "tokens", 0.25}}},
                   .progress = {calls, calls, 1, 2, 3.5, Instant{4s}, Reason::RunTime},
                   .now = Instant{9s}};
    for (std::uint32_t call = 1; call <= calls; ++call)
        batch.attempts.push_back({Instant{call * 1ms}, 2ms, 3ms, 4ms, Duration(0), Duration(5ms),
                                  60, 0.5F, call, 2, 3, 429, Outcome::Throttled, Reason::Hint,
                                  Fault::CutShort, Delivery::Answered, Cause::Redirect,
                                  Protocol::Http2});
    const AttemptDetail detail{
        "GET", "http://h/",   {{"A", "b: c"}}, {{"D", ""}}, std::string("\0\xff", 2),
        9,     {"one", "two"}};
    batch.details.emplace_back(calls - 1, SealedDetail(detail, 100, std::make_shared<Redactor>()));
    return batch;
}

/// One attempt that takes a megabyte until it is written.
RunBatch heavyBatch()
{
    RunBatch batch{.attempts = {Attempt()}};
    const AttemptDetail detail{.method = std::string(1 << 20, 'x')};
    batch.details.emplace_back(0, SealedDetail(detail, 0, std::make_shared<Redactor>()));
    return batch;
}

/// Runs statements as another program would, and gives a line for each row that they find.
QString sql(const QString& path, const QStringList& statements)
{
    const QString script = "import sqlite3, sys\n"
                           "with sqlite3.connect(sys.argv[1]) as file:\n"
                           "  for statement in sys.argv[2:]:\n"
                           "    for row in file.execute(statement): print(*row)";
    return runProgram("/usr/bin/python3", QStringList{"-c", script, path} + statements).out;
}

RunStore load(const QString& path)
{
    return std::move(*loadRecording(path));
}

} // namespace

class StorageTest : public QObject {
    Q_OBJECT

    QString path(const QString& name) const { return folder_.filePath(name); }

    QTemporaryDir folder_;

private Q_SLOTS:
    void aFullDiskLeavesTheOldFileWhole()
    {
        QDir(folder_.path()).mkdir("alone");
        const auto file = putFile(path("alone/p.json"), "old");
        for (const std::size_t size : {3000, 300'000}) {
            const FullDisk full(2048);
            QVERIFY_THROWS_EXCEPTION(SystemError, writeFile(file, std::string(size, 'x')));
        }
        QCOMPARE(contentsOf(file), "old");
        QCOMPARE(QDir(path("alone")).entryList(QDir::Files).size(), 1);
    }

    void aFailedReadIsNotTheEndOfTheFile()
    {
        // A folder opens as standard input, but cannot be read.
        const auto result =
            runProgram("sh", {"-c", "exec \"$0\" import - < .", PROGRAM}, {}, folder_.path());
        VERIFY_CONTAINS(result.err, "cannot be read");
    }

    void aRecordingGivesBackEveryField()
    {
        const RunInfo info{RunKind::Probe, demoProfile(), WallTime(1'798'891'200'123ms), ~0ULL};
        const auto batch = batchOf(6000);
        RecordingFile(path("all.db"), info).append(std::span(&batch, 1));
        const auto store = load(path("all.db"));
        QVERIFY(store.info() == info);
        QVERIFY(std::ranges::equal(store.rows(), batch.attempts));
        QVERIFY(store.events() == batch.events && store.summary().progress == batch.progress &&
                store.now() == batch.now);
        QVERIFY(RecordingFile(path("all.db")).detail(5999) == batch.details[0].second.redacted());
    }

    void theSampleOfVersion1OpensWholeAndIsLeftAsItWas()
    {
        const auto bytes = contentsOf(SOURCE_DIR "/tests/samples/formats/v1.ratescope.db");
        const auto store = load(putFile(path("v1.db"), bytes));
        QCOMPARE(store.info().seed, 1U);
        QCOMPARE(store.info().profile.traffic.calls, 6U);
        QCOMPARE(store.summary().progress.succeeded, 6U);
        QCOMPARE(store.rows().size(), 9U);
        QCOMPARE(store.rows()[3].hint.orZero(), Duration(1s));
        QCOMPARE(store.rows()[3].reason, Reason::Hint);
        QVERIFY(!store.events().empty());
        VERIFY_CONTAINS(RecordingFile(path("v1.db")).detail(3)->body, "Too Many Requests");
        QCOMPARE(contentsOf(path("v1.db")), bytes);
    }

    void theSampleOfVersion2OpensWhole()
    {
        const auto store = load(SOURCE_DIR "/tests/samples/formats/v2.ratescope.db");
        QCOMPARE(store.summary().progress.succeeded, 8U);
        QVERIFY(store.names() == (RunNames{{"list", "search"}, {"burst"}, {"tokens"}}));
        QCOMPARE(store.summary().byRequest.at(1).totals.costs[0], 2400.0);
        QCOMPARE(store.summary().totals.refusalsByLimit.at(1), store.rows().size() - 8);
        QCOMPARE(store.roomLanes().size(), 2U);
    }

    void whatEarlierReleasesWroteBeyondTheSamplesOpens()
    {
        const auto second = putFile(
            path("0.2.0.db"), contentsOf(SOURCE_DIR "/tests/samples/formats/v1.ratescope.db"));
        sql(second, {"UPDATE attempts SET cause = 'forced-copy'"});
        QCOMPARE(load(second).rows()[0].cause, Cause::ForcedCopy);

        // The end of a probe held only its cause.
        const auto third = putFile(path("0.3.0.db"),
                                   contentsOf(SOURCE_DIR "/tests/samples/formats/v2.ratescope.db"));
        sql(third, {"UPDATE run SET kind = 'probe'", "DELETE FROM events",
                    "INSERT INTO events VALUES (1, 'marker', 7, 'probe ended: time-budget', 0, 0, "
                    "'probe-end', 'time-budget', 0)"});
        const std::vector<RunEvent> expected{
            {Instant{7us}, RunEvent::ProbeEnd{ProbeEnding::TimeBudget}}};
        QVERIFY(load(third).events() == expected);
    }

    void aRecordingKeepsRequestsLimitsAndCostsAsWords()
    {
        const RunInfo info{.profile = {.requests = {{.name = "list"}, {.name = "search"}}}};
        const RunBatch batch{.attempts = {{.request = 1, .costs = {600, 0.1F}},
                                          {.outcome = Outcome::Throttled, .refusedBy = 1}},
                             .names = std::make_shared<const RunNames>(RunNames{
                                 {"list", "search"}, {"it's hourly"}, {"tokens", "points"}})};
        RecordingFile(path("words.db"), info).append(std::span(&batch, 1));
        const auto store = load(path("words.db"));
        QVERIFY(std::ranges::equal(store.rows(), batch.attempts));
        QVERIFY(store.names() == *batch.names);
        QCOMPARE(sql(path("words.db"), {"SELECT request, refused_by, costs FROM attempts"}),
                 "search None {\"tokens\":600,\"points\":0.1}\nlist it's hourly None\n");
        sql(path("words.db"), {"UPDATE attempts SET refused_by = CAST(x'61ff' AS TEXT)"});
        QCOMPARE(load(path("words.db")).names().limits.at(0), "a\uFFFD");
        sql(path("words.db"), {"UPDATE attempts SET costs = '[1]'"});
        VERIFY_CONTAINS(inputErrorOf([&] { load(path("words.db")); }), "costs in row 1");
    }

    void theQuotaColumnsOfVersion1BecomeALane()
    {
        const auto file = putFile(path("quota.db"),
                                  contentsOf(SOURCE_DIR "/tests/samples/formats/v1.ratescope.db"));
        sql(file, {"UPDATE attempts SET quota_limit = 10, quota_remaining = 10 - id"});
        const auto store = load(file);
        QCOMPARE(store.roomLanes().size(), 1U);
        QCOMPARE(store.roomLanes()[0].advertised.at(store.now()), std::optional(0.1));
    }

    void theLabelsOfVersion1BecomeTypes()
    {
        using Cause = RunEvent::Hold::Cause;
        using Source = RunEvent::Level::Source;
        const std::vector<std::tuple<QString, QString, RunEvent::What>> cases{
            {"marker", "base 40ms → 1s", RunEvent::Edit{"base 40ms → 1s"}},
            {"marker", "call 1207 passed its deadline", RunEvent::MissedDeadline{1207}},
            {"marker", "1,200 charges for 1 call", RunEvent::Charges{1200, 1}},
            {"marker", "probe ended: time-budget", RunEvent::ProbeEnd{ProbeEnding::TimeBudget}},
            {"hold", "paused", RunEvent::Hold{Cause::Paused, 2s}},
            {"hold", "breaker open", RunEvent::Hold{Cause::Breaker, 2s}},
            {"hold", "quota spent", RunEvent::Hold{Cause::QuotaSpent, 2s}},
            {"hold", "shared pause", RunEvent::Hold{Cause::SharedPause, 2s}},
            {"hold", "Waiting out the server''s hint", RunEvent::Hold{Cause::Hint, 2s}},
            {"rate", "pace", RunEvent::Pace{0.5}},
            {"level", "limiter''s level", RunEvent::Level{Source::Server, "", 0.5}},
            {"level", "retry budget", RunEvent::Level{Source::RetryBudget, "", 0.5}}};
        const auto file = putFile(path("labels.db"),
                                  contentsOf(SOURCE_DIR "/tests/samples/formats/v1.ratescope.db"));
        QStringList script{"DELETE FROM events"};
        std::vector<RunEvent> expected;
        for (const auto& [kind, label, what] : cases) {
            script += QString("INSERT INTO events VALUES (NULL, '%1', 7, '%2', 2000000, 0.5);")
                          .arg(kind, label);
            expected.push_back({Instant{7us}, what});
        }
        sql(file, script);
        QVERIFY(load(file).events() == expected);
    }

    void aSlowReaderNeitherLocksTheRunOutNorSeesItGrow()
    {
        Recorder recorder(path("busy.db"), RunInfo());
        recorder.append(batchOf(6000));
        recorder.flush();
        const auto run = recordedRun(path("busy.db"));
        for (int pass = 0; pass < 2; ++pass) {
            std::size_t attempts = 0;
            run.read([&](const RunBatch& batch) {
                attempts += batch.attempts.size();
                recorder.append(batchOf(10));
                recorder.flush();
            });
            QCOMPARE(attempts, 6000U);
        }
        QCOMPARE(load(path("busy.db")).rows().size(), 6040U);
    }

    void aLockByAnotherProgramIsWaitedOut()
    {
        Recorder recorder(path("locked.db"), RunInfo());
        QProcess other;
        other.start("/usr/bin/python3",
                    {"-uc",
                     "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute('BEGIN'); "
                     "print(db.execute('SELECT * FROM attempts').fetchall()); sys.stdin.read()",
                     path("locked.db")});
        QVERIFY(other.waitForReadyRead());
        recorder.append(batchOf(10));
        QVERIFY_THROWS_EXCEPTION(FileInUse, recorder.flush());
        other.closeWriteChannel();
        QVERIFY(other.waitForFinished());
        recorder.append(batchOf(5));
        recorder.flush();
        QCOMPARE(load(path("locked.db")).rows().size(), 15U);
    }

    void aSimulationIsHeldBackUntilItsRecordingCatchesUp()
    {
        Recorder recorder(path("held.db"), RunInfo());
        const auto batch = heavyBatch();
        for (std::uint64_t given = 1; given <= 20; ++given) {
            recorder.append(batch, Recorder::WhenBehind::Wait);
            QVERIFY(RecordingFile(path("held.db")).attemptCount() + 5 >= given);
        }
    }

    void aLiveRunLosesDetailsFirstAndThenItsRecordingButNeverWaits()
    {
        Recorder recorder(path("behind.db"), RunInfo());
        int warnings = 0;
        connect(&recorder, &Recorder::fellBehind, this, [&] { ++warnings; });
        {
            const FullDisk full(64 << 10);
            const auto heavy = heavyBatch();
            for (int count = 0; count < 200; ++count)
                recorder.append(heavy);
            QCOMPARE(warnings, 1);
            QVERIFY(!recorder.hasGivenUp());
            const RunBatch plain{.attempts = std::vector<Attempt>(100'000)};
            for (int count = 0; count < 20; ++count)
                recorder.append(plain);
            QVERIFY(recorder.hasGivenUp());
            QVERIFY_THROWS_EXCEPTION(SystemError, recorder.flush());
        }
    }

    void aFullDiskDuringAnExportIsNotBlamedOnTheRecording()
    {
        const auto batch = batchOf(6000);
        RecordingFile(path("sound.db"), RunInfo()).append(std::span(&batch, 1));
        const FullDisk full(2048);
        QVERIFY_THROWS_EXCEPTION(SystemError, exportRun(recordedRun(path("sound.db")),
                                                        ExportFormat::Csv, path("a.csv")));
    }

    void anOlderRecordingStaysUntilTheFirstAttemptIsOnDisk()
    {
        QDir(folder_.path()).mkdir("kept");
        const auto file = path("kept/r.db");
        const auto older = batchOf(3);
        const auto newer = batchOf(5000);
        RecordingFile(file, RunInfo()).append(std::span(&older, 1));
        {
            RecordingFile next(file, RunInfo());
            const FullDisk full(64 << 10);
            QVERIFY_THROWS_EXCEPTION(SystemError, next.append(std::span(&newer, 1)));
        }
        QCOMPARE(load(file).rows().size(), 3U);
        QCOMPARE(QDir(path("kept")).entryList(QDir::Files), QStringList{"r.db"});
        RecordingFile(file, RunInfo()).append(std::span(&newer, 1));
        QCOMPARE(load(file).rows().size(), 5000U);
    }

    void newerDamagedAndForeignFilesAreNamed()
    {
        constexpr int lowByteOfVersion = 63;
        auto bytes = contentsOf(SOURCE_DIR "/tests/samples/formats/v1.ratescope.db");
        const auto errorFor = [&](const QByteArray& contents) {
            return inputErrorOf([&] { load(putFile(path("odd.db"), contents)); });
        };
        VERIFY_CONTAINS(errorFor(bytes.left(bytes.size() / 2)), "the recording is damaged");
        VERIFY_CONTAINS(errorFor("hello"), "is not a RateScope recording");
        bytes[lowByteOfVersion] = 9;
        VERIFY_CONTAINS(errorFor(bytes), "version 9, from a newer RateScope");
    }

    void afterAWriteFailureTheWholeRunCanBeSavedElsewhere()
    {
        Recorder recorder(path("full.db"), RunInfo());
        QStringList failures;
        connect(&recorder, &Recorder::failed, this,
                [&](const QString& message) { failures.push_back(message); });
        recorder.append(batchOf(10));
        recorder.flush();
        {
            const FullDisk full(64 << 10);
            recorder.append(batchOf(5000));
            QTRY_COMPARE(failures.size(), 1);
        }
        VERIFY_CONTAINS(failures[0], "full.db: cannot be written");
        recorder.append(batchOf(7));
        recorder.saveAs(path("elsewhere.db"));
        recorder.flush();
        QCOMPARE(load(path("elsewhere.db")).rows().size(), 5017U);
        QVERIFY(RecordingFile(path("elsewhere.db")).detail(9) &&
                RecordingFile(path("elsewhere.db")).detail(5016));
        QCOMPARE(QFile::permissions(path("elsewhere.db")) & (QFile::ReadGroup | QFile::ReadOther),
                 QFile::Permissions());
        QCOMPARE(load(path("full.db")).rows().size(), 10U);
    }

    void savingOverARecordingThatWasKilledMidWriteTakesNothingFromIt()
    {
        const auto older = batchOf(3);
        RecordingFile(path("older.db"), RunInfo()).append(std::span(&older, 1));
        runProgram("/usr/bin/python3",
                   {"-c",
                    "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]); "
                    "db.execute('PRAGMA synchronous = OFF'); db.execute('DELETE FROM attempts'); "
                    "os._exit(0)",
                    path("older.db")});
        QVERIFY(QFile::exists(path("older.db-journal")));

        Recorder recorder(path("newer.db"), RunInfo());
        recorder.append(batchOf(10));
        recorder.flush();
        recorder.saveAs(path("older.db"));
        recorder.flush();
        QCOMPARE(load(path("older.db")).rows().size(), 10U);
    }

    void aRecordingThatWasDeletedIsNotReportedAsSaved()
    {
        Recorder recorder(path("gone.db"), RunInfo());
        QStringList reports;
        connect(&recorder, &Recorder::failed, this, [&] { reports.push_back("failed"); });
        connect(&recorder, &Recorder::saved, this, [&] { reports.push_back("saved"); });
        QVERIFY(QFile::remove(path("gone.db")));
        recorder.saveAs(path("copy.db"));
        QTRY_COMPARE(reports, QStringList{"failed"});
    }

    void aKillLosesOnlyTheLastMoments()
    {
        const ScriptedServer server({response(200)});
        QProcess process;
        process.start(PROGRAM, {"run", server.url(), "--duration", "1m", "--rate", "100/s",
                                "--record", path("killed.db")});
        QTRY_VERIFY_WITH_TIMEOUT(server.requests().size() >= 100, 30'000);
        const auto answered = server.requests().size();
        QTest::qWait(2000);
        process.kill();
        process.waitForFinished();
        QVERIFY(std::ssize(load(path("killed.db")).rows()) >= answered);
    }
};

RATESCOPE_TEST(StorageTest)

} // namespace ratescope::test

#include "StorageTest.moc"
