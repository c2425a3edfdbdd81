#include "core/base/Units.h"
#include "core/export/code/CodeParts.h"
#include "core/request/WireRequest.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

using CodeNotes = std::vector<std::string>;

void fitToK6(Profile& profile, CodeNotes& notes)
{
    auto& policy = profile.policy;
    if (std::exchange(policy.sharedPause, false))
        notes.emplace_back("policy.shared-pause is left out: k6's VUs share nothing.");
    if (std::exchange(policy.retryBudget, {}))
        notes.emplace_back("policy.retry-budget is left out: k6's VUs share nothing.");
    if (policy.pacing == Pacing::Fixed && profile.traffic.concurrency > 1)
        notes.emplace_back("policy.pace is shared out evenly among the VUs, with no burst.");
    if (profile.traffic.isScheduled())
        notes.emplace_back("traffic.concurrency: k6 drops a call that finds no free VU, where "
                           "RateScope starts it late.");
    if (profile.checks != Checks{.maxFailed = profile.checks.maxFailed})
        notes.emplace_back("checks: only max-failed became a threshold.");
}

void fitToAppsScript(Policy& policy, CodeNotes& notes)
{
    // The platform ends a script at 6 minutes; the last request needs time for its answer.
    constexpr Duration longestRun = 5min + 30s;
    if (!policy.runTime || *policy.runTime > longestRun) {
        policy.runTime = longestRun;
        notes.push_back(
            fmt::format("policy.run-time is {}, as Apps Script ends an execution after 6 minutes.",
                        describeDuration(longestRun)));
    }
    notes.emplace_back("policy.timeout is left out: UrlFetchApp has its own.");
}

/// Parts go by number: notes become comments, which a name could break out of.
void noteWhatK6Drops(CodeNotes& notes, const RequestOutline& request)
{
    std::set<std::string_view> seen;
    for (std::size_t number = 1; number <= request.parts.size(); ++number) {
        const auto& field = request.parts[number - 1].field;
        if (!seen.insert(field.name).second)
            notes.push_back(fmt::format(
                "request.body: k6 sends only the last part named like part {}.", number));
        if (partFileNameOf(field).empty() && !field.contentType.empty())
            notes.push_back(
                fmt::format("request.body: k6 sends part {} without its type.", number));
    }
}

bool canSend(CodeTarget target, std::string_view method)
{
    const auto isOneOf = [&](const auto& methods) {
        return std::ranges::find(methods, method) != methods.end();
    };
    if (target == CodeTarget::AppsScript)
        return isOneOf(names("GET", "POST", "PUT", "PATCH", "DELETE"));
    return target != CodeTarget::Fetch || !isOneOf(names("CONNECT", "TRACE", "TRACK"));
}

void dropRefusedHeaders(RequestOutline& request, CodeTarget target)
{
    const auto drop = [&](std::string_view name) {
        if (request.removeHeader(name))
            request.notes.push_back(fmt::format(
                "request.headers: {} is left out, as this platform does not let it be set.", name));
    };
    if (target == CodeTarget::AppsScript)
        drop("Host");
    if (target == CodeTarget::Fetch)
        std::ranges::for_each(names("Host", "Expect", "Keep-Alive", "Upgrade"), drop);
}

void dropRefusedBody(RequestOutline& request, CodeTarget target)
{
    const bool hasFile = !request.bodyFile.empty();
    if (target != CodeTarget::Python && request.method == "GET" && (request.body || hasFile)) {
        request.body.reset();
        request.bodyFile.clear();
        request.notes.emplace_back("request.body is left out: this platform sends none with GET.");
    } else if (!request.parts.empty() || (hasFile && target == CodeTarget::AppsScript)) {
        request.notes.emplace_back("request.body: the request at the end has none; pass your own.");
    }
}

} // namespace

bool fitToTarget(RequestOutline& request, CodeTarget target)
{
    auto& notes = request.notes;
    if (target == CodeTarget::K6) {
        noteWhatK6Drops(notes, request);
        return true;
    }
    if (target == CodeTarget::AppsScript && request.method == "HEAD") {
        request.method = "GET";
        notes.emplace_back("request.method: HEAD became GET, as UrlFetchApp refuses it.");
    }
    if (!canSend(target, request.method)) {
        notes.push_back(fmt::format("The request is left out: this platform refuses the method {}.",
                                    request.method));
        return false;
    }
    dropRefusedHeaders(request, target);
    dropRefusedBody(request, target);
    if (target == CodeTarget::AppsScript && request.body && request.isUntyped())
        notes.emplace_back("request.body: UrlFetchApp gives it the type of a form.");
    return true;
}

std::vector<std::string> fitToTarget(Profile& profile, CodeTarget target)
{
    CodeNotes notes;
    auto& policy = profile.policy;
    if (policy.signalScope == SignalScope::All) {
        notes.emplace_back("policy.signals: it reads the status, Retry-After, retry-after-ms and "
                           "GraphQL's codes for a refusal.");
        notes.emplace_back("Of RateLimit-* and X-RateLimit-* it reads Limit, Remaining, Reset and "
                           "Reset-After, and waits for the whole reset.");
        notes.emplace_back("For a retry it reads no other header (RateLimit, usage counts, "
                           "x-should-retry), and no other code or hint in a body.");
    }
    if (!profile.signals.rules.empty() || profile.signals.resetUnit != TimeUnit::Auto)
        notes.emplace_back("signals.rules and signals.reset-unit are left out.");
    if (std::exchange(policy.breaker.enabled, false))
        notes.emplace_back("policy.breaker is left out.");
    if (std::exchange(policy.runAttempts, {}))
        notes.emplace_back(
            "policy.run-attempts is left out: attempts are counted for each call alone.");
    if (!std::exchange(policy.runCosts, {}).empty())
        notes.emplace_back("policy.run-cost is left out.");
    if (target != CodeTarget::AppsScript && target != CodeTarget::K6 &&
        std::exchange(policy.runTime, {}))
        notes.emplace_back("policy.run-time is left out: only each call's own deadline applies.");

    if (target == CodeTarget::AppsScript)
        fitToAppsScript(policy, notes);
    if (target == CodeTarget::Python)
        notes.emplace_back("policy.timeout: until the headers arrive, it limits each wait for "
                           "data, not their sum.");
    if (target == CodeTarget::K6)
        fitToK6(profile, notes);

    const auto& connection = profile.connection;
    const Connection expressed{.redirects = connection.redirects,
                               .verifyCertificate =
                                   target != CodeTarget::K6 || connection.verifyCertificate};
    if (connection != expressed)
        notes.emplace_back(
            "connection: the protocol, proxy and certificates are the platform's own.");
    return notes;
}

} // namespace ratescope
