#include "core/probe/Report.h"

#include "core/attempts/Wording.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/limits/LimitText.h"
#include "core/limits/LimitWords.h"
#include "core/probe/Answer.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

using Sentences = std::vector<std::string>;

std::string culpritText(const ProbeResult& result)
{
    if (!result.culprit)
        return "an error";
    return result.culprit->status != 0 ? fmt::format("status {}", result.culprit->status)
                                       : describeResult(*result.culprit);
}

std::string adviceOnRequests(const ProbeResult& result)
{
    constexpr std::uint64_t usualCapacities = 6;
    const auto needed = usualCapacities * result.extent.acceptedBeforeRefusal;
    const bool wouldHelp = result.verdict == ProbeVerdict::Inconclusive &&
                           result.extent.refusals > 0 && needed > result.extent.requests;
    return wouldHelp ? fmt::format(" A limit of this size needs about {}.", grouped(needed)) : "";
}

/// Empty where the answer speaks for itself.
std::string endingSentence(const ProbeResult& result)
{
    const auto culprit = culpritText(result);
    switch (result.ending) {
    case ProbeEnding::RequestBudget:
        return "The budget of requests ran out." + adviceOnRequests(result);
    case ProbeEnding::CostBudget:
        return "The probe had spent as much of the API's quota as it may.";
    case ProbeEnding::RefusalBudget: return "The budget of refusals ran out.";
    case ProbeEnding::TimeBudget: return "The budget of time ran out.";
    case ProbeEnding::LongHint:
        return fmt::format(
            "The server asked for a wait of {}, which the budget of time cannot hold.",
            describeDuration(result.culprit ? result.culprit->hint.orZero() : 0s));
    case ProbeEnding::Stopped: return "The probe was stopped.";
    case ProbeEnding::Unauthorised:
        return "The probe stopped at status 401: check the credentials.";
    case ProbeEnding::Banned:
        return fmt::format("The probe stopped at {}, for a request that had been accepted before. "
                           "That may be a ban or a spent quota.",
                           culprit);
    case ProbeEnding::Rejected:
        return fmt::format("The request gets {}. Probe one that succeeds, with no redirect.",
                           culprit);
    case ProbeEnding::Unreachable:
        return fmt::format("The server could not be reached: {}.", culprit);
    case ProbeEnding::Failing:
        return fmt::format("The probe stopped because the server is failing, with {}.", culprit);
    case ProbeEnding::Slowed: return "The probe stopped because answers had become seconds slower.";
    case ProbeEnding::NothingFits: return "No model passed every test.";
    case ProbeEnding::Running:
    case ProbeEnding::Settled:
    case ProbeEnding::NothingToLearn:
    case ProbeEnding::Explained: break;
    }
    return {};
}

std::string headerSentence(const ProbeResult& result)
{
    const auto& headers = result.headers;
    if (!headers.truthful() || result.verdict != ProbeVerdict::Limited) {
        return headers.advertisedLimit && result.advertised.empty()
                   ? fmt::format("The headers advertise a limit of {}, which is not confirmed.",
                                 describeNumber(*headers.advertisedLimit))
                   : "";
    }
    std::vector<std::string> faults;
    if (headers.limitIsTrue == false)
        faults.push_back("they advertise a limit of " + describeNumber(*headers.advertisedLimit));
    if (headers.remainingIsTrue == false)
        faults.emplace_back("the quota they say is left is not what is left");
    if (headers.hints == HintTruth::TooShort)
        faults.emplace_back("the wait they ask for is too short");
    if (headers.hints == HintTruth::TooLong)
        faults.emplace_back("the wait they ask for is longer than needed");
    return faults.empty() ? (headers.leaveOutLimit ? "The headers are true, but leave out a limit."
                                                   : "The headers tell the truth.")
                          : fmt::format("The headers mislead: {}.", fmt::join(faults, "; "));
}

std::string extentSentence(const ProbeExtent& extent)
{
    std::string spent;
    for (const auto& [unit, value] : extent.spent)
        spent += fmt::format(", using {} {}", grouped(static_cast<std::uint64_t>(value)), unit);
    return fmt::format(
        "Tested: {} ({} refused) over {}{}, at most {} in one second and {} at once. "
        "A limit beyond that, such as a daily quota, would not show.",
        counted(extent.requests, "request"), grouped(extent.refusals),
        describeDuration(extent.span), spent, grouped(extent.mostInOneSecond),
        grouped(extent.mostAtOnce));
}

std::string holdSentence(const ProbeResult& result)
{
    if (const auto& held = result.held)
        return fmt::format("It then held {} for {} with no refusal.", describeRate(held->pace),
                           describeDuration(held->length));
    if (const auto& held = result.fastestHeld; held && result.verdict != ProbeVerdict::Limited)
        return fmt::format("The fastest pace that it held with no refusal was {}, for {}.",
                           describeRate(held->pace), describeDuration(held->length));
    const bool hasEnded = result.ending != ProbeEnding::Running;
    return result.verdict == ProbeVerdict::Limited && hasEnded
               ? "That rate was not held, so a longer limit may have gone unseen."
               : "";
}

