#include "app/platform/AllCores.h"

#include "tests/support/Test.h"
#include "tests/support/pacing/Planned.h"

#include <QThread>

namespace ratescope::test {

class AllCoresTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void tuningGivesWhatOneCoreGives()
    {
        const auto profile = profileWith(
            {"traffic.calls=60", "simulation.limit=token-bucket:rate=20/s,capacity=10"});
        const auto finishesBy = [&](TaskRunner runner) {
            std::vector<double> finishes;
            for (const auto& trial : tuned(profile, {}, runner).trials)
                finishes.push_back(trial.score[Measure::Finish].mean);
            return finishes;
        };
        QCOMPARE(finishesBy(runOnAllCores), finishesBy(runInTurn));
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
