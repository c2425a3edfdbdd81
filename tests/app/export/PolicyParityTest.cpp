#include "app/storage/Exports.h"
#include "core/base/Json.h"
#include "core/engine/Engine.h"
#include "core/limits/LimitText.h"
#include "core/retry/Presets.h"
#include "core/settings/Setting.h"
#include "core/signals/SignalReader.h"
#include "tests/support/Test.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/RealServers.h"
#include "tests/support/world/ScriptedServer.h"

namespace ratescope::test {
namespace {

constexpr int connectionDropped = 0;
constexpr int connectionRefused = -1;

struct Answer {
    int status;
    Headers headers;
    std::string body;
};

/// What one call is answered, the last from then on.
using Answers = std::vector<Answer>;

std::vector<Answers> answersToEachCall()
{
    const auto after = [](int status, const char* value) {
        return Answer{status, {{"Retry-After", value}, {"Date", "Fri, 15 Jan 2027 08:00:00 GMT"}}};
    };
    const auto quota = [](int status, const char* remaining, const char* reset) {
        return Answer{status,
                      {{"X-RateLimit-Limit", "10"},
                       {"X-RateLimit-Remaining", remaining},
                       {"X-RateLimit-Reset", reset},
                       {"Date", "Fri, 15 Jan 2027 08:00:00 GMT"}}};
    };
    const auto graphql = [](const char* body) {
        return Answer{200, {{"Content-Type", "application/json"}}, body};
    };
    const auto redirect = [](int status) { return Answer{status, {{"Location", "?next"}}}; };
    return {
        {{200}},
        {{429}, {429}, {429}, {200}},
        {{500}},
        {{404}},
        {{503}, {400}},
        {{408}, {501}, {204}},
        {after(429, "7"), after(429, "0"), after(503, "1.5"), {200}},
        {after(429, "Fri, 15 Jan 2027 08:00:12 GMT"),
         after(429, "Fri Jan 15 08:00:09 2027"),
         {200}},
        {after(429, "Friday, 15-Jan-27 08:00:04 GMT"),
         after(429, "Fri, 15 Jan 2027 08:00:00 GMT"),
         {200}},
        {after(429, "Fri, 15 Jan 2027 07:00:00 GMT"), after(429, "soon"), after(429, "-5"), {200}},
        {after(429, "400"), {200}},
        {after(429, "86400"), {200}},
        {{429, {{"retry-after-ms", "2500"}, {"Retry-After", "3"}}}, {200}},
        {{403,
          {{"X-RateLimit-Remaining", "0"},
           {"X-RateLimit-Reset", "1800000020"},
           {"Date", "Fri, 15 Jan 2027 08:00:00 GMT"}}},
         {200}},
        {{403}, {200}},
        {after(403, "3"), {200}},
        {after(429, "1800000006"), after(429, "1800000006500"), after(429, "1m2.5s"), {200}},
        {after(429, "2027-01-15T08:00:03Z"),
         after(429, "2027-01-15T09:00:04.5+01:00"),
         after(429, "2, 6"),
         {200}},
        {quota(429, "0", "6m0s"),
         quota(403, "0", "2027-01-15T08:00:05Z"),
         quota(429, "7", "4"),
         {200}},
        {quota(503, "0", "Fri, 15 Jan 2027 08:00:05 GMT"),
         quota(500, "0", "0"),
         quota(500, "3", "9"),
         {200}},
        {{403, {{"X-RateLimit-Limit", "-1"}, {"X-RateLimit-Remaining", "-1"}}}, {200}},
        {{429, {{"RateLimit-Remaining", "0"}, {"RateLimit-Reset", "8"}}},
         {429, {{"X-RateLimit-Reset", "1900000000"}, {"X-RateLimit-Reset-After", "2.5"}}},
         {429,
          {{"x-ratelimit-remaining-requests", "5"},
           {"x-ratelimit-reset-requests", "50s"},
           {"x-ratelimit-remaining-tokens", "0"},
           {"x-ratelimit-reset-tokens", "7200ms"}}},
         {200}},
        {graphql(R"({"errors":[{"type":"RATE_LIMITED"}]})"),
         graphql(R"({"errors":[{"extensions":{"code":"THROTTLED"}}]})"),
         graphql(R"({"errors":[{"message":"RATE_LIMITED"}]})")},
        {graphql(R"({"data":{"rateLimit":null},"errors":[{"type":"RATE_LIMIT"}]})"),
         graphql(R"({"data":{"a":1,"b":null},"errors":[{"type":"RATE_LIMITED"}]})"),
         graphql(R"({"errors":7})")},
        {{429, {{"X-RateLimit-Reset", "3"}}}, {500, {{"X-RateLimit-Reset", "3"}}}, {200}},
        {redirect(303), {429}, redirect(307), {429}, {429}, {200}},
        {redirect(302), {500}, {200}},
        {redirect(308)},
        {{303, {{"Location", "?next"}, {"Retry-After", "5"}}}, {200}},
        {{303, {{"Location", "?next"}, {"Retry-After", "86400"}}}, {200}},
        {{302}},
        {{304}},
        {{connectionDropped}, {200}},
        {{connectionRefused}},
        {{200}},
    };
}

/// Mostly successes, with each thing that corrects a pace once in a while.
std::vector<Answers> answersForPacing()
{
    std::vector<Answers> calls(60, {{200}});
    const auto quota = [](const char* limit, const char* remaining) {
        return Answer{200,
                      {{"X-RateLimit-Limit", limit},
                       {"X-RateLimit-Remaining", remaining},
                       {"X-RateLimit-Reset", "2"}}};
    };
    calls[1] = {quota("5", "0")};
    calls[12] = {{200, {{"RateLimit-Cost", "tokens=900"}}}};
    calls[14] = {
        {200, {{"Content-Type", "application/json"}}, R"({"usage":{"total_tokens":700}})"}};
    calls[20] = {
        {200, {{"RateLimit-Policy", R"("other";q=77;w=60)"}, {"RateLimit", R"("other";r=0;t=9)"}}}};
    calls[21] = {{200, {{"RateLimit", R"("other";r=76;t=60)"}}}};
    calls[30] = {{500}, {connectionDropped}, {200}};
    calls[40] = {{429}, {429}, {200}};
    calls[50] = {{429, {{"Retry-After", "7"}}}, {200}};
    return calls;
}

/// What the calls of a test are, beside their answers.
struct Calls {
    std::vector<Answers> answers;
    std::string method;
    /// Paced calls take time, and each third is a search. All but some have a cost.
    bool arePaced = false;

