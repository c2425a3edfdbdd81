#include "core/audit/AuditWording.h"

#include "core/audit/Conduct.h"
#include "core/audit/Script.h"
#include "core/base/Units.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

using Sentences = std::vector<std::string>;

constexpr std::size_t mostWaitsNamed = 8;
constexpr std::array<Case, caseCount - 1> failuresAsListed{
    Case::Throttled,   Case::HintInSeconds, Case::HintAsDate,
    Case::ServerError, Case::Unavailable,   Case::RequestTimeout,
    Case::BadRequest,  Case::NotFound,      Case::Dropped};

std::string inWords(Sentences items, std::string_view last = "and")
{
    if (items.size() < 2)
        return items.empty() ? "" : items.front();
    const auto tail = items.back();
    items.pop_back();
    return fmt::format("{} {} {}", fmt::join(items, ", "), last, tail);
}

/// The failures without a hint whose first trial passes `test`.
template <class Test>
Sentences casesWhere(const Audit& audit, Test test)
{
    Sentences cases;
    for (const auto kind : failuresAsListed) {
        if (!hasHint(kind) && test(firstOf(audit.trials, kind)))
            cases.push_back(kind == Case::Throttled ? "429"
                                                    : describeCase(kind, makesWrite(audit.trials)));
    }
    return cases;
}

std::string retriedSentence(const Audit& audit)
{
    const auto retried =
        casesWhere(audit, [](const AuditTrial& trial) { return trial.wasRetried(); });
    const auto left = casesWhere(audit, [](const AuditTrial& trial) {
        return trial.endedByItself() && !trial.wasRetried();
    });
    const bool needsHint = firstOf(audit.trials, Case::HintInSeconds).wasRetried() &&
                           std::ranges::count(left, "429") > 0;
    if (retried.empty())
        return needsHint ? "It retries only when it is given a hint." : "";
    return fmt::format("It retries {}{}.{}", inWords(retried),
                       left.empty() ? "" : ", but not " + inWords(left, "or"),
                       needsHint ? " With a hint, it retries a 429 too." : "");
}

std::string growthClause(const Audit& audit)
{
    const auto& backoff = audit.fit.backoff;
    if (!audit.fit.isFaithful || audit.fit.typical.size() < 2 || audit.has(FlawKind::NoBackoff))
        return {};
    const auto cap = audit.fit.sawCap ? ", up to " + describeDuration(backoff.cap) : "";
    if (backoff.jitter == Jitter::Decorrelated)
        return ": each drawn from up to three times the last" + cap;
    switch (backoff.growth) {
    case Growth::Constant: return ": the same each time";
    case Growth::Linear: return ": " + describeDuration(backoff.base) + " more each time" + cap;
    case Growth::Exponential: break;
    }
    // Some factor leads from any one wait to any other.
    if (backoff.factor != 2 && audit.fit.typical.size() == 2)
        return {};
    return (backoff.factor == 2
                ? ": doubling"
                : ": " + describeNumber(backoff.factor) + " times as long each time") +
           cap;
}

std::string waitsSentence(const Audit& audit)
{
    const auto& typical = audit.fit.typical;
    if (typical.empty())
        return {};
    Sentences waits;
    for (std::size_t index = 0; index < std::min(typical.size(), mostWaitsNamed); ++index)
        waits.push_back(describeDuration(typical[index]));
    if (typical.size() > mostWaitsNamed)
        waits.emplace_back("so on");
    return fmt::format("After {} it {}waits {}{}.",
                       describeCase(audit.waits.kind, makesWrite(audit.trials)),
                       audit.waits.scatter == Scatter::Jitter ? "typically " : "", inWords(waits),
                       growthClause(audit));
}

std::string jitterSentence(const Audit& audit)
{
    if (audit.waits.scatter != Scatter::Jitter)
        return audit.has(FlawKind::NoJitter) ? "The waits have no jitter." : "";
    const auto& rungs = audit.waits.rungs;
    const auto widest = std::ranges::max_element(
        rungs, {}, [](const Rung& rung) { return rung.median() - rung.lowest(); });
    return fmt::format("The waits have jitter: before retry {} they ran from {} to {} in {}.",
                       widest - rungs.begin() + 1, describeDuration(widest->lowest()),
                       describeDuration(widest->highest()), counted(widest->waits.size(), "run"));
}

std::string hintSentence(const Audit& audit)
{
    const auto clauseFor = [&](Case kind) -> std::string_view {
        switch (hintConduct(audit.trials, kind).heed) {
        case Heed::GaveUp: return audit.attempts > 1 ? "gives up" : "";
        case Heed::CameEarly: return "comes back early";
        case Heed::Waited: return "waits as told";
        default: return {};
        }
    };
    const auto seconds = clauseFor(Case::HintInSeconds);
    const auto date = clauseFor(Case::HintAsDate);
    if (seconds == date && !date.empty())
        return fmt::format("Given Retry-After in seconds or as a date, it {}.", date);
    Sentences parts;
    if (!seconds.empty())
        parts.push_back(fmt::format("Given Retry-After in seconds, it {}.", seconds));
    if (!date.empty())
        parts.push_back(fmt::format("Given Retry-After as a date, it {}.", date));
    return fmt::format("{}", fmt::join(parts, " "));
}

/// The key of a write that was repeated.
std::optional<std::string> keyOfWrite(const Audit& audit)
{
    if (!makesWrite(audit.trials) || audit.waits.rungs.empty() || audit.has(FlawKind::RepeatsWrite))
        return std::nullopt;
    return keyKeptIn(firstOf(audit.trials, audit.waits.kind), audit.trials);
}

