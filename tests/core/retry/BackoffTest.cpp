#include "core/retry/Backoff.h"

#include "core/base/Random.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

#include <set>

namespace ratescope::test {
namespace {

Backoff anyBackoff()
{
    return {
        .growth = static_cast<Growth>(*rc::gen::inRange(0, 3)),
        .base = *rc::gen::inRange(0, 100'000) * 1ms,
        .factor = *rc::gen::inRange(10, 1001) / 10.0,
        .cap = *rc::gen::inRange(0, 100'000) * 10ms,
        .jitter = static_cast<Jitter>(*rc::gen::inRange(0, 6)),
        .jitterTime = *rc::gen::inRange(0, 10'000) * 1ms,
        .jitterShare = *rc::gen::inRange(0, 101) / 100.0,
    };
}

} // namespace

class BackoffTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void waitsGrowByTheirRule()
    {
        QCOMPARE(nominalWait({.growth = Growth::Constant}, 4), Duration(500ms));
        QCOMPARE(nominalWait({.growth = Growth::Linear}, 4), Duration(2s));
        QCOMPARE(nominalWait({.factor = 3}, 4), Duration(13500ms));
    }

    void theCapHoldsAtAnyAttemptAndBelowTheBase()
    {
        for (const int retry : {65, 1024, 10'000})
            QCOMPARE(nominalWait({}, retry), Duration(60s));
        QCOMPARE(nominalWait({.base = 5s, .cap = 1s}, 1), Duration(1s));
        QCOMPARE(nominalWait({.base = 0s}, 10'000), Duration(0s));
    }

    void eachJitterHasItsBand()
    {
        const auto band = [](Jitter jitter) {
            const auto [low, high] = waitBand({.base = 1s, .jitter = jitter}, 3);
            return QList{toSeconds(low), toSeconds(high)};
        };
        QCOMPARE(band(Jitter::None), (QList{4.0, 4.0}));
        QCOMPARE(band(Jitter::Fixed), (QList{3.9, 4.1}));
        QCOMPARE(band(Jitter::Proportional), (QList{3.2, 4.8}));
        QCOMPARE(band(Jitter::Full), (QList{0.0, 4.0}));
        QCOMPARE(band(Jitter::Equal), (QList{2.0, 4.0}));
        QCOMPARE(band(Jitter::Decorrelated), (QList{1.0, 27.0}));
    }

    void jitterStillSpreadsAtTheCap()
    {
        for (const auto jitter : {Jitter::Fixed, Jitter::Proportional, Jitter::Full, Jitter::Equal,
                                  Jitter::Decorrelated}) {
            Random random(1);
            std::set<Duration> waits;
            for (int draw = 0; draw < 300; ++draw)
                waits.insert(drawWait({.jitter = jitter}, 50, 60s, random));
            QVERIFY(waits.size() > 70);
            QVERIFY(*waits.rbegin() <= 60s);
        }
    }

    void drawsStayInTheirBandAndUnderTheCap()
    {
        QVERIFY(rc::check([] {
            const auto backoff = anyBackoff();
            Random random(*rc::gen::arbitrary<std::uint64_t>());
            Duration previous{};
            for (const int retry : {1, 2, 3, 4, 5, 64, 65, 1024, 9999}) {
                const auto band = waitBand(backoff, retry);
                previous = drawWait(backoff, retry, previous, random);
                RC_ASSERT(0s <= band.low && band.low <= previous && previous <= band.high &&
                          band.high <= backoff.cap);
                RC_ASSERT(nominalWait(backoff, retry) <= nominalWait(backoff, retry + 1));
            }
        }));
    }

    void jitterDoesNotCompound()
    {
        QVERIFY(rc::check([] {
            const auto backoff = anyBackoff();
            RC_PRE(backoff.jitter != Jitter::Decorrelated);
            Random one(7);
            Random other(7);
            RC_ASSERT(drawWait(backoff, 3, 0s, one) == drawWait(backoff, 3, 1h, other));
        }));
    }
};

RATESCOPE_TEST(BackoffTest)

} // namespace ratescope::test

#include "BackoffTest.moc"
