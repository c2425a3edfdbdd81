#include "core/pacing/learned/Learner.h"

#include "core/limits/LimitSet.h"
#include "core/limits/LimitText.h"
#include "core/pacing/learned/LockOutGuard.h"
#include "tests/support/Test.h"

namespace ratescope::test {
namespace {

/// The likeliest shape of each limit behind requests that are in turn a cheap list, a dear list and
/// a search. As in a job, a refusal brings a pause, and fits follow each other as the history
/// grows.
std::vector<learned::Shape> shapesFittedTo(const char* specs, std::uint64_t seed = 0)
{
    constexpr int callsBetweenFits = 17;
    LimitSet server(parseLimits(specs));
    learned::History history;
    std::vector<learned::Fit> limits;
    Instant next;
    for (int call = 0; call < 170; ++call) {
        const auto at = next;
        const bool isSearch = call % 3 == 2;
        const double cost = call % 3 == 1 ? 900 : 100;
        const auto verdict = server.judge(
            at, {.names = {isSearch ? "search" : "list"}, .costs = {{"tokens", cost}}});
        history.add({.at = at,
                     .slack = 2ms,
                     .load = {isSearch, {cost}},
                     .said = {verdict.refusedBy ? Admission::Refused : Admission::Accepted}});
        next += verdict.refusedBy ? 650ms : 70ms;
        if ((call + 1) % callsBetweenFits != 0)
            continue;
        learned::RefitInput input{
            .mostLimits = 3, .work = 300'000, .seed = seed * 1000 + history.end()};
        for (const auto& clues : measuresWorthTrying(history, history.end()))
            input.ledgers.push_back(ledgerOf(history, history.end(), clues));
        std::ranges::transform(limits, std::back_inserter(input.survivors), &learned::Fit::shapes);
        limits = refit(input).limits;
    }
    std::vector<learned::Shape> shapes;
    shapes.reserve(limits.size());
    for (const auto& fit : limits) {
        shapes.push_back(std::ranges::max_element(fit.guesses, {}, [](const auto& guess) {
                             return std::log(guess.shape.mass) + guess.score;
                         })->shape);
    }
    std::ranges::sort(shapes, {}, [](const auto& shape) { return shape.spec.window; });
    return shapes;
}

learned::Threshold thresholdAt(double capacity, double excuse)
{
    learned::Threshold threshold;
    threshold.handleRequest(1);
    threshold.sawRoom(capacity);
    threshold.sawNoRoom(capacity + 1, excuse);
    return threshold;
}

} // namespace

/// How the learned pacer infers limits.
class LearnerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void successesAndRefusalsCloseInOnTheCapacity()
    {
        auto threshold = thresholdAt(10, 0);
        QCOMPARE(threshold.chanceOfRoom(10), 1.0);
        QCOMPARE(threshold.chanceOfRoom(11), 0.0);
        QVERIFY(threshold.sawRoom(12) < 0.001);
        QCOMPARE(threshold.contradictions(), 1);
        QVERIFY(threshold.chanceOfRoom(13) > 0.5);
    }

    void aRefusalWithAnExcuseCanBeTakenBack()
    {
        auto threshold = thresholdAt(10, 0.1);
        threshold.sawRoom(12);
        QCOMPARE(threshold.contradictions(), 0);
        QVERIFY(threshold.high() > 1000);
    }

    void oneMoreThanHasFittedIsASmallRiskUntilSomethingIsRefused()
    {
        learned::Guess guess({.spec = {.algorithm = Algorithm::FixedWindow, .window = 1min}});
        for (int call = 0; call < 100; ++call)
            guess.observe({}, 0);
        learned::Outlook outlook({});
        guess.addOpenings({}, 1, outlook);
        QVERIFY(outlook.riskAt({}) > 0 && outlook.riskAt({}) < 0.01);
    }

    void roomInAWindowOnTheClockIsNotLostByALateTry()
    {
        const auto departureFor = [](Alignment alignment) {
            learned::Guess guess({.spec = {.algorithm = Algorithm::FixedWindow,
                                           .window = 20s,
                                           .alignment = alignment}});
            guess.observe({}, 0);
            guess.observe({.said = {Admission::Refused}}, 0);
            learned::Outlook outlook({});
            guess.addOpenings({}, 0.5, outlook);
            outlook.add({.at = Instant{25s}, .weight = 0.5});
            return outlook.departure({.price = 1}).at;
        };
        QVERIFY(departureFor(Alignment::FirstRequest) < Instant{21s});
        QCOMPARE(departureFor(Alignment::Clock), Instant{25s});
    }

