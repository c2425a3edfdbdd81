#include "core/limits/LimitText.h"
#include "tests/app/export/ExportRunner.h"
#include "tests/support/world/ScriptedServer.h"

namespace ratescope::test {

/// Runs exported code as a user would, on a real clock.
class ExportedRequestTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void sendsTheProfilesRequestWithSecretsFromTheEnvironment_data()
    {
        addTargets({"fetch", "python", "k6", "apps-script"});
    }

    void sendsTheProfilesRequestWithSecretsFromTheEnvironment()
    {
        FETCH_TARGET();
        const ScriptedServer server({response(429, {"Retry-After: 0"}), response(200)});
        const std::string awkward = "'`${x}` @name@ </script> \\\\ \u2028 é 😀";
        const Profile profile{
            .name = "*/\nthrow 1 #",
            .requests = {{.method = "POST",
                          .url = "{{base}}/items?n={{$call}}&api_key=sample-key",
                          .headers = {{"X-Odd", "a\"b\\c'"}},
                          .body = {BodyKind::Json,
                                   "{\"password\": \"sample-password\",\n\"text\": \"" + awkward +
                                       "\"}"}}},
            .auth = {.kind = AuthKind::Basic, .user = "ada", .password = "sample-basic"},
            .policy = {.backoff = {.base = 1ms}},
            .variables = {{"base", server.url("").toStdString()}}};
        const auto format = parseName<ExportFormat>(target.toStdString());
        QVERIFY(profileAsCode(profile, format).text.find("sample-") == std::string::npos);

        const auto unset = runExport(profile, target);
        QVERIFY(unset.exitCode != 0);
        VERIFY_CONTAINS(unset.err, "API_KEY");
        QVERIFY(server.requests().isEmpty());

        const ScopedVariable key("API_KEY", "a&b c");
        const ScopedVariable password("PASSWORD", "a\"b");
        const ScopedVariable basic("API_PASSWORD", "pw");
        const auto run = runExport(profile, target);
        QVERIFY2(run.exitCode == 0, qPrintable(run.err));
        QCOMPARE(server.requests().size(), 2);
        for (const auto& request : server.requests()) {
            QCOMPARE(request.method + " " + request.target, "POST /items?n=1&api_key=a%26b%20c");
            QCOMPARE(request.headers["x-odd"], "a\"b\\c'");
            QCOMPARE(request.headers["content-type"], "application/json");
            QCOMPARE(request.headers["authorization"], "Basic " + QByteArray("ada:pw").toBase64());
            QCOMPARE(request.body.toStdString(),
                     "{\"password\": \"a\\\"b\",\n\"text\": \"" + awkward + "\"}");
        }
    }

    void sendsWhatTheEngineSends_data()
    {
        addTargets({"fetch", "python", "k6", "apps-script", "curl"});
    }

    void sendsWhatTheEngineSends()
    {
        FETCH_TARGET();
        const ScriptedServer server({response(200)});
        const auto url = server.url("/items").toStdString();
        const ScopedVariable awkward("AWKWARD", "a\"b\\;type=c/d&e+f %41#é\tg\nh");
        const ScopedVariable login("LOGIN", "ada lovelace");
        const ScopedVariable password("PW", "a%2Fb");
        const Request requests[]{
            {.url = url + "/{{AWKWARD:url}}/{{$randomInt -7 -7}}?raw={{PW:raw}}",
             .headers = {{"Authorization", "Basic {{LOGIN:basic}}"}}},
            {.url = url, .headers = {{"Authorization", "Basic {{PW:basic}}"}}},
            {.url = url, .headers = {{"Authorization", "Basic {{pair:basic}}"}}},
            {.url = "http://ada:{{PW}}@" + url.substr(url.find("127"))},
            {.url = url + "?q={{AWKWARD}}", .headers = {{"X-Odd", "é → ü"}}},
            {.method = "POST", .url = url, .body = {BodyKind::Json, R"({"q": "{{AWKWARD}}"})"}},
            {.method = "POST",
             .url = url,
             .body = {.kind = BodyKind::Form, .fields = {{"q", "{{AWKWARD}}"}}}},
            {.method = "POST",
             .url = url,
             .body =
                 {.kind = BodyKind::Multipart,
                  .fields = {{.name = "q", .value = "<{{AWKWARD}}>", .contentType = "text/csv"}}}},
        };
        for (const auto& request : requests) {
            QStringList seen;
            for (const auto& sender : {QString("engine"), target}) {
                const auto run = runExport(
                    {.requests = {request}, .variables = {{"pair", "ada {{PW}}"}}}, sender);
                QVERIFY2(run.exitCode == 0, qPrintable(run.err));
                const auto& last = server.requests().last();
                const auto type = last.headers["content-type"];
                const auto boundary = QString(type).section("boundary=", 1);
                QString text = QByteArrayList{last.method,
                                              last.target,
                                              type,
                                              last.headers["x-odd"],
                                              last.headers["authorization"],
                                              last.body}
                                   .join('\n');
                seen.append(boundary.isEmpty() ? text : text.remove(boundary));
            }
            QCOMPARE(seen.last(), seen.first());
        }
        QCOMPARE(server.requests().size(), 2 * std::ssize(requests));
    }

