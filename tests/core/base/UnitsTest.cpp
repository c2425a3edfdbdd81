#include "core/base/Units.h"

#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace ratescope::test {

class UnitsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void valuesAreReadAsPeopleTypeThem()
    {
        for (const char* text :
             {"90s", " 90 S ", "1m30s", "1 min 30 sec", "1.5 Minutes", "90000ms", ".025h"})
            QCOMPARE(parseDuration(text), Duration(90s));
        for (const char* text : {"2/s", "2 / SEC", "120/min", "120 rpm", "2rps",
                                 "2 requests per second", "10/5s", "2r/s", "7200 an hour"})
            QCOMPARE(parseRate(text).perSecond, 2.0);
        for (const char* text : {"50000", "50,000", "50_000", " 50 000 ", "50000.0"})
            QCOMPARE(parseCount(text), 50'000U);
        for (const char* text : {"5%", " 5 % ", "0.05"})
            QCOMPARE(parseShare(text), 0.05);
    }

    void ambiguousValuesNameTheirCause()
    {
        VERIFY_CONTAINS(inputErrorOf([] { parseDuration("500"); }),
                        "needs a unit, such as 500s or 500ms");
        VERIFY_CONTAINS(inputErrorOf([] { parseDuration("-1s"); }), "negative");
        VERIFY_CONTAINS(inputErrorOf([] { parseDuration("1,500s"); }), "comma");
        VERIFY_CONTAINS(inputErrorOf([] { parseRate("50"); }), "needs a unit");
        VERIFY_CONTAINS(inputErrorOf([] { parseRate("5/0s"); }), "is not a rate");
        VERIFY_CONTAINS(inputErrorOf([] { parseCount("1.5"); }), "whole number");
        VERIFY_CONTAINS(inputErrorOf([] { parseCount("50.000"); }), "ambiguous");
        VERIFY_CONTAINS(inputErrorOf([] { parseCount("1,5"); }), "comma");
        VERIFY_CONTAINS(inputErrorOf([] { parseShare("5"); }), "5%");
    }

    void formattingLosesNothing()
    {
        QVERIFY(rc::check([] {
            const Duration duration(*rc::gen::inRange<std::int64_t>(0, 3'000'000'000'000));
            RC_ASSERT(parseDuration(formatDuration(duration)) == duration);
            const Rate rate{*rc::gen::inRange(1, 100'000) / *rc::gen::element(1.0, 60.0, 3600.0)};
            RC_ASSERT(std::abs(parseRate(formatRate(rate)).perSecond / rate.perSecond - 1) < 1e-12);
        }));
    }

    void longTimesReadAsOnAClock()
    {
        for (const auto& [duration, text] : {std::pair<Duration, std::string>(90s, "90 s"),
                                             {312'600ms, "5 min 13 s"},
                                             {299'700ms, "5 min"},
                                             {1h - 200ms, "1 h"},
                                             {90min + 20s, "1 h 30 min"},
                                             {72h - 1s, "3 days"},
                                             {100h, "4 days 4 h"}}) {
            QCOMPARE(describeDuration(duration), text);
            QCOMPARE(describeDuration(parseDuration(text)), text);
        }
    }

    void descriptionsAreShort()
    {
        QCOMPARE(describeDuration(41'449us) + describeDuration(999'700us) + describeDuration(150s),
                 std::string("41.4 ms1 s2 min 30 s"));
        QCOMPARE(describeRate({0.1}) + describeShare(0.00001), std::string("6/min<0.1%"));
    }
};

RATESCOPE_TEST(UnitsTest)

} // namespace ratescope::test

#include "UnitsTest.moc"
