#include "core/base/InputError.h"
#include "tests/support/Probing.h"
#include "tests/support/QuirkyApi.h"
#include "tests/support/Test.h"

namespace ratescope::test {
namespace {

ProbeResult checkOf(VirtualApi& api, const std::string& expected,
                    const ProbeSettings& settings = {})
{
    const std::array<Demand, 1> request;
    const auto expectations = expectationsOf(parseLimits(expected), request);
    return resultOfStages(api, stagesToCheck(expectations), budgetsFor(expectations, settings));
}

QString differencesIn(const ProbeResult& result)
{
    QStringList words;
    for (const auto& check : result.checks) {
        for (const auto difference : check.differences)
            words << asQString(std::string(nameOf(difference)));
    }
    return words.join(' ');
}

} // namespace

class ExpectTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void saysHowTheLimitDiffers_data()
    {
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("truth");
        QTest::addColumn<QString>("differences");
        const auto add = [](const char* expected, const char* truth, const char* differences) {
            QTest::addRow("%s is %s", expected, truth) << expected << truth << differences;
        };
        add("100/min", "fixed-window:limit=100,window=1m", "");
        add("100/min", "fixed-window:limit=100,window=1m,align=clock,hint=seconds", "");
        add("100/min", "sliding-log:limit=100,window=1m", "");
        add("100/min", "sliding-counter:limit=100,window=1m", "");
        add("40/2s", "sliding-counter:limit=40,window=2s,count-refusals", "");
        add("100/min", "token-bucket:rate=100/min,capacity=21", "");
        add("10/s", "token-bucket:rate=10/s,capacity=21", "");
        add("100/min", "fixed-window:limit=10,window=1s; fixed-window:limit=100,window=1m", "");
        add("10/s; 30/6s", "fixed-window:limit=10,window=1s; fixed-window:limit=30,window=6s", "");
        add("5/s", "fixed-window:limit=5,window=1s; fixed-window:limit=20,window=10s", "unknown");
        add("concurrency:limit=5", "concurrency:limit=5", "");
        add("100/min", "fixed-window:limit=90,window=1m", "lower");
        add("100/min", "fixed-window:limit=110,window=1m", "higher");
        add("100/min", "fixed-window:limit=200,window=1m", "doubled");
        add("100/min", "fixed-window:limit=100,window=1h,hint=seconds", "longer");
        add("100/min", "sliding-log:limit=100,window=70s", "longer");
        add("100/min", "fixed-window:limit=100,window=50s,align=clock", "shorter");
        add("100/min", "fixed-window:limit=100,window=10s", "shorter");
        add("100/min", "token-bucket:rate=80/min,capacity=100", "lower");
        add("10/s", "token-bucket:rate=20/s,capacity=20", "doubled");
        add("10/s; 100/min", "fixed-window:limit=10,window=1s", "off");
        add("100/min", "", "off");
        add("sliding-log:limit=20,window=4s", "token-bucket:rate=5/s,capacity=20",
            "other-algorithm");
        add("concurrency:limit=5", "concurrency:limit=8", "higher");
    }

    void saysHowTheLimitDiffers()
    {
        QFETCH(QString, expected);
        QFETCH(QString, truth);
        QFETCH(QString, differences);
        const auto limits = parseLimits(expected.toStdString());
        auto api = apiWith(truth.toStdString(), 2, 20ms);
        const auto result = checkOf(api, expected.toStdString());
        QCOMPARE(result.checks.size(), limits.size());
        QVERIFY2(differencesIn(result) == differences, jsonOf(result).dump().c_str());
        QVERIFY(result.extent.span <= 2 * refillTime(limits.back().rule) + 5s);
    }

    void aTrueLimitPassesWhateverTheLatencyAndTheServersClock()
    {
        for (const auto* truth :
             {"fixed-window:limit=10,window=1s,align=clock", "sliding-log:limit=10,window=1s",
              "fixed-window:limit=10,window=1s", "token-bucket:rate=10/s,capacity=10"}) {
            for (std::uint64_t seed = 1; seed <= 8; ++seed) {
                auto api = apiWith(truth, seed, 12ms * seed);
                const auto check = checkOf(api, "10/s").checks.at(0);
                QVERIFY2(check.passed(), (truth + (": " + describeCheck(check))).c_str());
            }
        }
    }