    void namesPartsAndTypesBodiesAsTheProfileDoes_data() { addTargets({"k6", "curl"}); }
    void namesPartsAndTypesBodiesAsTheProfileDoes()
    {
        FETCH_TARGET();
        const ScriptedServer server({response(200)});
        const QTemporaryDir folder;
        const auto path = putFile(folder.filePath("note.txt"), "one").toStdString();
        Profile profile{
            .requests = {
                {.method = "POST",
                 .url = server.url().toStdString(),
                 .body = {
                     .kind = BodyKind::Multipart,
                     .fields = {{.name = "a", .value = path, .isFile = true, .fileName = "b.txt"},
                                {.name = "c", .value = path, .isFile = true, .fileName = ""},
                                {.name = "d", .value = "two", .fileName = "e.txt"}}}}}};
        runExport(profile, target);
        profile.requests.front().body = {
            .kind = BodyKind::Text, .text = "three", .isUntyped = true};
        runExport(profile, target);
        runExport(profile, "fetch");
        QCOMPARE(server.requests().size(), 3);
        for (const char* part :
             {"\"a\"; filename=\"b.txt\"", "\"c\"\r\n", "\"d\"; filename=\"e.txt\""})
            VERIFY_CONTAINS(server.requests().first().body, part);
        for (const auto& request : server.requests().mid(1))
            QCOMPARE(request.body + request.headers["content-type"], "three");
    }

    void putsAnOAuthTokenWhereTheProfileDoes_data() { addTargets({"fetch", "curl"}); }
    void putsAnOAuthTokenWhereTheProfileDoes()
    {
        FETCH_TARGET();
        const ScriptedServer server({response(200)});
        const ScopedVariable token("ACCESS_TOKEN", "a+b");
        Profile profile{.requests = {{.url = server.url().toStdString()}},
                        .auth = {.kind = AuthKind::OAuth2,
                                 .tokenUrl = server.url("/token").toStdString(),
                                 .clientId = "shop",
                                 .clientSecret = "sample-secret"}};
        const auto seen = [&] {
            runExport(profile, target);
            const auto request = server.requests().value(server.requests().size() - 1);
            return request.target + " " + request.headers["authorization"];
        };
        QCOMPARE(seen(), "/ Bearer a+b");
        profile.auth.tokenPrefix = "Token";
        QCOMPARE(seen(), "/ Token a+b");
        profile.auth.tokenPrefix = "";
        QCOMPARE(seen(), "/ a+b");
        profile.auth.tokenPlace = KeyPlace::Query;
        QCOMPARE(seen(), "/?access_token=a%2Bb ");
    }

    void retriesATimeout()
    {
        const ScriptedServer server([](const SeenRequest& request, QTcpSocket& socket) {
            if (request.index % 2 == 1)
                socket.write(response(200));
        });
        const Profile profile{.requests = {{.url = server.url().toStdString()}},
                              .policy = {.attempts = 20,
                                         .backoff = {.base = 1ms, .cap = 1ms},
                                         .retryNetworkErrors = false,
                                         .retryTimeouts = true,
                                         .timeout = 500ms}};
        const QTemporaryDir folder;
        exportText(profileAsCode(profile, ExportFormat::Fetch).text + "await sendRequest();",
                   folder.filePath("a.mjs"));
        exportText(profileAsCode(profile, ExportFormat::Python).text + "send_request()",
                   folder.filePath("a.py"));
        QCOMPARE(runProgram("node", {folder.filePath("a.mjs")}).exitCode, 0);
        QCOMPARE(runProgram("/usr/bin/python3", {folder.filePath("a.py")}).exitCode, 0);
        QVERIFY(server.requests().size() >= 4);
    }

