#include "core/audit/Flaws.h"

#include "core/audit/Conduct.h"
#include "core/audit/Script.h"
#include "core/base/Units.h"

#include <fmt/format.h>

#include <numeric>

namespace ratescope {
namespace {

/// Below this a wait is no more than the time that a client takes to send again.
constexpr Duration shortestBackoff = 40ms;
/// The longest default of a widely used client is wget's 20. A loop that waits a second each time
/// passes this within the usual time of an audit.
constexpr std::size_t mostPlausibleAttempts = 25;

/// Sentences of evidence. With none there is no flaw.
using Evidence = std::vector<std::string>;

std::string caseOf(const AuditTrial& trial, const Trials& trials)
{
    return describeCase(trial.kind, makesWrite(trials));
}

Evidence permanentRetried(const Trials& trials, const Waits& /*waits*/)
{
    Evidence evidence;
    for (const auto kind : {Case::BadRequest, Case::NotFound}) {
        if (const auto& trial = firstOf(trials, kind); trial.wasRetried())
            evidence.push_back(fmt::format("It made {} against a {}.",
                                           counted(trial.arrivals.size(), "attempt"),
                                           nameOf(kind)));
    }
    return evidence;
}

Evidence earlyReturns(const Trials& trials, const Waits& /*waits*/)
{
    Evidence evidence;
    for (const auto kind : {Case::HintInSeconds, Case::HintAsDate}) {
        if (const auto conduct = hintConduct(trials, kind); conduct.heed == Heed::CameEarly)
            evidence.push_back(fmt::format(
                "Told to wait {} by Retry-After{}, it came back after {}.",
                describeDuration(conduct.asked), kind == Case::HintAsDate ? " as a date" : "",
                describeDuration(conduct.waited)));
    }
    return evidence;
}

/// The first retry is often slow for other reasons, so with others beside it its best run counts.
bool comesAtOnce(std::span<const Rung> rungs)
{
    const auto warm = rungs.subspan(rungs.size() > 1 ? 1 : 0);
    const auto slow = std::ranges::count_if(warm, [](const Rung& rung) {
        return rung.waits[rung.waits.size() * 2 / 3] >= shortestBackoff;
    });
    // Late retries were seen in few runs, so a stall may have hit one.
    constexpr std::ptrdiff_t retriesForEachStall = 20;
    return !rungs.empty() && slow <= std::ssize(warm) / retriesForEachStall &&
           rungs.front().lowest() < shortestBackoff + rungs.front().noise;
}

/// For a case that was run once, in which jitter could have drawn short waits by chance.
bool skipsItsBackoff(const AuditTrial& trial, const Waits& measured)
{
    const auto waits = trial.waits();
    std::vector<Rung> rungs;
    Duration taken{};
    Duration least{};
    for (std::size_t index = 0; index < std::min(waits.size(), measured.rungs.size()); ++index) {
        rungs.push_back({{waits[index]}, measured.rungs[index].noise});
        taken += waits[index];
        least += measured.rungs[index].lowest();
    }
    return rungs.size() > 1 && comesAtOnce(rungs) && taken < least / 4;
}

Evidence missingBackoff(const Trials& trials, const Waits& waits)
{
    const auto sentence = [&](const AuditTrial& trial) {
        const auto seen = trial.waits();
        return fmt::format("After {} it made {} within {}.", caseOf(trial, trials),
                           counted(trial.arrivals.size(), "attempt"),
                           describeDuration(std::reduce(seen.begin(), seen.end())));
    };
    // Jitter could have drawn a few short waits by chance.
    if (waits.runs.size() >= fewestRunsCompared && comesAtOnce(waits.rungs))
        return {sentence(firstOf(trials, waits.kind))};
    for (const auto& trial : trials) {
        if (trial.kind != waits.kind && !hasHint(trial.kind) && skipsItsBackoff(trial, waits))
            return {sentence(trial)};
    }
    return {};
}

/// A 408, 429 or 503 says that the work was not done, so a write may follow it.
Evidence repeatedWrites(const Trials& trials, const Waits& /*waits*/)
{
    Evidence evidence;
    for (const auto kind : {Case::Dropped, Case::ServerError}) {
        const auto& trial = firstOf(trials, kind);
        if (!makesWrite(trials) || !trial.wasRetried() || keyKeptIn(trial, trials))
            continue;
        const bool hasKey = std::ranges::any_of(
            trial.arrivals.back().keys, [](const auto& key) { return isPlainlyKey(key.first); });
        evidence.push_back(fmt::format("After {} it sent the {} {} times, with {}.",
                                       caseOf(trial, trials), trial.method, trial.arrivals.size(),
                                       hasKey ? "a key that changed" : "no idempotency key"));
    }
    return evidence;
}

/// A program may stay alive long after it has given up.
bool wasStillRetrying(const AuditTrial& trial)
{
    return trial.stopped && trial.wasRetried() &&
           *trial.stopped - trial.arrivals.back().at < 2 * std::ranges::max(trial.waits()) + 1s;
}

Evidence noEnd(const Trials& trials, const Waits& /*waits*/)
{
    // Where it did give up shows how far it may be going in a slower case.
    auto mostWithAnEnd = mostPlausibleAttempts;
    for (const auto& trial : trials) {
        if (trial.endedByItself())
            mostWithAnEnd = std::max(mostWithAnEnd, trial.arrivals.size());
    }
    for (const auto& trial : trials) {
        if (trial.arrivals.size() > mostWithAnEnd && !trial.isRepeat && wasStillRetrying(trial))
            return {fmt::format(
                "Against {} it was still going after {} in {}.", caseOf(trial, trials),
                counted(trial.arrivals.size(), "attempt"),
                describeDuration(trial.arrivals.back().at - trial.arrivals.front().at))};
    }
    return {};
}

Evidence steadyWaits(const Trials& /*trials*/, const Waits& waits)
{
    if (waits.scatter != Scatter::None || comesAtOnce(waits.rungs))
        return {};
    return {fmt::format("Its waits were the same in {}.", counted(waits.runs.size(), "run"))};
}

Evidence noRetries(const Trials& trials, const Waits& /*waits*/)
{
    const auto gaveUpAtOnce = [](const AuditTrial& trial) {
        return trial.kind == Case::Success ||
               (trial.endedByItself() && !trial.wasRetried() && trial.otherRequests == 0);
    };
    if (trials.size() < caseCount || !std::ranges::all_of(trials, gaveUpAtOnce))
        return {};
    return {"It made one attempt in every case, even after a 429 with a hint."};
}

struct FlawRule {
    Evidence (*find)(const Trials&, const Waits&);
    std::string_view title;
    std::string_view remedy;
};

/// In the order of FlawKind.
constexpr std::array<FlawRule, namesOf(FlawKind{}).size()> flawRules{{
    {permanentRetried, "It retries errors that will not pass",
     "Retry only 408, 429, 5xx and network errors. Check that no catch block takes your own error "
     "for a failure of the network."},
    {earlyReturns, "It comes back before the server allows",
     "Wait at least as long as Retry-After says. It holds either seconds or a date."},
    {missingBackoff, "It retries without waiting",
     "Wait before each retry, and longer each time: say 500 ms, doubling, with jitter."},
    {repeatedWrites, "It repeats a write that may have been carried out",
     "Send the same Idempotency-Key with every attempt of a call, if the API takes one. If not, "
     "repeat a write only after a 429, unless doing it twice is harmless."},
    {noEnd, "It does not give up", "Limit the attempts, or the time, that one call may take."},
    {steadyWaits, "Its waits have no jitter",
     "Draw each wait at random, so that clients that failed together do not return together."},
    {noRetries, "It never retries",
     "Retry 429, 5xx and network errors a few times, with back-off, so that a passing fault loses "
     "no call."},
}};

} // namespace

std::string_view titleOf(FlawKind kind)
{
    return flawRules[static_cast<std::size_t>(kind)].title;
}

std::string_view remedyFor(FlawKind kind)
{
    return flawRules[static_cast<std::size_t>(kind)].remedy;
}

std::vector<Flaw> findFlaws(const Trials& trials, const Waits& waits)
{
    std::vector<Flaw> flaws;
    for (std::size_t index = 0; index < flawRules.size(); ++index) {
        if (const auto evidence = flawRules[index].find(trials, waits); !evidence.empty())
            flaws.push_back(
                {static_cast<FlawKind>(index), fmt::format("{}", fmt::join(evidence, " "))});
    }
    return flaws;
}

} // namespace ratescope
