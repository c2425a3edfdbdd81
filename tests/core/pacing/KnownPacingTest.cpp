#include "core/provenance/KnownLimits.h"
#include "tests/support/Test.h"
#include "tests/support/pacing/DrawnLimits.h"
#include "tests/support/pacing/Simulated.h"

#include <rapidcheck.h>

namespace ratescope::test {
namespace {

/// Small limits of every kind, so that a short job meets many of their edges.
std::string drawnLimit()
{
    const auto count = *rc::gen::inRange(1, 25);
    const auto window = *rc::gen::inRange(100, 4000);
    const auto rule = *rc::gen::element<std::string>(
        "token-bucket:rate={0}/{1}ms,capacity={2}",
        "token-bucket:rate={0}/{1}ms,capacity={2},step=300ms",
        "fixed-window:limit={0},window={1}ms", "fixed-window:limit={0},window={1}ms,align=clock",
        "sliding-log:limit={0},window={1}ms", "sliding-counter:limit={0},window={1}ms,align=first",
        "sliding-counter:limit={0},window={1}ms,align=clock", "concurrency:limit={0}");
    return fmt::format(fmt::runtime(rule), count, window, *rc::gen::inRange(1, 25)) +
           *rc::gen::element<std::string>("", ",hint=ietf", ",hint=x-ratelimit");
}

std::string textOf(const Limits& limits)
{
    return limits.empty() ? "none" : formatLimits(limits);
}

} // namespace

class KnownPacingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void trueLimitsMeanNoRefusal()
    {
        QVERIFY(rc::check([] {
            const auto limits = drawnLimit() + ";" + drawnLimit();
            const auto rate = *rc::gen::inRange(0, 30);
            const PacedJob job(
                {.limits = limits,
                 .known = limits,
                 .traffic = {.calls = 60,
                             .concurrency = *rc::gen::inRange(1U, 40U),
                             .rate = rate > 0 ? std::optional(Rate{1.0 * rate}) : std::nullopt},
                 .latency = *rc::gen::inRange(1, 200) * 1ms,
                 .travel = *rc::gen::inRange(0, 5) * 1ms,
                 .seed = *rc::gen::inRange(0U, 1000U)});
            RC_LOG() << limits;
            RC_ASSERT(job.refusals() == 0);
            RC_ASSERT(job.run.progress.succeeded == 60U);
        }));
    }

    void itFinishesNearTheBestTime()
    {
        for (const auto& [name, shape] : limitShapes) {
            // Only headers can tell where such windows begin.
            const bool onTheClock = std::string_view(name).ends_with("clock");
            auto setup = drawnJob(shape, 3, "", 4);
            const PacedJob job(setup);
            QVERIFY2(job.refusals() == 0, name);
            QVERIFY2(job.overBest() < (onTheClock ? 0.25 : 0.03), name);
        }
    }

    void headersTellWhereAWindowOnTheClockEnds()
    {
        const auto* limit = "fixed-window:limit=40,window=60s,align=clock,hint=ietf";
        const PacedJob job({.limits = limit, .known = limit});
        QCOMPARE(job.refusals(), 0);
        QVERIFY(job.overBest() < 0.01);
    }

    void aShortFormIsSafeUnderABucketOrAWindow()
    {
        for (const auto* truth :
             {"token-bucket:rate=10/s,capacity=40", "fixed-window:limit=40,window=4s,align=clock"})
            QCOMPARE(PacedJob({.limits = truth, .known = "40/4s", .travel = 30ms}).refusals(), 0);
    }

    void aShortFormThatIsRefusedGivesUpItsBursts()
    {
        for (const auto* truth :
             {"token-bucket:rate=20/s,capacity=3", "sliding-counter:limit=20,window=1s"}) {
            const PacedJob job(
                {.limits = truth, .known = "20/s", .traffic = {.calls = 1000, .concurrency = 16}});
            QVERIFY2(job.refusals() < 20, qPrintable(QString::number(job.refusals())));
            QVERIFY(job.overBest() < 0.05);
        }
    }

    void slowRepliesDoNotSlowThePace()
    {
        const auto* limit = "token-bucket:rate=20/s,capacity=5";
        const PacedJob job({.limits = limit,
                            .known = limit,
                            .traffic = {.calls = 3000, .concurrency = 64},
                            .latency = 1s});
        QCOMPARE(job.refusals(), 0);
        QVERIFY(job.overBest() < 0.03);
    }