Sentences limitSentences(const ProbeResult& result)
{
    Sentences sentences;
    const bool isLimited = result.verdict == ProbeVerdict::Limited;
    const bool headlineHasIt = isLimited && limitsIn(result).size() == 1;
    for (const auto& found : result.limits) {
        if (!headlineHasIt)
            sentences.push_back(describeFinding(found));
        Sentences alike;
        for (const auto algorithm : found.alike)
            alike.push_back(lowered(titleOf(algorithm)));
        if (!alike.empty() && found.limit.statesAlgorithm)
            sentences.push_back(fmt::format("With room for one request, a {} is the same rule.",
                                            fmt::join(alike, " or a ")));
    }
    for (const auto& found : result.advertised)
        sentences.push_back("Advertised, but not tested: " + describeLimit(found.limit) + ".");
    for (const auto& candidate : openCandidatesOf(result))
        sentences.push_back(
            fmt::format("{}: {}.", titleOf(candidate.algorithm), describeNumbers(candidate)));
    if (!result.unmeasured.empty())
        sentences.push_back(fmt::format("The limits on {} are not known, or not all of them.",
                                        fmt::join(result.unmeasured, " and ")));
    return sentences;
}

Sentences complicationsOf(const ProbeResult& result)
{
    const auto& diagnosis = result.diagnosis;
    Sentences sentences;
    if (const auto& queue = diagnosis.queueing) {
        sentences.push_back(fmt::format(
            "Excess requests wait in a queue, here for up to {}.{}",
            describeDuration(queue->longestDelay),
            queue->maybeJustBusy && diagnosis.candidates.empty()
                ? fmt::format(" It moves at {}, which may simply be the server's speed.",
                              describeRateWithin(queue->rate.middle(), queue->rate))
                : ""));
    }
    if (result.othersUseQuota)
        sentences.emplace_back("Requests were refused after a long rest, so other clients seem to "
                               "share this quota.");
    if (result.refusalStatus != 0 && result.refusalStatus != 429)
        sentences.push_back(
            fmt::format("It refuses with status {}, not 429.", result.refusalStatus));
    return sentences;
}

std::string limitedHeadline(const ProbeResult& result)
{
    const auto limits = limitsIn(result);
    const auto sustained = sustainedRateOf(result);
    const auto rate = sustained ? describeRateWithin(sustained->estimate, sustained->range) : "";
    if (limits.empty())
        return fmt::format("Token bucket that queues: {}. Nothing was refused.", rate);
    if (limits.size() == 1)
        return describeFinding(limits.front());
    Sentences each;
    for (const auto& found : limits)
        each.push_back(describeAllowance(found.limit));
    return fmt::format("{} limits: {}.{}", limits.size(), fmt::join(each, "; "),
                       sustained ? " A long job can make " + rate + "." : "");
}

std::string checksHeadline(const std::vector<LimitCheck>& checks)
{
    const auto passed =
        static_cast<std::size_t>(std::ranges::count_if(checks, &LimitCheck::passed));
    if (checks.size() == 1)
        return describeCheck(checks.front());
    return fmt::format("{} of {} limits {} as stated.", passed, checks.size(),
                       passed == 1 ? "is" : "are");
}

std::string_view wordsFor(Difference difference)
{
    switch (difference) {
    case Difference::Lower: return "the real limit is lower";
    case Difference::Higher: return "the real limit is higher";
    case Difference::Multiplied:
        return "the real limit is higher, doubled or more, as when each replica counts alone";
    case Difference::Longer: return "the real window is longer";
    case Difference::Shorter: return "the real window is shorter";
    case Difference::Off: return "the limit is switched off, or is many times higher";
    case Difference::OtherAlgorithm: return "the real limit has another algorithm";
    case Difference::Unknown: break;
    }
    return "the check could not tell";
}

std::string candidatesBriefly(const std::vector<Candidate>& candidates)
{
    Sentences rules;
    for (const auto& candidate : candidates) {
        const auto name = lowered(titleOf(candidate.algorithm));
        rules.push_back(candidates.size() > 2 ? name : name + ", " + describeNumbers(candidate));
    }
    return rules.empty() ? "no model fits yet"
                         : fmt::format("{}", fmt::join(rules, rules.size() > 2 ? ", " : "; or "));
}

} // namespace

