#include "core/audit/AuditWording.h"
#include "core/audit/Auditor.h"
#include "core/engine/Engine.h"
#include "core/retry/Presets.h"
#include "core/signals/SignalReader.h"
#include "tests/support/Test.h"

#include <fmt/format.h>

#include <map>

namespace ratescope::test {
namespace {

/// A program to audit: our own engine, making one call on a machine that delays it.
struct Suspect {
    std::function<Policy(Case)> policyFor;
    std::string method = "GET";
    /// Makes the headers of an attempt.
    std::function<Headers(std::size_t trial, const Send&)> headers = [](auto trial, auto& send) {
        return send.withIdempotencyKey ? Headers{{"Idempotency-Key", std::to_string(trial)}}
                                       : Headers();
    };
    std::uint32_t calls = 1;
    Duration startUp = 300ms;
    /// The usual delay of a request. One in twenty is stalled for ten times as long.
    Duration noise = 4ms;
};

Suspect suspectWith(const Policy& policy, const std::string& method = "GET")
{
    return {.policyFor = [policy](Case) { return policy; }, .method = method};
}

class VirtualAudit {
public:
    VirtualAudit(Suspect suspect, std::uint64_t seed, Duration limit)
        : suspect_(std::move(suspect)), seed_(seed), random_(seed), auditor_(limit)
    {
    }

    Audit run()
    {
        constexpr auto tick = 100ms;
        for (; !auditor_.finished(now_); now_ += tick) {
            while (const auto index = auditor_.pollStart(now_))
                start(*index);
            while (const auto index = auditor_.pollStop(now_))
                auditor_.handleExit(*index, 143);
            mostAtOnce =
                std::max(mostAtOnce, std::ranges::count(auditor_.trials(), std::optional<int>(),
                                                        &AuditTrial::exitCode));
            while (!due_.empty() && due_.begin()->first < now_ + tick) {
                const auto [at, index] = *due_.begin();
                due_.erase(due_.begin());
                if (!auditor_.trials()[index].exitCode)
                    attempt(index, at);
            }
        }
        return judge(auditor_.trials());
    }

    Duration elapsed() const { return now_.time_since_epoch(); }
    std::ptrdiff_t mostAtOnce = 0;

private:
    void start(std::size_t index)
    {
        Demands demands(Demand{.isWrite = suspect_.method == "POST"});
        engines_.push_back(std::make_unique<Engine>(
            Traffic{.calls = suspect_.calls}, suspect_.policyFor(auditor_.trials()[index].kind),
            demands, Random(seed_, static_cast<std::uint32_t>(index + 1))));
        due_.emplace(now_ + suspect_.startUp, index);
    }

