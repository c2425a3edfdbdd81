#include "core/base/Units.h"
#include "core/http/HttpDate.h"
#include "core/signals/SignalReader.h"
#include "tests/support/Test.h"

#include <QFile>

#include <rapidcheck.h>

#include <set>

namespace ratescope::test {
namespace {

const WallTime wrongClock(1'500'000'000s);

QString spelledOut(const Signals& signals)
{
    QStringList parts;
    const auto add = [&](const QString& label, double number) {
        parts.push_back(label + asQString(formatNumber(number)));
    };
    if (signals.outcome)
        parts.push_back(nameOf(*signals.outcome).data());
    if (signals.shouldRetry)
        parts.push_back(*signals.shouldRetry ? "retry" : "do not retry");
    if (signals.hint) {
        add("hint ", toSeconds(signals.hint->wait));
        parts.last() += signals.hint->rounding > 0s ? " + 1" : "";
    }
    if (!signals.refusedBy.empty())
        parts.push_back("by " + asQString(signals.refusedBy));
    if (signals.partlyServed)
        parts.push_back("partly served");
    if (signals.retryAfterIsEpoch)
        parts.push_back("epoch");
    for (const auto& [unit, value] : signals.costs)
        add("cost " + asQString(unit) + "=", value);
    for (const auto& quota : signals.quotas) {
        const auto first = parts.size();
        if (quota.limit)
            add("limit ", *quota.limit);
        if (quota.remaining)
            add("left ", *quota.remaining);
        if (quota.used)
            add("used ", *quota.used);
        if (quota.reset)
            add(quota.refills ? "full " : "reset ", toSeconds(*quota.reset));
        if (quota.window)
            add("window ", toSeconds(*quota.window));
        if (!quota.unit.empty())
            parts.push_back("in " + asQString(quota.unit));
        if (!quota.enforced)
            parts.push_back("not enforced");
        if (!quota.name.empty())
            parts[first].prepend("[" + asQString(quota.name) + "] ");
    }
    return parts.join(", ");
}

} // namespace

class SignalTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { qputenv("TZ", "America/New_York"); }

    void everyKnownFormIsRead_data()
    {
        QTest::addColumn<QStringList>("lines");
        QFile file(SOURCE_DIR "/tests/samples/signals.txt");
        QVERIFY(file.open(QIODevice::ReadOnly));
        for (const auto& block : QString(file.readAll()).split("\n@ ").mid(1)) {
            const auto lines = block.split('\n', Qt::SkipEmptyParts);
            QTest::newRow(qPrintable(lines.first())) << lines.mid(1);
        }
    }

    void everyKnownFormIsRead()
    {
        QFETCH(QStringList, lines);
        const int status = lines.takeFirst().toInt();
        const auto expected = lines.takeLast().mid(2);
        Headers headers{{"Date", "Sat, 02 Jan 2027 12:00:00 GMT"}};
        std::string body;
        SignalSettings settings;
        for (const auto& line : lines) {
            if (line.startsWith("body "))
                body = line.mid(5).toStdString();
            else if (line.startsWith("rule "))
                settings.rules = parseRules(line.mid(5).toStdString());
            else
                headers.push_back({line.section(':', 0, 0).toStdString(),
                                   line.section(':', 1).trimmed().toStdString()});
        }
        QCOMPARE(spelledOut(readSignals({status, headers, body, wrongClock}, settings)), expected);
    }

    void withNoDateTheMachinesClockServes()
    {
        const Headers headers{{"X-RateLimit-Reset", "1500000012"}};
        std::vector<std::string> notes;
        readSignals({429, headers, {}, wrongClock}, {}, &notes);
        QCOMPARE(notes.at(0),
                 std::string(
                     "wait 12 s: x-ratelimit-reset, epoch seconds, against this machine's clock"));
    }

    void aGuessedUnitCanBeOverridden()
    {
        const Headers headers{{"X-RateLimit-Reset", "1500"}};
        QCOMPARE(spelledOut(readSignals({429, headers}, {.resetUnit = TimeUnit::Milliseconds})),
                 "hint 1.5, reset 1.5");
    }

    void theScarcestQuotaHasRoomForTheFewestCalls()
    {
        const auto scarcest = [](std::vector<Quota> quotas, const Amounts& costs = {}) {
            const Signals signals{.quotas = std::move(quotas)};
            const auto* found = signals.scarcest(costs);
            return found ? found->name : "";
        };
        const Quota requests{.limit = 500, .remaining = 491, .name = "requests"};
        const Quota burst{.limit = 10, .remaining = 10, .name = "burst"};
        const Quota tokens{.limit = 9000, .remaining = 5000, .name = "tokens", .unit = "tokens"};
        const Quota window{.limit = 9, .remaining = 0, .reset = 20s, .name = "window"};
        const Quota bucket{
            .limit = 60, .remaining = 0, .reset = 60s, .refills = true, .name = "bucket"};
        const Quota warning{.limit = 9, .remaining = 0, .enforced = false, .name = "warning"};
        QCOMPARE(scarcest({tokens, requests, warning}), "requests");
        QCOMPARE(scarcest({tokens, requests}, {{"tokens", 5}}), "requests");
        QCOMPARE(scarcest({tokens, requests}, {{"tokens", 600}}), "tokens");
        QCOMPARE(scarcest({requests, burst}), "burst");
        QCOMPARE(scarcest({tokens, bucket, window}), "window");
        QCOMPARE(scarcest({warning}), "");
    }