std::string activityOf(const ProbeResult& result)
{
    switch (result.stage) {
    case ProbeStage::Survey: return "following the quotas that the replies advertise";
    case ProbeStage::Test: return "testing the answer on fresh requests";
    case ProbeStage::Hold: return "holding just under that rate, to expose a longer limit";
    case ProbeStage::Coverage: return "finding which requests share a limit";
    case ProbeStage::Check: return "checking the stated limits";
    case ProbeStage::Search: break;
    }
    return result.diagnosis.explained.empty()
               ? "sending until it is refused, and waiting for the API to recover"
               : candidatesBriefly(result.diagnosis.candidates);
}

std::string describeCheck(const LimitCheck& check)
{
    Sentences faults;
    for (const auto difference : check.differences)
        faults.emplace_back(wordsFor(difference));
    return fmt::format("{}: {}. {}.", capitalised(describeLimit(check.expected)),
                       check.passed() ? "as stated"
                                      : fmt::format("{}", fmt::join(faults, ", and ")),
                       capitalised(check.seen));
}

std::string headlineOf(const ProbeResult& result)
{
    const auto& candidates = result.diagnosis.candidates;
    const auto& extent = result.extent;
    const bool isRunning = result.ending == ProbeEnding::Running;
    if (!result.checks.empty() && !isRunning)
        return checksHeadline(result.checks);
    if (result.verdict == ProbeVerdict::NoneFound)
        return "No limit found: nothing was refused.";
    if (result.verdict == ProbeVerdict::Limited)
        return limitedHeadline(result);
    if (isRunning && result.stage != ProbeStage::Search)
        return capitalised(activityOf(result)) + "…";

    const std::string opening = isRunning ? "So far, " : "Inconclusive: ";
    if (!result.limits.empty() && result.incomplete)
        return fmt::format("{}{} found, but something else refuses too.", opening,
                           counted(result.limits.size(), "limit"));
    if (extent.accepted == 0)
        return opening +
               (extent.refusals == 0 ? "no request was accepted." : "every request was refused.");
    if (extent.refusals == 0)
        return fmt::format("{}nothing was refused, at up to {} a second.", opening,
                           grouped(extent.mostInOneSecond));
    if (const auto shut = timeWithoutRecovery(result); shut && !isRunning) {
        return fmt::format("{}refusals began after {}, and had not ended {} later. That may be a "
                           "longer limit, such as an hourly or daily quota, or a ban.",
                           opening, counted(extent.acceptedBeforeRefusal, "request"),
                           describeDuration(*shut));
    }
    if (candidates.empty()) {
        return fmt::format("{}refusals began after {}, but no model fits them.", opening,
                           counted(extent.acceptedBeforeRefusal, "request"));
    }
    return fmt::format("{}refusals began after {}, and {}.", opening,
                       counted(extent.acceptedBeforeRefusal, "request"),
                       candidates.size() == 1 ? "one model fits, but it is not confirmed"
                                              : fmt::format("{} models fit", candidates.size()));
}

std::vector<std::string> detailsOf(const ProbeResult& result)
{
    auto details = limitSentences(result);
    if (result.checks.size() > 1)
        std::ranges::transform(result.checks, std::back_inserter(details), describeCheck);
    details.push_back(holdSentence(result));
    std::ranges::move(complicationsOf(result), std::back_inserter(details));
    if (result.checks.empty() || !std::ranges::all_of(result.checks, &LimitCheck::passed))
        details.push_back(headerSentence(result));
    details.push_back(endingSentence(result));
    std::erase(details, "");
    details.push_back(extentSentence(result.extent));
    return details;
}

RunEvent::ProbeEnd endEventOf(const ProbeResult& result)
{
    return {result.ending, formatLimits(modelsOf(result)),
            fmt::format("{}\n{}", headlineOf(result), fmt::join(detailsOf(result), "\n"))};
}

std::string describeProgress(const ProbeResult& result)
{
    const bool hasAnswer =
        result.stage == ProbeStage::Hold && result.verdict == ProbeVerdict::Limited;
    return fmt::format("{}, {}, {} refused: {}{}", describeDuration(result.extent.span),
                       counted(result.extent.requests, "request"), grouped(result.extent.refusals),
                       hasAnswer ? limitedHeadline(result) + " Now " : "", activityOf(result));
}

std::string describeCostBudget(const ProbeSettings& settings)
{
    std::string text;
    for (const auto& [unit, value] : settings.maxCosts)
        text += fmt::format("{} {}, and ", grouped(static_cast<std::uint64_t>(value)), unit);
    return fmt::format("{}{} times the advertised capacity of any {}", text, costBudgetInCapacities,
                       text.empty() ? "cost, such as tokens" : "other cost");
}

std::string describeBudgets(const ProbeSettings& settings)
{
    return fmt::format("{}, {}, {} and {}", counted(settings.maxRequests, "request"),
                       counted(settings.maxRefusals, "refusal"), describeRate(settings.maxRate),
                       describeDuration(settings.maxTime));
}

} // namespace ratescope