    void attempt(std::size_t index, Instant at)
    {
        auto& engine = *engines_[index];
        if (const auto send = engine.pollSend(at)) {
            const auto date = WallTime(1'800'000'000s) + at.time_since_epoch();
            const auto headers = suspect_.headers(index, *send);
            const auto answer =
                auditor_.handleRequest(index, {suspect_.method, "/a", headers, {}}, at, date);
            Reply reply{.sent = at, .ended = at, .status = answer.status};
            reply.signals = readSignals({answer.status, answer.headers, answer.body, date}, {});
            if (answer.status == 0) {
                reply.fault = Fault::Dropped;
                reply.delivery = Delivery::Unknown;
            }
            engine.handleReply(*send, reply);
        }
        if (engine.progress().unfinished() == 0)
            return auditor_.handleExit(index, 0);
        const double delay = -std::log(1 - random_.unit()) * (random_.chance(0.05) ? 10 : 1);
        due_.emplace(std::max(engine.nextWake(), at) + 1ms + scaled(suspect_.noise, delay), index);
    }

    Suspect suspect_;
    std::uint64_t seed_;
    Random random_;
    Auditor auditor_;
    Instant now_;
    std::vector<std::unique_ptr<Engine>> engines_;
    std::multimap<Instant, std::size_t> due_;
};

Audit audited(const Suspect& suspect, std::uint64_t seed = 1, Duration limit = usualAuditTime)
{
    return VirtualAudit(suspect, seed, limit).run();
}

QString flawsOf(const Audit& audit)
{
    QStringList ids;
    for (const auto& flaw : audit.flaws)
        ids.push_back(asQString(std::string(nameOf(flaw.kind))));
    return ids.join(' ');
}

std::string joined(const std::vector<std::string>& sentences)
{
    return fmt::format("{}", fmt::join(sentences, " "));
}

/// One whose waits end within the usual time of an audit.
Policy drawPolicy(Random& random)
{
    const auto oneOf = [&]<class Value>(std::initializer_list<Value> values) {
        return values.begin()[static_cast<int>(random.unit() * static_cast<double>(values.size()))];
    };
    Policy policy;
    policy.attempts = oneOf({1U, 2U, 3U, 3U, 4U, 4U, 5U, 6U, 8U});
    auto& backoff = policy.backoff;
    backoff.growth =
        oneOf({Growth::Constant, Growth::Linear, Growth::Exponential, Growth::Exponential});
    backoff.base = random.chance(0.1) ? 0ms : 10ms * static_cast<int>(random.between(10, 150));
    backoff.factor = oneOf({1.3, 1.5, 2.0, 2.0, 2.5, 3.0});
    backoff.cap = oneOf({2s, 3s, 5s, 60s, 60s});
    backoff.jitter = oneOf({Jitter::None, Jitter::None, Jitter::Fixed, Jitter::Proportional,
                            Jitter::Full, Jitter::Equal, Jitter::Decorrelated});
    backoff.jitterTime = backoff.base / 2;
    backoff.jitterShare = oneOf({0.2, 0.25, 0.5});
    policy.hintUse = oneOf({HintUse::Longer, HintUse::Prefer, HintUse::Ignore});
    policy.retryStatuses = StatusSet::parse(
        oneOf({"408, 429, 5xx", "429, 5xx", "429, 503", "429", "4xx, 5xx", "404, 429, 500"}));
    policy.retryNetworkErrors = random.chance(0.5);
    policy.writes = oneOf({WriteRetries::WhenSafe, WriteRetries::WithKey, WriteRetries::Always});

    Duration atWorst{};
    for (int retry = 1; retry < static_cast<int>(policy.attempts); ++retry)
        atWorst += waitBand(backoff, retry).high;
    return atWorst < 22s ? policy : drawPolicy(random);
}

QString flawsIn(const Policy& policy, bool isWrite)
{
    if (policy.attempts == 1)
        return "never-retries";
    const bool waits = policy.backoff.base > 0s;
    QStringList ids;
    if (policy.retryStatuses.contains(404) && (!isWrite || policy.writes != WriteRetries::WhenSafe))
        ids << "retries-permanent";
    if (policy.hintUse == HintUse::Ignore)
        ids << "ignores-hint";
    if (!waits)
        ids << "no-backoff";
    if (isWrite && policy.writes == WriteRetries::Always &&
        (policy.retryNetworkErrors || policy.retryStatuses.contains(500)))
        ids << "repeats-write";
    if (waits && policy.backoff.jitter == Jitter::None)
        ids << "no-jitter";
    return ids.join(' ');
}

/// The median of many calls' waits before each retry.
std::vector<Duration> trueWaits(const Policy& policy)
{
    constexpr std::size_t calls = 1001;
    Random random(7);
    std::vector<Duration> waits(calls);
    std::vector<Duration> medians;
    for (int retry = 1; retry < static_cast<int>(policy.attempts); ++retry) {
        for (auto& wait : waits)
            wait = drawWait(policy.backoff, retry, wait, random);
        std::ranges::nth_element(waits, waits.begin() + calls / 2);
        const auto band = waitBand(policy.backoff, retry);
        medians.push_back(policy.backoff.jitter == Jitter::Decorrelated
                              ? waits[calls / 2]
                              : (band.low + band.high) / 2);
    }
    return medians;
}

} // namespace

class AuditTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void namesTwoHundredDrawnPolicies()
    {
        int exact = 0;
        for (std::uint64_t seed = 1; seed <= 200; ++seed) {
            Random random(seed);
            const auto policy = drawPolicy(random);
            const bool isWrite = random.chance(0.4);
            const auto audit = audited(suspectWith(policy, isWrite ? "POST" : "GET"), seed);
            QCOMPARE(audit.attempts, policy.attempts);
            QCOMPARE(flawsOf(audit), flawsIn(policy, isWrite));
            const auto areWithin = [&, truth = trueWaits(policy)](double share) {
                return std::ranges::equal(audit.fit.typical, truth, [=](auto seen, auto wait) {
                    constexpr auto ownDelay = 15ms;
                    return std::chrono::abs(seen - wait) <= scaled(wait, share) + ownDelay;
                });
            };
            QVERIFY2(areWithin(0.25), std::to_string(seed).c_str());
            exact += areWithin(0.1) ? 1 : 0;
        }
        // A few dozen draws of wide jitter sometimes mislead.
        qInfo("Waits within 10%%: %d of 200", exact);
        QVERIFY(exact >= 195);
    }

