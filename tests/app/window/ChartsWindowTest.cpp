#include "app/storage/Exports.h"
#include "tests/support/pacing/Simulated.h"
#include "tests/support/world/WindowDriver.h"
#include "ui/charts/TimeChart.h"
#include "ui/theme/Theme.h"

#include <QHeaderView>
#include <QLabel>
#include <QScrollBar>
#include <QTableView>

namespace ratescope::test {
namespace {

std::shared_ptr<RunStore> herdWith(const std::string& setting)
{
    return simulatedWith({"traffic.calls=60", "traffic.concurrency=60", "policy.attempts=30",
                          "policy.base=1500ms", "policy.cap=1500ms", "policy.jitter=none",
                          "simulation.limit=token-bucket:rate=30/s,capacity=6", setting});
}

QStringList legendOf(const TimeChart& chart)
{
    QStringList texts;
    for (const auto& entry : chart.placedLegend())
        texts.push_back(entry.text);
    return texts;
}

[[nodiscard]] bool clickLegend(TimeChart& chart, const QString& text)
{
    if (!QTest::qWaitFor([&] { return legendOf(chart).contains(text); }))
        return false;
    const auto entry =
        chart.placedLegend()[static_cast<std::size_t>(legendOf(chart).indexOf(text))];
    QTest::mouseClick(chart.viewport(), Qt::LeftButton, {}, entry.area.center().toPoint());
    return true;
}

bool hasColour(TimeChart& chart, const QColor& colour)
{
    chart.refresh();
    const auto image = chart.viewport()
                           ->grab(chart.plotMap().area.toRect())
                           .toImage()
                           .convertToFormat(QImage::Format_RGB32);
    const std::span pixels(reinterpret_cast<const QRgb*>(image.constBits()),
                           static_cast<std::size_t>(image.sizeInBytes()) / sizeof(QRgb));
    return std::ranges::count(pixels, colour.rgb()) > 0;
}

} // namespace

class ChartsWindowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() { forgetEarlierWindows(); }

    void aLegendEntryHidesItsSeriesByMouseAndByKey()
    {
        WindowDriver window;
        auto& statuses = window.find<TimeChart>("statusChart");
        const auto amber = theme().of(Outcome::Throttled);
        window.bench.run.show(herdWith("policy.jitter=none"));
        QVERIFY(hasColour(statuses, amber));
        const double top = statuses.plotMap().top;

        QVERIFY(clickLegend(statuses, "429"));
        QVERIFY(!hasColour(statuses, amber) && hasColour(statuses, theme().of(Outcome::Success)));
        QVERIFY(statuses.plotMap().top < top / 4);
        QTest::keyClick(&statuses, Qt::Key_2);
        QVERIFY(hasColour(statuses, amber));
    }

    void lostCallsStandOut()
    {
        WindowDriver window;
        auto& attempts = window.find<TimeChart>("attemptsChart");
        const auto& count = window.find<QLabel>("summary Failed");
        window.bench.run.show(herdWith("policy.attempts=1"));
        QTRY_COMPARE(attempts.marksDrawn(), 60 + 54);
        QCOMPARE(count.text(), "54");
        QCOMPARE(count.palette().color(QPalette::WindowText), theme().problem);
        QVERIFY(clickLegend(attempts, "lost call"));
        QTRY_COMPARE(attempts.marksDrawn(), 60);

        window.bench.run.show(herdWith("policy.attempts=30"));
        QVERIFY(!legendOf(attempts).contains("lost call"));
        QCOMPARE(count.palette().color(QPalette::WindowText), theme().text);
    }

    void thePreviousRunKeepsTheAxesUntilItIsHidden()
    {
        WindowDriver window;
        auto& run = window.bench.run;
        auto& attempts = window.find<TimeChart>("attemptsChart");
        const auto waves = herdWith("policy.jitter=none");
        run.show(waves);
        QVERIFY(!window.find("change Time").isVisible());

        run.show(herdWith("policy.jitter=full"));
        attempts.refresh();
        QVERIFY(run.store().now() < waves->now() - 5s &&
                attempts.plotMap().time.to >= waves->now());
        VERIFY_CONTAINS(window.textOf("change Time"), "▼ from 1");
        QCOMPARE(window.textOf("change Succeeded"), "as before");
        VERIFY_CONTAINS(window.textOf("findingsPane"), "Changed since: jitter none → full.");

        QVERIFY(clickLegend(attempts, "previous run"));
        QTRY_VERIFY(attempts.plotMap().time.to < waves->now() - 4s);
    }

