#include "core/profile/file/ProfileFormat.h"
#include "core/redaction/Redactor.h"
#include "core/request/DotEnv.h"
#include "core/request/Encoding.h"
#include "core/request/WireRequest.h"
#include "core/secrets/Resolution.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace ratescope::test {
namespace {

std::string onTheWire(const Profile& profile, const VariableSources& sources = {})
{
    const auto values = resolveVariables(profile, sources).values;
    const auto wire =
        toWire(profile.requests.front(), profile.auth,
               [&](std::string_view name) { return values.at(std::string(name)); }, {});
    return wire.url + "\n" + formatHeaders(wire.headers) + (wire.body ? *wire.body : "");
}

Profile asking(Request request, Variables variables = {})
{
    request.url = request.url.empty() ? "https://h/" : request.url;
    return {.requests = {std::move(request)}, .variables = std::move(variables)};
}

Profile provingWith(Auth auth)
{
    return {.requests = {{.url = "https://h/"}}, .auth = std::move(auth)};
}

#ifndef Q_MOC_RUN // moc cannot read these raw strings.
/// Each holds the credential "hunter2" somewhere.
std::vector<Profile> profilesWithCredentials()
{
    const auto header = [](const char* name, const char* value, Variables variables = {}) {
        return asking({.headers = {{name, value}}}, std::move(variables));
    };
    const auto text = [](const char* body, Fields headers = {}) {
        return asking(
            {.method = "POST", .headers = std::move(headers), .body = {BodyKind::Text, body}});
    };
    return {
        header("Authorization", "Bearer hunter2"),
        header("authorization", "hunter2"),
        header("X-Api-Key", "hunter2"),
        header("Ocp-Apim-Subscription-Key", "hunter2"),
        header("PRIVATE-TOKEN", "hunter2"),
        header("Cookie", "theme=dark; sid=hunter2"),
        header("Cookie", "sid=hunter2hunter2; theme={{theme}}", {{"theme", "dark"}}),
        header("X-Anything", "ghp_hunter2hunter2hunter2"),
        header("Referer", "https://h/?access_token=hunter2"),
        header("Authorization", "Bearer {{t}}", {{"t", "hunter2"}}),
        header("Authorization", "{{outer}}", {{"outer", "Bearer {{inner}}"}, {"inner", "hunter2"}}),
        asking({.url = "https://h/a?x=1&api_key=hunter2%2Fx&y=2"}),
        asking({.url = "https://h/a?key=hunter2"}),
        asking({.url = "https://h/login?next=/a?token=hunter2&y=2"}),
        header("X-Connection", "server=db;password=hunter2"),
        asking({.body = {BodyKind::Json, "{\"input\": \"{\\\"password\\\": \\\"hunter2\\\"}\"}"}}),
        asking({.url = "{{base}}/a"}, {{"base", "https://ann:{{p}}@h"}, {"p", "hunter2"}}),
        asking({.url = "https://ann:hunter2@h/"}),
        asking({.url = "https://h/bot123456789:AAhunter2hunter2hunter2hunter2hunter2/getMe"}),
        asking({.disabledQuery = {{"token", "hunter2", false}}}),
        provingWith({.kind = AuthKind::Bearer, .token = "hunter2"}),
        provingWith({.kind = AuthKind::Basic, .user = "ann", .password = "hunter2"}),
        provingWith({.kind = AuthKind::Basic, .user = "hunter2"}),
        provingWith({.kind = AuthKind::ApiKey, .key = "hunter2", .keyPlace = KeyPlace::Query}),
        provingWith({.clientSecret = "hunter2"}),
        asking({.method = "POST",
                .body = {.kind = BodyKind::Form, .fields = {{"client_secret", "hunter2 &"}}}}),
        text(R"({"user":{"password":"hunter2\"\\"},"max_tokens":"5"})"),
        text(R"({"pin": 12, "apiKey" : "hunter2"})"),
        text("user=ann&password=hunter2%26",
             {{"Content-Type", "application/x-www-form-urlencoded"}}),
        text("<login><wsse:Password Type=\"x\">hunter2</wsse:Password></login>"),
        text("mutation { login(password: \"hunter2\") }"),
        text(R"x({"query":"mutation { login(password: \"hunter2\") }"})x"),
        {.requests = {{.url = "https://h/"}},
         .connection = {.proxy = "http://ann:hunter2@proxy:8080"}},
        {.requests = {{.url = "https://h/{{apiKey}}"}},
         .environments = {{"prod", {{"apiKey", "hunter2"}}}},
         .environment = "prod"},
    };
}
#endif

} // namespace

class SecretsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aCredentialAnywhereLeavesTheFileButNotTheWire()
    {
        for (const auto& original : profilesWithCredentials()) {
            const auto file = formatProfile(original);
            QVERIFY2(file.find("hunter2") == std::string::npos, file.c_str());

            auto profile = original;
            VariableSources sources;
            protectSecrets(profile, sources.typed);
            QCOMPARE(asQString(onTheWire(parseProfile(file), sources)),
                     asQString(onTheWire(original)));
            QCOMPARE(formatProfile(profile), file);
        }
    }

    void aSecretParameterIsTheSameWhenSwitchedBackOn()
    {
        auto profile = asking({.disabledQuery = {{"token", "hunter2%2Fx", false}}});
        VariableSources sources;
        protectSecrets(profile, sources.typed);
        auto table = queryTable(profile.requests.front());
        table.front().enabled = true;
        setQueryTable(profile.requests.front(), table);
        QCOMPARE(onTheWire(profile, sources), std::string("https://h/?token=hunter2%2Fx\n"));
    }

    void ordinaryValuesStayInTheFile()
    {
        auto profile = asking({
            .url = "https://h/v1/keys?page_token=abc&sort=key&q=a@b",
            .headers = {{"Idempotency-Key", "k1"},
                        {"Accept", "application/json"},
                        {"Authorization", "Bearer {{TOKEN}}"}},
            .body = {BodyKind::Json,
                     "{\"key\":\"colour\",\"author\":\"ann\",\"max_tokens\":\"5\"}"},
        });
        profile.auth = {.kind = AuthKind::Basic, .user = "ann", .password = "{{PASSWORD}}"};
        const auto before = profile;
        Secrets secrets;
        protectSecrets(profile, secrets);
        QVERIFY(profile == before && secrets.empty());
    }

    void aSecretIsRedactedInEveryEncoding()
    {
        QVERIFY(rc::check([] {
            const auto secret = "s" + *rc::gen::container<std::string>(*rc::gen::inRange(9U, 40U),
                                                                       rc::gen::inRange('!', '~'));
            Redactor redactor;
            redactor.add("KEY", secret);
            for (const auto& echo :
                 {secret, percentEncoded(secret), jsonEscaped(secret), base64Encoded(secret)})
                RC_ASSERT(redactor.redacted("you sent " + echo + " to us") ==
                          "you sent {{KEY}} to us");
            const auto inBasicHeader = redactor.redacted(
                base64Encoded(*rc::gen::element<std::string>("a:", "an:", "ann:") + secret));
            RC_ASSERT(inBasicHeader.find("{{KEY}}") != std::string::npos &&
                      inBasicHeader.size() <= 17U);
        }));
    }

    void base64IsReadWithOrWithoutItsPadding()
    {
        QCOMPARE(base64Encoded("ab\xff\xfe"), "YWL//g==");
        for (const auto* other : {"YWJj!", "YW Jj", "YQ==YQ==", "YWJjZ", "YW\xffj"})
            QVERIFY2(!base64Decoded(other), other);
        QVERIFY(rc::check([](const std::string& bytes) {
            const auto text = base64Encoded(bytes);
            RC_ASSERT(text == QByteArray::fromStdString(bytes).toBase64().toStdString());
            RC_ASSERT(base64Decoded(text) == bytes);
            RC_ASSERT(base64Decoded(text.substr(0, text.find('='))) == bytes);
        }));
    }

    void whatTheServerIssuesIsHiddenToo()
    {
        const Redactor redactor;
        QCOMPARE(redactor.redacted("{\"access_token\":\"abc\",\"n\":1}"),
                 std::string("{\"access_token\":\"[hidden]\",\"n\":1}"));
        QCOMPARE(formatHeaders(redactor.redacted(
                     Headers{{"Set-Cookie", "sid=abc"}, {"x-ratelimit-limit-tokens", "9"}})),
                 std::string("Set-Cookie: [hidden]\nx-ratelimit-limit-tokens: 9\n"));
    }

    void theStrongestSourceWins()
    {
        Profile profile =
            asking({.url = "{{a}}{{b}}{{c}}{{d}}{{e}}{{f}}"}, {{"a", "-"}, {"b", "-"}, {"c", "3"}});
        profile.environments[profile.environment = "staging"] = {{"a", "-"}, {"b", "2"}};
        const VariableSources sources{.given = {{"a", "1"}},
                                      .keychain = {{"staging/d", "4"}, {"d", "-"}},
                                      .process = {{"c", "-"}, {"d", "-"}, {"e", "5"}},
                                      .dotEnv = {{"e", "-"}, {"f", "6"}}};
        QCOMPARE(onTheWire(profile, sources), std::string("123456\n"));
        QCOMPARE(resolveVariables(profile, {}).unset, (VariableNames{"d", "e", "f"}));
        VERIFY_CONTAINS(
            inputErrorOf([] {
                resolveVariables(asking({.url = "{{a}}"}, {{"a", "{{b}}"}, {"b", "{{a}}"}}), {});
            }),
            "refers to itself");
    }

    void aValueStaysAValueWhereverItIsPut()
    {
        const VariableSources sources{.given = {{"v", "a&b=\"{{v}}"}}};
        QCOMPARE(onTheWire(asking({.url = "https://h/?q={{ v }}",
                                   .body = {BodyKind::Json, "[\"{{v}}\"]"}}),
                           sources),
                 std::string("https://h/?q=a%26b%3D%22%7B%7Bv%7D%7D\nContent-Type: "
                             "application/json\n[\"a&b=\\\"{{v}}\"]"));
        VERIFY_CONTAINS(inputErrorOf([] {
                            onTheWire(asking({.headers = {{"X-A", "{{v}}"}}}),
                                      {.given = {{"v", "a\r\nX-B: b"}}});
                        }),
                        "header X-A: its value holds a line break");
    }

    void aFileRowHasVariablesInAllButThePathOfAnUpload()
    {
        Request request{.body = {.kind = BodyKind::Multipart,
                                 .fields = {{"{{name}}", "{{path}}", true, true}}}};
        QCOMPARE(variablesIn(request), VariableNames{"name"});
        request.body.kind = BodyKind::Form;
        QCOMPARE(variablesIn(request), (VariableNames{"name", "path"}));
    }

    void aPinIsASecretEvenAsANumber()
    {
        auto profile = asking({.body = {BodyKind::Json, "{\"pin\": 482913, \"max_token\": 4096}"}});
        Secrets secrets;
        protectSecrets(profile, secrets);
        QCOMPARE(profile.requests.front().body.text,
                 std::string("{\"pin\": {{PIN}}, \"max_token\": 4096}"));
    }

    void aParameterWithNoEqualsSignStaysSo()
    {
        Request request{.url = "https://h/?flag&empty=&a=1"};
        setQueryTable(request, queryTable(request));
        QCOMPARE(request.url, std::string("https://h/?flag&empty=&a=1"));
    }

    void aQuoteInAQueryDoesNotJoinParameters()
    {
        QCOMPARE(queryTable({.url = "https://h/?size=5\"&&page=2#top"}),
                 (Fields{{"size", "5\""}, {"page", "2"}}));
    }

    void dotEnvFilesAreReadAsPeopleWriteThem()
    {
        const auto variables =
            parseDotEnv("# note\r\nexport A = 1 # "
                        "why\r\n\r\nB=\"two\\nlines\"\nC='a#b'\nD=x#y=z\nE=\nF=\"a\nb\"");
        QCOMPARE(variables, (Variables{{"A", "1"},
                                       {"B", "two\nlines"},
                                       {"C", "a#b"},
                                       {"D", "x#y=z"},
                                       {"E", ""},
                                       {"F", "a\nb"}}));
        QCOMPARE(parseDotEnv("A=x\nB=${A}/${Z}\nC='${A}'"),
                 (Variables{{"A", "x"}, {"B", "x/${Z}"}, {"C", "${A}"}}));
        QCOMPARE(inputErrorOf([] { parseDotEnv("A=1\nhunter2\n"); }), "line 2: is not NAME=VALUE");
    }
};

RATESCOPE_TEST(SecretsTest)

} // namespace ratescope::test

#include "SecretsTest.moc"