    void recoversAPolicyAsItWasTyped()
    {
        const Policy typed{.attempts = 6,
                           .backoff = {.base = 750ms, .cap = 4s, .jitter = Jitter::None},
                           .hintUse = HintUse::Prefer,
                           .retryStatuses = StatusSet::parse("429, 5xx"),
                           .retryNetworkErrors = false,
                           .signalScope = SignalScope::Standard,
                           .writes = WriteRetries::WithKey};
        const auto audit = audited(suspectWith(typed, "POST"));
        QVERIFY(audit.policy == typed);
        VERIFY_CONTAINS(joined(habitsOf(audit)), "doubling, up to 4 s");
        VERIFY_CONTAINS(joined(habitsOf(audit)), "the same key, in Idempotency-Key");
    }

    void aBusyMachineIsNeverTakenForJitter()
    {
        auto steady = suspectWith(presetNamed("apps-script").policy);
        steady.startUp = 1500ms;
        steady.noise = 25ms;
        for (std::uint64_t seed = 1; seed <= 20; ++seed)
            QVERIFY(audited(steady, seed).waits.scatter != Scatter::Jitter);
    }

    void aLongWaitOfItsOwnIsNotTakenForHeedingTheHint()
    {
        Policy policy{.attempts = 2, .backoff = {.base = 6s, .jitter = Jitter::None}};
        QCOMPARE(flawsOf(audited(suspectWith(policy))), "no-jitter");
        policy.hintUse = HintUse::Ignore;
        QCOMPARE(flawsOf(audited(suspectWith(policy))), "ignores-hint no-jitter");
        policy.backoff.base = 25s;
        const auto slow = audited(suspectWith(policy));
        QVERIFY(!slow.has(FlawKind::IgnoresHint));
        VERIFY_CONTAINS(joined(blindSpotsOf(slow)), "its own wait is as long");
    }