    void aRunThatWasStoppedGivesNoDifferences()
    {
        WindowDriver window;
        window.type("traffic.calls", "3000");
        for (int runs = 0; runs < 2; ++runs) {
            window.click("run button");
            QTRY_VERIFY(window.bench.run.isUnderWay() && !window.rows().empty());
            QVERIFY(!window.findInSight("change Failed"));
            window.click("stop button");
            QVERIFY(window.waitForEnd());
        }
        QVERIFY(window.bench.run.previousRun() && !window.findInSight("change Failed"));
    }

    void theTableFollowsARunToItsLastRow()
    {
        WindowDriver window;
        auto& run = window.bench.run;
        const auto& bar = *window.find<QTableView>("attemptTable").verticalScrollBar();
        const auto whole = herdWith("policy.attempts=1");
        // The rows and the end come in one turn, before the table has been laid out.
        run.show(std::make_shared<RunStore>(whole->info()), RunState::Running);
        whole->replay([&](const RunBatch& batch) { run.add(batch); });
        run.setState(RunState::Finished);
        QTRY_VERIFY(bar.maximum() > 0);
        QCOMPARE(bar.value(), bar.maximum());
    }

    void onlyARunOfTheSameJobIsAGhost()
    {
        WindowDriver window;
        auto& run = window.bench.run;
        const auto first = herdWith("policy.jitter=none");
        run.show(first);
        run.show(herdWith("traffic.calls=1"));
        QVERIFY(!run.previousRun());
        // Neither one request by itself nor the same simulation again takes its place.
        for (int times = 0; times < 2; ++times) {
            run.show(herdWith("policy.jitter=full"));
            QVERIFY(run.previousRun() == first.get());
        }
        run.show(herdWith("traffic.calls=61"));
        QVERIFY(!run.previousRun());
    }

    void aMillionFitsTheSmallestWindow()
    {
        WindowDriver window;
        window.bench.window.resize(1280, 720);
        auto store = std::make_shared<RunStore>();
        store->add(RunBatch{
            .attempts = {{.sent = Instant{20h},
                          .call = 1'000'000,
                          .number = 1,
                          .refusedBy = 1,
                          .costs = {600}}},
            .progress = {.planned = 1'000'000, .started = 1'000'000, .succeeded = 1'000'000},
            .now = Instant{20h + 5min},
            .names = std::make_shared<const RunNames>(
                RunNames{{"list-invoices", "search"}, {"tokens-per-minute"}, {"tokens"}})});
        window.bench.run.show(store);
        const auto& figure = window.find<QLabel>("summary Succeeded");
        QTRY_VERIFY(figure.width() >=
                    figure.fontMetrics().horizontalAdvance("1,000,000 / 1,000,000"));
        const auto& table = window.find<QTableView>("attemptTable");
        QTRY_COMPARE(table.horizontalHeader()->length(), table.viewport()->width());
        QVERIFY(table.columnWidth(1) > table.fontMetrics().horizontalAdvance("1,000,000"));
    }

    void nextDecisionGivesItsReasonInFullScreen()
    {
        WindowDriver window;
        window.bench.run.show(herdWith("policy.jitter=none"));
        window.press(Qt::Key_F11);
        window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_R);
        window.click("replayStep");
        QVERIFY(window.find("replayReason").isVisible());
        VERIFY_CONTAINS(window.textOf("replayReason"), ": 429. Waits 1.5 s");
    }

    void theReportHasTheWindowsColours()
    {
        const auto page = QString::fromStdString(builtInTemplate("report.html"));
        for (const auto appearance : {Appearance::Dark, Appearance::Light}) {
            applyAppearance(appearance);
            for (const auto name : namesOf(Hue{}))
                VERIFY_CONTAINS(
                    page,
                    QString("--%1: %2;")
                        .arg(qt(name), symbolOf(Look{.hue = parseName<Hue>(name)}).colour.name()));
        }
    }
};

RATESCOPE_TEST(ChartsWindowTest)

} // namespace ratescope::test

#include "ChartsWindowTest.moc"
