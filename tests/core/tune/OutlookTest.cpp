#include "core/tune/Outlook.h"

#include "core/profile/RowTable.h"
#include "core/provenance/Provenance.h"
#include "tests/support/Test.h"
#include "tests/support/pacing/Planned.h"

namespace ratescope::test {
namespace {

std::string lineFor(const Profile& profile, std::string_view label,
                    AtOnce atOnce = AtOnce::RaiseIfNeeded)
{
    return planLine(profile, {.outlook = outlookFor(profile, atOnce)}, label);
}

Profile jobWithCosts(const std::string& limits, const std::vector<double>& costs)
{
    auto profile = profileWith({"simulation.limit=" + limits, "simulation.latency=400ms"});
    profile.requests.front().costs["tokens"] = "{{size}}";
    auto rows = std::make_shared<RowTable>();
    for (const double cost : costs)
        rows->add({.costs = {{"tokens", cost}}});
    profile.rowTable = rows;
    profile.traffic.calls = static_cast<std::uint32_t>(costs.size());
    return profile;
}

} // namespace

class OutlookTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theLimitThatBindsIsTheOneWhoseRaisingGainsMost()
    {
        // Calls wait five times as long for the first.
        auto profile = profileWith({"simulation.limit=10/s; 500/min", "traffic.calls=5000"});
        QCOMPARE(lineFor(profile, "Limit that binds"), "500 requests a minute.");
        VERIFY_CONTAINS(lineFor(profile, "A higher limit"), "would take 8 min 19 s");
        profile.traffic.calls = 400;
        QCOMPARE(lineFor(profile, "Limit that binds"), "10 requests a second.");
        profile.traffic.rate = {2};
        QCOMPARE(lineFor(profile, "Limit that binds"),
                 "None: the job's own rate decides the time.");
        QCOMPARE(lineFor(profile, "A higher limit"), "It would gain nothing.");
    }

    void timesOfAMinuteOrMoreReadAlike()
    {
        QCOMPARE(describeJobTime(59'400ms), "59.4 s");
        QCOMPARE(describeJobTime(59'990ms), "1 min");
        QCOMPARE(describeJobTime(100s), "1 min 40 s");
        QCOMPARE(describeJobTime(119'800ms), "2 min");
        QCOMPARE(describeJobTime(205s), "3 min 25 s");
    }

    void aConcurrencyLimitCanBind()
    {
        const auto profile =
            profileWith({"simulation.limit=5000/s; concurrency:limit=6", "traffic.calls=6000"});
        QCOMPARE(lineFor(profile, "Limit that binds"), "6 requests at once.");
        QCOMPARE(outlookFor(profile).planned.atOnce, 6U);
    }

    void theCallsAtOnceCoverTheRateTimesTheLatency()
    {
        auto profile = profileWith({"simulation.limit=token-bucket:rate=20/s,capacity=11",
                                    "simulation.latency=400ms", "traffic.calls=2000"});
        QCOMPARE(lineFor(profile, "Calls at once"),
                 "10 are needed, so the plan raises them from 1, which would take 13 min 20 s.");
        QCOMPARE(lineFor(profile, "Calls at once", AtOnce::Keep),
                 "10 are needed to finish in 1 min 40 s, but the job is held to 1.");
        VERIFY_CONTAINS(lineFor(profile, "Limit that binds", AtOnce::Keep), "None");
        profile.traffic.concurrency = 16;
        QCOMPARE(lineFor(profile, "Calls at once"), "10 are needed, and the job has 16.");

        profile.simulation.latency.reset();
        QCOMPARE(outlookFor(profile).needed.atOnce, 10U);
        VERIFY_CONTAINS(lineFor(profile, "Assumed"), "The latency is not known");
    }

    void itSaysWhenTheTimeDependsOnASteadyLatency()
    {
        auto profile =
            profileWith({"simulation.limit=10/s", "simulation.latency=200ms", "traffic.calls=400"});
        profile.requests.front().url = "http://localhost/items";
        profile.simulation.jitter = SimulationSettings().jitter;
        VERIFY_CONTAINS(lineFor(profile, "Assumed"), "taken to be steady");
        profile.simulation.jitter = 40ms;
        QCOMPARE(lineFor(profile, "Assumed"), "");
    }

    void aJobThatFitsInItsQuotaDoesNotFloodTheServer()
    {
        const auto profile = profileWith(
            {"simulation.limit=5000/h", "simulation.latency=200ms", "traffic.calls=4000"});
        QCOMPARE(outlookFor(profile).planned.atOnce, 32U);
        VERIFY_CONTAINS(lineFor(profile, "Quota"), "fits in 5,000 requests an hour, if the 4,000");
    }

    void theCallsAtOnceSuitRowsThatComeLate()
    {
        std::vector<double> costs(25'000, 100);
        costs.resize(50'000, 10);
        const auto profile =
            jobWithCosts("token-bucket:rate=500/s,capacity=500,unit=tokens", costs);
        QVERIFY(outlookFor(profile).planned.atOnce >= 20);
    }

    void aDailyQuotaOfTokensThatIsTooSmallIsNamed()
    {
        const auto profile = jobWithCosts("1000/day,unit=tokens", {600, 300, 500, 2000});
        VERIFY_CONTAINS(lineFor(profile, "Quota"),
                        "does not fit in 1,000 tokens a day. It needs 1,400");
        VERIFY_CONTAINS(lineFor(profile, "Too dear"), "1 call can never pass");
        QCOMPARE(planHeadline(outlookFor(profile), nullptr), "Done in about 24 h");
    }

    void itSaysHowFarTheJobGoesBeyondWhatWasTested()
    {
        auto profile = profileWith({"found.limit=10/s,source=measured,tested=65s; "
                                    "90000/day,source=advertised; 1000/min,source=typed",
                                    "traffic.calls=13000"});
        const auto line = lineFor(profile, "Tested");
        VERIFY_CONTAINS(line, "For 1 min 5 s. The job runs 20 times as long");
        VERIFY_CONTAINS(line, "Advertised, but untested: 90,000 requests a day.");
        VERIFY_CONTAINS(line, "Typed, and untested: 1,000 requests a minute.");
        profile.traffic.calls = 100;
        VERIFY_CONTAINS(lineFor(profile, "Tested"), "which covers the whole job");
    }

    void itNamesTheRequestsThatNoLimitCovers()
    {
        auto profile = profileWith({"found.limit=10/s,on=search; 5/s,on=export"});
        profile.requests = {{.name = "search", .url = "http://localhost/search"},
                            {.name = "export", .url = "http://localhost/export"}};
        QCOMPARE(noteOnUnknownLimits(profile), "");
        profile.requests.push_back({.name = "list", .url = "http://localhost/list"});
        profile.found.summary = "What a probe found before it was stopped.";
        profile.found.measuredOn = provenanceOf(profile);
        VERIFY_CONTAINS(lineFor(profile, "Assumed"), "No limit is known for list.");
    }

    void itSaysWhenEveryRowIsGivenOneCost()
    {
        auto profile = jobWithCosts("5000 tokens/s", {600, 600});
        profile.traffic.rows = "tickets.csv";
        QCOMPARE(lineFor(profile, "Assumed"), "");
        profile.requests.front().costs["tokens"] = "600";
        VERIFY_CONTAINS(lineFor(profile, "Assumed"), "Every row costs 600 tokens.");
    }
};

RATESCOPE_TEST(OutlookTest)

} // namespace ratescope::test

#include "OutlookTest.moc"
