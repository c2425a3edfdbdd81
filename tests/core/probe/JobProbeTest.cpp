#include "tests/support/Probing.h"
#include "tests/support/Test.h"

namespace ratescope::test {
namespace {

ProbeResult jobProbeOf(std::string_view limits, const ProbeSettings& settings = {.horizon = 8s})
{
    std::vector<JobRequest> requests;
    for (const auto* name : {"list", "search", "export"}) {
        const Demand demand{.request = static_cast<std::uint16_t>(requests.size()),
                            .names = {name}};
        requests.push_back({std::make_shared<const Demand>(demand), 1.0 / 3});
    }
    auto api = apiWith(limits);
    return resultOfStages(api, stagesToFind(requests, 1), settings);
}

} // namespace

class JobProbeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void findsWhichRequestsShareALimit_data()
    {
        QTest::addColumn<QString>("truth");
        for (const auto* truth : {"fixed-window:limit=12,window=2s,align=first",
                                  "token-bucket:rate=10/s,capacity=8,on=list+export; "
                                  "sliding-log:limit=5,window=1s,on=search",
                                  "fixed-window:limit=9,window=1s,align=first,on=list; "
                                  "fixed-window:limit=9,window=1s,align=first,on=search+export",
                                  "fixed-window:limit=20,window=1s,align=first; "
                                  "sliding-log:limit=6,window=2s,on=export"})
            QTest::newRow(truth) << truth;
    }

    void findsWhichRequestsShareALimit()
    {
        QFETCH(QString, truth);
        const auto result = jobProbeOf(truth.toStdString());
        QCOMPARE(specsOf(result.limits), truth);
        QVERIFY2(result.unmeasured.empty(), jsonOf(result)["details"].dump().c_str());
    }

    void theSustainedRateCountsTheWholeJob()
    {
        const auto result = jobProbeOf("fixed-window:limit=40,window=1s,on=list+export,hint=ietf; "
                                       "fixed-window:limit=5,window=1s,on=search,hint=ietf");
        QCOMPARE(sustainedRateOf(result).value_or(SustainedRate()).estimate, 15);
    }

    void namesTheRequestsThatItEndedTooSoonFor()
    {
        const auto result = jobProbeOf("fixed-window:limit=9,window=1s,on=list,hint=ietf",
                                       {.maxTime = 12s, .horizon = 2s});
        VERIFY_CONTAINS(asQString(jsonOf(result).dump()),
                        "The limits on search and export are not known");
    }
};

RATESCOPE_TEST(JobProbeTest)

} // namespace ratescope::test

#include "JobProbeTest.moc"