    void aBucketHoldsATenthAfterATenthOfTheTime()
    {
        Quota quota{.limit = 1000, .remaining = 0, .reset = 60s, .refills = true};
        QVERIFY(quota.timeToHold(0) == 0s);
        QVERIFY(quota.timeToHold(100) == 6s);
        QVERIFY(quota.timeToHold(5000) == 60s);
        quota.refills = false;
        QVERIFY(quota.timeToHold(100) == 60s);
    }

    void namesAreShortPrintableAndUniqueAndASpentQuotaIsKept()
    {
        Headers headers;
        for (int index = 0; index < 30; ++index)
            headers.push_back(
                {"X-RateLimit-Remaining-\x1b\xff" + std::string(200, 'x') + std::to_string(index),
                 index == 25 ? "0" : "5"});
        const auto signals = readSignals({429, headers}, {});
        std::set<std::string> names;
        for (const auto& quota : signals.quotas) {
            QVERIFY(quota.name.starts_with("??x") && quota.name.size() < 70);
            names.insert(quota.name);
        }
        QCOMPARE(names.size(), maxQuotas);
        QCOMPARE(signals.refusedBy, signals.scarcest()->name);
    }

    void aBodyCutAnywhereGivesTheTrueCostOrNone()
    {
        const std::string object =
            R"({"usage":{"input_tokens":1200,"output_tokens":345},"text":"and so on"})";
        const std::string stream =
            "event: message_start\r\n"
            R"(data: {"message":{"usage":{"input_tokens":1200,"output_tokens":1}}})"
            "\r\n\r\n"
            R"(data: {"usage":{"output_tokens":345}})"
            "\r\n\r\ndata: [DONE]\r\n";
        const Amounts truth{{"tokens", 1545}, {"input-tokens", 1200}, {"output-tokens", 345}};
        for (const std::string_view body : {std::string_view(object), std::string_view(stream)}) {
            QVERIFY(readSignals({200, {}, body}, {}).costs == truth);
            for (std::size_t size = 0; size < body.size(); ++size) {
                const auto costs = readSignals({200, {}, body.substr(0, size), {}, true}, {}).costs;
                QVERIFY(costs.empty() || costs == truth);
            }
        }
    }

    void theNotesSayWhatWasReadAndWhere()
    {
        const Headers headers{{"X-RateLimit-Limit-Tokens", "600"},
                              {"X-RateLimit-Remaining-Tokens", "0"},
                              {"X-RateLimit-Reset-Tokens", "1m0s"},
                              {"RateLimit-Cost", "tokens=60"}};
        std::vector<std::string> notes;
        readSignals({429, headers}, {}, &notes);
        QCOMPARE(notes.size(), 4U);
        QCOMPARE(notes[0], "refused by \"tokens\": no other quota is spent");
        VERIFY_CONTAINS(notes[1], "wait 6 s: x-ratelimit-reset-tokens, the time to refill");
        VERIFY_CONTAINS(notes[2], "0 left of 600 tokens, full in ");
        QCOMPARE(notes[3], "cost 60 tokens");
    }

    void deepJsonDoesNoHarm()
    {
        const auto body =
            std::string(30'000, '[') + "{\"retry_after\":2}" + std::string(30'000, ']');
        QCOMPARE(spelledOut(readSignals({429, {}, body}, {})), "hint 2");
    }

    void aQuoteLeftOpenEndsWithItsRule()
    {
        const auto rules = parseRules("body ~ \"too busy -> throttled\r\nstatus 503 -> throttled\n"
                                      "body ~ \"a;\nb\" -> permanent; status 418 -> permanent");
        QCOMPARE(rules.size(), 4U);
        QCOMPARE(rules[0].conditions[0].values[0], "too busy");
        QCOMPARE(rules[2].conditions[0].values[0], "a;\nb");
    }

    void badRulesNameTheirCause()
    {
        const auto errorOf = [](const char* rules) {
            return inputErrorOf([&] { parseRules(rules); });
        };
        VERIFY_CONTAINS(errorOf("status 503 -> throttled\nstatus 503"), "rule 2: lacks");
        VERIFY_CONTAINS(errorOf("status 50 -> throttled"), "is not a status");
        VERIFY_CONTAINS(errorOf("cookie x -> throttled"), "is not a condition");
        VERIFY_CONTAINS(errorOf("status 503 -> slow"), "is not one of success");
        VERIFY_CONTAINS(errorOf("status 503 -> hint ms"), "must be a header or a JSON field");
    }
};

RATESCOPE_TEST(SignalTest)

} // namespace ratescope::test

#include "SignalTest.moc"