    Duration latencyOf(std::size_t index) const
    {
        return arePaced ? 40ms + static_cast<int>(index * 7 % 23) * 1ms : 0ms;
    }

    Demand demandOf(std::size_t index) const
    {
        if (!arePaced)
            return {.isWrite = isWriteMethod(method)};
        const bool isSearch = index % 3 == 1;
        Demand demand{.request = isSearch, .names = {isSearch ? "search" : "list"}};
        if (index % 10 != 4)
            demand.costs = {{"tokens", static_cast<double>(100 + index * 137 % 500)}};
        return demand;
    }
};

const Answer& answerTo(const Answers& answers, std::size_t attempt)
{
    return answers[std::min(attempt, answers.size() - 1)];
}

/// Notes the idempotency key of each request, by its path.
ScriptedServer::Script answering(const std::vector<Answers>& calls,
                                 std::map<QByteArray, QByteArrayList>& keysSeen)
{
    return [&](const SeenRequest& request, QTcpSocket& socket) {
        const auto path = request.target.split('?').front();
        auto& keys = keysSeen[path];
        const auto& [status, headers, body] =
            answerTo(calls[path.mid(1).toUInt()], static_cast<std::size_t>(keys.size()));
        keys.append(request.headers.value("idempotency-key"));
        QByteArrayList lines{"Connection: close"};
        for (const auto& header : headers)
            lines.append(QByteArray::fromStdString(header.name + ": " + header.value));
        if (status != connectionDropped)
            socket.write(response(status, lines, QByteArray::fromStdString(body)));
        socket.disconnectFromHost();
    };
}

struct Course {
    /// The call, and the milliseconds since the attempt before.
    std::vector<std::pair<std::uint32_t, double>> attempts;
    /// Each call's last status.
    std::vector<int> endings;
};

Course courseOfEngine(const Profile& profile, const Calls& calls)
{
    const Demands demands(Demands::Source([&](std::uint32_t call) {
        return std::make_shared<const Demand>(calls.demandOf(call - 1));
    }));
    Engine engine({.calls = static_cast<std::uint32_t>(calls.answers.size())}, profile.policy,
                  demands, Random(1), profile.found.limit.value_or(Limits()));
    Course course;
    Instant now;
    Instant lastSent;
    while (!engine.finished()) {
        const auto send = engine.pollSend(now);
        if (!send) {
            now = engine.nextWake();
            continue;
        }
        const auto& [status, headers, body] =
            answerTo(calls.answers[send->call - 1], send->number - 1U);
        Reply reply{.sent = now,
                    .ended = now + calls.latencyOf(send->call - 1),
                    .status = static_cast<std::uint16_t>(std::max(status, 0))};
        if (findHeader(headers, "location"))
            reply.sequel = Reply::Sequel::Redirect;
        if (status > 0)
            reply.signals =
                readSignals({.status = reply.status, .headers = headers, .body = body}, {});
        else
            std::tie(reply.fault, reply.delivery) =
                status == connectionDropped ? std::pair{Fault::Dropped, Delivery::Unknown}
                                            : std::pair{Fault::Refused, Delivery::Unsent};
        course.attempts.emplace_back(send->call,
                                     toMilliseconds(now - std::exchange(lastSent, now)));
        engine.handleReply(*send, reply);
        now = reply.ended;
        course.endings.resize(send->call);
        course.endings.back() = reply.status;
    }
    return course;
}

Json jobFor(const Calls& calls, const QString& base)
{
    Json job;
    Random random(1);
    for (int draw = 0; draw < 500; ++draw)
        job["draws"].push_back(random.unit());
    for (const auto& answers : calls.answers) {
        const auto index = job["calls"].size();
        job["latencies"].push_back(toMilliseconds(calls.latencyOf(index)));
        const auto url = answers.front().status == connectionRefused
                             ? QString("http://127.0.0.1:%1/").arg(freePort())
                             : base + QString::number(index);
        Json call{{"method", calls.method}, {"url", url.toStdString()}, {"demand", Json::object()}};
        const auto demand = calls.demandOf(index);
        for (const auto& name : demand.names)
            call["demand"]["name"] = name;
        for (const auto& [unit, value] : demand.costs)
            call["demand"]["costs"][unit] = value;
        for (const auto& [status, headers, body] : answers) {
            Json answer{{"status", std::max(status, 0)},
                        {"headers", Json::object()},
                        {"body", body},
                        {"error", status == connectionRefused ? "DNS error" : "Unexpected error"}};
            for (const auto& header : headers)
                answer["headers"][header.name] = header.value;
            call["script"].push_back(answer);
        }
        job["calls"].push_back(call);
    }
    return job;
}

} // namespace

/// Exported code must make the attempts and the waits that the engine makes, jitter included.
class PolicyParityTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void decidesAsTheEngineDoes_data()
    {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("policy");
        for (const QString policy : {
                 "GET default",
                 "POST default backoff=linear",
                 "GET fetch-retry",
                 "GET curl",
                 "POST apps-script run-time=off run-attempts=off writes=always",
                 "GET aws-standard retry-budget=32",
                 "PATCH default writes=idempotency-key jitter=equal hint=prefer cap=1s",
                 "GET default jitter=decorrelated deadline=10s retry-statuses=404,429,500",
                 "GET default jitter=proportional pacing=fixed pace=0.7/s pace-burst=3",
                 "GET default pacing=fixed pace=0.3/s deadline=5s",
                 "GET default jitter=fixed backoff=constant attempts=2 shared-pause=on",
                 "GET known 5/3s",
                 "GET known token-bucket:rate=2/s,capacity=5 hint=ignore signals=standard",
                 "GET known token-bucket:rate=3/s,capacity=5,step=700ms shared-pause=on",
                 "GET known fixed-window:limit=5,window=4s,lock-out=10s;concurrency:limit=2",
                 "GET known fixed-window:limit=5,window=6s,align=clock;9/10s,on=search",
                 "GET known sliding-counter:limit=5,window=3s deadline=6s",
                 "GET known 5/s;3000/5s,unit=tokens;9/h",
                 "GET known token-bucket:rate=400/s,capacity=2000,unit=tokens",
             }) {
            for (const QString target : {"fetch", "apps-script", "python"})
                QTest::newRow(qPrintable(target + " " + policy)) << target << policy;
        }
    }

