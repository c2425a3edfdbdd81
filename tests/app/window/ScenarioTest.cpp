#include "app/window/Scenarios.h"
#include "tests/support/pacing/Simulated.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/WindowDriver.h"
#include "ui/charts/TimeChart.h"
#include "ui/theme/PlainText.h"

#include <QAbstractButton>
#include <QDir>
#include <QJsonDocument>
#include <QRegularExpression>

namespace ratescope::test {

/// Runs every scenario as it stands, and with the setting that its caption says to try.
class ScenarioTest : public QObject {
    Q_OBJECT

    struct Lesson {
        ProgramResult result;
        QList<QJsonObject> attempts;

        double operator[](const char* field) const { return result.json()[field].toDouble(-1); }
    };

    static bool isSimulated(int scenario) { return scenario == 8 || scenario == 11; }
    const Lesson& shown(int scenario) { return lessons_[{scenario, false}]; }
    const Lesson& tried(int scenario) { return lessons_[{scenario, true}]; }

    std::map<std::pair<int, bool>, Lesson> lessons_;

private Q_SLOTS:
    void initTestCase()
    {
        QStringList toTry;
        for (const auto& scenario : scenarios())
            toTry.push_back(qt(scenario.key) + '=' + qt(scenario.value));
        const auto files =
            QDir(SOURCE_DIR "/resources/scenarios").entryInfoList(QDir::Files, QDir::Name);
        QCOMPARE(files.size(), toTry.size());

        // Side by side, since they spend their time waiting.
        const QTemporaryDir folder;
        std::map<std::pair<int, bool>, QProcess> processes;
        const auto attemptsPath = [&](std::pair<int, bool> key) {
            return folder.filePath(QString("%1-%2").arg(key.first).arg(key.second));
        };
        for (int index = 0; index < files.size(); ++index) {
            VERIFY_CONTAINS(contentsOf(files[index].filePath()),
                            ' ' + toTry[index].section('=', 1));
            for (const bool edited : {false, true}) {
                const std::pair key(index + 1, edited);
                QStringList arguments{isSimulated(key.first) ? "simulate" : "run",
                                      files[index].filePath(),
                                      "--json",
                                      "--seed",
                                      "1",
                                      "--attempts",
                                      attemptsPath(key)};
                processes[key].start(PROGRAM,
                                     edited ? arguments << "--set" << toTry[index] : arguments);
                // One at a time until each is under way, or their starts would disturb its timing.
                QTRY_VERIFY_WITH_TIMEOUT(QFileInfo(attemptsPath(key)).size() > 0 ||
                                             processes[key].state() == QProcess::NotRunning,
                                         60'000);
            }
        }
        for (auto& entry : processes) {
            auto& process = entry.second;
            QTRY_COMPARE_WITH_TIMEOUT(process.state(), QProcess::NotRunning, 60'000);
            const auto& lesson =
                lessons_[entry.first] = {{process.exitCode(), process.readAllStandardOutput(),
                                          process.readAllStandardError()},
                                         jsonLinesOf(attemptsPath(entry.first))};
            QVERIFY2(lesson["attempts"] > 0, qPrintable(lesson.result.err));
            QVERIFY(isSimulated(entry.first.first) || lesson["elapsed_s"] < 30);
        }
    }

    void withNoRetriesTheJobDiesAtTheFirst429()
    {
        QCOMPARE(shown(1)["succeeded"], 10);
        QCOMPARE(shown(1)["failed"], 10);
        QCOMPARE(tried(1)["failed"], 0);
    }

    void exponentialBackoffRidesOutAnOutage()
    {
        QCOMPARE(shown(2)["failed"], 0);
        QVERIFY(tried(2)["failed"] > 10);
    }

    void retryAfterHonouredLosesNothing()
    {
        QCOMPARE(shown(3)["failed"], 0);
        QVERIFY(tried(3)["failed"] > 15);
    }

    void a404FailsAtOnceAndA500BurnsEveryAttempt()
    {
        QCOMPARE(shown(4)["attempts"], shown(4)["failed"]);
        QCOMPARE(tried(4)["attempts"], 5 * tried(4)["calls"]);
    }

    void jitterThinsTheHerd()
    {
        QVERIFY(tried(5)["throttled"] < shown(5)["throttled"] * 0.75);
        QVERIFY(tried(5)["elapsed_s"] < shown(5)["elapsed_s"]);
    }

    void aBudgetEndsTheStorm()
    {
        QVERIFY(shown(6)["attempts"] > 5 * shown(6)["calls"]);
        QVERIFY(tried(6)["attempts"] < 1.3 * tried(6)["calls"]);
    }

    void anIdempotencyKeyPreventsDoubleCharges()
    {
        const auto charges = [](const Lesson& lesson) {
            return QRegularExpression("(\\d+) charges for 30 calls")
                .match(lesson.result.err)
                .captured(1)
                .toInt();
        };
        QVERIFY(charges(shown(7)) > 30);
        QCOMPARE(charges(tried(7)), 30);
    }

    void backoffEatsTheTimeLimitAndRetriesTheQuota()
    {
        QCOMPARE(shown(8).result.json()["cut_short"].toString(), "run-time");
        QVERIFY(shown(8)["waited_s"] > 300 && shown(8)["succeeded"] < 1000);
        QCOMPARE(tried(8).result.json()["cut_short"].toString(), "run-attempts");
        QCOMPARE(tried(8)["attempts"], 20'000);
    }

    void aFixedWindowPassesTwiceItsLimitAndABucketDoesNot()
    {
        const auto burst = [](const Lesson& lesson) {
            return std::ranges::count_if(lesson.attempts, [](const QJsonObject& attempt) {
                return attempt["status"] == 200 && attempt["attempt"] == 2;
            });
        };
        QVERIFY(burst(shown(9)) >= 34);
        QVERIFY(burst(tried(9)) <= 30);
    }

    void pacingDoesTheSameJobWithoutRefusals()
    {
        QVERIFY(shown(10)["throttled"] > shown(10)["calls"]);
        QVERIFY(tried(10)["throttled"] <= 4);
        QVERIFY(tried(10)["elapsed_s"] < 1.3 * shown(10)["elapsed_s"]);
    }

    void aSafePaceMeetsTheHiddenLimitAfterElevenSeconds()
    {
        const auto& attempts = shown(11).attempts;
        const auto refusal = std::ranges::find(
            attempts, 429, [](const QJsonObject& attempt) { return attempt["status"].toInt(); });
        QCOMPARE(refusal - attempts.begin(), 100);
        QCOMPARE(shown(11).result.json()["refused_by"].toObject().keys(),
                 QStringList{"per-minute"});
        QVERIFY(shown(11)["failed"] > 50);
        QCOMPARE(tried(11)["failed"], 0);
    }

    void tokensRunOutWhileRequestsAreToSpare()
    {
        QVERIFY(shown(12)["throttled"] > 40);
        QCOMPARE(shown(12).result.json()["refused_by"].toObject().keys(), QStringList{"tokens"});
        QVERIFY(tried(12)["throttled"] <= 4);
        QVERIFY(tried(12)["elapsed_s"] < 1.3 * shown(12)["elapsed_s"]);
    }

    void retriesKeepALockOutGoing()
    {
        QVERIFY(shown(13)["failed"] > 30);
        QCOMPARE(tried(13)["throttled"], 0);
        QCOMPARE(tried(13)["succeeded"], 60);
    }

    void theButtonAppliesTheSettingAndTakesItBack()
    {
        forgetEarlierWindows();
        WindowDriver window;
        const auto& run = window.bench.run;
        const auto& button = window.find<QAbstractButton>("trySetting button");
        QVERIFY(!button.isVisible());
        window.clickEntry("Scenarios", "hidden per-minute");
        QTRY_VERIFY(run.summary().progress.failed > 0);
        QCOMPARE(button.text(), "Try Pacing: known");
        QTRY_COMPARE(window.find<TimeChart>("roomChart").marksDrawn(), 2);

        window.click("trySetting button");
        QTRY_COMPARE(run.summary().progress.succeeded, 300U);
        VERIFY_CONTAINS(window.textOf("change Failed"), "▼ from ");
        QCOMPARE(button.text(), "Back to Pacing: fixed");
        window.press(Qt::Key_F9);
        QTRY_VERIFY(run.summary().progress.failed > 0);
        QCOMPARE(window.textOf("change Failed"), "▲ from 0");
    }

    void aScenarioStaysBehindWhenTheUrlLeavesTheDemo()
    {
        forgetEarlierWindows();
        WindowDriver window;
        window.clickEntry("Scenarios", "hidden per-minute");
        QTRY_VERIFY(window.findInSight("caption"));
        window.type("url", "demo/items");
        QVERIFY(window.findInSight("trySetting button"));

        window.type("url", "https://api.example.invalid/");
        QVERIFY(!window.findInSight("caption") && !window.findInSight("trySetting button"));
        QVERIFY(window.profile().name.empty() && window.profile().demo == Profile().demo);
    }

    void theCaptionDoesNotStandAboveAnotherRun()
    {
        forgetEarlierWindows();
        WindowDriver window;
        window.clickEntry("Scenarios", "hidden per-minute");
        QTRY_VERIFY(!window.rows().empty());
        QVERIFY(window.findInSight("caption"));
        window.bench.run.show(simulatedWith({"traffic.calls=2"}));
        QVERIFY(!window.findInSight("caption"));
        window.click("run button");
        QTRY_VERIFY(window.findInSight("caption"));
    }

    void keysSwitchScenariosInFullScreen()
    {
        forgetEarlierWindows();
        WindowDriver window;
        window.press(Qt::Key_F11);
        window.press(Qt::Key_F8);
        QCOMPARE(window.profile().name, "No retries");
        QTRY_VERIFY(!window.rows().empty());
        window.press(Qt::Key_F7);
        QCOMPARE(window.profile().name, "A lock-out");
        window.click("previousScenario button");
        QCOMPARE(window.profile().name, "Tokens bind before requests");
    }

    void oneClickRunsAScenarioUnderItsCaption()
    {
        forgetEarlierWindows();
        WindowDriver window;
        window.clickEntry("Scenarios", "thundering herd");
        QTRY_VERIFY(window.rows().size() >= 60);
        VERIFY_CONTAINS(window.textOf("caption"), "Try Jitter full");
        window.choose("policy.jitter", "full");

        window.clickEntry("Scenarios", "eats the budgets");
        QTRY_COMPARE(window.bench.run.store().info().kind, RunKind::Simulated);
        QTRY_VERIFY(window.bench.run.store().now() > Instant(5min));
    }
};

RATESCOPE_TEST(ScenarioTest)

} // namespace ratescope::test

#include "ScenarioTest.moc"