void addBlindSpotsOfWaits(Sentences& spots, const Audit& audit)
{
    if (audit.waits.rungs.empty()) {
        if (audit.attempts > 1)
            spots.emplace_back("Waits of its own: it retried only when it was given a hint.");
        return;
    }
    if (audit.has(FlawKind::NoBackoff))
        return;
    if (audit.waits.scatter == Scatter::Unclear)
        spots.emplace_back("Whether its waits have jitter: they were too few, or differed too "
                           "little, to tell that from a busy machine.");
    if (!audit.fit.sawCap && audit.fit.backoff.growth != Growth::Constant)
        spots.push_back(fmt::format("A cap on its waits: none was reached by {}.",
                                    describeDuration(std::ranges::max(audit.fit.typical))));
    if (!audit.fit.isFaithful)
        spots.emplace_back(
            "A rule for its waits that a policy can express. The policy only comes near them.");
}

} // namespace

std::vector<std::vector<std::string>> attemptsByCase(const Trials& trials)
{
    std::vector<Sentences> rows;
    for (const auto kind : failuresAsListed) {
        const auto& trial = firstOf(trials, kind);
        rows.push_back({capitalised(describeCase(kind, makesWrite(trials))) +
                            (kind == Case::HintAsDate ? ", then 200" : ""),
                        trial.arrivals.empty()
                            ? "-"
                            : grouped(trial.arrivals.size()) + (trial.stopped ? " or more" : "")});
    }
    return rows;
}

std::string headlineOf(const Audit& audit)
{
    const auto& accepted = firstOf(audit.trials, Case::Success);
    const auto harms = std::ranges::count_if(audit.flaws, doesHarm, &Flaw::kind);
    switch (audit.verdict) {
    case AuditVerdict::Harmful:
        return harms == 1 ? "It has 1 fault that does harm."
                          : fmt::format("It has {} faults that do harm.", harms);
    case AuditVerdict::Harmless:
        return audit.wasCutShort ? "No harmful fault was seen, but it had not given up by the end."
                                 : "No harmful fault was seen.";
    case AuditVerdict::Incomplete: return "Too little was seen to judge it.";
    case AuditVerdict::NoRequest:
        return fmt::format("No request came, so nothing was judged. The program {}. It must call "
                           "the address in {{url}} or RATESCOPE_URL, over plain HTTP.",
                           accepted.stopped ? "was still running when the time was up"
                                            : fmt::format("ended with exit code {}",
                                                          accepted.exitCode.value_or(0)));
    case AuditVerdict::SeveralRequests: break;
    }
    return "It sent another request after a 200, so its retries cannot be told from its calls, and "
           "nothing was judged. It must make one call, and accept {} as the answer.";
}

std::vector<std::string> habitsOf(const Audit& audit)
{
    if (!audit.sawOneCall())
        return {};
    const auto key = keyOfWrite(audit);
    Sentences habits{fmt::format("It makes {}{} for one {}.",
                                 audit.wasCutShort    ? "at least "
                                 : audit.attempts > 1 ? "up to "
                                                      : "",
                                 counted(audit.attempts, "attempt"),
                                 firstOf(audit.trials, Case::Success).method),
                     retriedSentence(audit),
                     waitsSentence(audit),
                     jitterSentence(audit),
                     hintSentence(audit),
                     key ? fmt::format("Every attempt of a call carries the same key, in {}.", *key)
                         : ""};
    std::erase(habits, "");
    return habits;
}

std::vector<std::string> blindSpotsOf(const Audit& audit)
{
    if (!audit.sawOneCall())
        return {};
    const auto& trials = audit.trials;
    Sentences noRequest;
    Sentences noEnd;
    Sentences spots;
    for (const auto kind : failuresAsListed) {
        const auto& trial = firstOf(trials, kind);
        const auto name = describeCase(kind, makesWrite(trials));
        if (trial.arrivals.empty())
            noRequest.push_back(name);
        else if (trial.stopped)
            noEnd.push_back(name);
        if (hasHint(kind) && hintConduct(trials, kind).heed == Heed::Unclear)
            spots.push_back("Whether it reads a " + name + ": its own wait is as long.");
    }
    if (!noRequest.empty())
        spots.insert(
            spots.begin(),
            "What it does after " + inWords(noRequest, "or") +
                ": no request came. It must start quickly, and run beside copies of itself.");
    if (!noEnd.empty() && !audit.has(FlawKind::NeverGivesUp))
        spots.push_back(
            "When it gives up after " + inWords(noEnd, "or") +
            ": it was still running when the time was up. Allow more time to see that.");
    addBlindSpotsOfWaits(spots, audit);
    if (std::ranges::any_of(trials,
                            [](const AuditTrial& trial) { return trial.otherRequests > 0; }))
        spots.emplace_back("What its requests to other paths were for. They got 200.");
    if (const auto key = keyOfWrite(audit); key && !isPlainlyKey(*key))
        spots.push_back("Whether your API takes " + *key + " as an idempotency key.");
    if (audit.attempts > 1 && !makesWrite(trials))
        spots.emplace_back("Whether it repeats a write. For that, audit a call that is a POST.");
    spots.emplace_back(
        "Other statuses, timeouts, and anything that its calls share, such as pacing.");
    return spots;
}

} // namespace ratescope