    void decidesAsTheEngineDoes()
    {
        QFETCH(QString, target);
        QFETCH(QString, policy);
        const auto words = policy.split(' ');
        const auto method = words[0].toStdString();
        Profile profile{.requests = {{.url = "http://127.0.0.1/"}},
                        .policy = presetNamed(words[1].toStdString()).policy};
        const bool isKnown = profile.policy.pacing == Pacing::Known;
        if (isKnown)
            profile.found.limit = parseLimits(words[2].toStdString());
        for (const auto& assignment : words.mid(isKnown ? 3 : 2))
            applyAssignment(profile, "policy." + assignment.toStdString());

        const Calls calls{isKnown ? answersForPacing() : answersToEachCall(), method, isKnown};
        std::map<QByteArray, QByteArrayList> keysSeen;
        const ScriptedServer server(answering(calls.answers, keysSeen));

        const QTemporaryDir folder;
        const auto code = profileAsCode(profile, parseName<ExportFormat>(target.toStdString()));
        const bool python = target == "python";
        const auto run = runProgram(
            python ? "/usr/bin/python3" : "node",
            {QString(SOURCE_DIR "/tests/app/export/run_script.") + (python ? "py" : "mjs"),
             putFile(folder.filePath("code"), QByteArray::fromStdString(code.text))},
            QByteArray::fromStdString(jobFor(calls, server.url()).dump()));
        QVERIFY2(run.exitCode == 0, qPrintable(run.err));
        const auto actual = Json::parse(run.out.toStdString());
        const auto expected = courseOfEngine(profile, calls);

        double lastSent = 0;
        for (std::size_t index = 0;
             index < std::min(expected.attempts.size(), actual["attempts"].size()); ++index) {
            const auto [call, sent] =
                actual["attempts"][index].get<std::pair<std::uint32_t, double>>();
            const double wait = sent - std::exchange(lastSent, sent);
            QCOMPARE(call, expected.attempts[index].first);
            // JavaScript's timers take whole milliseconds, and a paced wait makes up for the last
            // few.
            QVERIFY2(std::abs(wait - expected.attempts[index].second) <
                         (profile.policy.pacing == Pacing::Off ? 1.01 : 5),
                     qPrintable(QString("call %1 waited %2 ms, the engine %3 ms")
                                    .arg(call)
                                    .arg(wait)
                                    .arg(expected.attempts[index].second)));
        }
        QCOMPARE(actual["attempts"].size(), expected.attempts.size());
        QCOMPARE(actual["endings"].get<std::vector<int>>(), expected.endings);

        QSet<QByteArray> keys;
        for (const auto& call : keysSeen) {
            QCOMPARE(call.second.count(call.second.front()), call.second.size());
            keys.insert(call.second.front());
        }
        if (profile.policy.writes == WriteRetries::WithKey)
            QCOMPARE(keys.size(), std::ssize(keysSeen));
    }
};

RATESCOPE_TEST(PolicyParityTest)

} // namespace ratescope::test

#include "PolicyParityTest.moc"
