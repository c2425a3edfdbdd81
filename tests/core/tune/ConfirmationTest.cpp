#include "core/tune/Confirmation.h"

#include "tests/support/Test.h"
#include "tests/support/pacing/Simulated.h"

namespace ratescope::test {
namespace {

Confirmation confirming(std::vector<std::string> settings)
{
    settings.insert(settings.begin(), {"known", "traffic.calls=50000", "traffic.concurrency=16"});
    return confirmationOf(profileWith(settings), 1);
}

} // namespace

class ConfirmationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void oneQuickLimitTakesSeconds()
    {
        const auto test = confirming(
            {"simulation.limit=token-bucket:rate=20/s,capacity=10", "simulation.clients=9"});
        QCOMPARE(test.profile.traffic.calls, 211U);
        QCOMPARE(test.profile.simulation.clients, 1U);
    }

    void itMeetsEveryLimitWithinItsBudgetAndNamesTheOthers()
    {
        const auto test = confirming({"simulation.limit=10/s; 100/min; 5000/day"});
        const auto score = scoreOverSeeds(test.profile, 1, 1, neverStop);
        QCOMPARE(
            describeConfirmation(test, &score),
            "It takes about 1 min 9 s, within a budget of 2,000 requests and 10 min, and meets 10 "
            "requests a second and 100 requests a minute. It does not reach 5,000 requests a "
            "day.");
        QCOMPARE(score[Measure::Succeeded].mean, 200.0);
        QCOMPARE(confirmationVerdict(test, score, score),
                 "The live run went as predicted. It did not reach 5,000 requests a day.");
    }

    void nothingIsSpentOnALimitThatIsOutOfReach()
    {
        for (const auto* budget : {"probe.max-time=30s", "probe.max-requests=150"}) {
            const auto test = confirming({"simulation.limit=10/s; 300/min", budget});
            QCOMPARE(test.profile.traffic.calls, 120U);
            QCOMPARE(test.unmet.size(), 1U);
        }
    }

    void costsAndSlowQuotasBoundIt()
    {
        QCOMPARE(confirming({"simulation.limit=10/s; 60/day"}).profile.traffic.calls, 30U);
        auto job = profileWith(
            {"traffic.calls=500", "simulation.limit=10/s", "probe.max-cost=tokens=2000"});
        job.requests.front().costs["tokens"] = "100";
        QCOMPARE(confirmationOf(job, 1).profile.traffic.calls, 18U);
        job.requests.front().costs["tokens"] = "2500";
        VERIFY_CONTAINS(describeConfirmation(confirmationOf(job, 1), nullptr),
                        "Not even its first call");
    }

    void aWrongPlanCannotExceedTheBudget()
    {
        const auto test = confirming({"simulation.limit=10/s", "probe.max-requests=50"});
        std::size_t attempts = 0;
        simulate(test.profile, {.limited = false, .errorShare = 1}, 1,
                 {.take = [&](const RunBatch& batch) { attempts += batch.attempts.size(); }});
        QCOMPARE(attempts, 50U);

        auto job = profileWith(
            {"traffic.calls=500", "simulation.limit=10/s", "probe.max-cost=tokens=2000"});
        job.requests.front().costs["tokens"] = "100";
        attempts = 0;
        simulate(confirmationOf(job, 1).profile, {.limited = false, .errorShare = 1}, 1,
                 {.take = [&](const RunBatch& batch) { attempts += batch.attempts.size(); }});
        QCOMPARE(attempts, 20U);
    }

    void theVerdictNamesWhatDiffers()
    {
        auto test = confirming({"simulation.limit=token-bucket:rate=20/s,capacity=10"});
        const auto predicted = scoreOverSeeds(test.profile, 1, 3, neverStop);
        applyAssignment(test.profile, "simulation.limit=token-bucket:rate=18/s,capacity=10");
        VERIFY_CONTAINS(
            confirmationVerdict(test, predicted, scoreOverSeeds(test.profile, 2, 1, neverStop)),
            "differs from the prediction: finish time");
    }
};

RATESCOPE_TEST(ConfirmationTest)

} // namespace ratescope::test

#include "ConfirmationTest.moc"
