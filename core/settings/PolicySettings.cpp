#include "core/http/Header.h"
#include "core/settings/SettingBuilder.h"

namespace ratescope {
namespace {

Codec<StatusSet> statusList()
{
    return {SettingKind::Text, StatusSet::parse, &StatusSet::format,
            "statuses from 400 to 599, as in `429, 500-504` or `5xx`"};
}

Codec<std::string> headerName()
{
    auto codec = textOf(SettingKind::Text);
    codec.parse = [](std::string_view text) {
        if (!isHttpToken(trimmed(text)))
            throw InputError("must be a header's name, with no space or colon");
        return std::string(trimmed(text));
    };
    return codec;
}

bool growsByRule(const Profile& profile)
{
    return profile.policy.backoff.jitter != Jitter::Decorrelated;
}

bool hasFixedPace(const Profile& profile)
{
    return profile.policy.pacing == Pacing::Fixed;
}

bool hasBreaker(const Profile& profile)
{
    return profile.policy.breaker.enabled;
}

/// What each call does by itself.
std::vector<Setting> callSettings()
{
    constexpr auto policy = &Profile::policy;
    constexpr auto backoff = &Policy::backoff;
    return {
        settingAt<policy, &Policy::attempts>(
            {.key = "policy.attempts",
             .label = "Attempts",
             .help = "The most attempts for one call, the first included.",
             .slider = SliderRange{1, 30}},
            countFrom(1, 10'000)),
        settingAt<policy, backoff, &Backoff::base>(
            {.key = "policy.base",
             .label = "Base",
             .help = "The wait before the first retry, before jitter.",
             .slider = SliderRange{0.01, 30}},
            timeFrom(0s, longestSetting)),
        settingAt<policy, backoff, &Backoff::cap>(
            {.key = "policy.cap",
             .label = "Cap",
             .help = "The longest back-off, jitter included. A hint may be longer.",
             .slider = SliderRange{0.1, 600}},
            timeFrom(0s, longestSetting)),
        settingAt<policy, backoff, &Backoff::jitter>(
            {.key = "policy.jitter",
             .label = "Jitter",
             .help = "How waits are spread so that calls do not return together."},
            choiceOf<Jitter>()),
        settingAt<policy, backoff, &Backoff::jitterTime>(
            {.key = "policy.jitter-time",
             .label = "Plus or minus",
             .help = "The spread of fixed jitter.",
             .applies = [](const Profile& p) { return p.policy.backoff.jitter == Jitter::Fixed; }},
            timeFrom(0s, longestSetting)),
        settingAt<policy, backoff, &Backoff::jitterShare>(
            {.key = "policy.jitter-share",
             .label = "Plus or minus",
             .help = "The spread of proportional jitter.",
             .applies =
                 [](const Profile& p) { return p.policy.backoff.jitter == Jitter::Proportional; }},
            anyShare()),
        settingAt<policy, &Policy::hintUse>(
            {.key = "policy.hint",
             .label = "Server's hint",
             .help = "Wait the longer of hint and back-off, prefer the hint, prefer it when above "
                     "zero, or ignore it.",
             .captions = {"wait at least that long", "replaces the back-off",
                          "replaces it, unless zero", "ignore it"}},
            choiceOf<HintUse>()),
        settingAt<policy, backoff, &Backoff::growth>(
            {.key = "policy.backoff",
             .label = "Back-off",
             .help = "Retry n waits base, base × n, or base × factor^(n−1).",
             .advanced = true,
             .applies = growsByRule},
            choiceOf<Growth>()),
        settingAt<policy, backoff, &Backoff::factor>(
            {.key = "policy.factor",
             .label = "Factor",
             .help = "How much each exponential wait grows.",
             .advanced = true,
             .applies =
                 [](const Profile& p) {
                     return growsByRule(p) && p.policy.backoff.growth == Growth::Exponential;
                 },
             .slider = SliderRange{1, 5}},
            numberFrom(1, 100)),
        settingAt<policy, &Policy::hintCeiling>(
            {.key = "policy.hint-ceiling",
             .label = "Hint ceiling",
             .help = "A longer hint ends the call at once.",
             .advanced = true,
             .applies = [](const Profile& p) { return p.policy.hintUse != HintUse::Ignore; }},
            timeFrom(0s, longestSetting)),
        settingAt<policy, &Policy::retryStatuses>(
            {.key = "policy.retry-statuses",
             .label = "Retry statuses",
             .help = "The statuses that are retried. 429 also stands for throttling that comes "
                     "under another status.",
             .advanced = true},
            statusList()),
        settingAt<policy, &Policy::retryNetworkErrors>(
            {.key = "policy.retry-network",
             .label = "Retry network errors",
             .help = "Whether timeouts and failed or dropped connections are retried.",
             .advanced = true},
            onOff()),
        settingAt<policy, &Policy::retryTimeouts>(
            {.key = "policy.retry-timeouts",
             .label = "Retry timeouts",
             .help = "Whether timeouts are retried although other network errors are not.",
             .advanced = true,
             .applies = [](const Profile& p) { return !p.policy.retryNetworkErrors; }},
            onOff()),
        settingAt<policy, &Policy::signalScope>(
            {.key = "policy.signals",
             .label = "Signals read",
             .help = "Act on everything a response says, or only on its status and Retry-After.",
             .advanced = true},
            choiceOf<SignalScope>()),
        settingAt<policy, &Policy::writes>(
            {.key = "policy.writes",
             .label = "Retry writes",
             .help = "A POST or PATCH that the server may have carried out is not repeated, is "
                     "repeated with an idempotency key, or is always repeated.",
             .advanced = true},
            choiceOf<WriteRetries>()),
        settingAt<policy, &Policy::idempotencyHeader>(
            {.key = "policy.idempotency-header",
             .label = "Key header",
             .help = "The header that carries each call's idempotency key.",
             .advanced = true,
             .applies = [](const Profile& p) { return p.policy.writes == WriteRetries::WithKey; }},
            headerName()),
    };
}

std::vector<Setting> boundSettings()
{
    constexpr auto policy = &Profile::policy;
    return {
        settingAt<policy, &Policy::timeout>(
            {.key = "policy.timeout",
             .label = "Timeout",
             .help = "The time for one attempt, from sending to the body's last byte.",
             .advanced = true},
            timeFrom(1ms, 24h)),
        settingAt<policy, &Policy::deadline>(
            {.key = "policy.deadline",
             .label = "Call deadline",
             .help = "The time for one call, with all its attempts and waits.",
             .advanced = true},
            timeFrom(1ms, longestSetting)),
        settingAt<policy, &Policy::runTime>(
            {.key = "policy.run-time",
             .label = "Run time",
             .help = "The time for the whole run. Calls that do not fit are left unfinished.",
             .advanced = true},
            timeFrom(1ms, longestSetting)),
        settingAt<policy, &Policy::runAttempts>(
            {.key = "policy.run-attempts",
             .label = "Run attempts",
             .help = "The most attempts in the whole run, retries included.",
             .advanced = true},
            countFrom(1, 4'000'000'000)),
        settingAt<policy, &Policy::runCosts>(
            {.key = "policy.run-cost",
             .label = "Run cost",
             .help = "The most that the whole run may spend of a cost, such as tokens.",
             .advanced = true,
             .writtenOnlyIfChanged = true},
            anyAmounts()),
    };
}

/// What all of a client's calls share.
std::vector<Setting> gateSettings()
{
    constexpr auto policy = &Profile::policy;
    constexpr auto breaker = &Policy::breaker;
    return {
        settingAt<policy, &Policy::pacing>(
            {.key = "policy.pacing",
             .label = "Pacing",
             .help = "Space attempts out: at a fixed rate, by the quota headers, by AWS's adaptive "
                     "rule, by a limiter learned from the responses, or by the known limits."},
            choiceOf<Pacing>()),
        settingAt<policy, &Policy::paceRate>(
            {.key = "policy.pace",
             .label = "Pace",
             .help = "The rate of fixed pacing. Retries count too.",
             .applies = hasFixedPace,
             .slider = SliderRange{0.5, 1000}},
            anyRate()),
        settingAt<policy, &Policy::paceBurst>(
            {.key = "policy.pace-burst",
             .label = "Burst",
             .help = "How many attempts fixed pacing lets leave together after a rest.",
             .applies = hasFixedPace,
             .slider = SliderRange{1, 200}},
            countFrom(1, maxCapacity)),
        settingAt<policy, &Policy::sharedPause>(
            {.key = "policy.shared-pause",
             .label = "Shared pause",
             .help = "One hint holds all calls, and not only the call that got it.",
             .advanced = true},
            onOff()),
        settingAt<policy, &Policy::retryBudget>(
            {.key = "policy.retry-budget",
             .label = "Retry budget",
             .help = "Tokens for all calls together. A retry costs 5, or 10 after a timeout; a "
                     "success refunds its last retry, or adds 1.",
             .advanced = true},
            countFrom(1, 1'000'000'000)),
        settingAt<policy, breaker, &BreakerSettings::enabled>(
            {.key = "policy.breaker",
             .label = "Circuit breaker",
             .help = "Hold all calls when too many attempts fail, until a trial succeeds.",
             .advanced = true},
            onOff()),
        settingAt<policy, breaker, &BreakerSettings::failureShare>(
            {.key = "policy.breaker-share",
             .label = "Opens at",
             .help = "The share of throttled and transient attempts that opens the breaker.",
             .advanced = true,
             .applies = hasBreaker},
            anyShare()),
        settingAt<policy, breaker, &BreakerSettings::minimum>(
            {.key = "policy.breaker-minimum",
             .label = "Of at least",
             .help = "The fewest attempts in the window on which the breaker opens.",
             .advanced = true,
             .applies = hasBreaker},
            countFrom(1, 1'000'000)),
        settingAt<policy, breaker, &BreakerSettings::window>(
            {.key = "policy.breaker-window",
             .label = "Within",
             .help = "How far back the breaker counts.",
             .advanced = true,
             .applies = hasBreaker},
            timeFrom(10ms, 24h)),
        settingAt<policy, breaker, &BreakerSettings::rest>(
            {.key = "policy.breaker-rest",
             .label = "Stays open",
             .help = "How long the breaker holds all calls before each trial.",
             .advanced = true,
             .applies = hasBreaker},
            timeFrom(1ms, 24h)),
    };
}

} // namespace

std::vector<Setting> policySettings()
{
    std::vector<Setting> rows;
    for (const auto part : {callSettings, gateSettings, boundSettings})
        std::ranges::move(part(), std::back_inserter(rows));
    return rows;
}

} // namespace ratescope
