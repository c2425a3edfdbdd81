#include "core/limits/LimitText.h"
#include "core/retry/Presets.h"
#include "tests/app/export/ExportRunner.h"
#include "tests/support/world/RealServers.h"

namespace ratescope::test {

/// What PolicyParityTest cannot show, as it makes one call at a time.
class ExportedPacingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void callsThatStartTogetherAreNotRefused_data() { addTargets({"fetch", "python"}); }

    void callsThatStartTogetherAreNotRefused()
    {
        FETCH_TARGET();
        const auto nginx = Nginx::limitedTo(20, 14);
        Profile profile{.requests = {{.url = nginx.url().toStdString()}},
                        .policy = presetNamed("known").policy};
        profile.found.limit =
            parseLimits("token-bucket:rate=20/s,capacity=10; concurrency:limit=6; 20/s");
        const bool python = target == "python";
        const auto code =
            profileAsCode(profile, parseName<ExportFormat>(target.toStdString())).text +
            (python ? "from concurrent.futures import ThreadPoolExecutor\n"
                      "list(ThreadPoolExecutor(30).map(lambda _: send_request(), range(30)))"
                    : "await Promise.all(Array.from({ length: 30 }, sendRequest));");
        const QTemporaryDir folder;
        const auto run =
            runProgram(python ? "/usr/bin/python3" : "node",
                       {putFile(folder.filePath("code.mjs"), QByteArray::fromStdString(code))});
        QVERIFY2(run.exitCode == 0, qPrintable(run.err));
        const auto log = nginx.log(30);
        QCOMPARE(log.size(), 30);
        QCOMPARE(log.filter("200 ").size(), 30);
    }

    void aCallThatIsAbortedGivesUpItsPlace()
    {
        const auto nginx = Nginx::limitedTo(20, 14);
        Profile profile{.requests = {{.url = nginx.url().toStdString()}},
                        .policy = presetNamed("known").policy};
        profile.found.limit = parseLimits("concurrency:limit=1");
        const auto code = profileAsCode(profile, ExportFormat::Fetch).text +
                          "const stop = new AbortController();\n"
                          "const given = [1, 2].map(() => fetchWithRetry(process.argv[2], stop));\n"
                          "queueMicrotask(() => stop.abort());\n"
                          "const ends = await Promise.allSettled([...given, sendRequest()]);\n"
                          "console.log(ends.map((end) => end.status).join());";
        const QTemporaryDir folder;
        const auto run = runProgram(
            "node",
            {putFile(folder.filePath("code.mjs"), QByteArray::fromStdString(code)), nginx.url()});
        QCOMPARE(run.out.trimmed(), "rejected,rejected,fulfilled");
    }
};

RATESCOPE_TEST(ExportedPacingTest)

} // namespace ratescope::test

#include "ExportedPacingTest.moc"
