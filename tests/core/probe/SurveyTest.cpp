#include "core/probe/stages/SurveyStage.h"
#include "core/provenance/Keeping.h"
#include "tests/support/Probing.h"
#include "tests/support/QuirkyApi.h"
#include "tests/support/Test.h"

namespace ratescope::test {
namespace {

/// Takes from the replies what many real servers leave out.
class TerseApi final : public VirtualApi {
public:
    explicit TerseApi(std::string_view limits, std::function<void(Signals&)> edit = {})
        : api_(apiWith(limits)), edit_(std::move(edit))
    {
    }

    Response handleArrival(Instant now, const Send& send) override
    {
        auto priced = send;
        priced.demand = std::make_shared<const Demand>(Demand{.costs = {{"tokens", cost()}}});
        auto response = api_.handleArrival(now, priced);
        response.signals.costs.clear();
        if (edit_)
            edit_(response.signals);
        return response;
    }

    std::function<double()> cost = [] { return 600; };

private:
    ModelledApi api_;
    std::function<void(Signals&)> edit_;
};

ProbeResult surveyOf(VirtualApi& api, const ProbeSettings& settings = {})
{
    return resultOfStages(api, {std::make_shared<SurveyStage>(nullptr)}, settings);
}

} // namespace

class SurveyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void namesEachAdvertisedLimit_data()
    {
        QTest::addColumn<QString>("truth");
        QTest::addColumn<QString>("hint");
        for (const auto* truth :
             {"fixed-window:limit=100,window=1m,align=first",
              "fixed-window:limit=40,window=10s,align=clock", "sliding-log:limit=25,window=6s",
              "sliding-counter:limit=30,window=5s", "token-bucket:rate=5/s,capacity=20",
              "fixed-window:limit=10,window=1s; fixed-window:limit=100,window=20s,align=first",
              "sliding-log:limit=10,window=1s; sliding-log:limit=30,window=6s",
              "token-bucket:rate=500/s,capacity=30000,unit=tokens"}) {
            for (const auto* hint : {"ietf", "x-ratelimit"})
                QTest::addRow("%s, %s", truth, hint) << truth << hint;
        }
    }

    void namesEachAdvertisedLimit()
    {
        QFETCH(QString, truth);
        QFETCH(QString, hint);
        const auto limits = parseLimits(truth.toStdString());
        TerseApi api(QString(truth + ";").replace(";", ",hint=" + hint + ";").toStdString());
        const auto result = surveyOf(api);
        QCOMPARE(specsOf(result.limits), asQString(formatLimits(limits)));
        QVERIFY(result.extent.refusals <= 2 * limits.size());
        if (hint == "ietf")
            QVERIFY(result.extent.span <= scaled(refillTime(limits.back().rule), 1.5) + 5s);
    }

    void learnsACostFromTheFallOfWhatRemains()
    {
        TerseApi api("fixed-window:limit=500,window=1m,hint=ietf; "
                     "fixed-window:limit=30000,window=1m,unit=tokens,hint=ietf");
        const auto result = surveyOf(api);
        QCOMPARE(specsOf(result.limits),
                 "fixed-window:limit=30000,window=60s,align=first,unit=tokens");
        QCOMPARE(specsOf(result.advertised), "fixed-window:limit=500,window=60s,align=first");
        QCOMPARE(sustainedRateOf(result).value_or(SustainedRate()).estimate, 50.0 / 60);

        Profile profile;
        QVERIFY(keepFindings(profile, result, {}, {}));
        QCOMPARE(profile.requests.front().costs.at("tokens"), "600");
        const auto known = knownLimitsIn(profile.found);
        QVERIFY(known.size() == 2 && known[0].limit.tested && !known[1].limit.tested);
    }

    void measuresTheWindowOfAQuotaThatItCannotUseUp()
    {
        TerseApi api("fixed-window:limit=42,window=8s,name=requests,hint=ietf; "
                     "fixed-window:limit=12000,window=8s,unit=tokens,name=tokens,hint=ietf",
                     [](Signals& signals) {
                         for (auto& quota : signals.quotas)
                             quota.window.reset();
                     });
        const auto result = surveyOf(api);
        QCOMPARE(result.advertised.size(), 1U);
        QCOMPARE(result.advertised.front().limit.rule.window, 8s);
    }

