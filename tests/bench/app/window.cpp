// The window's speed and size: repainting, a million attempts, launching and idling.

#include "app/storage/RecordingFile.h"
#include "core/base/Random.h"
#include "core/settings/Setting.h"
#include "core/sim/Simulation.h"
#include "tests/bench/app/Measuring.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/Sandbox.h"
#include "tests/support/world/WindowDriver.h"
#include "ui/charts/ChartStack.h"
#include "ui/charts/TimeChart.h"

#include <QApplication>
#include <QHeaderView>
#include <QRegularExpression>
#include <QScatterSeries>
#include <QTableView>
#include <QTimer>

#include <fmt/format.h>

#include <ctime>

using namespace ratescope;
using namespace ratescope::test;

namespace {

double medianMilliseconds(int times, const std::function<void(int)>& action)
{
    std::vector<double> results;
    results.reserve(static_cast<std::size_t>(times));
    for (int time = 0; time < times; ++time)
        results.push_back(millisecondsOf([&] { action(time); }));
    return percentileOf(results, 0.5);
}

/// A job in which about half the attempts are refused and wait, with full jitter.
QString recordJob(std::uint32_t attempts)
{
    Profile profile{.requests = {{.url = "demo"}}};
    for (const char* setting :
         {"traffic.calls=1000000", "traffic.concurrency=400", "policy.attempts=10",
          "policy.base=100ms", "policy.cap=2s", "demo.rate=1000/s", "demo.capacity=100",
          "demo.hint=none", "demo.errors=1%"})
        applyAssignment(profile, setting);
    profile.policy.runAttempts = attempts;
    auto path = QDir::home().filePath(QString::number(attempts));
    RecordingFile file(path, {.profile = profile});
    simulate(profile, profile.demo, 1,
             {.take = [&](const RunBatch& batch) { file.append(std::span(&batch, 1)); }});
    return path;
}

double scatterRepaint()
{
    QChartView view;
    auto* series = new QScatterSeries;
    view.chart()->addSeries(series);
    view.chart()->createDefaultAxes();
    for (auto* axis : view.chart()->axes())
        axis->setRange(0, 1);
    view.resize(1100, 260);
    view.show();
    std::ignore = QTest::qWaitForWindowExposed(&view);
    Random random(1);
    QList<QPointF> points(3000);
    return medianMilliseconds(15, [&](int) {
        std::ranges::generate(points, [&] { return QPointF(random.unit(), random.unit()); });
        series->replace(points);
        view.viewport()->repaint();
    });
}

void measureSize(std::uint32_t attempts)
{
    const auto path = recordJob(attempts);
    WindowDriver window;
    const auto firstPicture =
        timeAndStall([&] { window.bench.open(path); },
                     [&] { return window.find<TimeChart>("attemptsChart").marksDrawn() > 0; });
    const auto rest =
        timeAndStall([] {}, [&] { return window.bench.run.state() == RunState::Finished; });

    auto& charts = window.bench.window.charts();
    auto& view = charts.view();
    const auto repaint = [&] {
        for (auto* chart : {&charts.attempts(), &charts.statuses(), &charts.waits()})
            chart->refresh();
        charts.repaint();
    };
    const auto length = window.bench.run.store().now().time_since_epoch();
    const double live = medianMilliseconds(41, [&](int frame) {
        view.setRunLength(scaled(length, 1 + frame / 500.0), true);
        repaint();
    });
    const double zooming = medianMilliseconds(41, [&](int) {
        view.zoom(0.9, Instant{length / 2});
        repaint();
    });
    view.zoom(8, Instant{length / 2});
    const double panning = medianMilliseconds(41, [&](int) {
        view.pan(view.range().length() / 50);
        repaint();
    });

    const auto& table = window.find<QTableView>("attemptTable");
    const auto isSorted = [&] {
        return table.model()->index(0, 5).data().toString().startsWith("wait 2") ||
               table.model()->index(0, 5).data().toString().startsWith("wait 1.9");
    };
    const auto sorting = timeAndStall(
        [&] { table.horizontalHeader()->setSortIndicator(5, Qt::DescendingOrder); }, isSorted);
    const auto filtering =
        timeAndStall([&] { window.choose("attemptFilter", "Throttled"); },
                     [&] { return table.model()->rowCount() < std::ssize(window.rows()); });
    const double peak = QRegularExpression("VmHWM:\\s*(\\d+)")
                            .match(contentsOf("/proc/self/status"))
                            .captured(1)
                            .toDouble() /
                        1024;
    fmt::print("| {} | {:.1f} ms | {:.1f} ms | {:.1f} ms | {} | {} | {} | {} | {:.0f} MB |\n",
               grouped(attempts), live, zooming, panning, firstPicture, rest, sorting, filtering,
               peak);
}

/// Shows one window, and ends as soon as it has been painted.
int launch(bool empty)
{
    const auto paint = [](QWidget& window) {
        window.resize(1280, 720);
        window.show();
        std::ignore = QTest::qWaitForWindowExposed(&window);
        QApplication::processEvents();
        std::_Exit(0);
    };
    if (empty) {
        QChartView view;
        view.chart()->addSeries(new QScatterSeries);
        view.chart()->createDefaultAxes();
        paint(view);
    }
    Workbench bench;
    paint(bench.window);
    return 1;
}

} // namespace

int main(int argc, char** argv)
{
    if (argc == 2) {
        const QApplication application(argc, argv);
        return launch(argv[1] == std::string_view("empty"));
    }
    const Sandbox sandbox;
    const QApplication application(argc, argv);
    // On a real display, where there is one, since that is much of the cost.
    std::optional<ScopedVariable> display;
    if (qEnvironmentVariableIsSet("DISPLAY"))
        display.emplace("QT_QPA_PLATFORM", "xcb");
    // In turn, so that both meet the same machine.
    std::map<QString, std::vector<double>> launches;
    for (int round = 0; round < 21; ++round) {
        for (const char* kind : {"whole", "empty"})
            launches[kind].push_back(millisecondsOf(
                [&] { QProcess::execute(QApplication::applicationFilePath(), {kind}); }));
    }
    fmt::print("Launch: {:.0f} ms; an empty window with one chart: {:.0f} ms\n",
               percentileOf(launches["whole"], 0.5), percentileOf(launches["empty"], 0.5));
    fmt::print("One QScatterSeries of 3,000 points: {:.1f} ms\n\n", scatterRepaint());
    fmt::print("| Attempts | Live | Zooming | Panning | First picture | The rest | Sorting | "
               "Filtering | Peak "
               "memory |\n|---|---|---|---|---|---|---|---|---|\n");
    for (const std::uint32_t attempts : {10'000, 100'000, 1'000'000})
        measureSize(attempts);

    Workbench idle;
    idle.window.show();
    QTest::qWait(1000);
    const auto before = std::clock();
    QTimer::singleShot(5s, &QApplication::quit);
    QApplication::exec();
    fmt::print("\nIdle for 5 s: {:.1f} ms of processor time\n",
               1000.0 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC);
}
