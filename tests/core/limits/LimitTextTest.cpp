#include "core/limits/LimitText.h"

#include "tests/support/AnyLimits.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace ratescope::test {

class LimitTextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void specsSurviveFormatting()
    {
        for (const std::string spec :
             {"token-bucket:rate=20/min,capacity=11,hint=ietf",
              "fixed-window:limit=40,window=2s,align=clock",
              "sliding-log:limit=5,window=1h,count-refusals", "sliding-counter:limit=5,window=1h",
              "sliding-counter:limit=5,window=1h,align=first", "concurrency:limit=8", "100/min",
              "40/6s,name=burst,unit=tokens,on=search+export",
              "40/6s,lock-out=10s,restart,charge=always; 10/s,queue"})
            QCOMPARE(formatLimits(parseLimits(spec)), spec);
        QVERIFY(rc::check([] {
            const auto limits = anyLimits();
            RC_ASSERT(parseLimits(formatLimits(limits)) == limits);
        }));
    }

    void readsSpecsAsPeopleTypeThem_data()
    {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("meant");
        const auto row = [](const char* typed, const char* meant) {
            QTest::newRow(typed) << typed << meant;
        };
        row(" Token_Bucket : Rate = 20 per second , capacity=11 ",
            "token-bucket:rate=20/s,capacity=11");
        row("100 per minute", "100/min");
        row("100 requests per minute", "100/min");
        row("100 requests/Minute", "100/min");
        row("100 a minute", "100/min");
        row("40 / 10 seconds", "40/10s");
        row("20rps", "20/s");
        row("500 RPM", "500/min");
        row("30k tokens/min", "30000/min,unit=tokens");
        row("1.5M per month", "1500000/month");
        row("0.5/s", "1/2s");
        row("5,000/hour", "5000/h");
        row("1,000,000 tokens per day", "1000000/day,unit=tokens");
        row("10/s, 1,000/min,lockout=30s", "10/s; 1000/min,lock-out=30s");
        row("10/s\r\n\r\n100/min;", "10/s; 100/min");
        row("concurrency:limit=5,100/min", "concurrency:limit=5; 100/min");
        row("fixed-window:limit=1,000,window=1h", "fixed-window:limit=1000,window=1h,align=first");
        row("10/s,Unit=Requests,ON=Search + Bulk_Export", "10/s,on=search+bulk-export");
    }

    void readsSpecsAsPeopleTypeThem()
    {
        QFETCH(QString, typed);
        QFETCH(QString, meant);
        QCOMPARE(asQString(formatLimits(parseLimits(typed.toStdString()))), meant);
    }

    void badSpecsNameTheirCause()
    {
        const auto errorOf = [](const std::string& spec) {
            return inputErrorOf([&] { parseLimits(spec); });
        };
        VERIFY_CONTAINS(errorOf("bucket:rate=1/s"), "token-bucket");
        VERIFY_CONTAINS(errorOf("token-bucket:rate=1/s"), "needs capacity");
        VERIFY_CONTAINS(errorOf("token-bucket:rate=0/s,capacity=1"), "rate: must be");
        VERIFY_CONTAINS(errorOf("sliding-log:limit=1,window=2"), "window: \"2\" needs a unit");
        VERIFY_CONTAINS(errorOf("concurrency:limit=1,window=2s"), "window: is not a parameter");
        VERIFY_CONTAINS(errorOf("100"), "needs a unit");
        VERIFY_CONTAINS(errorOf("10/fortnight"), "is not a rate");
        VERIFY_CONTAINS(errorOf("1.000/min"), "ambiguous");
        VERIFY_CONTAINS(errorOf("2.5/s"), "5/2s");
        VERIFY_CONTAINS(errorOf("0/s"), "must be from 1");
        VERIFY_CONTAINS(errorOf("10/s,step=1s"), "step: is not a parameter");
        VERIFY_CONTAINS(errorOf("10/s,name=a\"b"), "is not a name");
        VERIFY_CONTAINS(errorOf("10/s,name=a; 9/h,name=A"), "two limits have the name");
        std::string many;
        for (std::size_t count = 0; count <= maxLimits; ++count)
            many += "1/s;";
        VERIFY_CONTAINS(errorOf(many), "at most 16");
    }

    void limitsWithNoNameGetOneThatSaysWhatTheyAre()
    {
        QCOMPARE(namesOfLimits(parseLimits("10/s")), std::vector<std::string>{"default"});
        QCOMPARE(namesOfLimits(parseLimits(
                     "10/s; 9/s,name=per-second; 5 tokens/6s,on=search; concurrency:limit=2")),
                 (std::vector<std::string>{"per-second-1", "per-second", "search-tokens-per-6s",
                                           "at-once"}));
    }
};

RATESCOPE_TEST(LimitTextTest)

} // namespace ratescope::test

#include "LimitTextTest.moc"