    void drawsDownABucketThatRefillsWhileItAnswers()
    {
        QuirkyApi api(
            {.limit = parseLimit("token-bucket:rate=8/s,capacity=32,hint=ietf"), .distance = 300ms},
            1);
        const auto result = surveyOf(api);
        QCOMPARE(specsOf(result.limits), "token-bucket:rate=8/s,capacity=32");
        QVERIFY(result.extent.requests < 500);
    }

    void stallsDoNotMoveAStatedWindow()
    {
        for (std::uint64_t seed = 0; seed < 10; ++seed) {
            QuirkyApi api({.limit = parseLimit("fixed-window:limit=20,window=2s,hint=ietf"),
                           .stalledShare = 0.3,
                           .longestStall = 80ms},
                          seed);
            QCOMPARE(surveyOf(api).limits.at(0).limit.rule.window, 2s);
        }
    }

    void takesNoRateFromAResetThatIsRounded()
    {
        TerseApi api(
            "20/s,name=requests,hint=x-ratelimit; "
            "token-bucket:rate=6000/s,capacity=12000,unit=tokens,name=tokens,hint=x-ratelimit");
        const auto result = surveyOf(api, {.maxCosts = {{"tokens", 1e6}}});
        const auto limits = limitsIn(result);
        QCOMPARE(specsOf({limits.at(0)}), "sliding-log:limit=20,window=1s");
        QVERIFY2(limits.size() == 1 || limits.at(1).rate.holds(6000),
                 jsonOf(result).dump().c_str());
    }

    void followsACostThatVaries()
    {
        TerseApi api("fixed-window:limit=20000,window=10s,unit=tokens,hint=ietf");
        api.cost = [random = Random(3)]() mutable {
            return std::round(random.between(100.0, 1000.0));
        };
        const auto result = surveyOf(api);
        QCOMPARE(specsOf(result.limits),
                 "fixed-window:limit=20000,window=10s,align=first,unit=tokens");
        QVERIFY(std::abs(result.limits.front().costPerCall - 550) < 100);
    }

    void believesNoQuotaThatTheServerContradicts()
    {
        const auto offsetBy = [](double extra) {
            return [extra](Signals& signals) {
                auto& quota = signals.quotas.front();
                quota.limit = quota.limit.value_or(0) + extra;
                quota.remaining = std::max(quota.remaining.value_or(0) + extra, 0.0);
            };
        };
        for (const double extra : {-25, 25}) {
            TerseApi api("fixed-window:limit=50,window=5s,hint=ietf", offsetBy(extra));
            QCOMPARE(specsOf(surveyOf(api).limits), "");
        }
        TerseApi api("fixed-window:limit=50,window=5s,hint=ietf",
                     [](Signals& signals) { signals.quotas.front().window = 1min; });
        QCOMPARE(specsOf(surveyOf(api).limits), "fixed-window:limit=50,window=5s,align=first");
    }

    void spendsNoMoreThanItsBudgetOfACost()
    {
        TerseApi api("fixed-window:limit=6000,window=1s,unit=tokens,hint=ietf");
        auto result = resultOfStages(api, stagesToFind({{}}, 1));
        QVERIFY(amountIn(result.extent.spent, "tokens") <= 18'000);
        TerseApi fresh("fixed-window:limit=6000,window=1s,unit=tokens,hint=ietf");
        result = resultOfStages(fresh, stagesToFind({{}}, 1), {.maxCosts = {{"tokens", 2000}}});
        QCOMPARE(result.ending, ProbeEnding::CostBudget);
        QVERIFY(result.extent.accepted <= 3);
    }

    void leavesHalfOfAQuotaThatComesBackSlowly()
    {
        TerseApi api("fixed-window:limit=60,window=1h,hint=ietf");
        const auto result = resultOfStages(api, stagesToFind({{}}, 1));
        QVERIFY(result.extent.requests <= 31);
        QCOMPARE(result.verdict, ProbeVerdict::Inconclusive);
        QCOMPARE(specsOf(result.advertised), "60/h");
        QVERIFY(foundLimitOf(result));
    }
};

RATESCOPE_TEST(SurveyTest)

} // namespace ratescope::test

#include "SurveyTest.moc"
