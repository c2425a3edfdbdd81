#include "core/probe/Report.h"

#include "core/algorithms/Description.h"
#include "core/base/Units.h"
#include "core/probe/diagnosis/Precision.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// A range that spans this factor says only where it starts.
constexpr double openEnded = 50;

std::string countText(double estimate, Range range)
{
    const auto whole = [](double n) { return grouped(static_cast<std::uint64_t>(n)); };
    if (range.high > openEnded * range.low)
        return whole(range.low) + " or more";
    if (range.width() == 0)
        return whole(estimate);
    return fmt::format("{} ({}–{})", whole(estimate), whole(range.low), whole(range.high));
}

std::string rateText(double estimate, Range range)
{
    if (range.high > openEnded * range.low)
        return "rate not yet known";
    const auto [seconds, unit] = estimate >= 1        ? std::pair{1, "a second"}
                                 : estimate * 60 >= 1 ? std::pair{60, "a minute"}
                                                      : std::pair{3600, "an hour"};
    return fmt::format("{} {} ({})", describeNumber(estimate * seconds), unit,
                       describeBounds({range.low * seconds, range.high * seconds}));
}

std::string secondsText(Range range)
{
    if (range.high > openEnded * range.low)
        return describeDuration(fromSeconds(range.low)) + " or more";
    return describeBounds(range) + " s";
}

std::string ruleSentence(const Candidate& candidate)
{
    return fmt::format("{}: {}.", titleOf(candidate.algorithm), describeNumbers(candidate));
}

std::string habitsOf(const ProbeResult& result)
{
    const auto& diagnosis = result.diagnosis;
    const auto& candidate = diagnosis.candidates.front();
    if (diagnosis.lockOut)
        return " A refusal locks the client out for " + secondsText(*diagnosis.lockOut) + ".";
    if (descriptionOf(candidate.algorithm).resetsAtOnce()) {
        if (!candidate.alignment)
            return "";
        return *candidate.alignment == Alignment::Clock ? " Windows follow the server's clock."
                                                        : " A window opens with its first request.";
    }
    if (!descriptionOf(candidate.algorithm).canCountRefusals() || !candidate.countsRefusals)
        return "";
    return *candidate.countsRefusals ? " Refused requests count."
                                     : " Refused requests do not count.";
}

std::string culpritText(const ProbeResult& result)
{
    if (!result.culprit)
        return "an error";
    return result.culprit->status != 0 ? fmt::format("status {}", result.culprit->status)
                                       : fmt::format("fault “{}”", nameOf(result.culprit->fault));
}

/// Empty where the answer speaks for itself.
std::string endingSentence(const ProbeResult& result)
{
    const auto culprit = culpritText(result);
    switch (result.ending) {
    case ProbeEnding::RequestBudget: return "The budget of requests ran out.";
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
    case ProbeEnding::NothingFits:
        return "No model passed every test. A lock-out, or other clients on the same quota, can "
               "cause that.";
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
        return headers.advertisedLimit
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
    return faults.empty() ? "The headers tell the truth."
                          : fmt::format("The headers mislead: {}.", fmt::join(faults, "; "));
}

std::string extentSentence(const ProbeExtent& extent)
{
    return fmt::format("Tested: {} ({} refused) over {}, at most {} in one second and {} at once. "
                       "A limit beyond that, such as a daily quota, would not show.",
                       counted(extent.requests, "request"), grouped(extent.refusals),
                       describeDuration(extent.span), grouped(extent.mostInOneSecond),
                       grouped(extent.mostAtOnce));
}

std::vector<std::string> complicationsOf(const ProbeResult& result)
{
    const auto& diagnosis = result.diagnosis;
    std::vector<std::string> sentences;
    if (const auto& queue = diagnosis.queueing) {
        sentences.push_back(fmt::format(
            "Excess requests wait in a queue, here for up to {}.{}",
            describeDuration(queue->longestDelay),
            queue->maybeJustBusy && diagnosis.candidates.empty()
                ? fmt::format(" It moves at {}, which may simply be the server's speed.",
                              rateText(queue->rate.middle(), queue->rate))
                : ""));
    }
    if (const auto& second = diagnosis.secondLimit) {
        sentences.push_back(fmt::format(
            "A second, longer limit or a ban set in after {} in {}, and refused for {}.",
            counted(second->accepted, "accepted request"), describeDuration(second->after),
            secondsText(second->refusedFor)));
    }
    if (diagnosis.lockOut && result.verdict != ProbeVerdict::Limited)
        sentences.push_back("A refusal seems to lock the client out for " +
                            secondsText(*diagnosis.lockOut) + ".");
    if (diagnosis.assumption >= Assumption::BusyStart)
        sentences.emplace_back(
            "Some refusals fit no model and were set aside. Other clients may share this quota.");
    if (result.refusalStatus != 0 && result.refusalStatus != 429)
        sentences.push_back(
            fmt::format("It refuses with status {}, not 429.", result.refusalStatus));
    return sentences;
}

} // namespace

