#include "core/audit/Audit.h"

#include "core/audit/Conduct.h"
#include "core/audit/Script.h"

namespace ratescope {
namespace {

StatusSet retriedStatuses(const Trials& trials)
{
    const auto retries = [&](Case kind) { return firstOf(trials, kind).wasRetried(); };
    std::string statuses;
    for (const auto& trial : trials) {
        if (trial.wasRetried() && trial.kind != Case::Dropped)
            statuses += std::to_string(statusOf(trial.kind)) + ",";
    }
    if (retries(Case::ServerError) && retries(Case::Unavailable))
        statuses += "5xx,";
    if (retries(Case::BadRequest) && retries(Case::NotFound) && retries(Case::Throttled) &&
        retries(Case::RequestTimeout))
        statuses += "4xx";
    return StatusSet::parse(statuses);
}

HintUse hintUseOf(const Audit& audit)
{
    if (hintConduct(audit.trials, Case::HintInSeconds).heed == Heed::CameEarly)
        return HintUse::Ignore;
    // The later hints are short, so a client that takes the longer of the two would show that.
    constexpr auto clearlyLonger = laterHint * 3 / 2;
    const auto waits = firstOf(audit.trials, Case::HintInSeconds).waits();
    bool cutItsBackoff = false;
    for (std::size_t index = 1; index < std::min(waits.size(), audit.fit.typical.size()); ++index) {
        if (waits[index] > clearlyLonger)
            return HintUse::Longer;
        cutItsBackoff = cutItsBackoff || audit.fit.typical[index] > clearlyLonger;
    }
    return cutItsBackoff ? HintUse::Prefer : HintUse::Longer;
}

Policy policyOf(const Audit& audit)
{
    if (audit.attempts == 1)
        return {.attempts = 1};
    const auto& trials = audit.trials;
    Policy policy{.attempts = static_cast<std::uint32_t>(audit.attempts),
                  .backoff = audit.fit.backoff,
                  .hintUse = hintUseOf(audit),
                  .retryStatuses = retriedStatuses(trials),
                  .retryNetworkErrors = firstOf(trials, Case::Dropped).wasRetried(),
                  .signalScope = SignalScope::Standard};
    if (!makesWrite(trials))
        return policy;
    const auto key = keyKeptIn(firstOf(trials, audit.waits.kind), trials);
    if (audit.has(FlawKind::RepeatsWrite) || (!key && policy.retryStatuses.contains(503))) {
        policy.writes = WriteRetries::Always;
    } else if (key) {
        policy.writes = WriteRetries::WithKey;
        if (key != keyInBody)
            policy.idempotencyHeader = *key;
    }
    return policy;
}

} // namespace

Audit judge(Trials trials)
{
    Audit audit{.trials = std::move(trials)};
    if (const auto requests = requestsWhenAccepted(audit.trials); requests != 1) {
        audit.verdict = requests == 0 ? AuditVerdict::NoRequest : AuditVerdict::SeveralRequests;
        return audit;
    }

    std::size_t casesSeen = 0;
    for (const auto& trial : audit.trials) {
        audit.attempts = std::max(audit.attempts, trial.arrivals.size());
        if (!trial.isRepeat &&
            (trial.kind == Case::Success || trial.wasRetried() || trial.endedByItself()))
            ++casesSeen;
    }
    // A slower case that was stopped on its way says nothing against an end that others reached.
    audit.wasCutShort = std::ranges::none_of(audit.trials, [&](const AuditTrial& trial) {
        const bool succeeded =
            trial.kind == Case::Success || (trial.wasRetried() && acceptsRetry(trial));
        return !succeeded && trial.endedByItself() && trial.arrivals.size() == audit.attempts;
    });

    audit.waits = waitsOf(audit.trials);
    if (!audit.waits.rungs.empty())
        audit.fit = fitBackoff(audit.waits);
    audit.flaws = findFlaws(audit.trials, audit.waits);
    if (casesSeen == caseCount)
        audit.policy = policyOf(audit);
    if (std::ranges::any_of(audit.flaws, doesHarm, &Flaw::kind))
        audit.verdict = AuditVerdict::Harmful;
    else
        audit.verdict = audit.policy ? AuditVerdict::Harmless : AuditVerdict::Incomplete;
    return audit;
}

} // namespace ratescope
