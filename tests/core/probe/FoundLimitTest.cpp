#include "core/probe/FoundLimit.h"

#include "core/limits/LimitText.h"
#include "tests/support/Probing.h"
#include "tests/support/Test.h"

namespace ratescope::test {

class FoundLimitTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onlyATestedLimitReplacesATypedOne()
    {
        const FoundLimit typed{.limit = parseLimits("5/s,source=typed; 5000/day,source=typed")};
        const FoundLimit fresh{
            .limit = parseLimits("9/s,source=measured,tested=70s; 900000/day,source=advertised")};
        QCOMPARE(
            asQString(formatLimits(tightestLimitsIn(withTypedLimits(fresh, typed)))),
            "9/s,source=measured,tested=70s; 900000/day,source=advertised; 5000/day,source=typed");
    }

    void itGivesRetryAfterWhereTheServerDid()
    {
        for (const std::string hint : {"ietf", "ietf-and-seconds"}) {
            auto api = apiWith("fixed-window:limit=20,window=2s,hint=" + hint);
            const auto result = resultOfStages(api, stagesToFind({{}}, 1), {.horizon = 0s});
            const auto found = knownLimitsIn(foundLimitOf(result).value_or(FoundLimit()));
            QCOMPARE(found.size(), 1U);
            QCOMPARE(found.front().limit.hint, parseName<HintStyle>(hint));
        }
    }

    void intervalsLeftFromAnotherLimitAreIgnored()
    {
        FoundLimit found{.limit = parseLimits("10/s"),
                         .tightest = parseLimits("9/s"),
                         .loosest = parseLimits("11/s")};
        QCOMPARE(tightestLimitsIn(found).front().rule.capacity, 9U);
        found.limit = parseLimits("5/s");
        QCOMPARE(tightestLimitsIn(found).front().rule.capacity, 5U);
    }

    void aWindowThatIsNotStatedIsGuessedOnTheSafeSide()
    {
        const auto windowOf = [](double remaining, Duration reset) {
            const auto known =
                limitAdvertisedBy({.limit = 60, .remaining = remaining, .reset = reset});
            return known ? known->tightest.window : 0s;
        };
        QCOMPARE(windowOf(59, 11s), 10s);
        QCOMPARE(windowOf(59, 6s), 6s);
        QCOMPARE(windowOf(59, 2s), 2s);
        QCOMPARE(windowOf(59, 9998ms), 10s);
        QCOMPARE(windowOf(20, 11s), 1min);
        QCOMPARE(windowOf(59, 37s), 1min);
        QCOMPARE(windowOf(59, 3600s), 1h);
    }
};

RATESCOPE_TEST(FoundLimitTest)

} // namespace ratescope::test

#include "FoundLimitTest.moc"