    void aLockOutIsExpectedToLastAsLongAsBefore()
    {
        learned::LockOut lockOut(learned::Penalty::LocksOut);
        lockOut.begin({});
        lockOut.sawShut({.at = Instant{9500ms}});
        lockOut.sawOpen({.at = Instant{10'500ms}});
        lockOut.begin({.at = Instant{20s}});
        QCOMPARE(lockOut.endsBy(0.5), Instant{30s});
        QVERIFY(lockOut.sawOpen({.at = Instant{23s}}) < 0.001);
    }

    void aSecondLockOutIsTriedEarlyUntilARefusalProvesIt()
    {
        learned::LockOutGuard guard;
        const learned::BelievedLimit limit{.gap = 0.1, .lockedOut = 1, .lockedOutTwice = 1};
        guard.handleRefusal({});
        guard.handleSuccess(Instant{20s}, {.gap = 0.1, .lockedOut = 1}, {}, 10);
        guard.handleRefusal(Instant{30s});
        QCOMPARE(guard.whenToTry(Instant{50s}, limit), Instant{35s});
        guard.handleRefusal(Instant{35s});
        QCOMPARE(guard.whenToTry(Instant{50s}, limit), Instant{50s});
    }

    void twoLimitsAreToldApart()
    {
        for (std::uint64_t seed = 0; seed < 4; ++seed) {
            const auto shapes = shapesFittedTo("6/s; 20/5s", seed);
            QCOMPARE(shapes.size(), 2U);
            QCOMPARE(std::lround(toSeconds(shapes[0].spec.window)), 1);
            QCOMPARE(std::lround(toSeconds(shapes[1].spec.window)), 5);
        }
    }

    void aLimitIsFoundInItsOwnMeasure()
    {
        const auto onCosts = shapesFittedTo("5000/2s,unit=tokens");
        QCOMPARE(onCosts.size(), 1U);
        QVERIFY(onCosts[0].measure == learned::Measure{.unit = 0});
        const auto onSearch = shapesFittedTo("4/2s,on=search");
        QCOMPARE(onSearch.size(), 1U);
        QVERIFY(onSearch[0].measure == learned::Measure{.requests = 2});
    }

    void oldRequestsAreLumpedAndNoneIsLost()
    {
        learned::History history;
        for (int call = 0; call < 20'000; ++call)
            history.add({.at = Instant{call * 10ms}});
        const auto marks = history.marksBefore(history.end(), {});
        double total = 0;
        for (const auto& mark : marks)
            total += mark.amount;
        QCOMPARE(total, 20'000.0);
        QVERIFY(marks.size() < 600);
        QVERIFY(std::ranges::is_sorted(marks, {}, &learned::Mark::at));
    }

    void surprisesCountOnlyUntilTheyAreExplained()
    {
        learned::Surprises surprises;
        for (int call = 0; call < 15; ++call)
            surprises.handleRequest(call % 5 == 0, call % 5 == 0 ? 0.001 : 1, 10);
        QVERIFY(surprises.areTooMany());
        surprises.handleFit(15, false);
        QVERIFY(!surprises.areTooMany());
    }

    void aChangeIsAcceptedOnlyAfterSomeSuccesses()
    {
        learned::Surprises surprises;
        surprises.handleFit(100, true);
        QVERIFY(!surprises.takeChange());
        for (int call = 0; call < 10; ++call)
            surprises.handleRequest(false, 1, 10);
        QCOMPARE(surprises.takeChange().value_or(0), 100U);
        QVERIFY(!surprises.takeChange());
    }

    void fitsStopWhenTheirWorkIsSpentUntilMoreIsEarned()
    {
        learned::WorkBudget budget(100);
        QVERIFY(budget.forSearch() < learned::WorkBudget(1000).forSearch());
        budget.spend(900'000, false);
        QVERIFY(budget.allowsFit());
        budget.spend(450'000, true);
        QVERIFY(!budget.allowsFit());
        for (int refusal = 0; refusal < 10; ++refusal)
            budget.handleRefusal();
        QVERIFY(budget.allowsFit());
    }
};

RATESCOPE_TEST(LearnerTest)

} // namespace ratescope::test

#include "LearnerTest.moc"
