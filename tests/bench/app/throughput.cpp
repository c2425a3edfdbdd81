// Attempts a second and peak memory against nginx, beside a bare Qt loop and k6.

#include "tests/bench/app/Peers.h"
#include "tests/support/world/RealServers.h"
#include "tests/support/world/Sandbox.h"
#include "tests/support/world/WindowDriver.h"

#include <QApplication>
#include <QRegularExpression>

#include <fmt/format.h>

using namespace ratescope;
using namespace ratescope::test;

namespace {

constexpr int inFlight = 48;
constexpr int usualCalls = 60'000;
constexpr std::size_t rounds = 9;

struct Figures {
    double perSecond = NAN;
    double megabytes = NAN;
    /// Of the bare loop's rate.
    double share = NAN;
};

/// The rate is the program's own figure, which leaves out its start.
Figures measure(const QStringList& command, int calls = usualCalls)
{
    const auto result = runProgram("/usr/bin/time", QStringList{"-f", "peak %M"} + command);
    const auto found = [](const char* pattern, const QString& text) {
        return QRegularExpression(pattern).match(text).captured(1).toDouble();
    };
    return {command[0] == "k6" ? found("http_reqs[. :]+\\d+ +([\\d.]+)/s", result.out)
                               : calls / result.json()["elapsed_s"].toDouble(),
            found("peak (\\d+)", result.err) / 1024};
}

/// The senders take turns, and each is set against the first in the same round, since the
/// machine's speed drifts.
std::vector<Figures> mediansOf(const std::vector<std::function<Figures()>>& senders)
{
    std::vector<std::vector<Figures>> runs(senders.size());
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t sender = 0; sender < senders.size(); ++sender) {
            auto& figures = runs[sender].emplace_back(senders[sender]());
            figures.share = figures.perSecond / runs[0][round].perSecond;
        }
    }
    std::vector<Figures> medians(senders.size());
    for (std::size_t sender = 0; sender < senders.size(); ++sender) {
        for (const auto figure : {&Figures::perSecond, &Figures::share, &Figures::megabytes}) {
            std::ranges::sort(runs[sender], {}, figure);
            medians[sender].*figure = runs[sender][rounds / 2].*figure;
        }
    }
    return medians;
}

Figures throughWindow(const QString& url, bool http2)
{
    WindowDriver window;
    window.type("url", url);
    window.type("traffic.calls", QString::number(usualCalls));
    window.type("traffic.concurrency", QString::number(inFlight));
    window.type("traffic.rate", "");
    window.choose("connection.protocol", http2 ? "http2" : "http1");
    window.click("connection.verify");
    return {window.runToEnd() ? usualCalls / toSeconds(window.bench.run.store().now()) : NAN};
}

} // namespace

int main(int argc, char** argv)
{
    const Sandbox sandbox;
    const QApplication application(argc, argv);
    const auto key = QDir::home().filePath("key.pem");
    const auto certificate = QDir::home().filePath("certificate.pem");
    runProgram("openssl", {"req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=bench",
                           "-keyout", key, "-out", certificate});

    fmt::print("| Protocol | Bare Qt loop | `ratescope run` | Window, recording | k6 | Memory | "
               "k6's memory |\n|---|---|---|---|---|---|---|\n");
    for (const bool http2 : {false, true}) {
        const Nginx nginx(QString("access_log off; keepalive_requests 10000000; ssl_certificate "
                                  "%1; ssl_certificate_key %2; location / { empty_gif; }")
                              .arg(certificate, key),
                          {}, http2 ? "ssl http2" : "");
        const auto url = nginx.url("/", http2 ? "https" : "http");
        const QString protocol = http2 ? "http2" : "http1";
        const auto run = [&](int calls) {
            return measure({PROGRAM, "run", url, "--calls", QString::number(calls), "--concurrency",
                            QString::number(inFlight), "--set",
                            http2 ? "connection.verify=off" : "connection.verify=on", "--set",
                            "connection.protocol=" + protocol, "--json"},
                           calls);
        };

        const auto scenario = QString("executor: 'shared-iterations', vus: %1, iterations: %2")
                                  .arg(inFlight)
                                  .arg(usualCalls);
        const auto medians = mediansOf({
            [&] {
                return measure({"env", "-u", "QT_NO_THREADED_GLIB",
                                QApplication::applicationDirPath() + "/bench_bare_loop", url,
                                protocol, QString::number(usualCalls), QString::number(inFlight)});
            },
            [&] { return run(usualCalls); },
            [&] { return throughWindow(url, http2); },
            [&] { return hasK6() ? measure(k6Command(url, scenario)) : Figures(); },
        });
        const auto bare = medians[0];
        const auto ours = medians[1];
        const auto window = medians[2];
        const auto k6 = medians[3];
        const auto share = [](Figures figures) {
            return fmt::format("{:.0f}/s ({:.0f}%)", figures.perSecond, 100 * figures.share);
        };
        fmt::print("| {} | {:.0f}/s | {} | {} | {} | {:.0f} MB; {:.0f} MB at 600,000 | "
                   "{:.0f} MB |\n",
                   protocol.toStdString(), bare.perSecond, share(ours), share(window), share(k6),
                   ours.megabytes, run(10 * usualCalls).megabytes, k6.megabytes);
    }
}
