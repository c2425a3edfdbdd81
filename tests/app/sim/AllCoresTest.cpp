#include "app/platform/AllCores.h"

#include "core/tune/Tune.h"
#include "tests/support/Test.h"
#include "tests/support/pacing/Simulated.h"

#include <QThread>

namespace ratescope::test {

class AllCoresTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void tuningGivesWhatOneCoreGives()
    {
        const auto profile = profileWith(
            {"traffic.calls=60", "simulation.limit=token-bucket:rate=20/s,capacity=10"});
        const auto verdictBy = [&](TaskRunner runner) {
            return asQString(tuningVerdict(
                tune(profile, {}, 1, neverStop, runner).value_or(Tuning{.trials = {{}}})));
        };
        QCOMPARE(verdictBy(runOnAllCores), verdictBy(runInTurn));
    }

    void theWatcherStopsTasksUnderWayFromItsOwnThread()
    {
        int looks = 0;
        const auto endless = [](std::size_t, const std::function<bool()>& keepGoing) {
            while (keepGoing())
                QThread::yieldCurrentThread();
        };
        QVERIFY(!runOnAllCores(100, endless, [&](double) {
            return QThread::currentThread() == thread() && ++looks < 3;
        }));
        QCOMPARE(looks, 3);
    }

    void anErrorReachesTheCaller()
    {
        const auto failing = [](std::size_t, const std::function<bool()>&) {
            throw InputError("too large");
        };
        QVERIFY_THROWS_EXCEPTION(InputError, runOnAllCores(3, failing, neverStop));
    }
};

RATESCOPE_TEST(AllCoresTest)

} // namespace ratescope::test

#include "AllCoresTest.moc"