    void neitherDistanceNorWorkNorAQueueChangesTheAnswer()
    {
        const auto bucket = parseLimit("token-bucket:rate=10/s,capacity=21");
        for (const auto& quirks : {
                 Quirks{.limit = bucket, .queues = true},
                 {.limit = bucket, .distance = 280ms},
                 {.limit = parseLimit("token-bucket:rate=10/s,capacity=1")},
                 {.limit = parseLimit("fixed-window:limit=10,window=1s"),
                 .leastWork = 500ms,
                 .mostWork = 500ms},
             }) {
            for (const auto& [stated, differences] : {std::pair("10/s", ""), {"14/s", "lower"}}) {
                QuirkyApi api(quirks, 1);
                const auto result = checkOf(api, stated);
                QVERIFY2(differencesIn(result) == differences, jsonOf(result).dump().c_str());
            }
        }
    }

    void aLimitThatWasJustUsedStillPasses()
    {
        for (const auto* truth :
             {"fixed-window:limit=20,window=2s", "sliding-log:limit=20,window=2s"}) {
            for (const std::uint32_t spent : {1U, 2U, 7U}) {
                for (const Duration ago : {5ms, 40ms, 400ms}) {
                    QuirkyApi api({.limit = parseLimit(truth), .spent = spent, .spentOver = ago},
                                  spent);
                    const auto check = checkOf(api, "20/2s").checks.at(0);
                    QVERIFY2(check.passed(), (truth + (": " + describeCheck(check))).c_str());
                }
            }
        }
    }

    void aQueueMustHaveTheBurstThatIsStated()
    {
        const Quirks queue{.limit = parseLimit("token-bucket:rate=10/s,capacity=21"),
                           .queues = true};
        for (const auto& [stated, differences] :
             {std::pair("token-bucket:rate=10/s,capacity=21", ""),
              {"token-bucket:rate=10/s,capacity=15", "higher"}}) {
            QuirkyApi api(queue, 1);
            QCOMPARE(differencesIn(checkOf(api, stated)), differences);
        }
    }

    void aRateDoesNotPassAsALimitOnConcurrency()
    {
        for (const auto* truth :
             {"fixed-window:limit=5,window=1m", "token-bucket:rate=1/s,capacity=5",
              "token-bucket:rate=50/s,capacity=5"}) {
            QuirkyApi api({.limit = parseLimit(truth), .leastWork = 200ms, .mostWork = 200ms}, 1);
            QVERIFY2(!checkOf(api, "concurrency:limit=5").checks.at(0).passed(), truth);
        }
    }

    void aLongerLimitThatIsHigherThanStatedFailsBehindAShorterOne()
    {
        for (const auto& [stated, truth] : {
                 std::pair("6/s; 13/5s",
                           "fixed-window:limit=6,window=1s; fixed-window:limit=16,window=5s"),
                 {"6/s; 10/4s", "fixed-window:limit=6,window=1s; fixed-window:limit=13,window=4s"},
                 {"9/s; 21/4s", "sliding-log:limit=9,window=1s; sliding-log:limit=25,window=4s"},
             }) {
            auto api = apiWith(truth, 1, 4ms);
            QVERIFY2(!checkOf(api, stated).checks.back().passed(), stated);
        }
    }

    void aCheckThatCannotBeAppliedIsAnError()
    {
        auto api = apiWith("100/min");
        VERIFY_CONTAINS(inputErrorOf([&] { checkOf(api, "1/s; 100/min"); }),
                        "1/s always refuses first");
        VERIFY_CONTAINS(inputErrorOf([&] { checkOf(api, "900 tokens/min"); }), "it counts tokens");
        VERIFY_CONTAINS(inputErrorOf([&] { checkOf(api, "100/min,lock-out=5s"); }),
                        "not its habits");
        VERIFY_CONTAINS(inputErrorOf([&] { checkOf(api, "100/min", {.maxTime = 1min}); }),
                        "too small for this check");
    }
};

RATESCOPE_TEST(ExpectTest)

} // namespace ratescope::test

#include "ExpectTest.moc"