    void aLimitHoldsOnlyTheRequestsThatItCovers()
    {
        const Demands demands(Demands::Source([](std::uint32_t call) {
            return std::make_shared<const Demand>(call <= 4 ? Demand{1, {"search"}} : Demand());
        }));
        const auto* limits = "100/s; 2/min,on=search";
        const PacedJob job({.limits = limits, .known = limits, .demands = demands});
        for (const auto& attempt : job.run.attempts)
            QCOMPARE(attempt.sent > Instant{3s}, attempt.call == 3 || attempt.call == 4);
    }

    void costsAreLearnedFromTheResponses()
    {
        const auto* limit = "20000/10s,unit=tokens";
        const PacedJob job(
            {.limits = limit, .known = limit, .demands = tenfoldCosts(100, 1), .hidesCosts = true});
        QCOMPARE(job.refusals(), 0);
        QVERIFY(job.seconds() < 61);
    }

    void headersShowWhatWasUsedBefore()
    {
        const auto* limit = "fixed-window:limit=50,window=20s,hint=ietf";
        const PacedJob job({.limits = limit, .known = limit, .earlierUse = 45});
        QCOMPARE(job.refusals(), 0);
        QCOMPARE(std::lround(job.seconds() / 20), 4);
    }

    void aQuotaThatOnlyTheHeadersTellOfIsKeptToo()
    {
        const PacedJob job(
            {.limits = "10/s; fixed-window:limit=60,window=20s,hint=ietf", .known = "10/s"});
        QCOMPARE(job.refusals(), 0);
    }

    void refusalsCorrectALimitThatIsTooLoose()
    {
        const PacedJob job({.limits = "token-bucket:rate=10/s,capacity=10",
                            .known = "token-bucket:rate=20/s,capacity=10",
                            .traffic = {.calls = 1000, .concurrency = 16}});
        QCOMPARE(job.run.progress.succeeded, 1000U);
        QVERIFY2(job.refusals() < 30, qPrintable(QString::number(job.refusals())));
        QVERIFY(job.overBest() < 0.1);
    }

    void aLockOutIsSatOut()
    {
        const auto* limit = "fixed-window:limit=20,window=2s,lock-out=30s,restart";
        const PacedJob job({.limits = limit,
                            .known = limit,
                            .traffic = {.calls = 50, .concurrency = 1},
                            .earlierUse = 5});
        QCOMPARE(job.refusals(), 1);
        QCOMPARE(job.run.progress.succeeded, 50U);
    }

    void theChartsShowThePaceAndALongWait()
    {
        const PacedJob job(
            {.limits = "10/s; 30/h", .known = "10/s; 30/h", .traffic = {.calls = 31}});
        QCOMPARE(job.gateEvents.size(), 2U);
        QCOMPARE(job.gateEvents.front().as<RunEvent::Pace>()->perSecond, 10.0);
        QCOMPARE(std::lround(toSeconds(job.gateEvents.back().end())), 3600);
    }

    void onlyKnownPacingIsToldTheModelsLimits()
    {
        auto profile = profileWith({"learned", "simulation.limit=10/s"});
        profile.requests.front().url = "http://127.0.0.1/";
        QCOMPARE(textOf(knownLimits(profile)), "none");
        profile.policy.pacing = Pacing::Known;
        QCOMPARE(textOf(knownLimits(profile)), "10/s");
        profile.simulation.limit.reset();
        QVERIFY_THROWS_EXCEPTION(InputError, checkKnownLimits(profile));
    }

    void aMeasuredLimitIsKeptToAtItsCautiousEnd()
    {
        auto profile = profileWith({"known"});
        profile.found = {.limit = parseLimits("sliding-log:limit=40,window=2s"),
                         .tightest = parseLimits("sliding-log:limit=39,window=2.1s"),
                         .loosest = parseLimits("sliding-log:limit=41,window=2s")};
        QCOMPARE(knownLimits(profile).at(0).rule, profile.found.tightest->front().rule);
    }
};

RATESCOPE_TEST(KnownPacingTest)

} // namespace ratescope::test

#include "KnownPacingTest.moc"
