#include "core/audit/Auditor.h"

#include "core/audit/Conduct.h"
#include "core/audit/Waits.h"

#include <utility>

namespace ratescope {
namespace {

/// A program that is starting up keeps a core busy, and so delays those being timed. One that has
/// taken long is more likely idle.
constexpr std::ptrdiff_t mostStartingAtOnce = 2;
constexpr Duration longestBusyStart = 2s;

/// How many runs, and how many waits in all, it takes to rule jitter out, or to measure it.
struct Sample {
    std::size_t fewestRuns;
    std::size_t waits;
    std::size_t mostRuns;
};
constexpr Sample forSteadyWaits{8, 24, 24};
constexpr Sample forJitter{24, 96, 40};

bool isRunning(const AuditTrial& trial)
{
    return !trial.exitCode;
}

} // namespace

std::optional<std::size_t> Auditor::pollStart(Instant now)
{
    auto trial = hasRoom(now) ? nextTrial(now) : std::nullopt;
    if (!trial)
        return std::nullopt;
    trial->started = now;
    trials_.push_back(std::move(*trial));
    calls_.emplace_back();
    return trials_.size() - 1;
}

std::optional<std::size_t> Auditor::pollStop(Instant now)
{
    for (std::size_t index = 0; index < trials_.size(); ++index) {
        auto& trial = trials_[index];
        const auto most = trial.isRepeat ? mostWaitsCompared + 1 : mostAttemptsInTrial;
        if (isRunning(trial) && !trial.stopped && (isOver(now) || trial.arrivals.size() >= most)) {
            trial.stopped = now;
            return index;
        }
    }
    return std::nullopt;
}

ScriptedAnswer Auditor::handleRequest(std::size_t index, const SeenRequest& request, Instant now,
                                      WallTime date)
{
    auto& trial = trials_[index];
    if (trial.stopped || trial.arrivals.size() == mostAttemptsInTrial)
        return {};
    // A query may differ between attempts, by a time or a signature.
    const auto call = std::hash<std::string>()(std::string(request.method) +
                                               std::string(splitOnce(request.target, '?').first));
    if (trial.arrivals.empty()) {
        calls_[index] = call;
        trial.method = request.method;
    } else if (call != calls_[index]) {
        ++trial.otherRequests;
        return plainAnswer(200, date);
    }
    auto answer = nextAnswer(trial, date);
    trial.arrivals.push_back({now, answer.asked, keysOf(request)});
    return answer;
}

bool Auditor::finished(Instant now) const
{
    return std::ranges::none_of(trials_, isRunning) && !nextTrial(now);
}

bool Auditor::isOver(Instant now) const
{
    return now >= Instant{timeLimit_} || requestsWhenAccepted(trials_) > 1;
}

bool Auditor::hasRoom(Instant now) const
{
    const auto isStarting = [now](const AuditTrial& trial) {
        return isRunning(trial) && trial.arrivals.empty() && now - trial.started < longestBusyStart;
    };
    return std::ranges::count_if(trials_, isStarting) < mostStartingAtOnce &&
           std::cmp_less(std::ranges::count_if(trials_, isRunning), mostTrialsAtOnce);
}

std::optional<AuditTrial> Auditor::nextTrial(Instant now) const
{
    if (isOver(now) || (!trials_.empty() && requestsWhenAccepted(trials_) == 0))
        return std::nullopt;
    if (trials_.size() < caseCount)
        return AuditTrial{.kind = static_cast<Case>(trials_.size()), .hint = usualHint};
    for (const auto kind : {Case::HintInSeconds, Case::HintAsDate}) {
        if (auto trial = longerHint(kind, now))
            return trial;
    }
    return repeatForWaits(now);
}

/// A client that would have waited that long anyway has not shown that it reads the hint.
std::optional<AuditTrial> Auditor::longerHint(Case kind, Instant now) const
{
    const auto isSuch = [kind](const AuditTrial& trial) { return trial.kind == kind; };
    if (std::ranges::count_if(trials_, isSuch) > 1 ||
        hintConduct(trials_, kind).heed != Heed::Unclear)
        return std::nullopt;
    const auto timeLeft = Instant{timeLimit_} - now;
    const auto hint = std::min(3 * longestOwnFirstWait(trials_), timeLeft * 2 / 3);
    if (hint <= usualHint)
        return std::nullopt;
    return AuditTrial{.kind = kind, .hint = hint, .isRepeat = true};
}

std::optional<AuditTrial> Auditor::repeatForWaits(Instant now) const
{
    const auto kind = measuredCase(trials_);
    if (!kind || now > Instant{timeLimit_ * 3 / 4})
        return std::nullopt;
    const auto runs =
        static_cast<std::size_t>(std::ranges::count(trials_, *kind, &AuditTrial::kind));
    const AuditTrial repeat{.kind = *kind, .isRepeat = true};

    // Which case to repeat, and how often, depends on trials that are under way.
    const auto isAwaited = [&](const AuditTrial& trial) {
        if (!isRunning(trial) || trial.kind == Case::Success || hasHint(trial.kind))
            return false;
        return runs == 1 ? trial.kind < kind
                         : runs == forSteadyWaits.fewestRuns && trial.kind == kind;
    };
    if (now < Instant{timeLimit_ / 3} && std::ranges::any_of(trials_, isAwaited))
        return std::nullopt;
    if (runs < forSteadyWaits.fewestRuns)
        return repeat;
    const auto waits = waitsOf(trials_);
    const auto& sample = waits.scatter == Scatter::None ? forSteadyWaits : forJitter;
    const auto wanted =
        std::clamp(sample.waits / waits.rungs.size(), sample.fewestRuns, sample.mostRuns);
    return runs < wanted ? std::optional(repeat) : std::nullopt;
}

} // namespace ratescope
