#include "core/watch/Turnstile.h"

#include "core/limits/LimitText.h"
#include "tests/support/Test.h"

namespace ratescope::test {

class TurnstileTest : public QObject {
    Q_OBJECT

    static Send arrival(std::uint32_t call, Demand demand = {})
    {
        return {.call = call,
                .due = Instant{Duration(call)},
                .demand = std::make_shared<const Demand>(std::move(demand))};
    }

    static std::uint32_t callLetGo(Turnstile& turnstile, Instant now)
    {
        return turnstile.pollSend(now).value_or(Send()).call;
    }

private Q_SLOTS:
    void aRequestWhoseClientLeftTakesNoTurn()
    {
        Turnstile turnstile({.pacing = Pacing::Fixed, .paceRate = {1}}, {});
        turnstile.handleArrival(arrival(1));
        const auto second = turnstile.handleArrival(arrival(2));
        turnstile.handleArrival(arrival(3));
        QCOMPARE(callLetGo(turnstile, Instant{1ms}), 1U);
        QCOMPARE(callLetGo(turnstile, Instant{1ms}), 0U);

        turnstile.handleReply(second, {.fault = Fault::ClientLeft, .delivery = Delivery::Unsent});
        QVERIFY(turnstile.nextWake() < Instant{1100ms});
        QCOMPARE(callLetGo(turnstile, turnstile.nextWake()), 3U);
        QCOMPARE(turnstile.nextWake(), never);
    }

    void aLimitOnOneKindHoldsUpNoOther()
    {
        Turnstile turnstile({.pacing = Pacing::Known}, parseLimits("1/min,on=search"));
        turnstile.handleArrival(arrival(1, {.request = 0, .names = {"search"}}));
        turnstile.handleArrival(arrival(2, {.request = 0, .names = {"search"}}));
        turnstile.handleArrival(arrival(3, {.request = 1, .names = {"users"}}));
        QCOMPARE(callLetGo(turnstile, Instant{1s}), 1U);
        QCOMPARE(callLetGo(turnstile, Instant{2s}), 3U);
        QCOMPARE(callLetGo(turnstile, Instant{3s}), 0U);
    }
};

RATESCOPE_TEST(TurnstileTest)

} // namespace ratescope::test

#include "TurnstileTest.moc"
