#include "core/attempts/AttemptDetail.h"
#include "core/base/Json.h"
#include "core/export/CurlCommand.h"
#include "core/import/Import.h"
#include "core/profile/file/ProfileFormat.h"
#include "core/redaction/Randomness.h"
#include "core/redaction/Redactor.h"
#include "core/request/Encoding.h"
#include "core/request/WireRequest.h"
#include "core/secrets/Locks.h"
#include "core/secrets/Resolution.h"
#include "tests/support/Test.h"

#include <fmt/format.h>
#include <rapidcheck.h>

#include <random>

namespace ratescope::test {
namespace {

const std::string randomKey = "q8Zk3Vb7Xw2Lm9Rt5Yc1Pd6H";

std::string bytesSent(const Profile& profile, const Secrets& secrets = {})
{
    const auto values = resolveVariables(profile, {.typed = secrets}).values;
    const auto wire =
        toWire(profile.requests.front(), profile.auth,
               [&](std::string_view name) { return values.at(std::string(name)); }, {});
    return wire.url + "\n" + formatHeaders(wire.headers) + (wire.body ? *wire.body : "");
}

/// Names, separators, escapes and keys in any order, well-formed or not.
std::string anyJumble()
{
    static const std::vector<std::string> pieces{"password",
                                                 "token",
                                                 "code",
                                                 "name",
                                                 "value",
                                                 "a",
                                                 "7",
                                                 "hunter22",
                                                 randomKey,
                                                 "=",
                                                 "=",
                                                 ":",
                                                 ": ",
                                                 "&",
                                                 "?",
                                                 "/",
                                                 "+",
                                                 " ",
                                                 ";",
                                                 ",",
                                                 "\"",
                                                 "\":\"",
                                                 "'",
                                                 "{",
                                                 "}",
                                                 "[",
                                                 "]",
                                                 "<",
                                                 ">",
                                                 "</",
                                                 "%2f",
                                                 "%2F",
                                                 "%26",
                                                 "%",
                                                 "%22",
                                                 "\\",
                                                 "\\\"",
                                                 "\\/",
                                                 "\\u0026",
                                                 "&amp;",
                                                 "é",
                                                 "&password=",
                                                 "\"token\":\"",
                                                 "<token>",
                                                 "Bearer ",
                                                 "{{v}}"};
    const auto chosen = *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces));
    return fmt::format("{}", fmt::join(chosen, ""));
}

bool isLocked(const Profile& profile, std::string_view name)
{
    return std::ranges::any_of(locksOf(profile),
                               [&](const Lock& lock) { return lock.isSet && lock.name == name; });
}

} // namespace

class ProtectionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theRequestStaysTheSameByteForByte()
    {
        QVERIFY(rc::check([] {
            Profile original{.requests = {{.method = "POST",
                                           .url = *rc::gen::element<std::string>(
                                                      "https://h/", "https://h/?", "{{base}}&") +
                                                  anyJumble()}},
                             .variables = {{"v", "a b"}, {"base", "https://h/?a=1"}}};
            auto& request = original.requests.front();
            request.headers = {{*rc::gen::element<std::string>("X-A", "Cookie"), anyJumble()}};
            if (*rc::gen::arbitrary<bool>())
                request.headers.push_back({"Content-Type", "application/x-www-form-urlencoded"});
            request.body = {*rc::gen::element(BodyKind::Text, BodyKind::Json, BodyKind::Form,
                                              BodyKind::Multipart),
                            anyJumble(),
                            {{"password", anyJumble()}, {anyJumble(), anyJumble()}}};
            original.secrets.locked = *rc::gen::element<std::vector<std::string>>(
                std::vector<std::string>(), std::vector<std::string>{"url-path", "body-text"});
            auto profile = original;
            Secrets secrets;
            protectSecrets(profile, secrets);
            RC_LOG() << formatProfile(profile);
            RC_ASSERT(bytesSent(profile, secrets) == bytesSent(original));
            // Saving protects once more, and keeps no value that it finds.
            RC_ASSERT(bytesSent(parseProfile(formatProfile(profile)), secrets) ==
                      bytesSent(original));
        }));
    }

    void aRowIsASecretIfAnotherRowNamesItSo()
    {
        const std::vector<Fields> tables{
            {{"name", "api_key"}, {"value", "sesame"}},
            {{"value", "blue"}, {"name", "colour"}, {"value", "sesame"}, {"name", "password"}},
            {{"Tag.1.Name", "token"},
             {"Tag.2.Name", "colour"},
             {"Tag.1.Value", "sesame"},
             {"Tag.2.Value", "blue"}}};
        for (const auto& rows : tables) {
            for (const auto& request : std::vector<Request>{
                     {.url = "http://h/", .disabledQuery = rows},
                     {.url = "http://h/", .headers = rows},
                     {.url = "http://h/", .body = {.kind = BodyKind::Form, .fields = rows}},
                     {.url = "http://h/", .body = {.kind = BodyKind::Multipart, .fields = rows}}}) {
                const Profile original{.requests = {request}};
                auto profile = original;
                Secrets secrets;
                protectSecrets(profile, secrets);
                QCOMPARE(secrets.size(), 1U);
                QCOMPARE(secrets.begin()->second, "sesame");
                QCOMPARE(bytesSent(profile, secrets), bytesSent(original));
            }
        }
    }

    void eitherOfThoseRowsMayBeSwitchedOff()
    {
        const std::vector<Fields> tables{
            {{"name", "password", false}, {"value", "sesame"}},
            {{"name", "password"}, {"value", "sesame", false}},
            {{"name", "password"}, {"name", "colour", false}, {"value", "sesame"}},
            {{"name", "password", false}, {"name", "colour"}, {"value", "sesame"}},
            {{"name", "colour"},
             {"value", "blue"},
             {"name", "password", false},
             {"value", "sesame", false}}};
        for (const auto& rows : tables) {
            Request inQuery{.url = "http://h/"};
            setQueryTable(inQuery, rows);
            for (const auto& request : std::vector<Request>{
                     inQuery,
                     {.url = "http://h/", .headers = rows},
                     {.url = "http://h/", .body = {.kind = BodyKind::Form, .fields = rows}}}) {
                const Profile original{.requests = {request}};
                auto profile = original;
                Secrets secrets;
                protectSecrets(profile, secrets);
                QCOMPARE(secrets, (Secrets{{"PASSWORD", "sesame"}}));
                QCOMPARE(bytesSent(profile, secrets), bytesSent(original));
            }
        }
    }

    void suchARowHasALockLikeAnyOther()
    {
        Profile profile{.requests = {{.headers = {{"name", "api_key"}, {"value", "sesame"}}}}};
        Secrets secrets;
        protectSecrets(profile, secrets);
        QCOMPARE(profile.requests.front().headers.back().value, "{{API_KEY}}");
        QVERIFY(isLocked(profile, "value"));
        clearLock(profile, "value", secrets);
        QCOMPARE(withoutSecrets(profile).requests.front().headers.back().value, "sesame");
    }

    void aPasswordFromHarIsOneSecretWhateverBracesItHolds()
    {
        const auto harOf = [](const Json& request) {
            Json entry{{"request", {{"method", "POST"}, {"url", "http://h/"}}}};
            entry["request"].update(request);
            return Json{{"log", {{"entries", Json::array({entry})}}}}.dump();
        };
        for (const std::string password : {"ab{{x}}cd", "{{x}}", "long-enough-1{{x}}{{y}}"}) {
            const Json pairs = Json::array({{{"name", "password"}, {"value", password}}});
            for (const auto& request : std::vector<Json>{
                     {{"headers", pairs}},
                     {{"url", "http://h/?password=" + password}},
                     {{"postData", {{"params", pairs}}}},
                     {{"postData", {{"text", Json{{"password", password}}.dump()}}}}}) {
                const auto imported = importRequests(harOf(request)).requests.at(0);
                QCOMPARE(imported.secrets, (Secrets{{"PASSWORD", password}}));
                VERIFY_CONTAINS(percentDecoded(bytesSent(imported.profile, imported.secrets)),
                                password);
                QVERIFY(curlCommand(imported.profile).find("x}}") == std::string::npos);
            }
        }
    }

    void aKeyInAnAddressThatTheServerGivesIsHidden()
    {
        const auto path = "/dl/" + randomKey;
        for (const auto& header :
             Headers{{"Location", path},
                     {"Content-Location", randomKey + ".json"},
                     {"X-Download", "https://h" + path},
                     {"Link", "</a>; rel=prev, <https://h" + path + ">; rel=next"},
                     {"Refresh", "5; URL='" + path + "'"},
                     {"Refresh", "0;" + path}}) {
            const AttemptDetail raw{"POST", "http://h/", {}, {header}};
            const auto detail = SealedDetail(raw, 0, std::make_shared<Redactor>()).redacted();
            QVERIFY2(detail.responseHeaders.front().value.find(randomKey) == std::string::npos,
                     header.value.c_str());
        }
        const AttemptDetail paged{
            "GET",
            "http://h" + path,
            {},
            {{"Link", "<" + path + "?cursor=Zk3Vb7Xw2Lm9Rt5Yc1Pd6Hq9>; rel=next"}}};
        QVERIFY(SealedDetail(paged, 0, std::make_shared<Redactor>()).redacted() == paged);
    }

    void variablesAreNamedAfterTheirFieldButNeverAsTheSystemsAre()
    {
        const auto secretsOf = [](const char* command) {
            return importRequests(command).requests.at(0).secrets;
        };
        QCOMPARE(secretsOf("curl 'http://h/?tkn=aaaa1111' -H 'X-CSRF: bbbb2222' "
                           "-H 'X-Mail-Canary: cccc3333' -d 'cvv=123'"),
                 (Secrets{{"TKN", "aaaa1111"},
                          {"X_CSRF", "bbbb2222"},
                          {"X_MAIL_CANARY", "cccc3333"},
                          {"CVV", "123"}}));
        QCOMPARE(secretsOf("curl http://h/ -d 'user=ada&pwd=open-sesame&session=abc'"),
                 (Secrets{{"API_PWD", "open-sesame"}, {"API_SESSION", "abc"}}));
        QCOMPARE(secretsOf("curl http://h/ --json '[\"eyJhbGciOiJkaXIifQ.AAAA.BBBB.CCCC.DDDD\"]'"),
                 (Secrets{{"API_TOKEN", "eyJhbGciOiJkaXIifQ.AAAA.BBBB.CCCC.DDDD"}}));
    }

    void copiesShareAVariableUnlessTheyMayBeAlikeByChance()
    {
        const auto protectedUrl = [](const char* url) {
            return asQString(withoutSecrets({.requests = {{.url = url}}}).requests.front().url);
        };
        QCOMPARE(protectedUrl("http://h/?b=hunter22&password=hunter22"),
                 "http://h/?b={{PASSWORD}}&password={{PASSWORD}}");
        QCOMPARE(protectedUrl("http://admin/?admin=administer&user=admin&password=admin"),
                 "http://admin/?admin=administer&user={{USER_SECRET}}&password={{PASSWORD}}");
    }

    void thousandsOfSecretsAreEachKeptAndHidden()
    {
        constexpr std::size_t count = 2000;
        Profile original{
            .requests = {{.method = "POST", .url = "http://h/", .body = {BodyKind::Json}}}};
        std::string echo;
        for (std::size_t index = 0; index < count; ++index) {
            original.requests.front().body.text +=
                fmt::format("{{\"token\":\"hunter-{:04}\"}},", index);
            echo += fmt::format("hunter-{:04} ", index);
        }
        auto profile = original;
        Secrets secrets;
        protectSecrets(profile, secrets);
        QCOMPARE(secrets.size(), count);
        QCOMPARE(bytesSent(profile, secrets), bytesSent(original));
        Redactor redactor;
        for (const auto& [name, value] : secrets)
            redactor.add(name, value);
        QVERIFY(redactor.redacted(echo).ends_with("{{TOKEN_1999}} {{TOKEN_2000}} "));
    }

    void aKnownSecretIsHiddenHoweverItIsEscaped()
    {
        Redactor redactor;
        redactor.add("KEY", "a&b <c>/é😀");
        for (const auto* echo : {"a\\u0026b \\u003cc\\u003e\\/\\u00e9\\ud83d\\ude00",
                                 "a&amp;b &lt;c&gt;&#x2F;&#233;😀", "a%26b+%3cc%3e/%c3%a9😀",
                                 "a%2526b%2520%253Cc%253E%252Fé😀", "a\\\\u0026b <c>/\\xc3\\xa9😀",
                                 "a\\u0026amp;b <c>/é😀", "612662203c633e2fc3a9f09f9880"})
            QCOMPARE(asQString(redactor.redacted(fmt::format("%41 ({}) &lt;", echo))),
                     "%41 ({{KEY}}) &lt;");
    }

    void aSecretIsHiddenWhateverBecomesOfItsAccents()
    {
        Redactor redactor;
        redactor.add("KEY", "p@ss w/rd+é&\"9Zx");
        for (const auto* echo : {"p@ss w/rd+&eacute;&amp;\"9Zx", "p%40ss%20w/rd%2B%E9%26%229Zx",
                                 "p@ss w/rd+\\u00c3\\u00a9&\\\"9Zx"})
            QCOMPARE(asQString(redactor.redacted(echo)), "{{KEY}}");
        QCOMPARE(asQString(redactor.redacted("p@ss w/rd+?")), "{{KEY}}?");
    }

    void aLabelNamesTheValueOfItsOwnRecord()
    {
        for (
            const std::string body :
            {R"({"Parameters":[{"Value":"eu","Name":"region"},{"Value":"hunter2Pw","Name":"password"},{"Value":"7"}]})",
             R"({"value":"hunter2Pw","meta":{"value":"a"},"key":"password"})",
             R"({"type":"password","value":"hunter2Pw","temporary":false})",
             R"({"name":"password","note":"a","value":"hunter2Pw"})",
             R"({"ParameterKey":"DBPassword","ParameterValue":"hunter2Pw"})",
             R"({"op":"replace","path":"/password","value":"hunter2Pw"})",
             R"({"first_name":"Pat","value":"gold","password":"hunter2Pw"})",
             R"({"a":"{\"value\":\"hunter2Pw\",\"key\":\"password\"}"})",
             R"(<add value="a"/><add value="hunter2Pw" key="password"/><add value="b"/>)",
             "<member><name>password</name><value><string>hunter2Pw</string></value></member>",
             R"(<m><value>a</value></m><m><value><string>hunter2Pw</string></value><name>password</name></m>)",
             "<key>password</key><string>hunter2Pw</string><key>city</key><string>Oslo</string>",
             "- value: a\n- value: hunter2Pw\n  name: password\n- value: b\n",
             "name=a&value=b&name=password&value=hunter2Pw&name=c&value=d",
             "Tag.1.Value=hunter2Pw&Tag.2.Value=b&Tag.1.Key=password"}) {
            Profile profile{
                .requests = {
                    {.method = "POST", .url = "http://h/", .body = {BodyKind::Text, body}}}};
            Secrets secrets;
            protectSecrets(profile, secrets);
            const auto& text = profile.requests.front().body.text;
            QVERIFY2(secrets.size() == 1 && text.find("hunter2Pw") == std::string::npos,
                     text.c_str());
            QCOMPARE(asQString(secrets.begin()->second), "hunter2Pw");
        }
    }

    void aUserAgentIsPlainButForAKeyInIt()
    {
        const auto protectedAgent = [](const std::string& agent) {
            const Profile profile{
                .requests = {{.url = "http://h/", .headers = {{"User-Agent", agent}}}}};
            return asQString(withoutSecrets(profile).requests.front().headers.front().value);
        };
        QCOMPARE(protectedAgent("app " + randomKey), "app {{USER_AGENT_SECRET}}");
        for (const auto* agent :
             {"Mozilla/5.0 (Linux; Android 13; SM-G991B Build/TP1A.220624.014.G991BXXU5DVK1; wv) "
              "AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0.6478.126 Mobile Safari/537.36",
              "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Mobile/15E148 "
              "[FBAN/FBIOS;FBDV/iPhone14,2;FBAV/470.0.0.41.109]",
              "aws-cli/2.15.0 Python/3.11.6 Linux/5.10.0-1057-aws exe/x86_64.amzn.2"})
            QCOMPARE(protectedAgent(agent), agent);
    }

    void whatAServerSaysAboutAFailureStaysReadable()
    {
        for (const std::string said :
             {"{\"errors\":{\"password\":[\"is too short\"]}}", "Invalid token: expired",
              "password: must not be blank",
              "{\"code\":\"E4290001\",\"request\":\"q8Zk3Vb7Xw2Lm9Rt5Yc1Pd6H\"}"})
            QCOMPARE(asQString(Redactor().redacted(said)), asQString(said));
    }

    void nearlyEveryDrawnKeyLooksRandom()
    {
        std::mt19937 random(1);
        const std::string alphabet =
            "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_";
        for (const std::size_t base : {16U, 36U, 62U, 64U}) {
            int missed = 0;
            for (int draw = 0; draw < 2000; ++draw) {
                std::string key(24, ' ');
                std::ranges::generate(key, [&] { return alphabet[random() % base]; });
                missed += looksRandom(key) ? 0 : 1;
            }
            QVERIFY2(missed <= 6, qPrintable(QString("%1 in base %2").arg(missed).arg(base)));
        }
    }

    void aClearedLockBringsTheValueBackAndIsSaved()
    {
        const Profile original{
            .requests = {{.url = "http://h/?doc=" + randomKey + "%2F&token=abc"}}};
        auto profile = original;
        Secrets secrets;
        protectSecrets(profile, secrets);
        QVERIFY(isLocked(profile, "doc") && !isLocked(profile, pathMark));

        clearLock(profile, "doc", secrets);
        profile = parseProfile(formatProfile(profile));
        QCOMPARE(profile.requests.front().url,
                 "http://h/?doc=" + randomKey + "%2F&token={{TOKEN}}");
        QVERIFY(!isLocked(profile, "doc"));

        setLock(profile, "doc");
        QVERIFY(isLocked(profile, "doc") && profile.secrets == SecretMarks());
    }

    void clearingTheLockOfAVariableKeepsEachEnvironmentsValue()
    {
        Profile profile{.requests = {{.url = "http://h/", .headers = {{"X-Token", "{{t}}"}}}},
                        .environments = {{"a", {{"t", "one"}}}, {"b", {{"t", "two"}}}}};
        const auto environments = profile.environments;
        Secrets secrets;
        protectSecrets(profile, secrets);
        clearLock(profile, "X-Token", secrets);
        QVERIFY(withoutSecrets(profile).environments == environments);
    }
};

RATESCOPE_TEST(ProtectionTest)

} // namespace ratescope::test

#include "ProtectionTest.moc"
