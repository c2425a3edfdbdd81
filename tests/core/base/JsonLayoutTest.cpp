#include "core/base/JsonLayout.h"

#include "tests/support/Test.h"

namespace ratescope::test {

class JsonLayoutTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void valuesStayAsTheyWereWritten()
    {
        QCOMPARE(asQString(indentedJson("{\"id\":123456789012345678901234567890, "
                                        "\"id\":[1.50,{},{{x}}],\"\":\"a,\\\"}\"}")),
                 "{\n  \"id\": 123456789012345678901234567890,\n  \"id\": [\n    1.50,\n    {},\n"
                 "    {{x}}\n  ],\n  \"\": \"a,\\\"}\"\n}");
    }

    void otherTextIsLeftAlone() { QVERIFY(!indentedIfJson("{not, json}")); }

    void deepNestingDoesNotSwell()
    {
        const auto deep = std::string(10'000, '[') + std::string(10'000, ']');
        QVERIFY(indentedIfJson(deep).value_or("").size() > deep.size());
        QVERIFY(indentedJson(deep).size() < 100 * deep.size());
    }
};

RATESCOPE_TEST(JsonLayoutTest)

} // namespace ratescope::test

#include "JsonLayoutTest.moc"