std::string describeBounds(Range range)
{
    const double unit = std::min(1.0, std::pow(10.0, std::floor(std::log10(range.low)) - 2));
    return formatNumber(std::floor(range.low / unit + 1e-9) * unit) + "–" +
           formatNumber(std::ceil(range.high / unit - 1e-9) * unit);
}

std::string titleOf(Algorithm algorithm)
{
    auto title = capitalised(std::string(nameOf(algorithm)));
    std::ranges::replace(title, '-', ' ');
    return title;
}

std::string describeNumbers(const Candidate& candidate)
{
    const auto spec = estimateOf(candidate);
    const auto capacity = countText(spec.capacity, candidate.capacity);
    if (hasRate(spec.algorithm))
        return fmt::format("{}, bursts of {}", rateText(spec.rate.perSecond, candidate.rate),
                           capacity);
    if (!hasWindow(spec.algorithm))
        return capacity + " at once";
    if (candidate.window.high > openEnded * candidate.window.low)
        return fmt::format("{} in {}", capacity, secondsText(candidate.window));
    return fmt::format("{} in {} ({})", capacity, describeDuration(spec.window),
                       secondsText(candidate.window));
}

std::string headlineOf(const ProbeResult& result)
{
    const auto& candidates = result.diagnosis.candidates;
    const auto& extent = result.extent;
    if (result.verdict == ProbeVerdict::NoneFound)
        return "No limit found: nothing was refused.";
    if (const auto& queue = result.diagnosis.queueing;
        queue && candidates.empty() && result.verdict == ProbeVerdict::Limited)
        return fmt::format("Token bucket that queues: {}. Nothing was refused.",
                           rateText(queue->rate.middle(), queue->rate));
    if (result.verdict == ProbeVerdict::Limited)
        return ruleSentence(candidates.front()) + habitsOf(result);

    const std::string opening =
        result.ending == ProbeEnding::Running ? "So far, " : "Inconclusive: ";
    if (extent.refusals == 0)
        return opening +
               (extent.accepted == 0 ? "no request was accepted." : "nothing was refused.");
    if (extent.accepted == 0)
        return opening + "every request was refused.";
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
    std::vector<std::string> details;
    const auto& candidates = result.diagnosis.candidates;
    if (result.verdict != ProbeVerdict::Limited) {
        std::ranges::transform(candidates, std::back_inserter(details), ruleSentence);
    } else if (candidates.size() > 1) {
        std::vector<std::string> others;
        for (const auto& other : std::span(candidates).subspan(1))
            others.push_back(lowered(titleOf(other.algorithm)));
        details.push_back(fmt::format("With room for one request, a {} is the same rule.",
                                      fmt::join(others, " or a ")));
    }
    std::ranges::move(complicationsOf(result), std::back_inserter(details));
    details.push_back(headerSentence(result));
    details.push_back(endingSentence(result));
    std::erase(details, "");
    details.push_back(extentSentence(result.extent));
    return details;
}

std::string describeProgress(const ProbeResult& result)
{
    std::vector<std::string> rules;
    for (const auto& candidate : result.diagnosis.candidates) {
        rules.push_back(result.diagnosis.candidates.size() > 2
                            ? lowered(titleOf(candidate.algorithm))
                            : fmt::format("{}, {}", lowered(titleOf(candidate.algorithm)),
                                          describeNumbers(candidate)));
    }
    if (rules.empty())
        rules.emplace_back("no model fits");
    return fmt::format("{}, {}, {} refused: {}", describeDuration(result.extent.span),
                       counted(result.extent.requests, "request"), grouped(result.extent.refusals),
                       fmt::join(rules, rules.size() > 2 ? ", " : "; or "));
}

std::string describeBudgets(const ProbeSettings& settings)
{
    return fmt::format("{}, {}, {} and {}", counted(settings.maxRequests, "request"),
                       counted(settings.maxRefusals, "refusal"), describeRate(settings.maxRate),
                       describeDuration(settings.maxTime));
}

std::optional<FoundLimit> foundLimitOf(const ProbeResult& result)
{
    if (result.verdict != ProbeVerdict::Limited)
        return std::nullopt;
    // Time spent in the limiter's queue is not the API's own.
    const auto latency =
        latencyQuantile(result.trace, Admission::Accepted, result.diagnosis.queueing ? 0 : 0.5);
    FoundLimit found{
        .latency = std::chrono::ceil<std::chrono::milliseconds>(latency),
        .summary = fmt::format("{} {}", headlineOf(result), fmt::join(detailsOf(result), " "))};
    if (const auto limit = result.limit()) {
        const auto& candidate = result.diagnosis.candidates.front();
        found.limit = found.tightest = found.loosest = Limits{*limit};
        found.tightest->front().rule = endOf(candidate, &Range::low);
        found.loosest->front().rule = endOf(candidate, &Range::high);
    }
    return found;
}

} // namespace ratescope
