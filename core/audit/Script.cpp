#include "core/audit/Script.h"

#include "core/http/HttpDate.h"

namespace ratescope {

std::uint16_t statusOf(Case kind)
{
    constexpr std::array<std::uint16_t, caseCount> statuses{200, 503, 429, 429, 500,
                                                            0,   408, 429, 404, 400};
    return statuses[static_cast<std::size_t>(kind)];
}

ScriptedAnswer plainAnswer(std::uint16_t status, WallTime now)
{
    // On a connection that it has used before, an HTTP library may repeat a request by itself.
    return {status,
            {{"Date", formatHttpDate(now)},
             {"Content-Type", "application/json"},
             {"Connection", "close"}},
            status == 200 ? "{}" : R"({"error":{"message":"A scripted failure, for an audit."}})"};
}

bool acceptsRetry(const AuditTrial& trial)
{
    // Only one of the trials with a hint needs to go on until the client gives up.
    return hasHint(trial.kind) && (trial.isRepeat || trial.kind == Case::HintAsDate);
}

ScriptedAnswer nextAnswer(const AuditTrial& trial, WallTime now)
{
    using std::chrono::ceil;
    using std::chrono::seconds;
    const bool isFirst = trial.arrivals.empty();
    if (!isFirst && acceptsRetry(trial))
        return plainAnswer(200, now);

    auto answer = plainAnswer(statusOf(trial.kind), now);
    if (trial.kind == Case::HintInSeconds) {
        const auto hint = ceil<seconds>(isFirst ? trial.hint : laterHint);
        answer.asked = hint;
        answer.headers.push_back({"Retry-After", std::to_string(hint.count())});
    } else if (trial.kind == Case::HintAsDate) {
        const WallTime date = ceil<seconds>(now + trial.hint);
        answer.asked = date - now;
        answer.headers.push_back({"Retry-After", formatHttpDate(date)});
    }
    return answer;
}

std::string describeCase(Case kind, bool isWrite)
{
    switch (kind) {
    case Case::Throttled: return "429 with no hint";
    case Case::HintInSeconds: return "429 with a hint in seconds";
    case Case::HintAsDate: return "429 with a hint as a date";
    case Case::Dropped: return isWrite ? "a lost response" : "a dropped connection";
    default: return std::string(nameOf(kind));
    }
}

} // namespace ratescope
