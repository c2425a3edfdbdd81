#include "core/retry/Presets.h"

#include <fmt/format.h>

namespace ratescope {

namespace {

Policy awsPolicy(Pacing pacing)
{
    return {
        .attempts = 3,
        .backoff = {.base = 1s, .cap = 20s},
        .hintUse = HintUse::Ignore,
        .retryStatuses = StatusSet::parse("429, 500, 502-504"),
        .retryBudget = 500,
        .pacing = pacing,
    };
}

/// Its pacing does the waiting, so a retry may come soon, and a call is not given up lightly.
Policy pacedPolicy(Pacing pacing)
{
    return {
        .attempts = 16,
        .backoff = {.base = 100ms, .cap = 30s},
        .hintCeiling = 2h,
        .pacing = pacing,
    };
}

} // namespace

std::span<const Preset> presets()
{
    static const std::array all{
        Preset{"default",
               "Exponential back-off with full jitter, never earlier than the server's hint.",
               {}},
        Preset{"none", "One attempt for each call.", {.attempts = 1}},
        Preset{"apps-script",
               "The helper often pasted into Google Apps Script: 1, 2, 4, 8 s, or a positive "
               "Retry-After.",
               {
                   .backoff = {.base = 1s, .jitter = Jitter::None},
                   .hintUse = HintUse::PreferPositive,
                   .retryStatuses = StatusSet::parse("429, 5xx"),
                   .retryNetworkErrors = false,
                   .signalScope = SignalScope::Standard,
                   .runTime = 6min,
                   .runAttempts = 20'000,
               }},
        Preset{"fetch-retry",
               "The helper often wrapped around fetch(): 1, 2, 4 s, whatever Retry-After says.",
               {
                   .attempts = 4,
                   .backoff = {.base = 1s, .jitter = Jitter::None},
                   .hintUse = HintUse::Ignore,
                   .signalScope = SignalScope::Standard,
               }},
        Preset{"curl",
               "curl --retry 5: 1 s doubling to 10 min, or a positive Retry-After.",
               {
                   .attempts = 6,
                   .backoff = {.base = 1s, .cap = 10min, .jitter = Jitter::None},
                   .hintUse = HintUse::PreferPositive,
                   .retryStatuses = StatusSet::parse("408, 429, 500, 502-504, 522, 524"),
                   .retryNetworkErrors = false,
                   .retryTimeouts = true,
                   .signalScope = SignalScope::Standard,
               }},
        Preset{"aws-standard",
               "The AWS SDKs' standard mode: 3 attempts, full jitter and a retry budget.",
               awsPolicy(Pacing::Off)},
        Preset{"aws-adaptive",
               "The AWS SDKs' adaptive mode: standard, and paced from the first refusal on.",
               awsPolicy(Pacing::AwsAdaptive)},
        Preset{"learned",
               "Infers the limiter from the job's own responses, and rides just under it.",
               pacedPolicy(Pacing::Learned)},
        Preset{"known", "Keeps to all the limits that were typed, advertised or measured.",
               pacedPolicy(Pacing::Known)},
    };
    return all;
}

const Preset& presetNamed(std::string_view name)
{
    std::vector<std::string_view> known;
    for (const auto& preset : presets()) {
        if (preset.name == keyword(name))
            return preset;
        known.push_back(preset.name);
    }
    throw InputError(fmt::format("\"{}\" is not one of {}", trimmed(name), alternatives(known)));
}

const Preset* presetMatching(const Policy& policy)
{
    const auto all = presets();
    const auto found = std::ranges::find(all, policy, &Preset::policy);
    return found == all.end() ? nullptr : &*found;
}

} // namespace ratescope
