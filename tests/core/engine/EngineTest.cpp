#include "core/engine/Engine.h"

#include "core/attempts/Wording.h"
#include "core/retry/Presets.h"
#include "core/settings/Setting.h"
#include "core/sim/VirtualDriver.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace ratescope::test {
namespace {

using Response = VirtualApi::Response;

Response status(std::uint16_t code, std::optional<Duration> retryAfter = {})
{
    const auto hint = retryAfter ? std::optional(Hint{*retryAfter}) : std::nullopt;
    return {{.status = code, .delay = 10ms}, {.hint = hint, .retryAfter = hint}};
}

const Response dropped{{.delay = 10ms, .dropped = true}};
const Response hanging{{.delay = 24h}};

/// Gives each call these responses in turn, and the last from then on.
class Script final : public VirtualApi {
public:
    explicit Script(std::vector<Response> responses) : responses_(std::move(responses)) {}

    Response handleArrival(Instant /*now*/, const Send& send) override
    {
        sends.push_back(send);
        return responses_[std::min<std::size_t>(send.number, responses_.size()) - 1];
    }

    std::vector<Send> sends;

private:
    std::vector<Response> responses_;
};

/// An engine on virtual time. Settings are "KEY=VALUE", or a preset's name.
struct Trial {
    Trial(const std::vector<std::string>& settings, std::vector<Response> responses,
          const Demand& demand = {}, std::uint64_t seed = 1)
        : profile(profileOf(settings)), api(std::move(responses)),
          engine(profile.traffic, profile.policy, demand, Random(seed))
    {
    }

    static Profile profileOf(const std::vector<std::string>& settings)
    {
        Profile profile;
        for (const auto& setting : settings) {
            if (setting.find('=') == std::string::npos)
                profile.policy = presetNamed(setting).policy;
            else
                applyAssignment(profile, setting);
        }
        return profile;
    }

    Trial& run(Duration until = forever)
    {
        driver.run(Instant{until});
        return *this;
    }

    void edit(const std::string& setting)
    {
        applyAssignment(profile, setting);
        engine.handleEdit(driver.now(), profile.traffic, profile.policy);
    }

    /// In seconds.
    QList<double> waits() const
    {
        QList<double> all;
        for (const auto& attempt : attempts) {
            if (attempt.wait)
                all.push_back(toSeconds(*attempt.wait));
        }
        return all;
    }

    QList<double> sendTimes() const
    {
        QList<double> all;
        for (const auto& attempt : attempts)
            all.push_back(toSeconds(attempt.sent));
        return all;
    }

    QString ending() const
    {
        return QString("%1 %2").arg(attempts.size()).arg(nameOf(attempts.back().reason).data());
    }

    Profile profile;
    Script api;
    Engine engine;
    std::vector<Attempt> attempts;
    VirtualDriver driver{{&engine}, api, [this](std::size_t, const Attempt& attempt) {
                             attempts.push_back(attempt);
                         }};
};

const std::string noJitter = "policy.jitter=none";

} // namespace

class EngineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void statusesSortIntoOutcomes()
    {
        const std::map<std::uint16_t, QString> expected{
            {200, "success 1 succeeded"},
            {304, "success 1 succeeded"},
            {302, "permanent 1 redirect-not-followed"},
            {400, "permanent 1 permanent"},
            {404, "permanent 1 permanent"},
            {408, "transient 5 exhausted"},
            {429, "throttled 5 exhausted"},
            {500, "transient 5 exhausted"},
            {599, "transient 5 exhausted"},
        };
        for (const auto& [code, result] : expected) {
            Trial trial({}, {status(code)});
            trial.run();
            QCOMPARE(nameOf(trial.attempts[0].outcome).data() + (" " + trial.ending()), result);
        }
    }

    void theRetriedStatusesAreEditable()
    {
        QCOMPARE(Trial({"policy.retry-statuses=404"}, {status(404), status(500)}).run().ending(),
                 "2 not-retried");
    }

    void anExhaustedCallSaysWhyAndDoesNotWaitAgain()
    {
        Trial trial({noJitter, "policy.attempts=3"}, {status(429), status(503)});
        QCOMPARE(trial.run().waits(), (QList{0.5, 1.0}));
        QCOMPARE(trial.driver.now(), trial.attempts.back().ended());
        VERIFY_CONTAINS(explainDecision(trial.attempts.back()),
                        "exhausted after 3 attempts; the last error was 503");
        VERIFY_CONTAINS(
            logLine(trial.attempts[0]),
            "call 1 attempt 1: 429. Waits 500 ms, by the policy's back-off; 2 attempts left.");
    }

    void aHintIsCombinedPreferredOrIgnored()
    {
        const auto waitsUnder = [](const std::string& use) {
            return Trial({noJitter, "policy.base=8s", "policy.backoff=constant",
                          "policy.hint=" + use},
                         {status(429, 1s), status(429, 90s), status(429, 0s), status(200)})
                .run()
                .waits();
        };
        QCOMPARE(waitsUnder("longer"), (QList{8.0, 90.0, 8.0}));
        QCOMPARE(waitsUnder("prefer"), (QList{1.0, 90.0, 0.0}));
        QCOMPARE(waitsUnder("prefer-positive"), (QList{1.0, 90.0, 8.0}));
        QCOMPARE(waitsUnder("ignore"), (QList{8.0, 8.0, 8.0}));
    }

    void aHintTooLongEndsTheCallAtOnce()
    {
        QCOMPARE(Trial({"policy.hint-ceiling=10s"}, {status(429, 3600s)}).run().ending(),
                 "1 hint-over-ceiling");
        QCOMPARE(Trial({"policy.deadline=10s"}, {status(429, 600s)}).run().ending(),
                 "1 hint-past-deadline");
        QCOMPARE(Trial({}, {status(429, forever)}).run().ending(), "1 hint-over-ceiling");
    }

    void callsGivenOneHintSpreadOutAfterIt()
    {
        const auto waits =
            Trial({"traffic.calls=50", "traffic.concurrency=50"}, {status(429, 2s), status(200)})
                .run()
                .waits();
        QVERIFY(std::ranges::min(waits) >= 2);
        QVERIFY(std::ranges::max(waits) - std::ranges::min(waits) > 0.2);
        QCOMPARE(QSet(waits.begin(), waits.end()).size(), 50);
    }

    void aServersRoundingIsAllowedFor()
    {
        const Response onTheBoundary{{.status = 429}, {.hint = Hint{0s, 1s}}};
        QCOMPARE(Trial({noJitter}, {onTheBoundary, status(200)}).run().waits(), QList{1.0});
    }

    void aDeadlineStopsBeforeTheWaitThatCannotFit()
    {
        Trial trial({noJitter, "policy.base=1s", "policy.deadline=5s"}, {status(500)});
        QCOMPARE(trial.run().waits(), (QList{1.0, 2.0}));
        QCOMPARE(trial.ending(), "3 deadline");
    }

    void eachAttemptGetsAFreshTimeoutWithinTheDeadline()
    {
        Trial trial({noJitter, "policy.timeout=3s", "policy.deadline=9s"}, {hanging});
        QCOMPARE(trial.run().ending(), "3 deadline");
        QCOMPARE(trial.attempts[1].latency, Duration(3s));
        QCOMPARE(trial.attempts[2].ended(), Instant(9s));
    }

    void retriesCountAgainstTheRunsBudgets()
    {
        Trial byAttempts({"traffic.calls=10", "traffic.concurrency=3", "policy.run-attempts=7"},
                         {status(500), status(200)});
        QCOMPARE(byAttempts.run().attempts.size(), 7U);
        QCOMPARE(byAttempts.engine.progress().cutShort, std::optional(Reason::RunAttempts));

        Trial byTime({noJitter, "traffic.calls=10", "policy.run-time=2s"},
                     {status(500), status(200)});
        QVERIFY(byTime.run().driver.now() <= Instant(2s));
        QCOMPARE(byTime.engine.progress().succeeded, 3U);
        QCOMPARE(byTime.engine.progress().unfinished(), 7U);
    }

    void aBudgetOfCostCountsWhatWasNotRefused()
    {
        const Demand demand{.costs = {{"tokens", 100}}};
        const auto succeeded = [&](const char* budget, const std::vector<Response>& responses) {
            Trial trial({"traffic.calls=10", budget}, responses, demand);
            const auto progress = trial.run().engine.progress();
            return std::pair(static_cast<unsigned>(progress.succeeded),
                             progress.cutShort == Reason::RunCost);
        };
        QCOMPARE(succeeded("policy.run-cost=tokens=1000", {status(429), status(200)}),
                 std::pair(10U, false));
        QCOMPARE(succeeded("policy.run-cost=tokens=999", {status(200)}), std::pair(9U, true));
        QCOMPARE(succeeded("policy.run-cost=tokens=1000", {status(500), status(200)}),
                 std::pair(5U, true));
        QCOMPARE(succeeded("policy.run-cost=points=1", {status(200)}), std::pair(10U, false));
    }

    void aBudgetOfCostExpectsWhatResponsesStated()
    {
        auto dear = status(200);
        dear.signals.costs = {{"tokens", 300}};
        Trial trial({"traffic.calls=50", "traffic.concurrency=4", "policy.run-cost=tokens=2000"},
                    {dear}, {.costs = {{"tokens", 100}}});
        QCOMPARE(trial.run().attempts.size(), 6U);
    }

    void anAttemptThatTheEndOfTheRunCutsOffIsNoTimeout()
    {
        Trial trial({noJitter, "policy.timeout=2s", "policy.run-time=3.9s"}, {hanging});
        QCOMPARE(trial.run().attempts.front().fault, Fault::Timeout);
        QCOMPARE(trial.attempts.back().fault, Fault::Stopped);
        QCOMPARE(trial.attempts.back().reason, Reason::RunTime);
    }

    void noPresetRepeatsAWriteThatMayHaveHappened()
    {
        for (const auto& preset : presets()) {
            const std::string name(preset.name);
            for (const auto& response : {status(500), status(408), dropped, hanging})
                QCOMPARE(Trial({name}, {response}, Demand{.isWrite = true}).run().attempts.size(),
                         1U);
            QCOMPARE(Trial({name, "policy.attempts=2"}, {status(429), status(200)},
                           Demand{.isWrite = true})
                         .run()
                         .ending(),
                     "2 succeeded");
            QCOMPARE(Trial({name}, {status(404)}).run().ending(), "1 permanent");
        }
    }

    void aKeyOrTheUsersSayLetsAWriteBeRepeated()
    {
        Trial keyed({"policy.writes=idempotency-key"}, {dropped, status(500), status(200)},
                    Demand{.isWrite = true});
        QCOMPARE(keyed.run().ending(), "3 succeeded");
        QVERIFY(std::ranges::all_of(keyed.api.sends, &Send::withIdempotencyKey));
        QCOMPARE(Trial({"policy.writes=always"}, {dropped, status(200)}, Demand{.isWrite = true})
                     .run()
                     .ending(),
                 "2 succeeded");

        Trial keyedTooLate({}, {dropped, status(200)}, Demand{.isWrite = true});
        keyedTooLate.run(1ms).edit("policy.writes=idempotency-key");
        QCOMPARE(keyedTooLate.run().ending(), "1 unsafe-write");
    }

    void theServersAdviceOverridesTheStatusButNotTheRuleOnWrites()
    {
        const auto advised = [](std::uint16_t code, bool retry) {
            return Response{{.status = code}, {.shouldRetry = retry}};
        };
        QCOMPARE(Trial({}, {advised(409, true), status(200)}).run().ending(), "2 succeeded");
        QCOMPARE(Trial({}, {advised(500, false)}).run().ending(), "1 server-forbade-retry");
        QCOMPARE(Trial({}, {advised(500, true)}, Demand{.isWrite = true}).run().ending(),
                 "1 unsafe-write");
    }

    void presetsForOtherClientsReadOnlyWhatThoseRead()
    {
        const Response disguised{{.status = 403},
                                 {.hint = Hint{30s}, .outcome = Outcome::Throttled}};
        const Response resetOnly{{.status = 429}, {.hint = Hint{30s}}};
        QCOMPARE(Trial({noJitter}, {disguised, status(200)}).run().waits(), QList{30.0});
        QCOMPARE(Trial({"none"}, {disguised}).run().attempts[0].outcome, Outcome::Throttled);
        QCOMPARE(Trial({"apps-script"}, {disguised}).run().ending(), "1 permanent");
        QCOMPARE(Trial({"apps-script"}, {resetOnly, status(200)}).run().waits(), QList{1.0});
    }

    void appsScript()
    {
        QCOMPARE(Trial({"apps-script"}, {status(503)}).run().waits(), (QList{1.0, 2.0, 4.0, 8.0}));
        QCOMPARE(
            Trial({"apps-script"}, {status(429, 90s), status(429, 0s), status(200)}).run().waits(),
            (QList{90.0, 2.0}));
        QCOMPARE(Trial({"apps-script"}, {status(408)}).run().ending(), "1 not-retried");
        QCOMPARE(Trial({"apps-script"}, {dropped}).run().ending(), "1 not-retried");
        QCOMPARE(Trial({"apps-script", "traffic.calls=30000"}, {status(200)}).run().attempts.size(),
                 20'000U);
        QVERIFY(Trial({"apps-script", "traffic.calls=100"}, {status(503)}).run().driver.now() <=
                Instant(6min));
    }

    void fetchRetry()
    {
        QCOMPARE(Trial({"fetch-retry"}, {status(429, 30s), status(408), dropped}).run().waits(),
                 (QList{1.0, 2.0, 4.0}));
        const auto jittered =
            Trial({"fetch-retry", "policy.jitter=fixed"}, {status(500)}).run().waits();
        QVERIFY(jittered[2] != 4 && std::abs(jittered[2] - 4) <= 0.1);
    }

    void callsStartAtASteadyRateEvenBelowOneASecond()
    {
        QCOMPARE(Trial({"traffic.calls=3", "traffic.rate=30/min"}, {status(200)}).run().sendTimes(),
                 (QList{0.0, 2.0, 4.0}));
        QCOMPARE(Trial({"traffic.duration=10s", "traffic.rate=7000/s", "traffic.concurrency=256"},
                       {status(200)})
                     .run()
                     .attempts.size(),
                 70'000U);
    }

    void aRampStartsTheCallsUnderItsLine()
    {
        const auto times =
            Trial({"traffic.duration=10s", "traffic.ramp-to=100/s", "traffic.concurrency=9"},
                  {status(200)})
                .run()
                .sendTimes();
        QVERIFY(std::abs(times.size() - 500) <= 1);
        QVERIFY(std::abs(std::ranges::count_if(times, [](double time) { return time < 5; }) -
                         125) <= 1);
    }

    void aWaitingCallKeepsItsPlaceAndLateCallsDoNotBurst()
    {
        Trial trial({noJitter, "traffic.calls=3", "traffic.rate=10/s", "policy.base=5s"},
                    {status(500), status(200)});
        trial.run(1s).edit("policy.attempts=1");
        QCOMPARE(trial.run().sendTimes(), (QList{0.0, 5.01, 5.02, 5.12}));
        QVERIFY(trial.engine.progress().asked > 50);
    }

    void editsApplyFromTheNextDecision()
    {
        Trial trial({noJitter, "policy.backoff=constant", "policy.base=1s", "policy.attempts=4"},
                    {status(500)});
        trial.run(1500ms).edit("policy.base=3s");
        QCOMPARE(trial.run().waits(), (QList{1.0, 1.0, 3.0}));

        Trial faster({"traffic.calls=3", "traffic.rate=1/min"}, {status(200)});
        faster.run(2s).edit("traffic.rate=1/s");
        QCOMPARE(faster.run().sendTimes(), (QList{0.0, 2.0, 3.0}));
    }

    void aPauseFreezesWaitsAndTheSchedule()
    {
        Trial trial({noJitter, "traffic.calls=2", "traffic.concurrency=2", "traffic.rate=1/s",
                     "policy.base=2s", "policy.deadline=3s"},
                    {status(500), status(200)});
        trial.engine.handlePause(trial.run(500ms).driver.now());
        QCOMPARE(trial.run(60500ms).attempts.size(), 1U);
        trial.engine.handleResume(trial.driver.now());
        QCOMPARE(trial.run().sendTimes(), (QList{0.0, 61.0, 62.01, 63.01}));
    }

    void aStopDuringAWaitEndsTheCallAtOnceAndOnlyOnce()
    {
        Trial trial({"traffic.calls=5"}, {status(429, 600s)});
        trial.run(1s);
        trial.engine.handleStop(trial.driver.now());
        trial.engine.handleStop(trial.driver.now());
        QVERIFY(trial.engine.finished());
        QCOMPARE(trial.run().attempts.size(), 1U);
        QCOMPARE(trial.engine.progress().unfinished(), 5U);
    }

    void everyRunKeepsItsLimits()
    {
        QVERIFY(rc::check([] {
            const auto number = [](int low, int high) {
                return std::to_string(*rc::gen::inRange(low, high));
            };
            const std::vector<std::string> settings{
                "traffic.calls=" + number(1, 40),
                "traffic.concurrency=" + number(1, 9),
                "policy.attempts=" + number(1, 7),
                "policy.run-attempts=" + number(1, 200),
                "policy.deadline=" + number(1, 40) + "s",
                "policy.timeout=2s",
                "policy.jitter=" + std::string(*rc::gen::elementOf(namesOf(Jitter{}))),
            };
            const auto responses = *rc::gen::container<std::vector<Response>>(
                5, rc::gen::element(status(200), status(404), status(429, 3s), status(500), dropped,
                                    hanging));
            const auto seed = *rc::gen::arbitrary<std::uint64_t>();
            Trial trial(settings, responses, Demand(), seed);
            const auto& policy = trial.run().profile.policy;
            RC_ASSERT(trial.engine.finished());
            RC_ASSERT(trial.attempts.size() <= *policy.runAttempts);
            RC_ASSERT(trial.attempts == Trial(settings, responses, Demand(), seed).run().attempts);

            std::map<std::uint32_t, Attempt> waiting;
            for (const auto& attempt : trial.attempts) {
                RC_ASSERT(attempt.number <= policy.attempts &&
                          attempt.callTime <= *policy.deadline);
                RC_ASSERT(!attempt.wait || *attempt.wait >= attempt.hint.orZero());
                if (const auto earlier = waiting.extract(attempt.call))
                    RC_ASSERT(attempt.sent == earlier.mapped().ended() + *earlier.mapped().wait);
                if (attempt.wait)
                    waiting[attempt.call] = attempt;
                RC_ASSERT(waiting.size() <= trial.profile.traffic.concurrency);
            }
            RC_ASSERT(waiting.empty());
        }));
    }
};

RATESCOPE_TEST(EngineTest)

} // namespace ratescope::test

#include "EngineTest.moc"