    void anEndlessClientIsCutShortAndASlowOneIsNotAccused()
    {
        Policy policy{.attempts = 10'000, .backoff = {.base = 100ms, .cap = 200ms}};
        VirtualAudit endless(suspectWith(policy), 1, usualAuditTime);
        const auto audit = endless.run();
        QCOMPARE(flawsOf(audit), "never-gives-up");
        QCOMPARE(audit.attempts, mostAttemptsInTrial);
        QVERIFY(endless.elapsed() < usualAuditTime + 1s);
        QVERIFY(std::cmp_less_equal(endless.mostAtOnce, mostTrialsAtOnce));

        // Its trial with hints runs out of time, after the others have shown the end.
        policy.attempts = 60;
        QCOMPARE(flawsOf(audited(suspectWith(policy))), "");

        const auto slow =
            suspectWith({.attempts = 8, .backoff = {.base = 1s, .jitter = Jitter::Equal}});
        const auto cut = audited(slow);
        QCOMPARE(flawsOf(cut), "");
        VERIFY_CONTAINS(headlineOf(cut), "had not given up");
        VERIFY_CONTAINS(joined(blindSpotsOf(cut)), "When it gives up");
        VERIFY_CONTAINS(joined(blindSpotsOf(cut)), "A cap on its waits");
        QCOMPARE(audited(slow, 1, 5min).attempts, 8U);
    }

    void aLimitBeyondTheTimeIsNotSeenAndIsNoFault()
    {
        const auto suspect = suspectWith(
            {.attempts = 50,
             .backoff = {.growth = Growth::Constant, .base = 2s, .jitter = Jitter::None}});
        const auto audit = audited(suspect);
        QVERIFY(audit.attempts > 15 && audit.wasCutShort);
        QVERIFY(!audit.has(FlawKind::NeverGivesUp));
        VERIFY_CONTAINS(joined(blindSpotsOf(audit)), "When it gives up");
    }

    void aRetryThatSucceedsIsNotTakenForTheLast()
    {
        const auto audit =
            audited(suspectWith({.attempts = 5, .backoff = {.base = 25s, .jitter = Jitter::None}}));
        VERIFY_CONTAINS(joined(habitsOf(audit)), "at least 2 attempts");
    }

    void oneStatusWithoutBackoffIsNamed()
    {
        const auto audit = audited({.policyFor = [](Case kind) {
            return Policy{.backoff = {.base = kind == Case::Throttled ? 0s : 1s}};
        }});
        QCOMPARE(flawsOf(audit), "no-backoff");
        VERIFY_CONTAINS(audit.flaws.front().evidence, "After 429 with no hint it made 5 attempts");
    }

    void onlyAKeyOfTheCallExcusesARepeatedWrite()
    {
        const auto with = [](const char* name, int forEachCall, int forEachAttempt) {
            auto suspect = suspectWith({.attempts = 3, .writes = WriteRetries::Always}, "POST");
            suspect.headers = [=](std::size_t trial, const Send& send) {
                return Headers{{name, fmt::format("{}.{}", static_cast<int>(trial) * forEachCall,
                                                  send.number * forEachAttempt)}};
            };
            return audited(suspect);
        };
        QCOMPARE(flawsOf(with("idempotency-key", 0, 0)), "");
        QCOMPARE(flawsOf(with("X-Api-Key", 0, 0)), "repeats-write");
        VERIFY_CONTAINS(with("Idempotency-Key", 1, 1).flaws.at(0).evidence, "a key that changed");
        const auto unusual = with("PayPal-Request-Id", 1, 0);
        QCOMPARE(flawsOf(unusual), "");
        VERIFY_CONTAINS(joined(blindSpotsOf(unusual)), "takes PayPal-Request-Id as");
    }

    void aProgramThatMakesNoCallOrSeveralIsNotJudged()
    {
        auto suspect = suspectWith({});
        suspect.calls = 3;
        const auto several = audited(suspect);
        QCOMPARE(several.verdict, AuditVerdict::SeveralRequests);
        QVERIFY(several.flaws.empty() && !several.policy);

        suspect.startUp = 1min;
        const auto none = audited(suspect);
        QCOMPARE(none.verdict, AuditVerdict::NoRequest);
        QCOMPARE(none.trials.size(), 1U);

        suspect.calls = 1;
        suspect.startUp = 18s;
        const auto late = audited(suspect);
        QCOMPARE(late.verdict, AuditVerdict::Incomplete);
        VERIFY_CONTAINS(blindSpotsOf(late).front(), "no request came");
    }
};

RATESCOPE_TEST(AuditTest)

} // namespace ratescope::test

#include "AuditTest.moc"
