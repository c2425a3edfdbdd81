// Times each feature through the command line and the window, at its usual size and ten times that.

#include "core/settings/Setting.h"
#include "tests/bench/app/Measuring.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/Sandbox.h"
#include "tests/support/world/WindowDriver.h"

#include <QDir>
#include <QPushButton>
#include <QTableWidget>
#include <QTimer>

using namespace ratescope;
using namespace ratescope::test;

namespace {

struct Feature {
    const char* name;
    /// Both take 1 or 10.
    QString (*command)(int size);
    std::string (*inWindow)(WindowDriver& window, int size);
};

const QString bucket = "token-bucket:rate=20/s,capacity=11";

QString job(int size)
{
    return QString(" --limit %1 --latency 40ms --concurrency 16 --seed 1 --calls %2")
        .arg(bucket)
        .arg(50'000 * size);
}

void apply(WindowDriver& window, const QStringList& settings)
{
    Profile profile{.requests = {{.url = "demo"}}};
    for (const auto& setting : settings)
        applyAssignment(profile, setting.toStdString());
    window.bench.document.load(profile);
}

/// Gives the command with the job in the editor.
std::string timeJob(WindowDriver& window, int size, const QString& command,
                    const std::function<bool()>& done)
{
    apply(window, {"simulation.limit=" + bucket, "simulation.latency=40ms",
                   "traffic.concurrency=16", QString("traffic.calls=%1").arg(50'000 * size)});
    return timeAndStall([&] { window.command(command); }, done);
}

QString probedLimit(int size)
{
    return QString("token-bucket:rate=%1/s,capacity=%2").arg(10 * size).arg(10 * size);
}

QString curlFile(int size)
{
    QByteArray commands;
    for (int item = 0; item < 100 * size; ++item)
        commands +=
            QString(
                "curl 'https://api.example.com/items/%1' -H 'Accept: application/json' -d id=%1\n")
                .arg(item)
                .toUtf8();
    return putFile(QString("curl%1.txt").arg(size), commands);
}

QString recording(int size)
{
    auto path = QString("run%1.ratescope.db").arg(size);
    if (!QFile::exists(path))
        runRateScope(QString("simulate -q --record %1 --set policy.run-attempts=%2")
                         .arg(path)
                         .arg(100'000 * size)
                         .append(job(10 * size))
                         .split(' '));
    return path;
}

std::string timeExport(WindowDriver& window, int size, const QString& format)
{
    window.bench.open(recording(size));
    std::ignore =
        QTest::qWaitFor([&] { return window.bench.run.state() == RunState::Finished; }, 60'000);
    const auto path = window.folder.filePath("export." + format);
    window.typeInDialog(path);
    // The file dialog has closed by the time this returns.
    window.command("export " + format);
    return timeAndStall([] {}, [&] { return QFile::exists(path); });
}

const std::array<Feature, 7> features{{
    {"Simulate, 50,000 calls", [](int size) { return "simulate -q" + job(size); },
     [](WindowDriver& window, int size) {
         return timeJob(window, size, "simulate", [&] { return !window.rows().empty(); });
     }},
    {"Compare three policies on that job",
     [](int size) {
         return "compare --with default --with aws-adaptive --with learned" + job(size);
     },
     [](WindowDriver& window, int size) {
         return timeJob(window, size, "compare",
                        [&] { return window.find<QTableWidget>("comparison").rowCount() > 0; });
     }},
    {"Tune for that job", [](int size) { return "tune" + job(size); },
     [](WindowDriver& window, int size) {
         return timeJob(window, size, "tune",
                        [&] { return window.find<QTableWidget>("trials").rowCount() > 0; });
     }},
    {"Probe a bucket of 10 that fills in 1 s, with no hold",
     [](int size) {
         return "probe demo -q --horizon 0s --max-rate 1000/s --limit " + probedLimit(size);
     },
     [](WindowDriver& window, int size) {
         apply(window, {QString("demo.rate=%1/s").arg(10 * size),
                        QString("demo.capacity=%1").arg(10 * size), "demo.latency=0s",
                        "demo.hint=none", "probe.max-rate=1000/s", "probe.horizon=0s"});
         window.click("findLimit button");
         return timeAndStall([] {}, [&] { return window.bench.run.state() == RunState::Finished; });
     }},
    {"Import 100 curl commands",
     [](int size) { return QString("import %1 --out profiles%2").arg(curlFile(size)).arg(size); },
     [](WindowDriver& window, int size) {
         window.bench.open(curlFile(size));
         return timeAndStall([] {},
                             [&] {
                                 if (auto* button =
                                         window.bench.window.findChild<QPushButton*>("Import");
                                     button && button->isVisible())
                                     QTimer::singleShot(0, button, &QPushButton::click);
                                 return window.banner().startsWith("Saved");
                             });
     }},
    {"Report on 100,000 attempts",
     [](int size) { return "export --out report.html " + recording(size); },
     [](WindowDriver& window, int size) { return timeExport(window, size, "html"); }},
    {"The same as CSV", [](int size) { return "export --out attempts.csv " + recording(size); },
     [](WindowDriver& window, int size) { return timeExport(window, size, "csv"); }},
}};

} // namespace

int main(int argc, char** argv)
{
    const Sandbox sandbox;
    const QApplication application(argc, argv);
    QDir::setCurrent(QDir::homePath());
    fmt::print("| Feature, at its usual size | Command line | Ten times | Window | Ten times "
               "|\n|---|---|---|---|---|\n");
    for (const auto& feature : features) {
        if (argc > 1 && !std::string_view(feature.name).starts_with(argv[1]))
            continue;
        fmt::print("| {} |", feature.name);
        for (const int size : {1, 10}) {
            const auto arguments = feature.command(size).split(' ');
            ProgramResult result;
            const double time = millisecondsOf([&] { result = runRateScope(arguments); });
            // Exit code 1 only says that a simulated call failed.
            fmt::print(" {} |", result.exitCode == 0 || result.exitCode == 1
                                    ? timeText(time)
                                    : result.err.toStdString());
        }
        for (const int size : {1, 10}) {
            WindowDriver window;
            fmt::print(" {} |", feature.inWindow(window, size));
        }
        fmt::print("\n");
    }
}