    void appsScriptThrowsAsUrlFetchDoesAndKeepsToItsSixMinutes()
    {
        const Profile profile{
            .requests = {{.url = "https://h/"}},
            .auth = {.kind = AuthKind::Bearer, .token = "sample-token"},
            .policy = {.attempts = 99,
                       .backoff = {.base = 100s, .cap = 100s, .jitter = Jitter::None}}};
        const auto standIn =
            "let now = 0; Date.now = () => now; const Utilities = {sleep: (ms) => now += ms};"
            "const PropertiesService = {getScriptProperties: () => ({getProperty: (name) => "
            "name})};"
            "const UrlFetchApp = {fetch: (url, {headers}) => (console.log(now, "
            "headers.Authorization),"
            "  {getResponseCode: () => 503, getHeaders: () => ({})})};\n";
        const auto run =
            runProgram("node", {},
                       QByteArray::fromStdString(
                           standIn + profileAsCode(profile, ExportFormat::AppsScript).text +
                           "sendRequest();"));
        QCOMPARE(run.out, "0 Bearer API_TOKEN\n100000 Bearer API_TOKEN\n200000 Bearer "
                          "API_TOKEN\n300000 Bearer API_TOKEN\n");
        VERIFY_CONTAINS(run.err, "returned code 503 (deadline)");
    }

    void k6FillsInThePartsNamesAndSaysWhatItDrops()
    {
        const Profile profile{
            .requests = {
                {.method = "POST",
                 .url = "https://h/",
                 .body = {.kind = BodyKind::Multipart,
                          .fields = {{.name = "f{{$call}}", .value = "a.bin", .isFile = true},
                                     {.name = "t", .value = "1"},
                                     {.name = "t", .value = "2", .contentType = "a/b"}}}}}};
        const auto code = profileAsCode(profile, ExportFormat::K6).text;
        for (const char* part :
             {"[\"f\" + String(call)]: http.file(", "only the last part named", "without its type"})
            VERIFY_CONTAINS(code, part);
    }

    void aPartsNameStaysOutOfComments()
    {
        const Field part{.name = "a\u2028escaped", .value = "1", .contentType = "a/b"};
        const Profile profile{
            .requests = {
                {.method = "POST",
                 .url = "https://h/",
                 .body = {
                     .kind = BodyKind::Multipart,
                     .fields = {part, part, {.name = "f", .value = "a.bin", .isFile = true}}}}}};
        const auto lines =
            asQString(profileAsCode(profile, ExportFormat::K6).text).split('\n').filter("escaped");
        QCOMPARE(lines.size(), 3);
        for (const auto& line : lines.first(2))
            QVERIFY2(line.trimmed().startsWith("[\"a"), qPrintable(line));
        QVERIFY(lines.last().startsWith("const PROFILE = \""));
    }

    void namesWhatATargetCannotExpress()
    {
        Profile profile{
            .requests = {{.url = "https://h/"}},
            .policy = {.runAttempts = 9, .breaker = {.enabled = true}, .pacing = Pacing::Learned}};
        const auto without = profileAsCode(profile, ExportFormat::AppsScript).text;
        for (const char* part :
             {"policy.breaker", "policy.run-attempts", "policy.timeout", "Find the limits first"})
            VERIFY_CONTAINS(without, part);
        profile.found.limit = parseLimits("fixed-window:limit=40,window=2s");
        VERIFY_CONTAINS(profileAsCode(profile, ExportFormat::Fetch).text,
                        "capacity: 40, windowMs: 2000");
    }

    void pacingThatCannotBeExportedBecomesPacingByTheKnownLimits()
    {
        Profile profile{.requests = {{.url = "https://h/", .costs = {{"tokens", "300"}}}},
                        .traffic = {.calls = 500, .concurrency = 16}};
        profile.found.limit = parseLimits("1000/10s,unit=tokens; 1000/day; concurrency:limit=4");
        for (const auto pacing : {Pacing::Headers, Pacing::AwsAdaptive, Pacing::Learned}) {
            profile.policy.pacing = pacing;
            const auto python = profileAsCode(profile, ExportFormat::Python).text;
            for (const char* part : {"became pacing by the known limits", R"({"tokens": 300})",
                                     R"(_TimeWindow(capacity=1000, window=10, unit="tokens")"})
                VERIFY_CONTAINS(python, part);
        }
        // Three such calls fit in a window, and the whole job fits in a day.
        const auto k6 = profileAsCode(profile, ExportFormat::K6).text;
        for (const char* part : {"pacePerSecond: 0.29", "\"vus\": 4", "an even pace"})
            VERIFY_CONTAINS(k6, part);

        auto costless = profile;
        costless.requests.front().costs["tokens"] = "0";
        costless.traffic.duration = 1min;
        costless.found.limit = parseLimits("1000/10s,unit=tokens");
        VERIFY_CONTAINS(profileAsCode(costless, ExportFormat::K6).text, "which this job fits in");

        profile.requests.front().costs["tokens"] = "{{size}}";
        VERIFY_CONTAINS(profileAsCode(profile, ExportFormat::Fetch).text, "sendRequest(costs)");
        QVERIFY_THROWS_EXCEPTION(InputError, profileAsCode(profile, ExportFormat::K6));
    }
};

RATESCOPE_TEST(ExportedRequestTest)

} // namespace ratescope::test

#include "ExportedRequestTest.moc"
